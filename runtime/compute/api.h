// Kernels: a variant whose program is a compute stage, with the memory that it reads and writes.
#pragma once

#include "render/api.h"

typedef struct ms_kernel ms_kernel;

// The variant is finished. The kernel keeps its program from being evicted.
ms_kernel *ms_kernel_new(ms_variant *variant, uint32_t size_x, uint32_t size_y, uint32_t size_z);
// Fills the next binding for buffers, or the next for storage textures, which are always written.
void ms_kernel_add_storage(ms_kernel *kernel, ms_texture *texture, bool is_written);
// Whether a value, a texture or a buffer that it only reads has changed since this was last asked.
bool ms_kernel_has_new_inputs(ms_kernel *kernel);
// Runs it for each of x by y by z places. `view` has only uniforms and perhaps a viewpoint, and may be NULL.
bool ms_kernel_dispatch(ms_kernel *kernel, uint32_t x, uint32_t y, uint32_t z, const ms_view *view);
// The same within a section of its own, which it returns; 0 after a failure.
uint32_t ms_kernel_dispatch_timed(ms_kernel *kernel, uint32_t x, uint32_t y, uint32_t z, const ms_view *view,
                                  const char *label);
