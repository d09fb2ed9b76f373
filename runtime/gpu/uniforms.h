// The uniforms that hand-written GLSL declares: finding them in a program, and sending their values.
#pragma once

#include "core/memory.h"
#include "gpu/program.h"
#include "gpu/table.h"

// The bindings below this one are the runtime's own.
enum { GPU_FIRST_BLOCK_BINDING = 4 };

typedef enum gpu_scalar { GPU_FLOAT, GPU_INT, GPU_UINT, GPU_SAMPLER } gpu_scalar;

typedef struct gpu_uniform_type {
  const char *name;
  uint32_t id;
  gpu_scalar scalar;
  uint32_t rows, columns;
} gpu_uniform_type;

typedef struct gpu_uniform {
  char *name;
  char *block; // NULL for a plain uniform
  const gpu_uniform_type *type;
  int32_t location;
  uint32_t length, word_count;
  uint32_t block_index, block_size, offset, element_stride, column_stride, row_stride;
  table_word *sent; // what a plain uniform holds, once it has been sent anything
} gpu_uniform;

typedef ARRAY(gpu_uniform) gpu_uniforms;

// Also gives each block a binding, by its index from the first. A program made of two stages has no uniforms.
void gpu_uniforms_find(const gpu_program *linked, gpu_uniforms *found);
void gpu_uniforms_free(gpu_uniforms *uniforms);
void gpu_uniform_assign_units(const gpu_program *program, const gpu_uniform *sampler, uint32_t first_unit);
// To the program in use, unless it holds these words already. Returns the number of bytes sent.
size_t gpu_uniform_send(gpu_uniform *uniform, const table_word *words);
