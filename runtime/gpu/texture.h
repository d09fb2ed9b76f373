// A texture is an image, and how it is to be read.
#pragma once

#include "core/resource.h"
#include "gpu/image.h"

struct ms_texture {
  resource resource;
  ms_texture_desc storage; // without its label
  ms_texture_settings settings;
  gpu_image *image;   // NULL without storage
  ms_texture *source; // the owner of its storage, if that is shared
  gpu_image *decoded; // for RGBA16 that is read as sRGB: a copy in linear light, made when first needed
  float red_range[2]; // what its red channel lies within; infinite where floats are drawn into it
  uint32_t version;
  uint32_t serial; // no other texture has had it, though one may have had its address
};

// Grows whenever any texture's settings change.
extern uint64_t gpu_texture_epoch;

// `as_data` settles an unset colour space.
bool gpu_texture_is_srgb(const ms_texture *texture, bool as_data);
bool gpu_texture_bind(uint32_t unit, ms_texture *texture, ms_sampler sampler, bool as_data);
