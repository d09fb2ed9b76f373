// A table of four-word rows that stays on the GPU, where shaders read it as a buffer texture or image.
// Writes are compared with a copy kept here, so that only rows that really changed are uploaded.
#pragma once

#include "core/ranges.h"
#include "core/wide.h"
#include "gpu/buffer.h"

#include <string.h>

typedef union table_word {
  float real;
  int32_t integer;
  uint32_t bits;
} table_word;

// Zeros with a `unit` and a `name` are an empty table.
typedef struct gpu_table {
  uint32_t unit;
  const char *name;
  ranges rows;
  table_word *words;
  uint8_t *dirty; // by row
  uint32_t capacity, first_dirty, dirty_end;
  gpu_buffer *buffer;
} gpu_table;

// `address` receives the first row's index.
bool gpu_table_take(gpu_table *table, uint32_t row_count, uint32_t *address);
void gpu_table_give_back(gpu_table *table, uint32_t address, uint32_t row_count);
// Returns the number of bytes sent.
size_t gpu_table_upload(gpu_table *table);

static inline void gpu_table_mark(gpu_table *table, uint32_t row) {
  table->dirty[row] = true;
  table->first_dirty = row < table->first_dirty ? row : table->first_dirty;
  table->dirty_end = row < table->dirty_end ? table->dirty_end : row + 1;
}

// `index` counts words from the start of the table.
static inline void gpu_table_set(gpu_table *table, size_t index, table_word word) {
  if (table->words[index].bits != word.bits) {
    table->words[index] = word;
    gpu_table_mark(table, (uint32_t)(index / 4));
  }
}

static inline void gpu_table_set_row(gpu_table *table, uint32_t row, int4 bits) {
  int4 *held = (int4 *)table->words + row;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): four whole integers have no padding
  if (memcmp(held, &bits, sizeof bits) != 0) {
    *held = bits;
    gpu_table_mark(table, row);
  }
}
