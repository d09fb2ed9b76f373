#include "platform/context.h"

#include "core/error.h"
#include "os/process.h"
#include "platform/host_context.h"
#include "platform/offscreen.h"

#include <SDL.h>
#include <stdlib.h>

// One of SDL's has a window, which may be hidden. Any other is offscreen.
static void *context;
static SDL_Window *context_window;

static bool is_set(const char *variable) {
  const char *value = getenv(variable);
  return value && value[0];
}

bool ms_display_available(void) {
  return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
}

// Left to choose, SDL probes for Wayland, which prints to stderr where there is none.
static const char *display_drivers(void) {
  if (is_set("SDL_VIDEODRIVER")) {
    return getenv("SDL_VIDEODRIVER");
  }
  if (!is_set("WAYLAND_DISPLAY")) {
    return "x11";
  }
  return is_set("DISPLAY") ? "x11,wayland" : "wayland";
}

void platform_prepare_environment(void) {
  // Mesa warns about each device that it cannot use, even when a later one works.
  process_default_variable("EGL_LOG_LEVEL", "fatal");
}

static bool start_video(void) {
  platform_prepare_environment();
  SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, display_drivers(), SDL_HINT_OVERRIDE);
  // SDL's defaults suit a full-screen game, not a tool that runs beside an editor.
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  return SDL_InitSubSystem(SDL_INIT_VIDEO) == 0 || error_set("%s", SDL_GetError());
}

bool platform_gl_is_debugged(void) {
  return getenv("MOONSHADE_GL_DEBUG") != NULL;
}

// The window only receives finished frames, so it needs no depth, stencil or multisampling.
static void describe_context(void) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, platform_gl_is_debugged() ? SDL_GL_CONTEXT_DEBUG_FLAG : 0);
  SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
  SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
  SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
}

// A driver reports a reset of the GPU only to a context that asks, and not every driver can be asked.
static SDL_GLContext create_on(SDL_Window *window) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, SDL_GL_CONTEXT_RESET_LOSE_CONTEXT);
  SDL_GLContext created = SDL_GL_CreateContext(window);
  if (!created) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, SDL_GL_CONTEXT_RESET_NO_NOTIFICATION);
    created = SDL_GL_CreateContext(window);
  }
  return created;
}

// After a failure SDL is stopped again, so that drawing offscreen can be tried.
static SDL_Window *start_on_window(const char *title, int32_t width, int32_t height, uint32_t flags) {
  if (!start_video()) {
    return NULL;
  }
  describe_context();
  SDL_Window *window = SDL_CreateWindow(title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width, height,
                                        flags | SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
  context = window ? create_on(window) : NULL;
  if (!context) {
    error_set("%s", SDL_GetError());
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    return NULL;
  }
  context_window = window;
  return window;
}

static const uint32_t VISIBLE_FLAGS = SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;

static bool is_reserving;
static SDL_Window *reserved;

void ms_window_reserve(void) {
  is_reserving = true;
}

SDL_Window *context_start_on_window(const char *title, int32_t width, int32_t height) {
  if (reserved) {
    SDL_SetWindowTitle(reserved, title);
    SDL_SetWindowSize(reserved, width, height);
    SDL_SetWindowPosition(reserved, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    SDL_ShowWindow(reserved);
    return reserved;
  }
  if (context) {
    error_set("drawing has begun without it");
    return NULL;
  }
  SDL_Window *window = start_on_window(title, width, height, VISIBLE_FLAGS);
  if (window) {
    SDL_ShowWindow(window);
  }
  return window;
}

static const char *wanted_gpu(void) {
  return is_set("MOONSHADE_GPU") ? getenv("MOONSHADE_GPU") : NULL;
}

static bool start_offscreen(void) {
  platform_prepare_environment();
  context = offscreen_start(wanted_gpu(), platform_gl_is_debugged());
  return context != NULL;
}

bool platform_context_start(void) {
  if (context) {
    return context_window || offscreen_make_current(context) || error_set("cannot take over the OpenGL context");
  }
  if (is_reserving) {
    reserved = start_on_window("moonshade", 1, 1, VISIBLE_FLAGS);
  }
  if (context || start_offscreen() || wanted_gpu()) {
    return context != NULL;
  }
  // A driver without EGL devices may still serve a hidden window.
  return (ms_display_available() && start_on_window("moonshade", 1, 1, 0)) ||
         error_set("cannot start OpenGL 4.5 (%s). Install your GPU's driver, or Mesa, which can draw without a GPU: "
                   "on Debian, `apt-get install libegl1 libgl1 libgl1-mesa-dri`. "
                   "If the GPU is too old, set LIBGL_ALWAYS_SOFTWARE=1.",
                   ms_error_message());
}

// Not every driver lets a window's context do without a window, or lets two threads use one.
static SDL_Window *second_window;
static _Thread_local bool has_second;

void *platform_context_share(void) {
  if (!context_window) {
    return offscreen_share(context, platform_gl_is_debugged());
  }
  SDL_GL_SetAttribute(SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 1);
  second_window = SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
  SDL_GLContext shared = second_window ? SDL_GL_CreateContext(second_window) : NULL;
  SDL_GL_SetAttribute(SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 0);
  SDL_GL_MakeCurrent(context_window, context);
  if (second_window && !shared) {
    SDL_DestroyWindow(second_window);
    second_window = NULL;
  }
  return shared;
}

bool platform_context_adopt(void *shared) {
  has_second = shared != NULL;
  return context_window ? SDL_GL_MakeCurrent(shared ? second_window : NULL, shared) == 0
                        : offscreen_make_current(shared);
}

bool platform_context_start_pair(void) {
  void *shared = start_offscreen() ? platform_context_share() : NULL;
  return context && platform_context_adopt(shared) && shared;
}

bool platform_context_enter(void) {
  if (context_window || has_second || (context && offscreen_is_current(context))) {
    return false;
  }
  bool displaces = host_context_suspend();
  if (context) {
    offscreen_make_current(context);
  }
  return displaces;
}

void platform_context_leave(const bool *displaced) {
  if (*displaced) {
    platform_context_adopt(NULL);
    host_context_resume();
  }
}

void *platform_gl_function(const char *name) {
  return context_window ? SDL_GL_GetProcAddress(name) : offscreen_function(name);
}
