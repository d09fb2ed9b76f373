#include "scene/transform.h"

#include "scene/turn.h"

#include <math.h>

// Rx * Ry * Rz.
INLINE void rotation_from_turns(const turns *of, double rotation[3][3]) {
  double sine_x = of->sine[0];
  double sine_y = of->sine[1];
  double sine_z = of->sine[2];
  double cosine_x = of->cosine[0];
  double cosine_y = of->cosine[1];
  double cosine_z = of->cosine[2];
  rotation[0][0] = cosine_y * cosine_z;
  rotation[0][1] = -cosine_y * sine_z;
  rotation[0][2] = sine_y;
  rotation[1][0] = cosine_x * sine_z + sine_x * sine_y * cosine_z;
  rotation[1][1] = cosine_x * cosine_z - sine_x * sine_y * sine_z;
  rotation[1][2] = -sine_x * cosine_y;
  rotation[2][0] = sine_x * sine_z - cosine_x * sine_y * cosine_z;
  rotation[2][1] = sine_x * cosine_z + cosine_x * sine_y * sine_z;
  rotation[2][2] = cosine_x * cosine_y;
}

// The quaternion need not have unit length; one of zero length does not turn.
INLINE void rotation_from_quaternion(const double q[4], double rotation[3][3]) {
  double length_squared = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
  double twice = length_squared == 0 ? 0 : 2 / length_squared;
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    int j = (i + 1) % 3;
    int k = (i + 2) % 3;
    rotation[i][i] = 1 - twice * (q[j] * q[j] + q[k] * q[k]);
    rotation[i][j] = twice * (q[i] * q[j] - q[k] * q[3]);
    rotation[j][i] = twice * (q[i] * q[j] + q[k] * q[3]);
  }
}

static void quaternion_from_euler(const double angles[3], double q[4]) {
  turns half;
  turns_of((double[]){angles[0] / 2, angles[1] / 2, angles[2] / 2}, &half);
  double4 sine = half.sine;
  double4 cosine = half.cosine;
  q[0] = sine[0] * cosine[1] * cosine[2] + cosine[0] * sine[1] * sine[2];
  q[1] = cosine[0] * sine[1] * cosine[2] - sine[0] * cosine[1] * sine[2];
  q[2] = cosine[0] * cosine[1] * sine[2] + sine[0] * sine[1] * cosine[2];
  q[3] = cosine[0] * cosine[1] * cosine[2] - sine[0] * sine[1] * sine[2];
}

static void euler_from_quaternion(const double q[4], double angles[3]) {
  double rotation[3][3];
  rotation_from_quaternion(q, rotation);
  double cosine_y = hypot(rotation[0][0], rotation[0][1]);
  bool is_locked = cosine_y < 1e-7; // X and Z then turn about one axis, and X takes it all
  // Adding zero turns -0 into 0, which prints better.
  angles[0] = (is_locked ? atan2(rotation[2][1], rotation[1][1]) : atan2(-rotation[1][2], rotation[2][2])) + 0.0;
  angles[1] = atan2(rotation[0][2], cosine_y);
  angles[2] = (is_locked ? 0 : atan2(-rotation[0][1], rotation[0][0])) + 0.0;
}

void ms_transform_sync(ms_transform *transform) {
  if (transform->orientation == MS_ORIENTATION_EULER) {
    quaternion_from_euler(transform->rotation, transform->quaternion);
  } else if (transform->orientation == MS_ORIENTATION_QUATERNION) {
    euler_from_quaternion(transform->quaternion, transform->rotation);
  }
  transform->orientation = MS_ORIENTATION_EULER | MS_ORIENTATION_QUATERNION;
}

INLINE void find_turns(const ms_transform *transform, turns *found) {
  if (transform->orientation == MS_ORIENTATION_EULER) {
    turns_of(transform->rotation, found);
  } else {
    *found = (turns){0};
  }
}

INLINE void compose(const ms_transform *restrict transform, const turns *found, double *restrict matrix) {
  double rotation[3][3];
  if (transform->orientation == MS_ORIENTATION_EULER) {
    rotation_from_turns(found, rotation);
  } else {
    rotation_from_quaternion(transform->quaternion, rotation);
  }
  double4 scale = {transform->scale[0], transform->scale[1], transform->scale[2], 1};
#pragma GCC unroll 3
  for (size_t row = 0; row < 3; row++) {
    *(double4 *)(matrix + row * 4) =
        (double4){rotation[row][0], rotation[row][1], rotation[row][2], transform->position[row]} * scale;
  }
}

void ms_transform_compose(const ms_transform *transform, double *matrix) {
  turns found;
  find_turns(transform, &found);
  compose(transform, &found, matrix);
}

