#pragma once

#include "core/changes.h"
#include "core/resource.h"
#include "scene/api.h"

// What every frame reads comes first.
struct ms_object {
  resource resource;
  ms_transform transform;
  double world[12];
  ms_object *parent;
  uint32_t world_version;  // scene_clock, when `world` last changed
  uint32_t parent_version; // the parent's, when `world` was computed
  float world_scale;       // `world` lengthens nothing by more
  bool mirrored : 1;
  bool is_at_origin : 1; // `world` is known to be the identity, as a scene's mostly is
  bool is_shifted : 1;
  uint8_t flags;
  uint16_t traits;
  uint32_t layers;
  uint32_t part_count;
  uint32_t id;
  uint32_t birth; // object_births, just after it was made
  ms_geometry *geometry;
  union {
    ms_part only_part;
    ms_part *several_parts;
  };
  struct object_detail *detail; // NULL for a plain object
  ms_object *first_child;

  ms_object *previous; // for a first child, the last
  ms_object *next;
  double render_order;
  struct root_outlines *outlines; // once it has been drawn as a root
  watcher_set watchers;
  float shift[2];
};

// Grows whenever world matrices are recomputed or touches are stamped. It wraps, so compare with `is_later`.
extern uint32_t scene_clock;

// Counts the objects that were ever made. It wraps.
extern uint32_t object_births;

// For a change to its place in a hierarchy, or to how it is visible or ordered there.
static inline void object_note_structure(ms_object *object) {
  changes_note(&structure_changes, &object->watchers);
}

static inline const ms_part *object_parts(const ms_object *object) {
  return object->part_count > 1 ? object->several_parts : &object->only_part;
}

static inline ms_object *object_of_transform(void *transform) {
  return (ms_object *)((char *)transform - offsetof(ms_object, transform));
}

static inline void object_prefetch(const ms_object *object) {
  enum { CACHE_LINE = 64 };
  for (size_t at = 0; at < offsetof(ms_object, previous) + CACHE_LINE; at += CACHE_LINE) {
    __builtin_prefetch((const char *)object + at);
  }
}
