// Carries a pass's values and textures to the GPU.
#pragma once

#include "gpu/warm_up.h"
#include "material/material.h"

#include <math.h>

static inline table_word value_word(double value, ms_scalar scalar) {
  if (scalar == MS_SCALAR_FLOAT) {
    return (table_word){.real = (float)value};
  }
  // Wrapping to 32 bits serves signed and unsigned integers alike.
  return (table_word){.bits = fabs(value) < 0x1p62 ? (uint32_t)(int64_t)value : 0};
}

static inline double pass_value(const ms_pass *pass, uint32_t at) {
  return (pass->parent && !pass->block.is_set[at] ? pass->parent : pass)->block.values[at];
}

// Copies what changed into the table, and brings `setup` up to date. The variant has been visited.
void binding_refresh(binding *self, const ms_pass *pass);
// Extends a hash by the contents of its textures, for which `setup` stands only by their addresses.
uint64_t binding_hash_textures(const binding *self, const ms_pass *pass, uint64_t hash);
// A fallback may sample a texture that the pass has given up since.
bool binding_has_its_textures(const binding *self, const ms_pass *pass);
void binding_describe_textures(const binding *self, const ms_pass *pass, gpu_pipeline_key *key);
// Fails if a texture is disposed, or is one that `target` is being drawn into.
bool binding_bind_textures(const binding *self, const ms_pass *pass);
bool binding_samples(const binding *self, const ms_pass *pass, const ms_texture *texture);
