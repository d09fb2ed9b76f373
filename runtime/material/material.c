#include "material/material.h"

#include "program/cache.h"

#include <string.h>

gpu_table material_values = {.unit = MS_UNIT_VALUES, .name = "the materials' values"};

// A pass keeps this many bindings however old they are. Past that, those that no recent frame used make way.
enum { KEPT_BINDINGS = 8, RECENT_FRAMES = 8 };

uint32_t material_frame;

static void release_variant(binding *self) {
  if (self->variant) {
    gpu_table_give_back(&material_values, self->address, self->variant->row_count);
    resource_release(self->variant);
    self->variant = NULL;
  }
}

static void release_fallback(binding *self) {
  if (self->fallback) {
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses the store below when a binding is found again by index
    release_variant(self->fallback);
    free(self->fallback);
    self->fallback = NULL;
  }
}

static void release_binding(binding *self) {
  release_fallback(self);
  release_variant(self);
}

// Takes from a binding what it draws with now.
static binding *retire(binding *self) {
  binding *retired = self->fallback;
  self->fallback = NULL;
  if (self->variant && !self->is_waiting) {
    retired = memory_zeroed(1, sizeof *retired);
    *retired = *self;
    self->variant = NULL;
  }
  return retired;
}

static void hold_program(ms_material *material, ms_program *program) {
  for (size_t i = 0; i < material->programs.count; i++) {
    if (material->programs.items[i] == program) {
      return;
    }
  }
  program_begin_use(program);
  ARRAY_PUSH(material->programs, program);
}

static void note_new_bindings(ms_material *material) {
  material_note_change(material);
  // Only a trim evicts, so a program that is let go and taken up again here is safe in between.
  while (material->programs.count > 0) {
    program_end_use(material->programs.items[--material->programs.count]);
  }
  for (size_t i = 0; i < material->passes.count; i++) {
    const ms_pass *pass = material->passes.items[i];
    for (size_t j = 0; j < pass->bindings.count; j++) {
      for (const binding *each = &pass->bindings.items[j]; each && each->variant; each = each->fallback) {
        hold_program(material, each->variant->program);
      }
    }
  }
}

void ms_material_dispose(ms_material *material) {
  material->disposed = true;
  for (size_t i = 0; i < material->passes.count; i++) {
    ms_pass *pass = material->passes.items[i];
    while (pass->bindings.count > 0) {
      release_binding(&pass->bindings.items[--pass->bindings.count]);
    }
    for (uint32_t index = 0; index < pass->texture_count; index++) {
      ms_pass_set_texture(pass, index, NULL);
    }
  }
  note_new_bindings(material);
}

static void destroy(void *self) {
  ms_material *material = self;
  ms_material_dispose(material);
  for (size_t i = 0; i < material->passes.count; i++) {
    ms_pass *pass = material->passes.items[i];
    ARRAY_FREE(pass->bindings);
    free(pass->block.values);
    free(pass->textures);
    free(pass);
  }
  ARRAY_FREE(material->passes);
  ARRAY_FREE(material->programs);
  resource_release(material->parent);
  free(material);
}

ms_material *ms_material_new(uint32_t id) {
  ms_material *material = resource_new("material", sizeof *material, destroy);
  material->id = id;
  return material;
}

ms_pass *ms_material_add_pass(ms_material *material, ms_material *parent) {
  ms_pass *pass = memory_zeroed(1, sizeof *pass);
  pass->material = material;
  pass->parent = parent ? parent->passes.items[material->passes.count] : NULL;
  RESOURCE_ASSIGN(material->parent, parent);
  ARRAY_PUSH(material->passes, pass);
  pass->motion.kind = material->motion = MS_MOTION_UNKNOWN;
  material_note_change(material);
  return pass;
}

bool ms_pass_grow(ms_pass *pass, uint32_t value_count, uint32_t texture_count) {
  if (!block_grow(&pass->block, value_count)) {
    return false;
  }
  pass_texture *textures = memory_zeroed(texture_count, sizeof *textures);
  for (uint32_t i = 0; i < pass->texture_count; i++) {
    textures[i] = pass->textures[i];
  }
  free(pass->textures);
  pass->textures = textures;
  pass->texture_count = texture_count;
  return true;
}

