// A draw list: the visible things of one view, on their way from the hierarchy to draw calls.
#pragma once

#include "core/map.h"
#include "gpu/geometry.h"
#include "material/material.h"
#include "render/camera.h"
#include "scene/outline.h"

typedef enum draw_queue {
  QUEUE_FREE,        // opaque: any order gives the same picture
  QUEUE_ORDERED,     // opaque, but it matters what was drawn before: near to far
  QUEUE_TRANSPARENT, // far to near, after all that is opaque
} draw_queue;

typedef enum draw_flag {
  DRAW_MIRRORED = 1,
  DRAW_REPEATED = 2,  // the object has instances of its own, so it cannot be one
  DRAW_OWN_SPACE = 4, // it is not drawn through its world matrix
} draw_flag;

// Items that agree in all of this can be instances of one draw. It is hashed as bytes, so it has no padding.
typedef struct draw_kind {
  uint64_t setup;
  const ms_geometry *geometry;
  uint32_t first_index, index_count;
  uint32_t rank;
  uint8_t pass_index;
  uint8_t queue; // draw_queue
  uint8_t side;  // ms_side
  uint8_t flags; // draw_flag
} draw_kind;

typedef struct draw_group {
  draw_kind kind;
  const ms_pass *pass; // of its first item, whose program, state and textures serve them all
  const binding *binding;
  uint32_t place; // among the groups, once sorted
} draw_group;

// One pass of one part of one object.
typedef struct draw_item {
  const ms_object *object;
  uint32_t values, data, clipping; // addresses; the last is UINT32_MAX if nothing clips it
  uint32_t group;
  float depth;
  uint32_t repetitions; // with DRAW_REPEATED
} draw_item;

typedef struct __attribute__((packed, aligned(4))) sort_entry {
  uint64_t key;
  uint32_t index;
} sort_entry;

// A binding that a list has met.
typedef struct draw_source {
  binding *binding;
  const ms_pass *pass;
} draw_source;

// All that a list depends on, besides its objects and their materials' values. It is compared as bytes.
typedef struct list_basis {
  frustum frustum;
  const ms_object *root; // NULL if the list cannot be revised
  const ms_object *singled;
  const ms_material *override_material;
  uint64_t structure_version, content_version;
  uint32_t mode, layers;
  uint8_t required_flags;
  bool finds_everything, camera_relative, omits_singled;
} list_basis;

// In a list with a past, each item has these rows in the object table: four addresses, and the world matrix that it
// had. The addresses are of the values, the data and the view block that it had, and of its present clipping planes.
enum { PAST_ITEM_ROWS = 4 };

struct ms_draw_list {
  resource resource;
  const outline *outline; // its root's, while it is being prepared
  frustum frustum;
  uint64_t visit;
  ARRAY(draw_item) items;
  ARRAY(draw_group) groups;
  map group_indices;       // from a kind's hash, counting from 1
  ARRAY(sort_entry) order; // of the items
  ARRAY(gpu_command) commands;
  bool is_sorted, has_ordered;
  ARRAY(ms_miss) misses;
  ARRAY(uint32_t) variants;
  ARRAY(draw_group) waiting; // each with the first object that met it
  uint32_t last_submitted;   // object_births then; 0 before the first time
  ms_findings findings;

  // For revising it.
  list_basis basis;
  uint32_t stamp; // scene_clock, when it was last prepared
  bool is_revised;
  uint64_t collection; // the visit in which it was last collected anew
  ARRAY(draw_source) sources;
  ARRAY(uint32_t) first_items; // by entry; empty until it is needed
  ARRAY(uint32_t) places;      // in the order, by item; likewise
  ARRAY(uint32_t) outdated;    // items whose records have changed; it stops growing once they are many
  gpu_buffer *kept_records;
  bool has_kept_records;

  struct list_past *past; // a resource; NULL unless its view keeps one
  uint32_t past_address;  // of its first item's rows there
};

static inline const draw_item *list_item_at(const ms_draw_list *list, size_t place) {
  return &list->items.items[list->order.items[place].index];
}

// Fills the items and groups, or else the misses.
bool list_collect(ms_draw_list *list, const ms_view *view);
// Appends one entry's items.
bool list_collect_entry(ms_draw_list *list, const ms_view *view, size_t index);
// Refreshes the sources. False if one misses, or no longer belongs to its group.
bool list_revisit_bindings(ms_draw_list *list, const ms_view *view);

// False if the list must be collected anew.
bool list_revise(ms_draw_list *list, const ms_view *view);
// The index of each entry's first item, and after the last entry's the number of items.
const uint32_t *list_first_items(ms_draw_list *list);
// After either way of preparing it.
void list_note_basis(ms_draw_list *list, const ms_view *view);

// Fills the commands, and has the next draws read their records.
bool records_send(ms_draw_list *list, const ms_view *view);
void records_outdate(ms_draw_list *list, uint32_t item);
// If not, some may be missing from those that are listed.
bool records_has_few_outdated(const ms_draw_list *list);

// Fills the order.
void list_sort(ms_draw_list *list);
void list_note_draw(const draw_group *group);
