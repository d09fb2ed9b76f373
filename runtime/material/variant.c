#include "material/variant.h"

#include "core/error.h"
#include "gpu/texture.h"
#include "program/cache.h"

#include <string.h>

bool block_grow(ms_block *block, uint32_t size) {
  double *values = calloc((size_t)size + 1, sizeof(double) + 1);
  if (!values) {
    return error_set("there is no memory left for %u values", size);
  }
  memory_note_growth(size * (sizeof(double) + 1));
  uint8_t *is_set = (uint8_t *)(values + size);
  if (block->values) {
    memcpy(values, block->values, block->size * sizeof(double));
    memcpy(is_set, block->is_set, block->size);
  }
  free(block->values);
  *block = (ms_block){values, is_set, block->version, size, block->layout};
  return true;
}

static void destroy_uniform(void *self) {
  ms_uniform *uniform = self;
  resource_release(uniform->texture);
  free(uniform->block.values);
  free(uniform);
}

ms_uniform *ms_uniform_new(uint32_t size) {
  ms_uniform *uniform = resource_new("uniform", sizeof *uniform, destroy_uniform);
  if (!block_grow(&uniform->block, size)) {
    resource_release(uniform);
    return NULL;
  }
  return uniform;
}

ms_uniform *ms_uniform_new_slot(void) {
  ms_uniform *slot = ms_uniform_new(0);
  if (slot) {
    slot->is_slot = true;
  }
  return slot;
}

ms_block *ms_uniform_block(ms_uniform *uniform) {
  return &uniform->block;
}

void ms_uniform_set_texture(ms_uniform *uniform, ms_texture *texture) {
  if (uniform->texture != texture) {
    RESOURCE_ASSIGN(uniform->texture, texture);
    gpu_texture_epoch += !uniform->is_slot;
  }
}

static void destroy_variant(void *self) {
  ms_variant *variant = self;
  for (size_t i = 0; i < variant->values.count; i++) {
    resource_release(variant->values.items[i].uniform);
  }
  for (size_t i = 0; i < variant->textures.count; i++) {
    resource_release(variant->textures.items[i].uniform);
  }
  for (size_t i = 0; i < variant->blocks.count; i++) {
    resource_release(variant->blocks.items[i].block);
  }
  ARRAY_FREE(variant->blocks);
  ARRAY_FREE(variant->plain);
  ARRAY_FREE(variant->rows);
  ARRAY_FREE(variant->values);
  ARRAY_FREE(variant->textures);
  resource_release(variant->program);
  free(variant);
}

ms_variant *ms_variant_new(ms_program *program, uint32_t id, uint32_t row_count, bool has_needs) {
  ms_variant *variant = resource_new("variant", sizeof *variant, destroy_variant);
  variant->program = resource_retain(program);
  variant->id = id;
  variant->row_count = row_count;
  variant->has_needs = has_needs;
  return variant;
}

void ms_variant_add_values(ms_variant *variant, ms_uniform *uniform, uint32_t offset, uint32_t count, ms_scalar scalar,
                           uint32_t word) {
  ARRAY_PUSH(variant->values, (value_source){resource_retain(uniform), offset, count, word, scalar});
}

void ms_variant_add_texture(ms_variant *variant, ms_uniform *uniform, uint32_t index, bool as_data,
                            int32_t transform_word) {
  ARRAY_PUSH(variant->textures, (texture_source){resource_retain(uniform), index, transform_word, as_data});
}

// A word that nothing fills repeats the row's first.
static void add_to_row(ms_variant *variant, uint32_t *number, const value_source *source) {
  if (!*number) {
    uint32_t offset = source->offset;
    ARRAY_PUSH(variant->rows, (row_source){source->word / 4, {offset, offset, offset, offset}});
    *number = (uint32_t)variant->rows.count;
  }
  for (uint32_t i = 0; i < source->count; i++) {
    variant->rows.items[*number - 1].offsets[source->word % 4 + i] = source->offset + i;
  }
}

static void gather_rows(ms_variant *variant) {
  enum { MIXED = -1 };
  uint32_t *numbers = memory_zeroed(variant->row_count + 1, sizeof *numbers); // places in `rows`, from 1
  value_source *sources = variant->values.items;
  for (size_t i = 0; i < variant->values.count; i++) {
    if (sources[i].uniform || sources[i].scalar != MS_SCALAR_FLOAT) {
      numbers[sources[i].word / 4] = (uint32_t)MIXED;
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < variant->values.count; i++) {
    uint32_t *number = &numbers[sources[i].word / 4];
    if (*number == (uint32_t)MIXED) {
      sources[kept++] = sources[i];
    } else {
      add_to_row(variant, number, &sources[i]);
    }
  }
  variant->values.count = kept;
  free(numbers);
}

void ms_variant_finish(ms_variant *variant) {
  gather_rows(variant);
  variant->is_described = true;
}

void ms_variant_outdate(ms_variant *variant) {
  variant->outdated = true;
}

bool ms_variant_is_usable(const ms_variant *variant) {
  return !variant->outdated && !variant->program->info.evicted;
}

void variant_visit(ms_variant *variant, uint64_t visit) {
  variant->visit = visit;
  variant->uniforms_version = 0;
  for (size_t i = 0; i < variant->values.count; i++) {
    const ms_uniform *uniform = variant->values.items[i].uniform;
    variant->uniforms_version += uniform ? uniform->block.version : 0;
  }
}
