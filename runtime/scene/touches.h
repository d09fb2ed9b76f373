// Finds the few objects that have changed among many, without reading the many.
#pragma once

#include "scene/object.h"

// When each block of objects, and any at all, was last found touched.
extern uint32_t touch_stamps[MS_TOUCH_BLOCKS];
extern uint32_t last_touch;

static inline bool is_later(uint32_t stamp, uint32_t than) {
  return (int32_t)(stamp - than) > 0;
}

static inline bool object_has_moved(const ms_object *object, uint32_t since) {
  return object->transform.changed || is_later(object->world_version, since);
}

// For whatever changes where or how one object is drawn.
void transform_touch(ms_transform *transform);
uint16_t touch_block_of(uint32_t id);
// Turns the flags that have been raised into stamps.
void touches_stamp(void);
