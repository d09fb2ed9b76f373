// Vectors and frames in doubles, which keep their precision far from the origin. cglm has only floats.
#pragma once

#include <math.h>

typedef struct vector {
  double x, y, z;
} vector;

// Three unit axes at right angles, and their origin. A camera's looks along -z.
typedef struct frame {
  vector x, y, z, origin;
} frame;

static inline vector vector_add(vector a, vector b) {
  return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector vector_subtract(vector a, vector b) {
  return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector vector_scale(vector a, double factor) {
  return (vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vector_dot(vector a, vector b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector vector_cross(vector a, vector b) {
  return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vector_length(vector a) {
  return sqrt(vector_dot(a, a));
}

// Zero stays zero.
static inline vector vector_unit(vector a) {
  double length = vector_length(a);
  return length > 0 ? vector_scale(a, 1 / length) : a;
}

// Of a world matrix: 0 to 2 are its axes, and 3 its origin.
static inline vector vector_column(const double world[12], int column) {
  return (vector){world[column], world[4 + column], world[8 + column]};
}

static inline vector frame_direction_in(const frame *self, vector direction) {
  return (vector){vector_dot(self->x, direction), vector_dot(self->y, direction), vector_dot(self->z, direction)};
}

static inline vector frame_point_in(const frame *self, vector point) {
  return frame_direction_in(self, vector_subtract(point, self->origin));
}

static inline vector frame_point_out(const frame *self, vector point) {
  vector across = vector_add(vector_scale(self->x, point.x), vector_scale(self->y, point.y));
  return vector_add(self->origin, vector_add(across, vector_scale(self->z, point.z)));
}

// Unlike fmin and fmax, these are one instruction.
static inline double lesser(double a, double b) {
  return b < a ? b : a;
}

static inline double greater(double a, double b) {
  return b > a ? b : a;
}

// Empty when `low` is above `high`.
typedef struct box {
  vector low, high;
} box;

static inline box box_empty(void) {
  return (box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void box_unite(box *self, box other) {
  self->low =
      (vector){lesser(self->low.x, other.low.x), lesser(self->low.y, other.low.y), lesser(self->low.z, other.low.z)};
  self->high = (vector){greater(self->high.x, other.high.x), greater(self->high.y, other.high.y),
                        greater(self->high.z, other.high.z)};
}

static inline void box_include(box *self, vector center, vector reach) {
  box_unite(self, (box){vector_subtract(center, reach), vector_add(center, reach)});
}
