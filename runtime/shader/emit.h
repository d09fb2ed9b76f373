// Prints a lowered shader as GLSL.
#pragma once

#include "shader/lower.h"

// Sets both sources, which the caller frees; or neither, and a message. Adds the vertex stage's exports to `lowered`.
bool emit_stages(lowered_shader *lowered, const ms_emit_options *options, char *sources[2]);
