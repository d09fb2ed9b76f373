// What is remembered of each item of a survey, to tell which have changed and where they were.
#pragma once

#include "shadow/signature.h"

typedef struct caster {
  double center[3];
  float radius;  // infinite if it may be anywhere
  float indices; // that it draws, as a measure of its cost
  uint64_t key;  // by which it is found again in a new survey
  uint64_t of_object, look;
  uint32_t last_change;
  bool is_moving;
  bool is_found_again;
} caster;

typedef ARRAY(caster) caster_array;

// A sphere within which the maps are out of date, in their still casters, their movers, or both.
typedef struct disturbance {
  double center[3];
  float radius;
  uint8_t among;        // ms_caster_choice
  bool changes_picture; // false for a mover that has only come to count as still
} disturbance;

// All zeros, and the looks' members, are an empty one.
typedef struct caster_history {
  caster_array casters, earlier; // by item
  ARRAY(uint32_t) movers;
  ARRAY(disturbance) disturbances; // of the last update
  caster_looks looks;
  map earlier_places;  // by key, from 1; filled when it is needed
  uint64_t collection; // the survey's, as of the last update
  uint32_t updates;
  double still_indices;
} caster_history;

void casters_update(caster_history *self, ms_draw_list *survey, const ms_view *view);
void casters_free(caster_history *self);
