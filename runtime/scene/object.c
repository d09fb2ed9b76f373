#include "scene/object.h"

uint32_t scene_clock;
uint32_t object_births;

uint32_t ms_object_id(const ms_object *object) {
  return object->id;
}

ms_transform *ms_object_transform(ms_object *object) {
  return &object->transform;
}

void ms_transform_retain(ms_transform *transform) {
  resource_retain(object_of_transform(transform));
}

void ms_transform_drop(void *transform) {
  ms_resource_drop(object_of_transform(transform));
}

void ms_object_list_children(const ms_object *object, uint32_t *ids) {
  for (const ms_object *child = object->first_child; child; child = child->next) {
    *ids++ = child->id;
  }
}

void ms_object_set_flag(ms_object *object, ms_object_flag flag, bool on) {
  uint8_t flags = (uint8_t)(on ? object->flags | (unsigned)flag : object->flags & ~(unsigned)flag);
  if (flags != object->flags) {
    object_note_structure(object);
  }
  object->flags = flags;
}

void ms_object_set_render_order(ms_object *object, double order) {
  if (order != object->render_order) {
    object_note_structure(object);
  }
  object->render_order = order;
}
