// Everything here is kept twice: as it was last drawn, and as it was in the frame before that. Objects out of view are
// followed too, so that they enter it with their true velocity.
#include "render/past.h"

#include "program/cache.h"
#include "render/delay.h"
#include "render/past_detail.h"
#include "scene/detail.h"
#include "scene/transform.h"

typedef struct past_object {
  double world[12], latest_world[12];
  past_detail *detail;
  uint32_t id, birth;
  uint32_t sweep; // the last that met it
  bool is_new;    // it was not in the last frame
} past_object;

// A binding's values.
typedef struct past_values {
  delay rows;
  uint64_t program; // the key of what lays them out
  uint32_t source;  // their address
  uint32_t sweep;
} past_values;

typedef struct past_moment {
  double eye[3];
  uint64_t collection; // the list's
  uint32_t clock;      // scene_clock
} past_moment;

typedef struct list_past {
  resource resource;
  past_moment before, latest;
  delay view;
  ms_rows *items;
  uint32_t sweep; // counts the walks over all objects
  ARRAY(past_object) objects;
  map object_indices; // from an id, counting from 1
  ARRAY(past_values) values;
  map value_indices; // from a source, likewise
} list_past;

static bool feed_object(list_past *self, ms_object *object, bool begins_frame) {
  if (object->part_count == 0) {
    return true;
  }
  uintptr_t number = map_get_number(&self->object_indices, object->id);
  if (!number) {
    ARRAY_PUSH(self->objects, (past_object){.id = object->id, .birth = ~object->birth});
    number = self->objects.count;
    map_set_number(&self->object_indices, object->id, number);
  }
  past_object *past = &self->objects.items[number - 1];
  skin_update(object);
  const double *world = object_space(object);
  if (past->birth != object->birth) {
    past_detail_free(past->detail);
    *past = (past_object){.id = object->id, .birth = object->birth, .is_new = true};
  } else if (begins_frame) {
    past->is_new = false;
    memcpy(past->world, past->latest_world, sizeof past->world);
  }
  if (past->is_new) {
    memcpy(past->world, world, sizeof past->world);
  }
  memcpy(past->latest_world, world, sizeof past->world);
  past->sweep = self->sweep;
  return !object->detail || past_detail_feed(&past->detail, object, begins_frame);
}

static void drop_unmet_objects(list_past *self) {
  for (size_t i = self->objects.count; i-- > 0;) {
    past_object *past = &self->objects.items[i];
    if (past->sweep != self->sweep) {
      uint32_t id = past->id;
      past_detail_free(past->detail);
      *past = self->objects.items[--self->objects.count];
      map_set_number(&self->object_indices, past->id, i + 1);
      map_remove(&self->object_indices, id);
    }
  }
}

static past_values *find_values(const list_past *self, uint32_t source) {
  uintptr_t number = map_get_number(&self->value_indices, source);
  return number ? &self->values.items[number - 1] : NULL;
}

static bool feed_values(list_past *self, const binding *bound, bool begins_frame) {
  const ms_variant *variant = bound->variant;
  uint64_t program = variant->program->info.key;
  uintptr_t number = map_get_number(&self->value_indices, bound->address);
  if (!number) {
    ARRAY_PUSH(self->values, (past_values){.source = bound->address, .program = program});
    number = self->values.count;
    map_set_number(&self->value_indices, bound->address, number);
  }
  past_values *past = &self->values.items[number - 1];
  if (past->program != program) {
    delay_free(&past->rows);
    past->program = program;
  }
  past->sweep = self->sweep;
  if (!delay_reserve(&past->rows, &material_values, variant->row_count)) {
    return false;
  }
  delay_feed(&past->rows, material_values.words + (size_t)bound->address * 4, variant->row_count, begins_frame);
  return true;
}

static void drop_unmet_values(list_past *self) {
  for (size_t i = self->values.count; i-- > 0;) {
    past_values *past = &self->values.items[i];
    if (past->sweep != self->sweep) {
      uint32_t source = past->source;
      delay_free(&past->rows);
      *past = self->values.items[--self->values.count];
      map_set_number(&self->value_indices, past->source, i + 1);
      map_remove(&self->value_indices, source);
    }
  }
}

static bool feed_sources(const ms_draw_list *list, const ms_view *view) {
  for (size_t i = 0; view->keeps_past_values && i < list->sources.count; i++) {
    const binding *bound = list->sources.items[i].binding;
    if (bound->variant && bound->variant->row_count > 0 && !feed_values(list->past, bound, view->begins_frame)) {
      return false;
    }
  }
  return true;
}

