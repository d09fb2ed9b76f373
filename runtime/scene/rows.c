#include "scene/rows.h"

#include "core/hash.h"
#include "gpu/device.h"

gpu_table object_table = {.unit = MS_UNIT_OBJECTS, .name = "the objects' instances, bones and morph targets"};

static size_t first_word(const ms_rows *rows) {
  return (size_t)rows->address * 4;
}

static inline void put(ms_rows *rows, size_t word, table_word value) {
  rows->version += object_table.words[first_word(rows) + word].bits != value.bits;
  gpu_table_set(&object_table, first_word(rows) + word, value);
}

static void destroy(void *self) {
  ms_rows *rows = self;
  gpu_table_give_back(&object_table, rows->address, rows->count);
  for (size_t i = 0; i < rows->links.count; i++) {
    resource_release(rows->links.items[i].target);
  }
  ARRAY_FREE(rows->links);
  free(rows);
}

ms_rows *ms_rows_new(uint32_t count, const ms_rows *kept) {
  static uint32_t serials;
  uint32_t address = 0;
  if (!gpu_start() || !gpu_table_take(&object_table, count, &address)) {
    return NULL;
  }
  ms_rows *rows = resource_new("row range", sizeof *rows, destroy);
  rows->address = address;
  rows->count = count;
  rows->serial = ++serials;
  memory_note_growth(2 * sizeof(table_word[4]) * count); // here, and on the GPU
  size_t kept_words = kept ? (size_t)kept->count * 4 : 0;
  for (size_t i = 0; i < (size_t)count * 4; i++) {
    gpu_table_set(&object_table, first_word(rows) + i,
                  i < kept_words ? object_table.words[first_word(kept) + i] : (table_word){0});
  }
  return rows;
}

uint32_t ms_rows_address(const ms_rows *rows) {
  return rows->address;
}

void ms_rows_set(ms_rows *rows, uint32_t word, float value) {
  put(rows, word, (table_word){.real = value});
}

void ms_rows_set_integer(ms_rows *rows, uint32_t word, int32_t value) {
  put(rows, word, (table_word){.integer = value});
}

void ms_rows_link(ms_rows *rows, uint32_t word, ms_rows *target) {
  size_t place = 0;
  while (place < rows->links.count && rows->links.items[place].word != word) {
    place++;
  }
  if (place == rows->links.count) {
    ARRAY_PUSH(rows->links, (rows_link){word, NULL});
  }
  RESOURCE_ASSIGN(rows->links.items[place].target, target);
  ms_rows_set_integer(rows, word, target ? (int32_t)target->address : 0);
}

uint64_t rows_signature(const ms_rows *rows, uint32_t ignored_word) {
  uint64_t hash = hash_mix(rows->serial, rows->version);
  for (size_t i = 0; i < rows->links.count; i++) {
    const ms_rows *target = rows->links.items[i].target;
    if (target && rows->links.items[i].word != ignored_word) {
      hash = hash_mix(hash_mix(hash, target->serial), target->version);
    }
  }
  return hash;
}

void ms_rows_set_vectors(ms_rows *rows, uint32_t row, uint32_t stride, const float *vectors, uint32_t size,
                         uint32_t count) {
  for (size_t i = 0; i < count; i++) {
    for (size_t component = 0; component < size; component++) {
      put(rows, (row + i * stride) * 4 + component, (table_word){.real = *vectors++});
    }
  }
}

const float *ms_rows_read(const ms_rows *rows) {
  return &object_table.words[first_word(rows)].real;
}

void rows_set_matrix(ms_rows *rows, uint32_t row, const double matrix[12]) {
  for (size_t i = 0; i < 12; i++) {
    put(rows, (size_t)row * 4 + i, (table_word){.real = (float)matrix[i]});
  }
}

void rows_get_matrix(const ms_rows *rows, uint32_t row, double matrix[12]) {
  for (size_t i = 0; i < 12; i++) {
    matrix[i] = object_table.words[first_word(rows) + (size_t)row * 4 + i].real;
  }
}
