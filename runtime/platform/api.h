// The one window, and its input.
#pragma once

#include "os/api.h"

// Whether the environment names an X11 or Wayland display. Opening a window on it may still fail.
bool ms_display_available(void);

// Opens a resizable window and makes its OpenGL context the process's own, so call it before anything is drawn.
// After a failure, drawing offscreen still works.
bool ms_window_open(const char *title, int32_t width, int32_t height);

// Lets ms_window_open come after drawing has begun, by starting the context on a window that is hidden until then.
void ms_window_reserve(void);

// The rest do nothing, or give 0, while no window is open.

// In pixels, which on a dense display are more than the size that was asked for.
int32_t ms_window_width(void);
int32_t ms_window_height(void);

// Of the window's display, in Hz; 0 when it is not known.
int32_t ms_window_refresh_rate(void);

// How much larger than on a display of 96 dots an inch text should be drawn, in pixels. It is at least 1.
double ms_window_scale(void);

// Whether it is minimised, or otherwise not on the screen.
bool ms_window_is_hidden(void);

bool ms_window_is_full_screen(void);
void ms_window_set_full_screen(bool is_full_screen);

// While this is on, typing also gives MS_EVENT_TEXT_TYPED, and an input method may keep key presses for itself.
void ms_window_set_typing(bool is_typing);
bool ms_window_is_typing(void);
// Has text typed for a script as well, whatever ms_window_set_typing says.
void ms_window_want_text(bool is_wanted);
// From now on, gamepads give events.
void ms_window_want_gamepads(void);
// Hides the pointer and holds it in the window, where its movement has no bounds.
void ms_window_capture_mouse(bool is_captured);

// NULL gives back the title that it opened with.
void ms_window_set_title(const char *title);
void ms_window_set_size(int32_t width, int32_t height);

// Shows what was drawn, at the next vertical blank where the driver can wait for it.
void ms_window_swap(void);

// The context outlives the window, and all that was made in it stays valid.
void ms_window_close(void);

typedef enum ms_event_kind {
  MS_EVENT_QUIT,
  MS_EVENT_KEY_PRESSED,
  MS_EVENT_KEY_RELEASED,
  MS_EVENT_MOUSE_PRESSED,
  MS_EVENT_MOUSE_RELEASED,
  MS_EVENT_MOUSE_MOVED,
  MS_EVENT_WHEEL_MOVED,
  MS_EVENT_MOUSE_LEFT,
  MS_EVENT_TEXT_TYPED,     // the text is in `key`
  MS_EVENT_WINDOW_CHANGED, // it was resized, uncovered, shown or hidden
  MS_EVENT_FILE_DROPPED,
  MS_EVENT_GAMEPAD_PRESSED,
  MS_EVENT_GAMEPAD_RELEASED,
  MS_EVENT_GAMEPAD_MOVED, // the axis's value is in `dx`
} ms_event_kind;

enum { MS_KEY_NAME_CAPACITY = 32 };

// Names and numbers are LÖVE's.
typedef struct ms_event {
  ms_event_kind kind;
  char key[MS_KEY_NAME_CAPACITY];      // what the key means in the user's layout
  char scancode[MS_KEY_NAME_CAPACITY]; // the key at that place on an American keyboard
  bool is_repeat;
  bool shift, control, alt;                // whether each was held
  double x, y;                             // the mouse, in frame pixels from the top-left
  double dx, dy;                           // its movement; for the wheel, steps to the right and away from the user
  int32_t button;                          // 1 is the primary button, 2 the secondary, 3 the middle
  int32_t presses;                         // 2 for a double click
  int32_t gamepad;                         // from 1, in the order of connection
  char control_name[MS_KEY_NAME_CAPACITY]; // of its button or axis
  const char *path;                        // of a dropped file; valid until the next one
} ms_event;

// Takes the next event; false when there is none.
bool ms_window_poll(ms_event *out);

// Lists the names of keys, from index 0 until NULL. Names repeat, and each is valid until the next call.
const char *ms_key_name(int32_t index);
