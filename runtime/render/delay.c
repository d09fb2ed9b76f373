#include "render/delay.h"

// A NaN that no arithmetic makes.
enum { FORGOTTEN = 0x7FC5A5A5 };

static void give_back(const delay *self) {
  if (self->table) {
    gpu_table_give_back(self->table, self->address, self->room);
  }
}

bool delay_reserve(delay *self, gpu_table *table, uint32_t count) {
  uint32_t address = 0;
  if (count <= self->room) {
    return true;
  }
  if (!gpu_table_take(table, count, &address)) {
    return false;
  }
  give_back(self);
  *self = (delay){.table = table, .address = address, .room = count, .latest = self->latest};
  return true;
}

void delay_feed(delay *self, const void *rows, uint32_t count, bool begins_frame) {
  ARRAY_RESERVE(self->latest, count);
  for (uint32_t i = 0; i < count; i++) {
    int4 present;
    memcpy(&present, (const char *)rows + i * sizeof present, sizeof present);
    if (begins_frame || i >= self->shown) {
      bool has_past = i < self->latest.count && self->latest.items[i][0] != FORGOTTEN;
      gpu_table_set_row(self->table, self->address + i, has_past ? self->latest.items[i] : present);
    }
    self->latest.items[i] = present;
  }
  self->latest.count = self->shown = count;
}

void delay_forget(delay *self, uint32_t first, uint32_t count) {
  for (size_t i = first; i < (size_t)first + count && i < self->latest.count; i++) {
    self->latest.items[i][0] = FORGOTTEN;
  }
}

void delay_free(delay *self) {
  give_back(self);
  ARRAY_FREE(self->latest);
  *self = (delay){0};
}
