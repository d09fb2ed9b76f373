// World matrices, recomputed only for objects that moved or whose parent did.
#pragma once

#include "core/wide.h"
#include "scene/object.h"

// Matrices are affine, as three rows of four.
void transform_multiply(const double *restrict outer, const double *restrict inner, double *restrict product);
// All zeros if there is no inverse.
void transform_invert(const double matrix[12], double inverse[12]);
// The matrix lengthens nothing by more. Unless it shears, that is the length of its longest axis.
double transform_stretch(const double matrix[12]);

enum { TRANSFORM_BLOCK = 32 };

// Brings at most a block of objects up to date. Each one's parent is so already, or comes before it.
void transform_update(ms_object *const *objects, size_t count);

static inline double transform_determinant(const double m[12]) {
  return m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
}

INLINE void transform_point(const double world[12], const float point[3], double result[3]) {
#pragma GCC unroll 3
  for (size_t i = 0; i < 3; i++) {
    const double *row = world + i * 4;
    result[i] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
  }
}
