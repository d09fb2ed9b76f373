#include "light/solids.h"

#include "material/motion.h"
#include "scene/detail.h"
#include "scene/touches.h"
#include "scene/transform.h"

#include <string.h>

enum { CHUNK_LENGTH = 32 };

// In radii: how far a caster that may go anywhere is most likely to.
static const float STRAYING = 2;

static solid solid_of(const ms_object *object, const ms_bounds *bounds) {
  float middle[3];
  double center[3];
  solid made = {.casts = object->flags & MS_OBJECT_CASTS_SHADOW};
  made.is_unbounded = made.casts && object->flags & MS_OBJECT_NEVER_CULLED;
  for (int i = 0; i < 3; i++) {
    middle[i] = (bounds->min[i] + bounds->max[i]) / 2;
    for (int row = 0; row < 3; row++) {
      made.half_axes[i][row] = (float)object_space(object)[row * 4 + i] * (bounds->max[i] - middle[i]);
    }
  }
  transform_point(object_space(object), middle, center);
  made.center = (vector){center[0], center[1], center[2]};
  return made;
}

static inline vector half_axis(const solid *self, int index) {
  return (vector){self->half_axes[index][0], self->half_axes[index][1], self->half_axes[index][2]};
}

// Half its extent along a unit direction.
static inline double reach_along(const solid *self, vector direction) {
  return fabs(vector_dot(half_axis(self, 0), direction)) + fabs(vector_dot(half_axis(self, 1), direction)) +
         fabs(vector_dot(half_axis(self, 2), direction)) + self->margin;
}

// Returns whether that depends on a material's values, which change unannounced.
static bool allow_for_materials(solid *self, const ms_object *object, const ms_bounds *bounds, watcher_set watcher) {
  double reach = 0;
  bool is_mapped = false;
  for (uint32_t i = 0; i < object->part_count; i++) {
    ms_material *material = object_parts(object)[i].material;
    material_watch(material, watcher);
    reach = material->motion == MS_MOTION_NONE ? reach : fmax(reach, material_reach(material));
    is_mapped = is_mapped || material->motion == MS_MOTION_MAPPED;
  }
  if (isfinite(reach)) {
    self->margin = (float)reach * object_stretch(object);
  } else if (self->casts) {
    self->margin = STRAYING * bounds->radius * object_space_scale(object);
    self->is_unbounded = self->is_unbounded || !(object->flags & MS_OBJECT_KEEPS_TO_BOUNDS);
  }
  return is_mapped;
}

static solid measure(solids *self, const outline *shape, uint32_t index, bool is_listed) {
  ms_object *object = shape->entries.items[index].object;
  const ms_bounds *bounds = object->layers & self->layers ? object_bounds(object) : NULL;
  if (!bounds) {
    return (solid){.is_listed = is_listed};
  }
  if (object->geometry) {
    object->geometry->watchers |= outline_watcher(shape);
  }
  solid made = solid_of(object, bounds);
  made.is_listed = is_listed;
  if (allow_for_materials(&made, object, bounds, outline_watcher(shape)) && !is_listed) {
    ARRAY_PUSH(self->displaced, index);
    made.is_listed = true;
  }
  made.exists = isfinite(vector_dot(made.center, made.center) + reach_along(&made, (vector){1, 1, 1}));
  made.is_unbounded = made.is_unbounded && made.exists;
  return made;
}

static void fill(solids *self, const outline *shape) {
  size_t count = shape->entries.count;
  ARRAY_RESERVE(self->all, count);
  self->all.count = count;
  self->displaced.count = self->chunk_versions.count = self->unbounded_count = 0;
  self->version++;
  for (uint32_t i = 0; i < count; i++) {
    if (i + CHUNK_LENGTH < count) {
      object_prefetch(shape->entries.items[i + CHUNK_LENGTH].object);
    }
    self->all.items[i] = measure(self, shape, i, false);
    self->unbounded_count += self->all.items[i].is_unbounded;
    if (i % CHUNK_LENGTH == 0) {
      ARRAY_PUSH(self->chunk_versions, self->version);
    }
  }
}

static void revise(solids *self, const outline *shape, uint32_t index) {
  solid *old = &self->all.items[index];
  solid fresh = measure(self, shape, index, old->is_listed);
  self->unbounded_count += fresh.is_unbounded - old->is_unbounded;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a difference in bits alone only costs a measurement
  if (memcmp(old, &fresh, offsetof(solid, is_listed)) != 0) {
    self->chunk_versions.items[index / CHUNK_LENGTH] = ++self->version;
  }
  *old = fresh;
}

