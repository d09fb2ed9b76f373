// The process's OpenGL 4.5 core context.
#pragma once

#include "platform/api.h"

// Whether MOONSHADE_GL_DEBUG is set, which makes it a debug context.
bool platform_gl_is_debugged(void);

// Makes the context current on this thread: the window's if ms_window_open came first, or else an offscreen one.
// Later calls do nothing.
bool platform_context_start(void);

// Starts the context on a visible window. Fails once a context exists.
struct SDL_Window *context_start_on_window(const char *title, int32_t width, int32_t height);

// Starts an offscreen context on this thread, for platform_context_start to take over on another, and leaves a second
// one current here.
bool platform_context_start_pair(void);
// Sets what the driver reads from the environment, which is not safe once there are threads.
void platform_prepare_environment(void);

// Another context that shares the first one's objects, for another thread to adopt; NULL if there is none to be had.
void *platform_context_share(void);
// Makes it current on this thread. NULL lets go of it.
bool platform_context_adopt(void *shared);

// Makes the context current in place of any that a host program has. Returns whether there was one to give back.
bool platform_context_enter(void);
void platform_context_leave(const bool *displaced);

// The address of an OpenGL function, once the context has started.
void *platform_gl_function(const char *name);
