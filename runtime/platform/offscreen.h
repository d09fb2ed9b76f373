// OpenGL contexts that need no display, on one of EGL's devices.
#pragma once

#include "core/api.h"

// On the first device that has OpenGL 4.5 and, if `wanted_name` is not NULL, has that in its name. It is made current.
void *offscreen_start(const char *wanted_name, bool is_debugged);
// Another context that shares the first one's objects, or NULL.
void *offscreen_share(void *first, bool is_debugged);
// NULL lets go of this thread's context.
bool offscreen_make_current(void *context);
bool offscreen_is_current(void *context);
void *offscreen_function(const char *name);
