// Running kernels, and the memory that they write. Whatever uses that memory afterwards waits for them by itself.
#pragma once

#include "gpu/image.h"
#include "gpu/program.h"

// For the next dispatch, which reads the buffer and perhaps writes it.
void gpu_dispatch_bind_buffer(uint32_t binding, gpu_image *buffer, bool is_written);
// For the next dispatch, which writes level 0 of the image.
void gpu_dispatch_bind_image(uint32_t binding, gpu_image *image);

// Runs the program over any number of workgroups. Its uniform 0 receives `arguments`. A driver takes only so many
// workgroups at once, so its uniform 1 receives the first of those that are running.
void gpu_dispatch(const gpu_program *program, const uint32_t arguments[4], const uint32_t workgroups[3]);
