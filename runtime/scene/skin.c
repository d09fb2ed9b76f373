// Bones. Their matrices are sent relative to the skinned object, which keeps them small wherever it stands.
#include "scene/detail.h"
#include "scene/transform.h"

#include <math.h>
#include <string.h>

void ms_object_set_skin(ms_object *object, ms_object **bones, const double *rest, uint32_t count, ms_rows *rows) {
  object_detail *detail = detail_of(object);
  for (uint32_t i = 0; i < count; i++) {
    resource_retain(bones[i]);
  }
  while (detail->bones.count > 0) {
    resource_release(detail->bones.items[--detail->bones.count].object);
  }
  for (size_t i = 0; i < count; i++) {
    ARRAY_PUSH(detail->bones,
               (skin_bone){.object = bones[i], .rest_mirrors = transform_determinant(rest + i * 12) < 0});
    memcpy(detail->bones.items[i].rest, rest + i * 12, sizeof(double[12]));
  }
  RESOURCE_ASSIGN(detail->bone_rows, rows);
  detail->pose_version = 0;
  detail->has_own_space = false;
  detail->hands.of_bones = 0;
}

// Bones may be anywhere, in the scene or not, so each brings its own ancestors up to date.
static uint64_t update_bones(ms_object *object) {
  const object_detail *detail = object->detail;
  const ms_object *previous = object;
  ms_object_world(object);
  uint64_t version = object->world_version;
  for (size_t i = 0; i < detail->bones.count; i++) {
    ms_object *bone = detail->bones.items[i].object;
    if (bone->parent == previous) {
      transform_update(&bone, 1);
    } else {
      ms_object_world(bone);
    }
    version += bone->world_version;
    previous = bone;
  }
  return version;
}

// Only the bones place a skinned object, so a scale of its own that is zero, or too small for floats, must not hide it.
static void choose_space(ms_object *object) {
  static const double FLATTEST = 1e-6;
  static const double LEAST_VOLUME = 1e-18;
  object_detail *detail = object->detail;
  double volume = fabs(transform_determinant(object->world));
  double scale = object->world_scale;
  detail->has_own_space = volume <= LEAST_VOLUME || volume <= FLATTEST * scale * scale * scale;
  for (size_t i = 0; i < 12 && detail->has_own_space; i++) {
    detail->space[i] = i % 4 == 3 ? object->world[i] : i % 5 == 0;
  }
}

void skin_update(ms_object *object) {
  object_detail *detail = object->detail;
  if (!detail || detail->bones.count == 0) {
    return;
  }
  uint64_t version = update_bones(object);
  if (version == detail->pose_version) {
    return;
  }
  choose_space(object);
  double from_world[12];
  transform_invert(object_space(object), from_world);
  bool space_mirrors = object->mirrored && !detail->has_own_space;
  detail->hands.of_bones = 0;
  for (uint32_t i = 0; i < detail->bones.count; i++) {
    const skin_bone *bone = &detail->bones.items[i];
    double to_world[12];
    double posed[12];
    transform_multiply(bone->object->world, bone->rest, to_world);
    transform_multiply(from_world, to_world, posed);
    rows_set_matrix(detail->bone_rows, i * 3, posed);
    detail->hands.of_bones |= hand_of((bone->object->mirrored != bone->rest_mirrors) != space_mirrors);
  }
  detail->pose_version = version;
  detail->bounds_are_current = false;
}

const double *ms_object_pose(ms_object *object) {
  ms_object_world(object);
  skin_update(object);
  return object_space(object);
}
