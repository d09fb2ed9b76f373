// Bounds of objects that do not keep to their geometry's. They may be loose, but never too small.
#include "scene/detail.h"
#include "scene/touches.h"
#include "scene/transform.h"

#include <cglm/cglm.h>

static placed_sphere place_sphere(const ms_rows *rows, uint32_t row, const ms_bounds *bounds) {
  double m[12];
  double center[3];
  rows_get_matrix(rows, row, m);
  transform_point(m, bounds->center, center);
  float stretch = (float)transform_stretch(m);
  return (placed_sphere){
      .center = {(float)center[0], (float)center[1], (float)center[2]},
      .radius = bounds->radius * stretch,
      .stretch = stretch,
      .mirrored = transform_determinant(m) < 0,
  };
}

placed_sphere detail_member_sphere(const object_detail *detail, uint32_t index) {
  return place_sphere(detail->matrices, index * MS_MEMBER_ROWS, &detail->members.items[index]->bounds);
}

static const ms_bounds NOTHING = {.min = {FLT_MAX, FLT_MAX, FLT_MAX}, .max = {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

// A NaN fails the comparisons, and so is left out.
static void widen(ms_bounds *bounds, int axis, float center, float reach) {
  bounds->min[axis] = center - reach < bounds->min[axis] ? center - reach : bounds->min[axis];
  bounds->max[axis] = center + reach > bounds->max[axis] ? center + reach : bounds->max[axis];
}

static void enclose(ms_bounds *bounds, placed_sphere sphere) {
  for (int axis = 0; axis < 3; axis++) {
    widen(bounds, axis, sphere.center[axis], sphere.radius);
  }
}

static ms_bounds with_sphere(ms_bounds box) {
  if (box.min[0] > box.max[0]) {
    return (ms_bounds){0};
  }
  glm_vec3_center(box.min, box.max, box.center);
  box.radius = glm_vec3_distance(box.center, box.max);
  return box;
}

// Around the copies of `bounds` that the instances make. It notes their hands on the way.
static ms_bounds around_instances(object_detail *detail, const ms_bounds *bounds) {
  ms_bounds box = NOTHING;
  uint8_t hands = 0;
  float stretch = 0;
  for (uint32_t i = 0; i < detail->count; i++) {
    placed_sphere sphere = place_sphere(detail->matrices, i * MS_INSTANCE_ROWS, bounds);
    enclose(&box, sphere);
    hands |= hand_of(sphere.mirrored);
    stretch = sphere.stretch > stretch ? sphere.stretch : stretch;
  }
  detail->stretch = stretch;
  detail->hands.of_instances = hands;
  return with_sphere(box);
}

// A skinned vertex is a blend of its copies under the bones' matrices. A body is seldom round, so its box is what is
// copied (Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990).
static ms_bounds around_bones(const ms_bounds *bounds, const ms_rows *bones, size_t count) {
  vec3 middle;
  vec3 half;
  glm_vec3_center((float *)bounds->min, (float *)bounds->max, middle);
  glm_vec3_sub((float *)bounds->max, middle, half);
  ms_bounds box = NOTHING;
  const float *row = ms_rows_read(bones);
  for (size_t i = 0; i < count; i++) {
    for (int axis = 0; axis < 3; axis++, row += 4) {
      float center = row[0] * middle[0] + row[1] * middle[1] + row[2] * middle[2] + row[3];
      float reach = fabsf(row[0]) * half[0] + fabsf(row[1]) * half[1] + fabsf(row[2]) * half[2];
      widen(&box, axis, center, reach);
    }
  }
  return with_sphere(box);
}

static ms_bounds around_members(object_detail *detail) {
  ms_bounds box = NOTHING;
  detail->stretch = 0;
  for (uint32_t i = 0; i < detail->members.count; i++) {
    if (detail->members.items[i]) {
      placed_sphere sphere = detail_member_sphere(detail, i);
      enclose(&box, sphere);
      detail->stretch = sphere.stretch > detail->stretch ? sphere.stretch : detail->stretch;
    }
  }
  return with_sphere(box);
}

static ms_bounds deformed(object_detail *detail, ms_bounds bounds) {
  glm_vec3_subs(bounds.min, detail->reach, bounds.min);
  glm_vec3_adds(bounds.max, detail->reach, bounds.max);
  bounds.radius += detail->reach;
  if (detail->bones.count > 0) {
    bounds = around_bones(&bounds, detail->bone_rows, detail->bones.count);
  }
  return detail->matrices ? around_instances(detail, &bounds) : bounds;
}

static bool same_bounds(const ms_bounds *a, const ms_bounds *b) {
  return a->radius == b->radius && glm_vec3_eqv((float *)a->min, (float *)b->min) &&
         glm_vec3_eqv((float *)a->max, (float *)b->max);
}

void ms_object_set_bounds(ms_object *object, const ms_bounds *box) {
  object_detail *detail = detail_of(object);
  if (!detail->has_given_bounds) {
    detail->has_given_bounds = true;
    object_note_structure(object);
  }
  ms_bounds bounds = box ? with_sphere(*box) : detail->bounds;
  // A draw list does not depend on what the rows hold, but a kept shadow does.
  if (!same_bounds(&bounds, &detail->bounds) || object->flags & MS_OBJECT_CASTS_SHADOW) {
    detail->bounds = bounds;
    transform_touch(&object->transform);
  }
}

const ms_bounds *object_bounds(ms_object *object) {
  object_detail *detail = object->detail;
  if (object->part_count == 0 || !detail) {
    return object->part_count > 0 ? &object->geometry->bounds : NULL;
  }
  if (detail->has_given_bounds) {
    return &detail->bounds;
  }
  if (detail->is_batch) {
    detail->bounds = around_members(detail);
    return &detail->bounds;
  }
  skin_update(object);
  if (!detail->bounds_are_current || !same_bounds(&detail->bounds_source, &object->geometry->bounds)) {
    detail->bounds_source = object->geometry->bounds;
    detail->bounds = deformed(detail, detail->bounds_source);
    detail->bounds_are_current = true;
    detail->hands.has_current_runs = false;
  }
  return &detail->bounds;
}
