// What the files of this folder share about the SDL window.
#pragma once

#include "platform/api.h"

#include <SDL.h>

// The open window, or NULL.
SDL_Window *window_get(void);
