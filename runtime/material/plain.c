#include "material/plain.h"

#include "core/hash.h"
#include "material/values.h"
#include "program/cache.h"

#include <cglm/cglm.h>
#include <string.h>

typedef struct placed_value {
  uint32_t offset, word;
  ms_scalar scalar;
} placed_value;

struct ms_shared_block {
  resource resource;
  ms_uniform *uniform;
  ARRAY(placed_value) values;
  table_word *words;
  gpu_buffer *buffer;
  uint32_t size;
  double version_sent;
};

// The start of the view block.
enum { VIEW_MATRIX = 0, CAMERA_POSITION = 64 };

static ARRAY(table_word) staged;

static void destroy_shared_block(void *self) {
  ms_shared_block *block = self;
  gpu_buffer_free(block->buffer);
  resource_release(block->uniform);
  ARRAY_FREE(block->values);
  free(block->words);
  free(block);
}

ms_shared_block *ms_shared_block_new(ms_uniform *uniform, uint32_t size) {
  ms_shared_block *block = resource_new("uniforms group", sizeof *block, destroy_shared_block);
  block->uniform = resource_retain(uniform);
  block->words = memory_zeroed(size / sizeof(table_word) + 1, sizeof(table_word));
  block->size = size;
  return block;
}

void ms_shared_block_place(ms_shared_block *block, uint32_t offset, ms_scalar scalar, uint32_t word) {
  ARRAY_PUSH(block->values, (placed_value){offset, word, scalar});
}

void ms_variant_add_block(ms_variant *variant, uint32_t block_index, ms_shared_block *block) {
  ARRAY_PUSH(variant->blocks, (block_source){resource_retain(block), block_index});
}

void ms_variant_add_plain(ms_variant *variant, uint32_t index, ms_feed feed, uint32_t offset, uint32_t count) {
  ARRAY_PUSH(variant->plain, (plain_source){&variant->program->uniforms.items[index], feed, offset, count});
  variant->reads_pass_plainly |= feed == MS_FEED_PASS && count > 0;
  variant->draws_singly |= feed >= MS_FEED_WORLD;
}

static size_t send_block(const block_source *source) {
  ms_shared_block *block = source->block;
  const ms_block *held = &block->uniform->block;
  bool is_outdated = !block->buffer || block->version_sent != held->version;
  if (is_outdated) {
    for (size_t i = 0; i < block->values.count; i++) {
      const placed_value *value = &block->values.items[i];
      block->words[value->word] = value_word(held->values[value->offset], value->scalar);
    }
    if (!block->buffer) {
      block->buffer = gpu_buffer_new(&(gpu_buffer_desc){"a uniforms group", GPU_BUFFER_UNIFORMS});
    }
    gpu_buffer_replace(block->buffer, block->words, block->size);
    block->version_sent = held->version;
  }
  gpu_buffer_bind_uniforms(block->buffer, GPU_FIRST_BLOCK_BINDING + source->index);
  return is_outdated ? block->size : 0;
}

static size_t send_values(const plain_source *source, const ms_pass *pass, const float *camera_uniforms) {
  gpu_uniform *uniform = source->uniform;
  ms_scalar scalar = uniform->type->scalar == GPU_FLOAT ? MS_SCALAR_FLOAT : MS_SCALAR_INT;
  ARRAY_RESERVE(staged, uniform->word_count);
  for (uint32_t i = 0; i < uniform->word_count; i++) {
    uint32_t at = source->offset + i;
    double value = 0;
    if (i < source->count) {
      value = source->feed == MS_FEED_VIEW ? camera_uniforms[at] : pass_value(pass, at);
    }
    staged.items[i] = value_word(value, scalar);
  }
  return gpu_uniform_send(uniform, staged.items);
}

size_t binding_send_plain(const binding *self, const ms_pass *pass, const float *camera_uniforms) {
  const ms_variant *variant = self->variant;
  size_t sent = 0;
  for (size_t i = 0; i < variant->plain.count; i++) {
    const plain_source *source = &variant->plain.items[i];
    if (source->feed == MS_FEED_PASS) {
      sent += send_values(source, pass, camera_uniforms);
    } else if (source->feed == MS_FEED_VIEW) {
      send_values(source, pass, camera_uniforms);
    }
  }
  for (size_t i = 0; i < variant->blocks.count; i++) {
    sent += send_block(&variant->blocks.items[i]);
  }
  return sent;
}

uint64_t binding_hash_plain(const binding *self, const ms_pass *pass, const float *camera_uniforms, uint64_t hash) {
  const ms_variant *variant = self->variant;
  for (size_t i = 0; i < variant->plain.count; i++) {
    const plain_source *source = &variant->plain.items[i];
    for (uint32_t at = source->offset; at < source->offset + source->count; at++) {
      double value = source->feed == MS_FEED_VIEW ? camera_uniforms[at] : pass_value(pass, at);
      hash = hash_bytes(&value, sizeof value, hash);
    }
  }
  for (size_t i = 0; i < variant->blocks.count; i++) {
    const ms_block *held = &variant->blocks.items[i].block->uniform->block;
    hash = hash_bytes(held->values, held->size * sizeof *held->values, hash);
  }
  return hash;
}

bool binding_draws_singly(const binding *self) {
  return self->variant->draws_singly;
}

static void matrix_from(const double world[12], const float origin[3], mat4 matrix) {
  glm_mat4_identity(matrix);
  for (int row = 0; row < 3; row++) {
    for (int column = 0; column < 4; column++) {
      matrix[column][row] = (float)(world[row * 4 + column] - (column == 3 ? origin[row] : 0));
    }
  }
}

// The camera's position is taken off in doubles, so that far from the origin little precision is lost.
static void model_view_of(const double world[12], const float *camera_uniforms, mat4 model_view) {
  mat4 rotation;
  mat4 relative;
  memcpy(rotation, camera_uniforms + VIEW_MATRIX, sizeof rotation);
  glm_vec3_zero(rotation[3]);
  matrix_from(world, camera_uniforms + CAMERA_POSITION, relative);
  glm_mat4_mul(rotation, relative, model_view);
}

static void send_matrix(gpu_uniform *uniform, mat4 matrix) {
  table_word words[16];
  uint32_t size = uniform->type->rows;
  for (uint32_t i = 0; i < size * size; i++) {
    words[i].real = matrix[i / size][i % size];
  }
  gpu_uniform_send(uniform, words);
}

void binding_send_object(const binding *self, const double world[12], const float *camera_uniforms) {
  for (size_t i = 0; i < self->variant->plain.count; i++) {
    const plain_source *source = &self->variant->plain.items[i];
    mat4 matrix;
    if (source->feed == MS_FEED_WORLD) {
      matrix_from(world, GLM_VEC3_ZERO, matrix);
    } else if (source->feed > MS_FEED_WORLD) {
      model_view_of(world, camera_uniforms, matrix);
    } else {
      continue;
    }
    if (source->feed == MS_FEED_NORMAL) {
      glm_mat4_inv(matrix, matrix);
      glm_mat4_transpose(matrix);
    }
    send_matrix(source->uniform, matrix);
  }
}
