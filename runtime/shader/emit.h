// Prints a lowered shader as GLSL.
#pragma once

#include "shader/lower.h"

// Sets the sources of a kernel's stage or of the other two, which the caller frees; or none, and a message. Adds the
// vertex stage's exports to `lowered`.
bool emit_stages(lowered_shader *lowered, const ms_emit_options *options, char *sources[MS_STAGE_COUNT]);
