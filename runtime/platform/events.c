// SDL's events, in LÖVE's terms.
#include "core/memory.h"
#include "platform/gamepads.h"

#include <stdio.h>
#include <string.h>

// LÖVE's names are SDL's in lower case, with these beginnings shortened.
static const struct {
  const char *full, *shortened;
} KEY_PREFIXES[] = {{"Left ", "l"}, {"Right ", "r"}, {"Keypad ", "kp"}};

static void name_key(const char *sdl_name, char out[MS_KEY_NAME_CAPACITY]) {
  const char *prefix = "";
  for (size_t i = 0; i < COUNT_OF(KEY_PREFIXES); i++) {
    size_t length = strlen(KEY_PREFIXES[i].full);
    if (strncmp(sdl_name, KEY_PREFIXES[i].full, length) == 0) {
      prefix = KEY_PREFIXES[i].shortened;
      sdl_name += length;
    }
  }
  snprintf(out, MS_KEY_NAME_CAPACITY, "%s%s", prefix, sdl_name[0] ? sdl_name : "unknown");
  SDL_strlwr(out);
}

const char *ms_key_name(int32_t index) {
  static char name[MS_KEY_NAME_CAPACITY];
  if (index < 0 || index >= SDL_NUM_SCANCODES) {
    return NULL;
  }
  name_key(SDL_GetScancodeName((SDL_Scancode)index), name);
  return name;
}

// SDL counts in the window's units, which are larger than pixels on a dense display.
static void place_mouse(ms_event *out, int x, int y, int dx, int dy) {
  SDL_Point size = {0};
  SDL_GetWindowSize(window_get(), &size.x, &size.y);
  double density = size.x > 0 ? (double)ms_window_width() / size.x : 1;
  out->x = x * density;
  out->y = y * density;
  out->dx = dx * density;
  out->dy = dy * density;
}

static int32_t number_button(uint8_t button) {
  switch (button) {
  case SDL_BUTTON_RIGHT:
    return 2;
  case SDL_BUTTON_MIDDLE:
    return 3;
  default:
    return button;
  }
}

static bool translate_window_event(uint8_t what, ms_event *out) {
  switch (what) {
  case SDL_WINDOWEVENT_CLOSE: // no SDL_QUIT follows while the compiler's hidden window exists
    out->kind = MS_EVENT_QUIT;
    return true;
  case SDL_WINDOWEVENT_LEAVE:
    out->kind = MS_EVENT_MOUSE_LEFT;
    return true;
  case SDL_WINDOWEVENT_SHOWN:
  case SDL_WINDOWEVENT_HIDDEN:
  case SDL_WINDOWEVENT_EXPOSED:
  case SDL_WINDOWEVENT_SIZE_CHANGED:
  case SDL_WINDOWEVENT_MINIMIZED:
  case SDL_WINDOWEVENT_RESTORED:
    out->kind = MS_EVENT_WINDOW_CHANGED;
    return true;
  default:
    return false;
  }
}

// SDL's own state is that after the last event in its queue, which is not the one in hand when frames are slow.
static void note_modifiers(const SDL_Event *event, ms_event *out) {
  static unsigned held;
  if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
    held = event->key.keysym.mod;
  }
  out->shift = (held & KMOD_SHIFT) != 0;
  out->control = (held & KMOD_CTRL) != 0;
  out->alt = (held & KMOD_ALT) != 0;
}

static char *dropped_path;

static bool translate(const SDL_Event *event, ms_event *out) {
  *out = (ms_event){0};
  note_modifiers(event, out);
  switch (event->type) {
  case SDL_QUIT:
    out->kind = MS_EVENT_QUIT;
    return true;
  case SDL_WINDOWEVENT:
    // The compiler's hidden window has events of its own.
    return event->window.windowID == SDL_GetWindowID(window_get()) && translate_window_event(event->window.event, out);
  case SDL_TEXTINPUT:
    out->kind = MS_EVENT_TEXT_TYPED;
    SDL_utf8strlcpy(out->key, event->text.text, sizeof out->key);
    return true;
  case SDL_KEYDOWN:
  case SDL_KEYUP:
    out->kind = event->type == SDL_KEYDOWN ? MS_EVENT_KEY_PRESSED : MS_EVENT_KEY_RELEASED;
    out->is_repeat = event->key.repeat != 0;
    name_key(SDL_GetKeyName(event->key.keysym.sym), out->key);
    name_key(SDL_GetScancodeName(event->key.keysym.scancode), out->scancode);
    return true;
  case SDL_MOUSEBUTTONDOWN:
  case SDL_MOUSEBUTTONUP:
    out->kind = event->type == SDL_MOUSEBUTTONDOWN ? MS_EVENT_MOUSE_PRESSED : MS_EVENT_MOUSE_RELEASED;
    out->button = number_button(event->button.button);
    out->presses = event->button.clicks;
    place_mouse(out, event->button.x, event->button.y, 0, 0);
    return true;
  case SDL_MOUSEMOTION:
    out->kind = MS_EVENT_MOUSE_MOVED;
    place_mouse(out, event->motion.x, event->motion.y, event->motion.xrel, event->motion.yrel);
    return true;
  case SDL_MOUSEWHEEL:
    out->kind = MS_EVENT_WHEEL_MOVED;
    out->dx = event->wheel.preciseX;
    out->dy = event->wheel.preciseY;
    return true;
  case SDL_DROPFILE:
    SDL_free(dropped_path);
    out->kind = MS_EVENT_FILE_DROPPED;
    out->path = dropped_path = event->drop.file;
    return true;
  case SDL_DROPTEXT:
    SDL_free(event->drop.file);
    return false;
  default:
    return gamepads_translate(event, out);
  }
}

bool ms_window_poll(ms_event *out) {
  SDL_Event event;
  while (window_get() && SDL_PollEvent(&event)) {
    if (translate(&event, out)) {
      return true;
    }
  }
  return false;
}