INLINE void multiply(const double *restrict outer, const double *restrict inner, double *restrict product) {
  const double4 *rows = (const double4 *)inner;
#pragma GCC unroll 3
  for (size_t row = 0; row < 12; row += 4) {
    *(double4 *)(product + row) =
        outer[row] * rows[0] + outer[row + 1] * rows[1] + outer[row + 2] * rows[2] + (double4){0, 0, 0, outer[row + 3]};
  }
}

void transform_multiply(const double *restrict outer, const double *restrict inner, double *restrict product) {
  multiply(outer, inner, product);
}

void transform_invert(const double matrix[12], double inverse[12]) {
  for (size_t row = 0; row < 3; row++) {
    for (size_t column = 0; column < 3; column++) {
      const double *next = matrix + (column + 1) % 3 * 4;
      const double *last = matrix + (column + 2) % 3 * 4;
      inverse[row * 4 + column] = next[(row + 1) % 3] * last[(row + 2) % 3] - next[(row + 2) % 3] * last[(row + 1) % 3];
    }
  }
  double determinant = matrix[0] * inverse[0] + matrix[1] * inverse[4] + matrix[2] * inverse[8];
  double scale = determinant == 0 ? 0 : 1 / determinant;
  for (double *row = inverse; row < inverse + 12; row += 4) {
    row[0] *= scale;
    row[1] *= scale;
    row[2] *= scale;
    row[3] = -(row[0] * matrix[3] + row[1] * matrix[7] + row[2] * matrix[11]);
  }
}

static inline double dot_of_axes(const double matrix[12], size_t a, size_t b) {
  return matrix[a] * matrix[b] + matrix[4 + a] * matrix[4 + b] + matrix[8 + a] * matrix[8 + b];
}

// Gershgorin's bound on the largest eigenvalue of the axes' dot products.
double transform_stretch(const double matrix[12]) {
  double xy = fabs(dot_of_axes(matrix, 0, 1));
  double yz = fabs(dot_of_axes(matrix, 1, 2));
  double zx = fabs(dot_of_axes(matrix, 2, 0));
  double x = dot_of_axes(matrix, 0, 0) + xy + zx;
  double y = dot_of_axes(matrix, 1, 1) + xy + yz;
  double z = dot_of_axes(matrix, 2, 2) + yz + zx;
  double largest = x > y ? x : y;
  return sqrt(largest > z ? largest : z);
}

static bool is_identity(const double matrix[12]) {
  bool is_same = true;
  for (size_t i = 0; i < 12 && is_same; i++) {
    is_same = matrix[i] == (i % 5 == 0);
  }
  return is_same;
}

INLINE void recompute(ms_object *object, const turns *found, uint32_t now) {
  const ms_object *parent = object->parent;
  const double *scale = object->transform.scale;
  bool is_moved_by_parent = parent && !parent->is_at_origin;
  double local[12];
  compose(&object->transform, found, is_moved_by_parent ? local : object->world);

  // The product of the largest scales bounds any stretch, even where a turned child is sheared by its parent.
  double largest = fabs(scale[0]) > fabs(scale[1]) ? fabs(scale[0]) : fabs(scale[1]);
  object->world_scale = (float)(largest > fabs(scale[2]) ? largest : fabs(scale[2]));
  object->mirrored = (scale[0] < 0) ^ (scale[1] < 0) ^ (scale[2] < 0) ^ (is_moved_by_parent && parent->mirrored);
  if (is_moved_by_parent) {
    multiply(parent->world, local, object->world);
    object->world_scale *= parent->world_scale;
  }
  if (object->is_shifted) {
    object->world[3] += object->shift[0];
    object->world[7] += object->shift[1];
  }
  object->parent_version = parent ? parent->world_version : 0;
  object->is_at_origin = object->first_child && is_identity(object->world);
  object->transform.changed = false;
  object->world_version = now;
}

WIDE void transform_update(ms_object *const *objects, size_t count) {
  // The sines have a loop to themselves: each is a long chain of steps, and in a short loop the processor overlaps
  // them.
  turns found[TRANSFORM_BLOCK];
  bool has_turns[TRANSFORM_BLOCK];
  uint32_t now = scene_clock + 1;
  for (size_t i = 0; i < count; i++) {
    has_turns[i] = objects[i]->transform.changed;
    if (has_turns[i]) {
      find_turns(&objects[i]->transform, &found[i]);
    }
  }
  for (size_t i = 0; i < count; i++) {
    ms_object *object = objects[i];
    if (!has_turns[i]) {
      if (!object->parent || object->parent->world_version == object->parent_version) {
        continue;
      }
      find_turns(&object->transform, &found[i]);
    }
    scene_clock = now;
    recompute(object, &found[i], now);
  }
}
