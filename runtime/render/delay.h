// Rows of a table that show what other rows held one frame earlier.
#pragma once

#include "core/memory.h"
#include "gpu/table.h"

// All zeros is one that has seen nothing.
typedef struct delay {
  gpu_table *table; // NULL until it has rows
  uint32_t address, room;
  uint32_t shown;     // how many of its rows have been written
  ARRAY(int4) latest; // what they will show in the next frame
} delay;

// Makes room for this many rows, which may move the table's words.
bool delay_reserve(delay *self, gpu_table *table, uint32_t count);
// Takes in the present rows. Unless a frame has begun, they only replace those that it took last.
// A row that has no past shows its present.
void delay_feed(delay *self, const void *rows, uint32_t count, bool begins_frame);
// Leaves some of the latest rows with no past in the next frame.
void delay_forget(delay *self, uint32_t first, uint32_t count);
void delay_free(delay *self);
