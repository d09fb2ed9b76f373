// Hands out ranges of an index space, such as a buffer's vertices, in constant time. Lengths are rounded up to a size
// class, by at most an eighth. Free neighbours join, and are listed by class.
#pragma once

#include "core/map.h"
#include "core/memory.h"

enum { RANGE_CLASS_COUNT = 256, RANGE_MAX_END = 1 << 30 };

typedef struct ranges {
  struct free_range *freed[RANGE_CLASS_COUNT]; // each is at least as long as its class
  map by_edge;                                 // the same, by start and by end: no two of them touch
  uint32_t end;                                // no range reaches past this
} ranges;

// False if the range would end past `limit`, which is at most RANGE_MAX_END.
bool ranges_take(ranges *self, uint32_t length, uint32_t limit, uint32_t *start);
void ranges_give_back(ranges *self, uint32_t start, uint32_t length);
