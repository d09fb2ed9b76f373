// The bounds of what is drawn, which shadow maps are fitted to.
#include "light/shadow.h"
#include "material/motion.h"
#include "scene/detail.h"
#include "scene/transform.h"

// In radii: how far a caster that may go anywhere is most likely to.
static const double STRAYING = 2;

static solid solid_of(const ms_object *object, const ms_bounds *bounds) {
  float middle[3];
  double center[3];
  solid made = {.casts = object->flags & MS_OBJECT_CASTS_SHADOW};
  made.is_unbounded = made.casts && object->flags & MS_OBJECT_NEVER_CULLED;
  for (int i = 0; i < 3; i++) {
    middle[i] = (bounds->min[i] + bounds->max[i]) / 2;
    made.half_axes[i] = vector_scale(vector_column(object_space(object), i), bounds->max[i] - middle[i]);
  }
  transform_point(object_space(object), middle, center);
  made.center = (vector){center[0], center[1], center[2]};
  return made;
}

// Half its extent along a unit direction.
static double reach_along(const solid *self, vector direction) {
  return fabs(vector_dot(self->half_axes[0], direction)) + fabs(vector_dot(self->half_axes[1], direction)) +
         fabs(vector_dot(self->half_axes[2], direction)) + self->margin;
}

static void allow_for_materials(solid *self, const ms_object *object, const ms_bounds *bounds) {
  double reach = 0;
  for (uint32_t i = 0; i < object->part_count; i++) {
    const ms_material *material = object_parts(object)[i].material;
    reach = material->motion == MS_MOTION_NONE ? reach : fmax(reach, material_reach(material));
  }
  if (isfinite(reach)) {
    self->margin = reach * object_stretch(object);
  } else if (self->casts) {
    self->margin = STRAYING * bounds->radius * object_space_scale(object);
    self->is_unbounded = self->is_unbounded || !(object->flags & MS_OBJECT_KEEPS_TO_BOUNDS);
  }
}

void solids_survey(ms_light_set *set, bool points_cast) {
  set->solids.count = 0;
  // A draw list has just brought their world matrices up to date.
  for (size_t i = 0; i < set->objects.count; i++) {
    ms_object *object = set->objects.items[i];
    const ms_bounds *bounds = object->layers & set->layers ? object_bounds(object) : NULL;
    if (!bounds) {
      continue;
    }
    solid made = solid_of(object, bounds);
    allow_for_materials(&made, object, bounds);
    made.is_unbounded = made.is_unbounded || points_cast;
    if (isfinite(vector_dot(made.center, made.center) + reach_along(&made, (vector){1, 1, 1}))) {
      ARRAY_PUSH(set->solids, made);
    }
  }
}

box solids_box(const ms_light_set *set, const frame *space, bool only_casters) {
  box all = box_empty();
  box casters = box_empty();
  bool is_unbounded = false;
  for (size_t i = 0; i < set->solids.count; i++) {
    const solid *each = &set->solids.items[i];
    vector center = frame_point_in(space, each->center);
    vector reach = {reach_along(each, space->x), reach_along(each, space->y), reach_along(each, space->z)};
    box_include(&all, center, reach);
    if (each->casts) {
      box_include(&casters, center, reach);
    }
    is_unbounded = is_unbounded || each->is_unbounded;
  }
  if (is_unbounded) {
    // Such a caster may be anywhere above what it shades.
    double diagonal = vector_length(vector_subtract(all.high, all.low));
    all.low.z -= diagonal;
    all.high.z += diagonal;
  }
  return only_casters && !is_unbounded ? casters : all;
}

double solids_distance(const ms_light_set *set, vector point, bool only_casters) {
  double nearest = INFINITY;
  for (size_t i = 0; i < set->solids.count; i++) {
    const solid *each = &set->solids.items[i];
    vector apart = vector_subtract(each->center, point);
    double gap = fmax(fabs(apart.x) - reach_along(each, (vector){1, 0, 0}),
                      fmax(fabs(apart.y) - reach_along(each, (vector){0, 1, 0}),
                           fabs(apart.z) - reach_along(each, (vector){0, 0, 1})));
    nearest = !only_casters || (each->casts && gap > 0) ? fmin(nearest, gap) : nearest;
  }
  return nearest;
}
