// Puts a list's items in drawing order, with those that can share a draw side by side wherever the picture allows.
#include "render/list.h"

#include <string.h>

static const uint64_t TRANSPARENT_BIT = (uint64_t)1 << 63U;

// A stable radix sort, which skips a list that is in order and the bytes in which all keys agree.
static void sort_entries(sort_entry *entries, size_t count) {
  static ARRAY(sort_entry) spare;
  uint64_t varying = 0;
  bool in_order = true;
  for (size_t i = 1; i < count; i++) {
    varying |= entries[i].key ^ entries[0].key;
    in_order = in_order && entries[i - 1].key <= entries[i].key;
  }
  if (in_order) {
    return;
  }
  ARRAY_RESERVE(spare, count);
  for (unsigned shift = 0; shift < 64; shift += 8) {
    if (!(uint8_t)(varying >> shift)) {
      continue;
    }
    uint32_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++) {
      starts[(uint8_t)(entries[i].key >> shift) + 1]++;
    }
    for (size_t digit = 1; digit <= UINT8_MAX; digit++) {
      starts[digit] += starts[digit - 1];
    }
    for (size_t i = 0; i < count; i++) {
      spare.items[starts[(uint8_t)(entries[i].key >> shift)]++] = entries[i];
    }
    memcpy(entries, spare.items, count * sizeof *entries);
  }
}

// Numbers keys by first appearance, so that the order depends on the scene alone and not on addresses or history.
static uint64_t ordinal_of(map *ordinals, uint64_t key, uint64_t limit) {
  if (!map_get_number(ordinals, key)) {
    map_set_number(ordinals, key, ordinals->count + 1);
  }
  return map_get_number(ordinals, key) % limit;
}

// By pass, then by what is costliest to switch.
static void place_groups(ms_draw_list *list) {
  static map programs;
  static map setups;
  static map layouts;
  static ARRAY(sort_entry) order;
  map_clear(&programs);
  map_clear(&setups);
  map_clear(&layouts);
  order.count = 0;
  for (uint32_t i = 0; i < list->groups.count; i++) {
    const draw_group *group = &list->groups.items[i];
    uint64_t key = group->kind.pass_index;
    key = key << 16U | ordinal_of(&programs, (uintptr_t)group->binding->variant->program, 1U << 16U);
    key = key << 24U | ordinal_of(&setups, group->kind.setup, 1U << 24U);
    key = key << 13U | ordinal_of(&layouts, group->kind.geometry->layout, 1U << 13U);
    ARRAY_PUSH(order, (sort_entry){key << 3U | group->kind.flags, i});
  }
  sort_entries(order.items, order.count);
  for (uint32_t i = 0; i < order.count; i++) {
    list->groups.items[order.items[i].index].place = i;
  }
}

// Bits that compare as the floats do.
static uint32_t near_to_far(float depth) {
  uint32_t bits = 0;
  depth += 0.0F; // -0 and 0 are one depth
  memcpy(&bits, &depth, sizeof bits);
  return bits >> 31U ? ~bits : bits | 1U << 31U;
}

static const draw_group *group_of(const ms_draw_list *list, uint32_t item) {
  return &list->groups.items[list->items.items[item].group];
}

// The opaque items are sorted near to far. Those whose order matters stay put, and the rest regroup between them.
static void regroup_between_ordered(ms_draw_list *list) {
  uint64_t segment = 0;
  const draw_kind *previous = NULL;
  for (size_t i = 0; i < list->order.count && !(list->order.items[i].key & TRANSPARENT_BIT); i++) {
    const draw_group *group = group_of(list, list->order.items[i].index);
    segment += previous && (previous->rank != group->kind.rank || previous->queue == QUEUE_ORDERED ||
                            group->kind.queue == QUEUE_ORDERED);
    list->order.items[i].key = segment << 32U | group->place;
    previous = &group->kind;
  }
  sort_entries(list->order.items, list->order.count);
}

void list_sort(ms_draw_list *list) {
  place_groups(list);
  bool has_ordered = false;
  for (size_t i = 0; i < list->groups.count; i++) {
    has_ordered = has_ordered || list->groups.items[i].kind.queue == QUEUE_ORDERED;
  }
  list->has_ordered = has_ordered;
  ARRAY_RESERVE(list->order, list->items.count);
  list->order.count = list->items.count;
  for (uint32_t i = 0; i < list->items.count; i++) {
    const draw_group *group = group_of(list, i);
    uint64_t key = (uint64_t)group->kind.rank << 32U;
    if (group->kind.queue == QUEUE_TRANSPARENT) {
      key |= TRANSPARENT_BIT | ~near_to_far(list->items.items[i].depth);
    } else {
      key |= has_ordered ? near_to_far(list->items.items[i].depth) : group->place;
    }
    list->order.items[i] = (sort_entry){key, i};
  }
  sort_entries(list->order.items, list->order.count);
  if (has_ordered) {
    regroup_between_ordered(list);
  }
}
