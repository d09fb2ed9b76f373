// What sets an object apart from a plain mesh: instances, the members of a batch, a skin, morphs or clipping.
#pragma once

#include "gpu/geometry.h"
#include "scene/hands.h"
#include "scene/object.h"
#include "scene/rows.h"

typedef struct skin_bone {
  ms_object *object;
  double rest[12];
  bool rest_mirrors;
} skin_bone;

typedef struct object_detail {
  ms_rows *header, *clipping;
  ms_rows *matrices; // of its instances or members
  bool is_repeated, is_batch;
  uint32_t count;      // of its instances
  ms_texture *counter; // says how many of them are drawn; may be NULL
  ARRAY(ms_geometry *) members;

  ARRAY(skin_bone) bones;
  ms_rows *bone_rows;
  uint64_t pose_version; // the sum of the world versions that the bones' rows were computed from
  // Bones are relative to the object's world matrix. Where that has no inverse to speak of, `space` takes its place.
  bool has_own_space;
  double space[12];

  object_hands hands;

  float reach;
  float stretch; // the most that the matrix of an instance or a member lengthens anything; found with the bounds
  ms_bounds bounds, bounds_source; // its own, and the geometry's that they were found from
  bool bounds_are_current;
  bool has_given_bounds; // and then it is touched for each change that matters
} object_detail;

typedef struct placed_sphere {
  float center[3], radius, stretch;
  bool mirrored;
} placed_sphere;

// From the space that the object is drawn in, which object_bounds is in too, to the world.
static inline const double *object_space(const ms_object *object) {
  return object->detail && object->detail->has_own_space ? object->detail->space : object->world;
}

// That matrix lengthens nothing by more.
static inline float object_space_scale(const ms_object *object) {
  return object->detail && object->detail->has_own_space ? 1 : object->world_scale;
}

// From a length in its geometry to the most that this can be in the world, as of the last object_bounds.
static inline float object_stretch(const ms_object *object) {
  return object_space_scale(object) * (object->detail && object->detail->matrices ? object->detail->stretch : 1);
}

// Makes the object's detail if it has none.
object_detail *detail_of(ms_object *object);
void detail_free(ms_object *object);

// Brings the bones' rows up to date, if it has any.
void skin_update(ms_object *object);

// In the object's space. The member has a geometry.
placed_sphere detail_member_sphere(const object_detail *detail, uint32_t index);
// Around all that the object draws, in its own space and its present pose; NULL if it draws nothing.
const ms_bounds *object_bounds(ms_object *object);
