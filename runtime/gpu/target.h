// Targets, for the runtime's own use.
#pragma once

#include "gpu/pipeline.h"

void gpu_target_describe(const ms_target *target, gpu_target_formats *formats);
// Like ms_target_read, into rows that are `row_length` pixels apart. The area is given as a viewport is.
bool gpu_target_read_into(ms_target *target, const int32_t area[4], bool as_floats, int32_t row_length, void *pixels);
const ms_target *gpu_render_pass_target(void);
// Whether the render pass that is open draws into the texture.
bool gpu_render_pass_writes(const ms_texture *texture);
