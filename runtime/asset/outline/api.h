// The insides of closed outlines in the plane, which may be concave, have holes, and cross.
#pragma once

#include "core/api.h"

// Which places are inside, by how many times the rings go round them.
typedef enum ms_outline_rule { MS_OUTLINE_NONZERO, MS_OUTLINE_CLOCKWISE } ms_outline_rule;

typedef struct ms_outline {
  const double *points; // x and y, ring after ring
  const uint32_t *ring_sizes;
  uint32_t ring_count;
  ms_outline_rule rule;
  bool wants_border; // in place of triangles
} ms_outline;

typedef struct ms_crossing {
  double x, y;
  uint32_t neighbour; // an earlier corner on one of its edges
} ms_crossing;

// Corners count from 0 through the outline's points, and on through the crossings. The inside is on their left.
typedef struct ms_filling {
  uint32_t *corners; // three for a triangle, or those of each ring of the border
  uint32_t *ring_sizes;
  ms_crossing *crossings;
  size_t corner_count, ring_count, crossing_count;
} ms_filling;

// The filling is to be freed, unless this fails.
bool ms_outline_fill(const ms_outline *outline, ms_filling *filling);
void ms_filling_free(ms_filling *filling);
