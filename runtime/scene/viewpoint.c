// Where a view is seen from: a camera's place, or its image in a mirror.
#include "scene/api.h"
#include "scene/transform.h"

#include <math.h>

static double dot_columns(const double *a, int first, const double *b, int second) {
  return a[first] * b[second] + a[4 + first] * b[4 + second] + a[8 + first] * b[8 + second];
}

static void scale_column(double matrix[12], int column, double factor) {
  for (int row = 0; row < 3; row++) {
    matrix[row * 4 + column] *= factor;
  }
}

void ms_viewpoint_place(ms_viewpoint *viewpoint, ms_object *camera) {
  const double *world = ms_object_world(camera);
  for (int i = 0; i < 12; i++) {
    viewpoint->world[i] = world[i];
  }
  for (int axis = 0; axis < 3; axis++) {
    double length = sqrt(dot_columns(world, axis, world, axis));
    scale_column(viewpoint->world, axis, length > 0 ? 1 / length : 0);
  }
  // A mirror above the camera would turn every face inside out.
  scale_column(viewpoint->world, 0, transform_determinant(viewpoint->world) < 0 ? -1 : 1);
  viewpoint->is_clipped = false;
}

// The unit normal of the object's xy plane, on the side of its +z however it is scaled, and the plane's constant.
static void plane_of(const double world[12], double plane[4]) {
  plane[0] = world[4] * world[9] - world[8] * world[5];
  plane[1] = world[8] * world[1] - world[0] * world[9];
  plane[2] = world[0] * world[5] - world[4] * world[1];
  double length = sqrt(plane[0] * plane[0] + plane[1] * plane[1] + plane[2] * plane[2]);
  for (int i = 0; i < 3; i++) {
    plane[i] /= transform_determinant(world) < 0 ? -length : length;
  }
  plane[3] = -(plane[0] * world[3] + plane[1] * world[7] + plane[2] * world[11]);
}

bool ms_viewpoint_reflect(ms_viewpoint *viewpoint, const ms_viewpoint *seen_from, ms_object *mirror) {
  *viewpoint = *seen_from;
  double *plane = viewpoint->clip_plane;
  plane_of(ms_object_world(mirror), plane);
  double heights[4];
  for (int column = 0; column < 4; column++) {
    const double *from = seen_from->world + column;
    heights[column] = plane[0] * from[0] + plane[1] * from[4] + plane[2] * from[8] + (column == 3 ? plane[3] : 0);
    for (int row = 0; row < 3; row++) {
      viewpoint->world[row * 4 + column] -= 2 * heights[column] * plane[row];
    }
  }
  // Left and right change places, which keeps the faces' winding.
  scale_column(viewpoint->world, 0, -1);
  viewpoint->projection[8] *= -1;
  viewpoint->projection[12] *= -1;
  viewpoint->is_clipped = true;
  bool is_orthographic = seen_from->projection[11] == 0;
  return heights[is_orthographic ? 2 : 3] > 0;
}
