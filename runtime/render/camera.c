#include "render/camera.h"

#include <cglm/cglm.h>
#include <string.h>

static void orientation_of(const double world[12], mat4 orientation) {
  glm_mat4_identity(orientation);
  for (int axis = 0; axis < 3; axis++) {
    for (int row = 0; row < 3; row++) {
      orientation[axis][row] = (float)world[row * 4 + axis];
    }
  }
}

// Lengyel, "Oblique View Frustum Depth Projection and Clipping", 2005. The far plane then passes through the corner of
// the view that is farthest from the new near one.
static void turn_near_plane(const ms_viewpoint *viewpoint, mat4 projection) {
  const double *given = viewpoint->clip_plane;
  vec4 plane;
  for (int axis = 0; axis < 4; axis++) {
    const double *column = viewpoint->world + axis;
    plane[axis] = (float)(given[0] * column[0] + given[1] * column[4] + given[2] * column[8] + (axis == 3) * given[3]);
  }
  mat4 inverse;
  glm_mat4_inv(projection, inverse);
  vec4 in_clip_space;
  for (int axis = 0; axis < 4; axis++) {
    in_clip_space[axis] = glm_vec4_dot(inverse[axis], plane);
  }
  float farthest = fabsf(in_clip_space[0]) + fabsf(in_clip_space[1]) + in_clip_space[2] + in_clip_space[3];
  for (int column = 0; column < 4 && farthest > 0; column++) {
    projection[column][2] = 2 * plane[column] / farthest - projection[column][3];
  }
}

static void extract_planes(mat4 clip_from_eye, frustum *result) {
  vec4 planes[6];
  glm_frustum_planes(clip_from_eye, planes);
  for (int plane = 0; plane < 6; plane++) {
    for (int i = 0; i < 4; i++) {
      // A far plane too distant for floats has no direction, and then culls nothing.
      result->planes[i][plane] = isfinite(planes[plane][3]) ? planes[plane][i] : 0;
    }
  }
}

void camera_prepare(const ms_view *view, frustum *result) {
  const double *world = view->viewpoint->world;
  mat4 camera;
  mat4 inverse;
  mat4 projection;
  mat4 scratch;
  orientation_of(world, camera);
  glm_mat4_inv(camera, inverse);
  for (int i = 0; i < 16; i++) {
    projection[i / 4][i % 4] = (float)view->viewpoint->projection[i];
  }
  if (view->viewpoint->is_clipped) {
    turn_near_plane(view->viewpoint, projection);
  }

  *result = (frustum){.eye = {world[3], world[7], world[11]}};
  if (!view->is_flat) {
    glm_vec3_negate_to(camera[2], result->forward);
    glm_mat4_mul(projection, inverse, scratch);
    extract_planes(scratch, result);
  }

  const double *eye = result->eye;
  for (int i = 0; i < 3; i++) {
    camera[3][i] = (float)eye[i];
    inverse[3][i] = (float)-(inverse[0][i] * eye[0] + inverse[1][i] * eye[1] + inverse[2][i] * eye[2]);
  }
  glm_mat4_inv(projection, scratch);
  memcpy(view->uniforms->view, inverse, sizeof(mat4));
  memcpy(view->uniforms->projection, projection, sizeof(mat4));
  memcpy(view->uniforms->world, camera, sizeof(mat4));
  memcpy(view->uniforms->projection_inverse, scratch, sizeof(mat4));
  memcpy(view->uniforms->position, camera[3], sizeof(vec4));
}
