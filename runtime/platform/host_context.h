// The OpenGL context of a program that uses moonshade as a library. A thread has only one current context, so the two
// take turns.
#pragma once

#include "core/api.h"

// Notes the context that is current, of EGL or GLX, and lets go of it. Returns whether there was one.
bool host_context_suspend(void);
// Makes it current again. No other may be.
void host_context_resume(void);
