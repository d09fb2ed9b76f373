// The bounds of what is drawn, which shadow maps are fitted to. They are kept from frame to frame, with what was asked
// about them, so that fitting takes time only for what has changed.
#pragma once

#include "light/space.h"
#include "scene/outline.h"

// An object's bounds in the world. Fitting a large scene is bound by memory, so sizes are floats.
typedef struct solid {
  vector center;
  float half_axes[3][3];
  float margin; // how far beyond them a shader may move it
  bool exists, casts, is_unbounded;
  bool is_listed; // among the displaced
} solid;

typedef struct solids_question {
  frame space;
  bool is_distance, only_casters;
  uint64_t version; // of the solids, when it was answered
  box answer;
  ARRAY(box) by_chunk;
} solids_question;

// All zeros is an empty one.
typedef struct solids {
  ARRAY(solid) all;               // by entry of the outline
  ARRAY(uint32_t) displaced;      // entries whose materials have a displacement map
  ARRAY(uint64_t) chunk_versions; // when one of some neighbours last changed
  uint64_t version, content_version;
  uint32_t stamp, layers;
  size_t unbounded_count;
  bool is_filled; // to be cleared when the outline changes
  bool points_cast;
  ARRAY(solids_question) questions;
  size_t next_question;
} solids;

// A draw list has just brought the world matrices up to date.
void solids_survey(solids *self, const outline *shape, uint32_t layers, bool points_cast);
void solids_free(solids *self);
// Around the solids, or only the casters, in a frame's coordinates.
box solids_box(solids *self, const frame *space, bool only_casters);
// No more than the distance to the nearest solid; or to the nearest caster, of those that the point is not inside of.
double solids_distance(solids *self, vector point, bool only_casters);
