#include "core/ranges.h"

typedef struct free_range {
  uint32_t start, end;
  struct free_range *next, **link; // in its class's list; `link` is what points to it
} free_range;

// A length is rounded up to four significant bits; the class is those bits and their position.
static uint32_t class_of(uint32_t length, uint32_t *rounded) {
  uint32_t shift = 0;
  while (length > 16) {
    length = (length + 1) / 2;
    shift++;
  }
  *rounded = length << shift;
  return shift * 8 + length;
}

static void add_free(ranges *self, uint32_t start, uint32_t end) {
  uint32_t rounded = 0;
  uint32_t size_class = class_of(end - start, &rounded);
  free_range **first = &self->freed[rounded > end - start ? size_class - 1 : size_class];
  free_range *range = memory_zeroed(1, sizeof *range);
  *range = (free_range){start, end, *first, first};
  if (range->next) {
    range->next->link = &range->next;
  }
  *first = range;
  map_set_pointer(&self->by_edge, start, range);
  map_set_pointer(&self->by_edge, end, range);
}

static free_range remove_free(ranges *self, free_range *range) {
  free_range removed = *range;
  *removed.link = removed.next;
  if (removed.next) {
    removed.next->link = removed.link;
  }
  map_remove(&self->by_edge, removed.start);
  map_remove(&self->by_edge, removed.end);
  free(range);
  return removed;
}

bool ranges_take(ranges *self, uint32_t length, uint32_t limit, uint32_t *start) {
  if (length > limit) {
    return false;
  }
  uint32_t rounded = 0;
  uint32_t size_class = class_of(length, &rounded);
  for (; length > 0 && self->by_edge.count > 0 && size_class < RANGE_CLASS_COUNT; size_class++) {
    if (self->freed[size_class]) {
      free_range found = remove_free(self, self->freed[size_class]);
      *start = found.start;
      if (found.start + rounded < found.end) {
        add_free(self, found.start + rounded, found.end);
      }
      return true;
    }
  }
  if (self->end + rounded > limit) {
    return false;
  }
  *start = length > 0 ? self->end : 0;
  self->end += rounded;
  return true;
}

void ranges_give_back(ranges *self, uint32_t start, uint32_t length) {
  if (length == 0) {
    return;
  }
  uint32_t rounded = 0;
  class_of(length, &rounded);
  free_range *before = map_get_pointer(&self->by_edge, start);
  free_range *after = map_get_pointer(&self->by_edge, start + rounded);
  uint32_t end = after ? remove_free(self, after).end : start + rounded;
  start = before ? remove_free(self, before).start : start;
  if (end == self->end) {
    self->end = start;
  } else {
    add_free(self, start, end);
  }
}
