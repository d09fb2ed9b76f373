// What the files of this folder share about the SDL window.
#pragma once

#include "platform/api.h"

#include <SDL.h>

// Starts the context on a visible window. Fails once a context exists.
SDL_Window *context_start_on_window(const char *title, int32_t width, int32_t height);

// The open window, or NULL.
SDL_Window *window_get(void);
