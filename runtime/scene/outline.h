// A hierarchy as a flat list, which its root keeps until the hierarchy changes.
#pragma once

#include "core/memory.h"
#include "scene/object.h"

// A shorter outline is read whole in about the time that it takes to look for changes in it.
enum { LONG_OUTLINE = 64 };

typedef struct outline_entry {
  ms_object *object;
  const ms_rows *clipping; // of the nearest object above it that clips
  uint32_t rank;           // its place among the distinct render orders
  uint32_t end;            // the index after its last descendant's
} outline_entry;

// Enough of some neighbouring entries to tell that none has changed.
typedef struct outline_run {
  uint32_t first, end;
  uint16_t block;   // their transforms'
  bool has_details; // which may change without a touch
} outline_run;

// Parents come before their children, and hidden objects are left out with all below them.
typedef struct outline {
  ARRAY(outline_entry) entries;
  ARRAY(outline_run) runs;
  uint64_t version;
  uint8_t watcher;
  bool is_filled, has_details;
} outline;

// Valid until the root is disposed. Its entries stay as they are while its version does.
const outline *outline_of(ms_object *root, bool with_hidden);
void outlines_free(ms_object *root);

static inline watcher_set outline_watcher(const outline *self) {
  return 1U << self->watcher;
}

// Of the geometries and materials that were marked with its watcher.
static inline uint64_t outline_content_version(const outline *self) {
  return content_changes.versions[self->watcher];
}

// How many entries may have changed since scene_clock was `stamp`, leaving out those that only an ancestor moves.
size_t outline_count_suspects(const outline *self, uint32_t stamp);

// A search for the entries that have moved or have details. It starts as zeros with a stamp.
typedef struct outline_search {
  uint32_t stamp;
  uint32_t index;     // of the entry that was found
  uint32_t moved_end; // of the descendants of what has moved
  uint32_t next, run;
} outline_search;

// False after the last. The root must not have moved.
bool outline_find_change(const outline *self, outline_search *search);
