// GPUs decode sRGB only from RGBA8. Others are decoded into a copy, which is then filtered in linear light.
#pragma once

#include "gpu/image.h"

// A new image with the texels of an RGBA16 or R8 one in linear light; NULL if there is no memory for it.
gpu_image *gpu_decode_srgb(gpu_image *image, const ms_texture_desc *desc);
