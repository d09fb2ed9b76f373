#include "scene/detail.h"

object_detail *detail_of(ms_object *object) {
  if (!object->detail) {
    object->detail = memory_zeroed(1, sizeof *object->detail);
    object_note_structure(object);
  }
  object->detail->bounds_are_current = false; // whoever asks is about to change something
  return object->detail;
}

void detail_free(ms_object *object) {
  object_detail *detail = object->detail;
  if (!detail) {
    return;
  }
  while (detail->bones.count > 0) {
    resource_release(detail->bones.items[--detail->bones.count].object);
  }
  for (size_t i = 0; i < detail->members.count; i++) {
    resource_release(detail->members.items[i]);
  }
  ARRAY_FREE(detail->members);
  ARRAY_FREE(detail->bones);
  hands_free(&detail->hands);
  resource_release(detail->bone_rows);
  resource_release(detail->header);
  resource_release(detail->clipping);
  resource_release(detail->matrices);
  resource_release(detail->counter);
  free(detail);
  object->detail = NULL;
}

void ms_object_set_header(ms_object *object, ms_rows *header) {
  object_detail *detail = detail_of(object);
  RESOURCE_ASSIGN(detail->header, header);
}

void ms_object_repeat(ms_object *object, uint32_t count, ms_rows *matrices) {
  object_detail *detail = detail_of(object);
  detail->is_repeated = matrices || count != 1 || detail->counter;
  detail->count = count;
  RESOURCE_ASSIGN(detail->matrices, matrices);
}

void ms_object_set_counter(ms_object *object, ms_texture *counter) {
  object_detail *detail = detail_of(object);
  RESOURCE_ASSIGN(detail->counter, counter);
  ms_object_repeat(object, detail->count, detail->matrices);
}

void ms_object_set_member_rows(ms_object *object, ms_rows *rows) {
  object_detail *detail = detail_of(object);
  detail->is_batch = true;
  RESOURCE_ASSIGN(detail->matrices, rows);
}

void ms_object_set_member(ms_object *object, uint32_t index, ms_geometry *geometry) {
  object_detail *detail = detail_of(object);
  if (index == detail->members.count) {
    ARRAY_PUSH(detail->members, NULL);
  }
  RESOURCE_ASSIGN(detail->members.items[index], geometry);
}

void ms_object_place(ms_object *object, uint32_t index, const double *matrix) {
  const object_detail *detail = detail_of(object);
  rows_set_matrix(detail->matrices, index * (detail->is_batch ? MS_MEMBER_ROWS : MS_INSTANCE_ROWS), matrix);
}

void ms_object_set_reach(ms_object *object, float reach) {
  detail_of(object)->reach = reach;
}

void ms_object_set_clipping(ms_object *object, ms_rows *row) {
  object_detail *detail = detail_of(object);
  RESOURCE_ASSIGN(detail->clipping, row);
  object_note_structure(object);
}
