// A bounding-volume tree, which finds the triangles, segments or points that a ray may meet.
#pragma once

#include "core/api.h"

// Corner k of element e is at the place first + e * stride + k of the indices. A place past `last` is `first`.
typedef struct ms_elements {
  const float *positions;
  const uint32_t *indices; // or NULL
  uint32_t first, last, count, stride, corners;
  bool is_fan; // each element's corner 0 is at `first`
} ms_elements;

typedef struct ms_ray_tree ms_ray_tree;

// It keeps none of the arrays. There must be an element.
ms_ray_tree *ms_ray_tree_new(const ms_elements *elements);
void ms_ray_tree_free(ms_ray_tree *tree);

enum { MS_RAY_TREE_DEPTH = 80 };

// A ray in the elements' space. It may be thick: at a point p it reaches, along each axis,
// `spread` * (`margin` + `slope` * dot(`gradient`, p - `origin`)).
typedef struct ms_ray_walk {
  double origin[3], direction[3], near;
  double margin, slope, spread[3], gradient[3];

  const ms_ray_tree *tree;
  double reciprocal[3], slack;
  uint32_t next, end, pending_count;
  uint32_t pending[MS_RAY_TREE_DEPTH];
  double entries[MS_RAY_TREE_DEPTH];
} ms_ray_walk;

// The caller has set the first group of fields.
void ms_ray_walk_start(ms_ray_walk *walk, const ms_ray_tree *tree);
// An element whose box the ray enters before `far`, roughly from near to far; -1 when there are no more.
double ms_ray_walk_next(ms_ray_walk *walk, double far);
