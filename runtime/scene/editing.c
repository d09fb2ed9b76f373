// Making, rearranging and disposing objects, which all that is kept about them has to hear of.
#include "core/error.h"
#include "core/memory.h"
#include "scene/ancestry.h"
#include "scene/detail.h"
#include "scene/outline.h"
#include "scene/touches.h"

#include <string.h>

// Objects made one after another lie side by side, which the frame's walk over them relies on for speed.
enum { PAGE_LENGTH = 256 };

static ARRAY(ms_object *) pages;
static ARRAY(uint32_t) free_ids;
static uint32_t id_count;

static void detach(ms_object *object) {
  ms_object *parent = object->parent;
  if (parent) {
    (object->next ? object->next : parent->first_child)->previous = object->previous;
    *(object == parent->first_child ? &parent->first_child : &object->previous->next) = object->next;
    object->parent = object->previous = object->next = NULL;
    object->transform.changed = true;
  }
  ms_transform_unsettle(&object->transform);
  object_note_structure(object);
}

void ms_object_dispose(ms_object *object) {
  detach(object);
  while (object->first_child) {
    detach(object->first_child);
  }
  ms_object_set_parts(object, NULL, NULL, 0);
  detail_free(object);
  outlines_free(object);
}

static void destroy(void *self) {
  ms_object *object = self;
  ms_object_dispose(object);
  ARRAY_PUSH(free_ids, object->id);
}

ms_object *ms_object_new(void) {
  uint32_t id = free_ids.count > 0 ? free_ids.items[--free_ids.count] : id_count++;
  if (id / PAGE_LENGTH == pages.count) {
    ARRAY_PUSH(pages, memory_zeroed(PAGE_LENGTH, sizeof(ms_object)));
  }
  ms_object *object = &pages.items[id / PAGE_LENGTH][id % PAGE_LENGTH];
  *object = (ms_object){
      .resource = resource_header("object", destroy),
      .transform = {.scale = {1, 1, 1},
                    .changed = true,
                    .orientation = MS_ORIENTATION_EULER,
                    .block = touch_block_of(id)},
      .layers = 1,
      .id = id,
      .birth = ++object_births,
  };
  return object;
}

bool ms_object_set_parent(ms_object *object, ms_object *parent) {
  if (object_is_within(parent, object)) {
    return error_set("an object cannot be its own ancestor");
  }
  detach(object);
  if (parent) {
    object_note_structure(parent);
    object->parent = parent;
    ms_object *last = parent->first_child ? parent->first_child->previous : NULL;
    *(last ? &last->next : &parent->first_child) = object;
    object->previous = last;
    parent->first_child->previous = object;
    object->transform.changed = true;
  }
  return true;
}

void ms_object_set_shift(ms_object *object, float x, float y) {
  if (x != object->shift[0] || y != object->shift[1]) {
    object->shift[0] = x;
    object->shift[1] = y;
    object->is_shifted = x != 0 || y != 0;
    object->transform.changed = ms_touch_flags()[object->transform.block] = true;
    ms_transform_unsettle(&object->transform);
  }
}

void ms_object_set_layers(ms_object *object, uint32_t mask) {
  object->layers = mask;
  transform_touch(&object->transform);
}

void ms_object_set_traits(ms_object *object, uint16_t traits) {
  object->traits = traits;
  transform_touch(&object->transform);
}

void ms_object_set_parts(ms_object *object, ms_geometry *geometry, const ms_part *parts, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    resource_retain(parts[i].material);
  }
  for (uint32_t i = 0; i < object->part_count; i++) {
    resource_release(object_parts(object)[i].material);
  }
  if (object->part_count > 1) {
    free(object->several_parts);
  }
  object->part_count = count;
  if (count > 1) {
    object->several_parts = memcpy(memory_zeroed(count, sizeof *parts), parts, count * sizeof *parts);
  } else if (count == 1) {
    object->only_part = *parts;
  }
  RESOURCE_ASSIGN(object->geometry, geometry);
  transform_touch(&object->transform);
}
