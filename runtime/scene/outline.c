#include "scene/outline.h"

#include "scene/detail.h"
#include "scene/touches.h"

// What a root keeps. Short hierarchies, of which every post stage has one, share the first watcher.
typedef struct root_outlines {
  outline shown, whole;
  uint8_t watcher;
} root_outlines;

static uint32_t roots_by_watcher[WATCHER_COUNT];

// An entry's render order, and that of the nearest group above it.
typedef struct entry_order {
  double group, own;
  size_t index;
} entry_order;

static const size_t UNORDERED = SIZE_MAX;

// Entries that have an order are usually few, so only they are listed, with one that stands for all the rest.
static ARRAY(entry_order) orders;

static int compare_orders(const void *a, const void *b) {
  const entry_order *first = a;
  const entry_order *second = b;
  if (first->group != second->group) {
    return first->group < second->group ? -1 : 1;
  }
  return (first->own > second->own) - (first->own < second->own);
}

static void assign_ranks(outline *self) {
  ARRAY_PUSH(orders, (entry_order){.index = UNORDERED});
  qsort(orders.items, orders.count, sizeof *orders.items, compare_orders);
  uint32_t rank_of_rest = 0;
  for (size_t i = 0; orders.items[i].index != UNORDERED; i++) {
    rank_of_rest += compare_orders(&orders.items[i], &orders.items[i + 1]) != 0;
  }
  for (size_t i = 0; i < self->entries.count && rank_of_rest > 0; i++) {
    self->entries.items[i].rank = rank_of_rest;
  }
  uint32_t rank = 0;
  for (size_t i = 0; i < orders.count; i++) {
    rank += i > 0 && compare_orders(&orders.items[i - 1], &orders.items[i]) != 0;
    if (orders.items[i].index != UNORDERED) {
      self->entries.items[orders.items[i].index].rank = rank;
    }
  }
  orders.count = 0;
}

// What an object hands down to those below it.
typedef struct ancestor {
  size_t index;
  double group_order;
  const ms_rows *clipping;
} ancestor;

static void extend_runs(outline *self, uint32_t index, uint16_t block, bool has_detail) {
  size_t count = self->runs.count;
  if (count > 0 && self->runs.items[count - 1].block == block &&
      self->runs.items[count - 1].has_details == has_detail) {
    self->runs.items[count - 1].end++;
  } else {
    ARRAY_PUSH(self->runs, (outline_run){index, index + 1, block, has_detail});
  }
}

static ancestor append(outline *self, const ancestor *above, ms_object *object) {
  size_t index = self->entries.count;
  double group_order = object->flags & MS_OBJECT_ORDERS_CHILDREN ? object->render_order : above->group_order;
  if (group_order != 0 || object->render_order != 0) {
    ARRAY_PUSH(orders, (entry_order){group_order, object->render_order, index});
  }
  const object_detail *detail = object->detail;
  ARRAY_PUSH(self->entries, (outline_entry){.object = object, .clipping = above->clipping, .end = (uint32_t)index + 1});
  bool changes_untouched = detail && !detail->has_given_bounds;
  extend_runs(self, (uint32_t)index, object->transform.block, changes_untouched);
  self->has_details = self->has_details || changes_untouched;
  return (ancestor){index, group_order, detail && detail->clipping ? detail->clipping : above->clipping};
}

static void walk(outline *self, ms_object *root, bool with_hidden) {
  static const ancestor TOP;
  ARRAY(ancestor) ancestors = {0};
  ms_object *object = root;
  while (object) {
    object->watchers |= outline_watcher(self);
    if (with_hidden || !(object->flags & MS_OBJECT_HIDDEN)) {
      ancestor appended = append(self, ancestors.count > 0 ? &ancestors.items[ancestors.count - 1] : &TOP, object);
      if (object->first_child) {
        ARRAY_PUSH(ancestors, appended);
        object = object->first_child;
        continue;
      }
    }
    while (ancestors.count > 0 && !object->next) {
      object = object->parent;
      self->entries.items[ancestors.items[--ancestors.count].index].end = (uint32_t)self->entries.count;
    }
    object = object == root ? NULL : object->next;
  }
  ARRAY_FREE(ancestors);
}

static void fill(outline *self, ms_object *root, bool with_hidden) {
  self->entries.count = self->runs.count = 0;
  self->has_details = false;
  self->is_filled = true;
  self->watcher = root->outlines->watcher;
  self->version = structure_changes.versions[self->watcher];
  walk(self, root, with_hidden);
  assign_ranks(self);
}

static uint8_t take_watcher(void) {
  unsigned idlest = 1;
  for (unsigned i = 2; i < WATCHER_COUNT; i++) {
    idlest = roots_by_watcher[i] < roots_by_watcher[idlest] ? i : idlest;
  }
  roots_by_watcher[idlest]++;
  // Nothing that was kept under the shared watcher may pass for current.
  changes_note(&structure_changes, &(watcher_set){1U << idlest});
  return (uint8_t)idlest;
}

const outline *outline_of(ms_object *root, bool with_hidden) {
  root_outlines *kept = root->outlines = root->outlines ? root->outlines : memory_zeroed(1, sizeof *kept);
  outline *self = with_hidden ? &kept->whole : &kept->shown;
  if (!self->is_filled || self->version != structure_changes.versions[kept->watcher]) {
    fill(self, root, with_hidden);
  }
  if (kept->watcher == 0 && self->entries.count >= LONG_OUTLINE) {
    kept->watcher = take_watcher();
    fill(self, root, with_hidden);
  }
  return self;
}

void outlines_free(ms_object *root) {
  root_outlines *kept = root->outlines;
  if (kept) {
    roots_by_watcher[kept->watcher] -= kept->watcher > 0;
    ARRAY_FREE(kept->shown.entries);
    ARRAY_FREE(kept->shown.runs);
    ARRAY_FREE(kept->whole.entries);
    ARRAY_FREE(kept->whole.runs);
    free(kept);
    root->outlines = NULL;
  }
}

static bool is_suspect(const outline_run *run, uint32_t stamp) {
  return run->has_details || is_later(touch_stamps[run->block], stamp);
}

size_t outline_count_suspects(const outline *self, uint32_t stamp) {
  size_t count = 0;
  if (is_later(last_touch, stamp) || self->has_details) {
    for (const outline_run *run = self->runs.items; run < self->runs.items + self->runs.count; run++) {
      count += is_suspect(run, stamp) ? run->end - run->first : 0;
    }
  }
  return count;
}

bool outline_find_change(const outline *self, outline_search *search) {
  for (; search->run < self->runs.count; search->run++) {
    const outline_run *run = &self->runs.items[search->run];
    while (search->next < run->end && (search->next < search->moved_end || is_suspect(run, search->stamp))) {
      uint32_t index = search->index = search->next++;
      const outline_entry *entry = &self->entries.items[index];
      if (index >= search->moved_end && object_has_moved(entry->object, search->stamp)) {
        search->moved_end = entry->end;
      }
      if (index < search->moved_end || run->has_details) {
        return true;
      }
    }
    search->next = run->end;
  }
  return false;
}