void solids_survey(solids *self, const outline *shape, uint32_t layers, bool points_cast) {
  bool is_kept = self->is_filled && self->layers == layers && self->content_version == outline_content_version(shape) &&
                 shape->entries.count > 0 && !object_has_moved(shape->entries.items[0].object, self->stamp);
  size_t suspects = is_kept ? outline_count_suspects(shape, self->stamp) : SIZE_MAX;
  self->layers = layers;
  if (suspects > shape->entries.count / 2) {
    fill(self, shape);
  } else {
    for (size_t i = 0; i < self->displaced.count; i++) {
      revise(self, shape, self->displaced.items[i]);
    }
    for (outline_search search = {.stamp = self->stamp}; suspects > 0 && outline_find_change(shape, &search);) {
      revise(self, shape, search.index);
    }
  }
  self->is_filled = true;
  self->points_cast = points_cast;
  self->content_version = outline_content_version(shape);
  self->stamp = scene_clock;
  self->next_question = 0;
}

void solids_free(solids *self) {
  for (size_t i = 0; i < self->questions.count; i++) {
    ARRAY_FREE(self->questions.items[i].by_chunk);
  }
  ARRAY_FREE(self->questions);
  ARRAY_FREE(self->all);
  ARRAY_FREE(self->displaced);
  ARRAY_FREE(self->chunk_versions);
}

static inline void include_extent(box *found, const solid *each, const frame *space) {
  vector reach = {reach_along(each, space->x), reach_along(each, space->y), reach_along(each, space->z)};
  box_include(found, frame_point_in(space, each->center), reach);
}

// The least gap is kept as a box's low x.
static inline void include_gap(box *found, const solid *each, vector point, bool only_outside) {
  const vector axes[3] = {half_axis(each, 0), half_axis(each, 1), half_axis(each, 2)};
  vector apart = vector_subtract(each->center, point);
  double x = fabs(apart.x) - (fabs(axes[0].x) + fabs(axes[1].x) + fabs(axes[2].x));
  double y = fabs(apart.y) - (fabs(axes[0].y) + fabs(axes[1].y) + fabs(axes[2].y));
  double z = fabs(apart.z) - (fabs(axes[0].z) + fabs(axes[1].z) + fabs(axes[2].z));
  double gap = greater(x, greater(y, z)) - each->margin;
  found->low.x = !only_outside || gap > 0 ? lesser(found->low.x, gap) : found->low.x;
}

static box answer_for_chunk(const solids *self, const solids_question *asked, size_t chunk) {
  box found = box_empty();
  size_t end = (chunk + 1) * CHUNK_LENGTH < self->all.count ? (chunk + 1) * CHUNK_LENGTH : self->all.count;
  for (const solid *each = self->all.items + chunk * CHUNK_LENGTH; each < self->all.items + end; each++) {
    if (!each->exists || (asked->only_casters && !each->casts)) {
      continue;
    }
    if (asked->is_distance) {
      include_gap(&found, each, asked->space.origin, asked->only_casters);
    } else {
      include_extent(&found, each, &asked->space);
    }
  }
  return found;
}

// Each frame asks much the same in the same order, so a question is compared with the one that had its turn.
static box ask(solids *self, const frame *space, bool is_distance, bool only_casters) {
  if (self->next_question == self->questions.count) {
    ARRAY_PUSH(self->questions, (solids_question){0});
  }
  solids_question *asked = &self->questions.items[self->next_question++];
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): as above
  if (memcmp(&asked->space, space, sizeof *space) != 0 || asked->is_distance != is_distance ||
      asked->only_casters != only_casters) {
    *asked = (solids_question){*space, is_distance, only_casters, .by_chunk = asked->by_chunk};
  }
  if (asked->version == self->version) {
    return asked->answer;
  }
  ARRAY_RESERVE(asked->by_chunk, self->chunk_versions.count);
  box whole = box_empty();
  for (size_t i = 0; i < self->chunk_versions.count; i++) {
    if (self->chunk_versions.items[i] > asked->version) {
      asked->by_chunk.items[i] = answer_for_chunk(self, asked, i);
    }
    box_unite(&whole, asked->by_chunk.items[i]);
  }
  asked->version = self->version;
  asked->answer = whole;
  return whole;
}

box solids_box(solids *self, const frame *space, bool only_casters) {
  bool is_unbounded = self->points_cast || self->unbounded_count > 0;
  box found = ask(self, space, false, only_casters && !is_unbounded);
  if (is_unbounded && found.low.z <= found.high.z) {
    // Such a caster may be anywhere above what it shades.
    double diagonal = vector_length(vector_subtract(found.high, found.low));
    found.low.z -= diagonal;
    found.high.z += diagonal;
  }
  return found;
}

double solids_distance(solids *self, vector point, bool only_casters) {
  return ask(self, &(frame){.origin = point}, true, only_casters).low.x;
}
