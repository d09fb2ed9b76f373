#include "scene/hand_runs.h"

#include "scene/detail.h"
#include "scene/transform.h"

typedef struct run_writer {
  const object_detail *detail;
  uint32_t instance_count;
  uint32_t next_row;
} run_writer;

static uint8_t hand_of_instance(const object_detail *detail, uint32_t index) {
  if (!detail->matrices) {
    return HAND_RIGHT;
  }
  double matrix[12];
  rows_get_matrix(detail->matrices, index * MS_INSTANCE_ROWS, matrix);
  return hand_of(transform_determinant(matrix) < 0);
}

// Appends the instances that have one of the `wanted` hands, each for the triangles that bones of one hand move.
static void append(run_writer *self, hand_runs *runs, uint8_t wanted, uint8_t bone_hand) {
  const object_hands *hands = &self->detail->hands;
  int32_t bone_sign = bone_hand == HAND_LEFT ? -1 : 1;
  for (uint32_t i = 0; i < self->instance_count; i++) {
    uint8_t hand = hand_of_instance(self->detail, i);
    if (!(hand & wanted)) {
      continue;
    }
    bool mirrored = hand != bone_hand;
    uint32_t row = self->next_row++;
    ms_rows_set_integer(hands->rows, row * 4, (int32_t)self->detail->header->address);
    ms_rows_set_integer(hands->rows, row * 4 + 1, (int32_t)i);
    ms_rows_set_integer(hands->rows, row * 4 + 2, hands->of_bones == HAND_BOTH ? bone_sign : 0);
    if (runs->count == 0 || runs->items[runs->count - 1].mirrored != mirrored) {
      ARRAY_PUSH(*runs, (hand_run){hands->rows->address + row, 0, mirrored});
    }
    runs->items[runs->count - 1].count++;
  }
}

bool hands_find_runs(ms_object *object) {
  object_detail *detail = object->detail;
  object_hands *hands = &detail->hands;
  if (hands->has_current_runs) {
    return true;
  }
  run_writer writer = {.detail = detail, .instance_count = detail->is_repeated ? detail->count : 1};
  uint32_t needed = writer.instance_count * (hands->of_bones == HAND_BOTH ? 4 : 2);
  if (!hands->rows || hands->rows->count < needed) {
    resource_release(hands->rows);
    hands->rows = ms_rows_new(needed + needed / 4, NULL); // a count that creeps up must not take new rows each time
    if (!hands->rows) {
      return false;
    }
  }
  hands->in_order.count = hands->fewest.count = 0;
  uint8_t of_bones = hands->of_bones ? hands->of_bones : HAND_RIGHT;
  for (unsigned hand = HAND_RIGHT; hand <= HAND_LEFT; hand++) {
    if (hand & of_bones) {
      append(&writer, &hands->in_order, HAND_BOTH, (uint8_t)hand);
    }
  }
  for (unsigned hand = HAND_RIGHT; hand <= HAND_LEFT; hand++) {
    if (hand & of_bones) {
      append(&writer, &hands->fewest, HAND_RIGHT, (uint8_t)hand);
      append(&writer, &hands->fewest, HAND_LEFT, (uint8_t)hand);
    }
  }
  hands->has_current_runs = true;
  return true;
}
