#include "platform/window.h"

#include "core/error.h"
#include "os/process.h"
#include "platform/context.h"

#include <SDL_syswm.h>
#include <math.h>

static const double USUAL_DPI = 96;
static const double LARGEST_SCALE = 4;

static SDL_Window *window;
static double x11_scale = 1;
static char *first_title;
static bool is_panel_typing, wants_text;

SDL_Window *window_get(void) {
  return window;
}

// X11 desktops publish the user's scale as Xft.dpi. SDL gives only the monitor's own measurements.
static double read_x11_scale(void) {
  const char *dpi = NULL;
#ifdef SDL_VIDEO_DRIVER_X11
  SDL_SysWMinfo info;
  SDL_VERSION(&info.version);
  bool is_x11 = SDL_GetWindowWMInfo(window, &info) && info.subsystem == SDL_SYSWM_X11;
  char *(*get_default)(Display *, const char *, const char *) = process_find_function("libX11.so.6", "XGetDefault");
  dpi = is_x11 && get_default ? get_default(info.info.x11.display, "Xft", "dpi") : NULL;
#endif
  return dpi ? SDL_strtod(dpi, NULL) / USUAL_DPI : 1;
}

bool ms_window_open(const char *title, int32_t width, int32_t height) {
  if (window) {
    return error_set("cannot open a window: one is open already");
  }
  if (!ms_display_available()) {
    return error_set("there is no display");
  }
  window = context_start_on_window(title, width, height);
  if (!window) {
    return error_set("cannot open a window: %s", ms_error_message());
  }
  x11_scale = read_x11_scale();
  SDL_free(first_title);
  first_title = SDL_strdup(title);
  SDL_GL_SetSwapInterval(1);
  // With text input on, an input method may swallow key presses.
  SDL_StopTextInput();
  return true;
}

static SDL_Point drawable_size(void) {
  SDL_Point size = {0};
  if (window) {
    SDL_GL_GetDrawableSize(window, &size.x, &size.y);
  }
  return size;
}

int32_t ms_window_width(void) {
  return drawable_size().x;
}

int32_t ms_window_height(void) {
  return drawable_size().y;
}

int32_t ms_window_refresh_rate(void) {
  SDL_DisplayMode mode;
  return window && SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(window), &mode) == 0 ? mode.refresh_rate : 0;
}

// Wayland gives a window more pixels than it has units.
double ms_window_scale(void) {
  int units = 0;
  if (window) {
    SDL_GetWindowSize(window, &units, NULL);
  }
  double density = units > 0 ? (double)ms_window_width() / units : 1;
  return fmin(fmax(density * x11_scale, 1), LARGEST_SCALE);
}

static bool has_flag(uint32_t flags) {
  return window && (SDL_GetWindowFlags(window) & flags) != 0;
}

bool ms_window_is_hidden(void) {
  return has_flag(SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED);
}

bool ms_window_is_full_screen(void) {
  return has_flag(SDL_WINDOW_FULLSCREEN);
}

void ms_window_set_full_screen(bool is_full_screen) {
  if (window) {
    SDL_SetWindowFullscreen(window, is_full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  }
}

void ms_window_set_title(const char *title) {
  if (window) {
    SDL_SetWindowTitle(window, title ? title : first_title);
  }
}

void ms_window_set_size(int32_t width, int32_t height) {
  if (window) {
    SDL_SetWindowSize(window, width, height);
  }
}

void ms_window_capture_mouse(bool is_captured) {
  if (window && is_captured != SDL_GetRelativeMouseMode()) {
    SDL_SetRelativeMouseMode(is_captured);
  }
}

static void update_typing(void) {
  bool is_typing = is_panel_typing || wants_text;
  if (!window || is_typing == SDL_IsTextInputActive()) {
    return;
  }
  if (is_typing) {
    SDL_StartTextInput();
  } else {
    SDL_StopTextInput();
  }
}

void ms_window_set_typing(bool is_typing) {
  is_panel_typing = is_typing;
  update_typing();
}

bool ms_window_is_typing(void) {
  return is_panel_typing;
}

void ms_window_want_text(bool is_wanted) {
  wants_text = is_wanted;
  update_typing();
}

void ms_window_swap(void) {
  if (window) {
    SDL_GL_SwapWindow(window);
  }
}

// Only hidden: destroying it would leave the context with nothing to be current on.
void ms_window_close(void) {
  if (window) {
    SDL_HideWindow(window);
    window = NULL;
  }
}