static void write_item(const ms_draw_list *list, const ms_view *view, uint32_t index) {
  const list_past *self = list->past;
  const draw_item *item = &list->items.items[index];
  const past_object *past = &self->objects.items[map_get_number(&self->object_indices, item->object->id) - 1];
  const past_values *values = past->is_new ? NULL : find_values(self, item->values);
  uint32_t row = self->items->address + index * PAST_ITEM_ROWS;
  uint32_t data = past->detail ? past_detail_address(past->detail, item->object, item->data) : item->data;
  gpu_table_set_row(&object_table, row,
                    (int4){(int32_t)(values ? values->rows.address : item->values), (int32_t)data,
                           (int32_t)self->view.address, (int32_t)item->clipping});
  for (uint32_t i = 0; i < 3; i++) {
    const double *world = past->world + (size_t)i * 4;
    double place = world[3] - (view->camera_relative ? self->before.eye[i] : 0);
    gpu_table_set_row(&object_table, row + 1 + i,
                      (int4)(float4){(float)world[0], (float)world[1], (float)world[2], (float)place});
  }
}

static bool reserve_items(ms_draw_list *list) {
  list_past *self = list->past;
  uint32_t needed = (uint32_t)list->items.count * PAST_ITEM_ROWS;
  if (needed > (self->items ? self->items->count : 0)) {
    resource_release(self->items);
    self->items = ms_rows_new(needed + needed / 4, NULL); // a count that creeps up must not take new rows each time
    if (!self->items) {
      return false;
    }
    list->past_address = self->items->address;
    list->has_kept_records = false;
  }
  return true;
}

static bool update_all(ms_draw_list *list, const ms_view *view) {
  list_past *self = list->past;
  self->sweep++;
  for (size_t i = 0; i < list->outline->entries.count; i++) {
    if (!feed_object(self, list->outline->entries.items[i].object, view->begins_frame)) {
      return false;
    }
  }
  if (!feed_sources(list, view) || !reserve_items(list)) {
    return false;
  }
  drop_unmet_objects(self);
  drop_unmet_values(self);
  for (uint32_t i = 0; i < list->items.count; i++) {
    write_item(list, view, i);
  }
  return true;
}

// In a list that has only been revised, what has not moved since `clock` has its present for its past already.
static bool update_changed(ms_draw_list *list, const ms_view *view, uint32_t clock) {
  if (!feed_sources(list, view)) {
    return false;
  }
  if (outline_count_suspects(list->outline, clock) == 0) {
    return true;
  }
  const uint32_t *first_items = list_first_items(list);
  for (outline_search search = {.stamp = clock}; outline_find_change(list->outline, &search);) {
    if (!feed_object(list->past, list->outline->entries.items[search.index].object, view->begins_frame)) {
      return false;
    }
    for (uint32_t i = first_items[search.index]; i < first_items[search.index + 1]; i++) {
      write_item(list, view, i);
    }
  }
  return true;
}

static void destroy(void *past) {
  list_past *self = past;
  self->sweep++;
  drop_unmet_objects(self);
  drop_unmet_values(self);
  ARRAY_FREE(self->objects);
  ARRAY_FREE(self->values);
  map_free(&self->object_indices);
  map_free(&self->value_indices);
  delay_free(&self->view);
  resource_release(self->items);
  free(self);
}

bool past_update(ms_draw_list *list, const ms_view *view) {
  past_moment present = {.collection = list->collection, .clock = scene_clock};
  memcpy(present.eye, list->frustum.eye, sizeof present.eye);
  if (!list->past) {
    list->past = resource_new("past of a draw list", sizeof *list->past, destroy);
    memcpy(list->past->latest.eye, present.eye, sizeof present.eye);
    list->past->before = list->past->latest;
  }
  list_past *self = list->past;
  past_moment oldest = self->before;
  self->before = view->begins_frame ? self->latest : self->before;
  self->latest = present;
  uint32_t view_rows = view->uniforms_size / sizeof(int4);
  bool is_done = delay_reserve(&self->view, &object_table, view_rows);
  if (is_done) {
    delay_feed(&self->view, view->uniforms, view_rows, view->begins_frame);
    is_done = oldest.collection == list->collection ? update_changed(list, view, oldest.clock) : update_all(list, view);
  }
  if (!is_done) {
    past_free(list);
  }
  return is_done;
}

void past_free(ms_draw_list *list) {
  if (list->past) {
    resource_release(list->past);
    list->past = NULL;
    list->has_kept_records = false;
  }
}
