// A thread's OpenGL context: setting it up, and asking whether all is well with it.
#pragma once

#include "gpu/device.h"

#include <glad/gl.h>

// Fills gpu_info, and sets the state that never changes.
bool gl_set_up_context(void);
// Whether the driver has done what was asked of it since the last call. If it had no memory, the message names `what`.
bool gl_succeeded(const char *what);
// False, with a message, once the GPU has been reset.
bool gl_is_alive(void);
// For debuggers. `label` may be NULL.
void gl_label(GLenum kind, GLuint name, const char *label);
