#pragma once

#include "gpu/draw.h"

// A draw whose count of zero the driver does not see, so that it gets all ready for it, and yet no shader runs.
void gl_draw_nothing(const gpu_vertex_input *input, ms_primitive primitive, bool one_record);
