#include "platform/gamepads.h"

#include <math.h>

// A stick at rest is seldom at its centre, and a game should not drift.
static const double DEAD_ZONE = 0.1;

static const char *const AXES[SDL_CONTROLLER_AXIS_MAX] = {"leftx",  "lefty",       "rightx",
                                                          "righty", "triggerleft", "triggerright"};

// Looking for devices takes a while, so it waits until a script wants them.
void ms_window_want_gamepads(void) {
  static bool has_tried;
  if (window_get() && !has_tried) {
    has_tried = true;
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
  }
}

static bool describe(ms_event_kind kind, SDL_JoystickID device, const char *name, ms_event *out) {
  if (!name) {
    return false;
  }
  out->kind = kind;
  out->gamepad = device + 1;
  SDL_strlcpy(out->control_name, name, sizeof out->control_name);
  return true;
}

bool gamepads_translate(const SDL_Event *event, ms_event *out) {
  switch (event->type) {
  case SDL_CONTROLLERDEVICEADDED:
    SDL_GameControllerOpen(event->cdevice.which);
    return false;
  case SDL_CONTROLLERDEVICEREMOVED: // SDL has sent the events that bring it to rest
    SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
    return false;
  case SDL_CONTROLLERBUTTONDOWN:
  case SDL_CONTROLLERBUTTONUP:
    return describe(event->cbutton.state == SDL_PRESSED ? MS_EVENT_GAMEPAD_PRESSED : MS_EVENT_GAMEPAD_RELEASED,
                    event->cbutton.which, SDL_GameControllerGetStringForButton(event->cbutton.button), out);
  case SDL_CONTROLLERAXISMOTION: {
    double reach = fmin(fabs((double)event->caxis.value) / SDL_JOYSTICK_AXIS_MAX, 1);
    out->dx = reach > DEAD_ZONE ? copysign((reach - DEAD_ZONE) / (1 - DEAD_ZONE), event->caxis.value) : 0;
    return event->caxis.axis < SDL_CONTROLLER_AXIS_MAX &&
           describe(MS_EVENT_GAMEPAD_MOVED, event->caxis.which, AXES[event->caxis.axis], out);
  }
  default:
    return false;
  }
}
