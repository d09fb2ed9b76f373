// Images: the texels of textures, on the GPU. Several textures may share one.
#pragma once

#include "gpu/api.h"

typedef struct gpu_image gpu_image;

// With one reference, and contents that are undefined. The descriptor has its levels and depth filled in.
gpu_image *gpu_image_new(const ms_texture_desc *desc);
gpu_image *gpu_image_retain(gpu_image *image);
// Accepts NULL.
void gpu_image_release(gpu_image *image);

// Both are of level 0, with pixels laid out as ms_texture_write takes them.
void gpu_image_write(gpu_image *image, const ms_region *region, ms_format format, const void *pixels);
void gpu_image_read(gpu_image *image, const ms_region *region, ms_format format, void *pixels, size_t size);
// Level 0, between images of one description.
void gpu_image_copy(gpu_image *from, gpu_image *to);
// The smaller levels will be made from level 0 when they are next sampled.
void gpu_image_outdate_levels(gpu_image *image);
// `as_srgb` decodes the texels of an RGBA8 image as they are read.
void gpu_image_bind(gpu_image *image, uint32_t unit, ms_sampler sampler, bool as_srgb);
