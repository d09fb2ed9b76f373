#include "gpu/table.h"

#include "core/error.h"
#include "gpu/device.h"

#include <string.h>

enum {
  ROW_SIZE = 4 * sizeof(table_word),
  FIRST_CAPACITY = 1024,
  MAX_CLEAN_GAP = 32, // sending this many unchanged rows is cheaper than another call
};

static uint32_t row_limit(void) {
  return gpu_info.max_table_rows < RANGE_MAX_END ? (uint32_t)gpu_info.max_table_rows : RANGE_MAX_END;
}

static bool grow(gpu_table *table) {
  size_t old = table->capacity;
  size_t capacity = FIRST_CAPACITY;
  while (capacity < table->rows.end) {
    capacity *= 2;
  }
  capacity = capacity > row_limit() ? row_limit() : capacity;
  table_word *words = realloc(table->words, capacity * ROW_SIZE);
  table->words = words ? words : table->words;
  uint8_t *dirty = realloc(table->dirty, capacity);
  table->dirty = dirty ? dirty : table->dirty;
  if (!words || !dirty) {
    return error_set("there is no memory left for %s", table->name);
  }
  if (!table->buffer) {
    table->buffer = gpu_buffer_new(&(gpu_buffer_desc){table->name, GPU_BUFFER_TABLE});
  }
  if (!gpu_buffer_resize(table->buffer, capacity * ROW_SIZE, old * ROW_SIZE)) {
    return false;
  }
  memset(words + old * 4, 0, (capacity - old) * ROW_SIZE);
  memset(dirty + old, 0, capacity - old);
  gpu_buffer_write(table->buffer, old * ROW_SIZE, words + old * 4, (capacity - old) * ROW_SIZE);
  table->capacity = (uint32_t)capacity;
  gpu_buffer_bind_table(table->buffer, table->unit);
  return true;
}

bool gpu_table_take(gpu_table *table, uint32_t row_count, uint32_t *address) {
  uint32_t old_end = table->rows.end;
  if (!ranges_take(&table->rows, row_count, row_limit(), address)) {
    return error_set("%s would pass this driver's limit of %u MiB", table->name,
                     row_limit() / (1024 * 1024 / ROW_SIZE));
  }
  if (table->rows.end > table->capacity && !grow(table)) {
    table->rows.end = old_end;
    return false;
  }
  return true;
}

void gpu_table_give_back(gpu_table *table, uint32_t address, uint32_t row_count) {
  ranges_give_back(&table->rows, address, row_count);
}

// The end of the dirty rows from `start` that have only short gaps between them.
static size_t run_end(const gpu_table *table, size_t start) {
  size_t last = start;
  for (size_t before = SIZE_MAX; last != before;) {
    before = last;
    last = last + MAX_CLEAN_GAP + 1 < table->dirty_end ? last + MAX_CLEAN_GAP + 1 : table->dirty_end - 1;
    while (last > before && !table->dirty[last]) {
      last--;
    }
  }
  return last + 1;
}

size_t gpu_table_upload(gpu_table *table) {
  size_t sent = 0;
  for (size_t start = table->first_dirty; start < table->dirty_end;) {
    size_t end = run_end(table, start);
    gpu_buffer_write(table->buffer, start * ROW_SIZE, table->words + start * 4, (end - start) * ROW_SIZE);
    memset(table->dirty + start, 0, end - start);
    sent += (end - start) * ROW_SIZE;
    const uint8_t *next = memchr(table->dirty + end, true, table->dirty_end - end);
    start = next ? (size_t)(next - table->dirty) : table->dirty_end;
  }
  table->first_dirty = UINT32_MAX;
  table->dirty_end = 0;
  return sent;
}
