#pragma once

#include "platform/window.h"

// Whether it was a gamepad's event that scripts hear of.
bool gamepads_translate(const SDL_Event *event, ms_event *out);
