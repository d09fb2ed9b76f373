#include "material/values.h"

#include "core/error.h"
#include "core/hash.h"
#include "gpu/target.h"
#include "gpu/texture.h"
#include "program/cache.h"

static void copy_values(const binding *self, const ms_pass *pass) {
  const ms_variant *variant = self->variant;
  for (size_t i = 0; i < variant->rows.count; i++) {
    const uint32_t *at = variant->rows.items[i].offsets;
    float4 row = {(float)pass_value(pass, at[0]), (float)pass_value(pass, at[1]), (float)pass_value(pass, at[2]),
                  (float)pass_value(pass, at[3])};
    gpu_table_set_row(&material_values, self->address + variant->rows.items[i].row, (int4)row);
  }
  for (size_t i = 0; i < variant->values.count; i++) {
    const value_source *source = &variant->values.items[i];
    size_t word = (size_t)self->address * 4 + source->word;
    for (uint32_t at = source->offset; at < source->offset + source->count; at++) {
      double value = source->uniform ? source->uniform->block.values[at] : pass_value(pass, at);
      gpu_table_set(&material_values, word++, value_word(value, source->scalar));
    }
  }
}

static pass_texture resolve_texture(const texture_source *source, const ms_pass *pass) {
  pass_texture found = {0};
  if (source->uniform) {
    found.texture = source->uniform->texture;
  } else {
    const pass_texture *own = &pass->textures[source->index];
    const pass_texture *inherited = pass->parent ? &pass->parent->textures[source->index] : own;
    found = *(own->has_sampler ? own : inherited);
    found.texture = own->texture ? own->texture : inherited->texture;
  }
  if (found.texture && !found.has_sampler) {
    found.sampler = found.texture->settings.sampler;
  }
  return found;
}

static bool is_slot(const texture_source *source) {
  return source->uniform && source->uniform->is_slot;
}

static void copy_transform(const ms_texture *texture, size_t word) {
  for (size_t i = 0; i < 6; i++) {
    gpu_table_set(&material_values, word + i / 3 * 4 + i % 3,
                  value_word(texture->settings.transform[i], MS_SCALAR_FLOAT));
  }
}

static void refresh_setup(binding *self, const ms_pass *pass) {
  const ms_variant *variant = self->variant;
  self->setup = hash_bytes(&self->state, sizeof self->state, variant->program->info.key);
  if (variant->reads_pass_plainly || variant->blocks.count > 0) {
    // A draw has one set of plain uniforms and blocks.
    uintptr_t identity = variant->reads_pass_plainly ? (uintptr_t)pass : (uintptr_t)variant;
    self->setup = hash_bytes(&identity, sizeof identity, self->setup);
  }
  for (size_t i = 0; i < variant->textures.count; i++) {
    const texture_source *source = &variant->textures.items[i];
    pass_texture found = is_slot(source) ? (pass_texture){0} : resolve_texture(source, pass);
    uintptr_t identity = (found.texture ? (uintptr_t)found.texture : (uintptr_t)source->uniform) + source->as_data;
    self->setup = hash_bytes(&found.sampler, sizeof found.sampler, hash_bytes(&identity, sizeof identity, self->setup));
    if (found.texture && source->transform_word >= 0) {
      copy_transform(found.texture, (size_t)self->address * 4 + (size_t)source->transform_word);
    }
  }
}

void binding_refresh(binding *self, const ms_pass *pass) {
  // Versions only grow, so a sum of them changes when any does. A new binding has seen none.
  double values = pass->block.version + self->variant->uniforms_version;
  uint64_t textures = 1;
  if (pass->parent) {
    values += pass->parent->block.version;
  }
  if (self->variant->textures.count > 0) {
    textures += gpu_texture_epoch + pass->textures_version + (pass->parent ? pass->parent->textures_version : 0);
  }
  if (values != self->values_seen || self->textures_seen == 0) {
    copy_values(self, pass);
    self->values_seen = values;
  }
  if (textures != self->textures_seen) {
    refresh_setup(self, pass);
    self->textures_seen = textures;
  }
}

uint64_t binding_hash_textures(const binding *self, const ms_pass *pass, uint64_t hash) {
  for (size_t i = 0; i < self->variant->textures.count; i++) {
    const ms_texture *texture = resolve_texture(&self->variant->textures.items[i], pass).texture;
    hash = hash_mix(hash, texture && texture->image ? (uint64_t)texture->serial << 32U | texture->version : 0);
  }
  return hash;
}

bool binding_has_its_textures(const binding *self, const ms_pass *pass) {
  for (size_t i = 0; i < self->variant->textures.count; i++) {
    const texture_source *source = &self->variant->textures.items[i];
    const ms_texture *texture = resolve_texture(source, pass).texture;
    if (!is_slot(source) && (!texture || !texture->image)) {
      return false;
    }
  }
  return true;
}

bool binding_samples(const binding *self, const ms_pass *pass, const ms_texture *texture) {
  for (size_t i = 0; i < self->variant->textures.count; i++) {
    if (resolve_texture(&self->variant->textures.items[i], pass).texture == texture) {
      return true;
    }
  }
  return false;
}

void binding_describe_textures(const binding *self, const ms_pass *pass, gpu_pipeline_key *key) {
  for (size_t i = 0; i < self->variant->textures.count; i++) {
    const texture_source *source = &self->variant->textures.items[i];
    pass_texture found = resolve_texture(source, pass);
    gpu_key_add_texture(key, found.texture, found.sampler, source->as_data);
  }
}

bool binding_bind_textures(const binding *self, const ms_pass *pass) {
  for (uint32_t i = 0; i < self->variant->textures.count; i++) {
    const texture_source *source = &self->variant->textures.items[i];
    pass_texture found = resolve_texture(source, pass);
    if (gpu_render_pass_writes(found.texture)) {
      return error_set("it samples the render target that is being drawn into (draw into two targets in turn)");
    }
    if (!gpu_texture_bind(MS_FIRST_TEXTURE_UNIT + i, found.texture, found.sampler, source->as_data)) {
      return false;
    }
  }
  return true;
}
