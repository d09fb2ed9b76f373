// Which of an object's instances and bones mirror it. A mirrored triangle winds the other way, and a draw has one
// winding, so an object with both hands is drawn in runs of one hand each.
#pragma once

#include "core/memory.h"
#include "scene/rows.h"

// Bits of a set.
enum { HAND_RIGHT = 1, HAND_LEFT = 2, HAND_BOTH = HAND_RIGHT | HAND_LEFT };

// Its shaders get `address` in place of the header's. From there on, each instance of the draw has a row: the header's
// address, the instance that it stands for, and the sign that the bones' determinant must have, or 0 for any.
typedef struct hand_run {
  uint32_t address, count;
  bool mirrored;
} hand_run;

typedef ARRAY(hand_run) hand_runs;

typedef struct object_hands {
  uint8_t of_instances, of_bones;
  bool has_current_runs;
  ms_rows *rows;
  hand_runs in_order; // of the instances
  hand_runs fewest;   // for draws whose order does not matter
} object_hands;

static inline uint8_t hand_of(bool mirrored) {
  return mirrored ? HAND_LEFT : HAND_RIGHT;
}

static inline bool hands_are_mixed(const object_hands *hands) {
  return hands->of_instances == HAND_BOTH || hands->of_bones == HAND_BOTH;
}

// Whether all of the object is mirrored, if its hands are not mixed.
static inline bool hands_mirror(const object_hands *hands) {
  return (hands->of_instances == HAND_LEFT) != (hands->of_bones == HAND_LEFT);
}

static inline void hands_free(object_hands *hands) {
  resource_release(hands->rows);
  ARRAY_FREE(hands->in_order);
  ARRAY_FREE(hands->fewest);
}