ms_block *ms_pass_block(ms_pass *pass) {
  return &pass->block;
}

void ms_pass_set_texture(ms_pass *pass, uint32_t index, ms_texture *texture) {
  RESOURCE_ASSIGN(pass->textures[index].texture, texture);
  pass->textures_version++;
}

void ms_pass_set_sampler(ms_pass *pass, uint32_t index, const ms_sampler *sampler) {
  pass->textures[index].has_sampler = sampler != NULL;
  pass->textures[index].sampler = sampler ? *sampler : (ms_sampler){0};
  pass->textures_version++;
}

static void sum_up_motion(ms_material *material) {
  ms_motion_kind most = MS_MOTION_NONE;
  for (size_t i = 0; i < material->passes.count; i++) {
    ms_motion_kind kind = material->passes.items[i]->motion.kind;
    most = kind > most ? kind : most;
  }
  material->motion = most;
}

void ms_pass_set_motion(ms_pass *pass, const ms_motion *motion) {
  // A list that has culled by the old one must not be kept.
  if (pass->motion.kind != motion->kind) {
    material_note_change(pass->material);
  }
  pass->motion = *motion;
  sum_up_motion(pass->material);
}

void ms_pass_outdate(ms_pass *pass) {
  ms_pass_set_motion(pass, &(ms_motion){.kind = MS_MOTION_UNKNOWN});
  for (size_t i = 0; i < pass->bindings.count; i++) {
    pass->bindings.items[i].outdated = true;
  }
}

bool ms_pass_holds(const ms_pass *pass, const ms_variant *variant) {
  for (size_t i = 0; i < pass->bindings.count; i++) {
    const binding *each = &pass->bindings.items[i];
    if (each->variant == variant || (each->fallback && each->fallback->variant == variant)) {
      return true;
    }
  }
  return false;
}

binding *pass_binding_for(ms_pass *pass, ms_selector selector) {
  for (size_t i = 0; i < pass->bindings.count; i++) {
    if (memcmp(&pass->bindings.items[i].selector, &selector, sizeof selector) == 0) {
      return &pass->bindings.items[i];
    }
  }
  material_note_change(pass->material);
  ARRAY_PUSH(pass->bindings, (binding){.selector = selector, .outdated = true});
  return &pass->bindings.items[pass->bindings.count - 1];
}

void pass_end_waiting(ms_pass *pass, binding *ready) {
  ready->is_waiting = false;
  if (ready->fallback) {
    release_fallback(ready);
    note_new_bindings(pass->material);
  }
}

// With `keeps_fallbacks`, an outdated binding that is in use stays, as the fallback when its own miss is answered.
static void drop_useless_bindings(ms_pass *pass, bool keeps_fallbacks) {
  bool is_crowded = pass->bindings.count > KEPT_BINDINGS;
  size_t kept = 0;
  for (size_t i = 0; i < pass->bindings.count; i++) {
    binding *candidate = &pass->bindings.items[i];
    bool is_old = material_frame - candidate->frame > RECENT_FRAMES;
    if (binding_misses(candidate) ? is_old || !keeps_fallbacks : is_crowded && is_old) {
      release_binding(candidate);
    } else {
      pass->bindings.items[kept++] = *candidate;
    }
  }
  pass->bindings.count = kept;
}

bool ms_pass_bind(ms_pass *pass, const ms_selector *selector, ms_variant *variant, const ms_state *state, bool waits) {
  uint32_t address = 0;
  if (variant && !gpu_table_take(&material_values, variant->row_count, &address)) {
    return false;
  }
  binding *bound = pass_binding_for(pass, *selector);
  binding *fallback = waits && variant ? retire(bound) : NULL;
  release_binding(bound);
  *bound = (binding){.selector = *selector,
                     .variant = resource_retain(variant),
                     .address = address,
                     .frame = material_frame,
                     .is_waiting = waits && variant,
                     .state = *state,
                     .fallback = fallback};
  drop_useless_bindings(pass, waits);
  note_new_bindings(pass->material);
  return true;
}
