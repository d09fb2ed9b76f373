#pragma once

#include "core/resource.h"
#include "gpu/api.h"

struct ms_texture {
  resource resource;
  ms_texture_storage storage;
  ms_texture_settings settings;
  ms_texture *source;  // the owner of its storage, if that is shared
  uint32_t name;       // 0 without storage
  uint32_t srgb_view;  // the same texels, decoded when sampled; made when first needed
  ms_texture *decoded; // in its place for RGBA16, which has no such view: a copy in linear light
  float red_range[2];  // what its red channel lies within; infinite where floats are drawn into it
  uint32_t version;
  bool levels_outdated;
};

// Grows whenever any texture's settings change.
extern uint64_t gpu_texture_epoch;

uint32_t gpu_internal_format(ms_format format);
// The texels of an RGBA8 texture, decoded when they are read and encoded when they are drawn.
uint32_t gpu_texture_srgb_view(ms_texture *texture);
// `as_data` settles an unset colour space.
bool gpu_texture_is_srgb(const ms_texture *texture, bool as_data);
// Into level 0, from numbers of an OpenGL type.
void gpu_texture_write_rows(const ms_texture *texture, int32_t face, int32_t y, int32_t height, uint32_t type,
                            const void *pixels);
// A new texture with the texels of an RGBA16 one in linear light; NULL if there is no memory for it.
ms_texture *gpu_texture_decode_srgb(const ms_texture *texture);
bool gpu_texture_bind(uint32_t unit, ms_texture *texture, ms_sampler sampler, bool as_data);
