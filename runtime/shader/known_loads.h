// Equal loads from memory are one value, if no write to that memory and no barrier lies between them.
#pragma once

#include "shader/lowered.h"

// All zeros knows of none.
typedef struct known_loads {
  map latest; // the load of each word, and the write to each memory
  ir_id latest_barrier;
} known_loads;

// The earlier load that a new one in this block would repeat, or 0.
ir_id known_loads_find(const known_loads *self, const lowered_shader *shader, int32_t block, ir_id memory, ir_id index);
// For each access that is added.
void known_loads_note(known_loads *self, const ir *graph, ir_id access);
