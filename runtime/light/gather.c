// Finds the lights that shine in a view. Ambient and hemisphere lights are also summed.
#include "core/error.h"
#include "light/set.h"

static void destroy(void *self) {
  ms_light_set *set = self;
  ARRAY_FREE(set->lights);
  ARRAY_FREE(set->serials);
  ARRAY_FREE(set->lamps);
  ARRAY_FREE(set->broad_lights);
  ARRAY_FREE(set->grid.spans);
  ARRAY_FREE(set->grid.counts);
  solids_free(&set->solids);
  ARRAY_FREE(set->maps);
  free(set);
}

ms_light_set *ms_light_set_new(void) {
  return resource_new("light set", sizeof(ms_light_set), destroy);
}

const ms_light_findings *ms_light_set_findings(const ms_light_set *set) {
  return &set->findings;
}

static void note(ms_light_set *set, ms_object *object) {
  ms_light *light = light_of(object);
  if (!light) {
    set->findings.caster_count += (object->flags & MS_OBJECT_CASTS_SHADOW) != 0;
    return;
  }
  ARRAY_PUSH(set->lights, light);
  if (light->settings.kind >= MS_LIGHT_DIRECTIONAL) {
    ARRAY_PUSH(set->serials, light->settings.serial);
  }
}

static void list_visible(ms_light_set *set, const ms_object *root) {
  set->root = root;
  set->version = set->outline->version;
  set->lights.count = set->serials.count = set->findings.caster_count = 0;
  set->solids.is_filled = false;
  for (size_t i = 0; i < set->outline->entries.count; i++) {
    note(set, set->outline->entries.items[i].object);
  }
}

int32_t ms_light_set_serial(const ms_light_set *set, uint32_t index) {
  return index < set->serials.count ? set->serials.items[index] : 0;
}

static view_lens lens_of(const ms_viewpoint *view) {
  const double *world = view->world;
  const double *matrix = view->projection;
  bool is_flat = matrix[11] == 0;
  double near = is_flat ? (matrix[14] + 1) / matrix[10] : matrix[14] / (matrix[10] - 1);
  double far = is_flat ? (matrix[14] - 1) / matrix[10] : fabs(matrix[14] / (matrix[10] + 1));
  return (view_lens){
      .frame = {vector_column(world, 0), vector_column(world, 1), vector_column(world, 2), vector_column(world, 3)},
      .is_orthographic = is_flat,
      .scale = {matrix[0], matrix[5]},
      .offset = {is_flat ? matrix[12] : -matrix[8], is_flat ? matrix[13] : -matrix[9]},
      .near = fmin(near, far),
      .far = fmax(near, far),
      .width = view->viewport[2],
      .height = view->viewport[3],
  };
}

static bool reaches_into(const view_lens *view, vector center, double radius) {
  double depth = -center.z;
  bool reaches = depth + radius >= view->near && depth - radius <= view->far;
  for (int side = 0; side < 4; side++) {
    int axis = side / 2;
    double sign = side % 2 ? 1 : -1;
    double slope = 1 - sign * view->offset[axis];
    double beyond = sign * view->scale[axis] * (axis ? center.y : center.x) - slope * view_divisor(view, depth);
    reaches = reaches && beyond <= radius * hypot(view->scale[axis], view->is_orthographic ? 0 : slope);
  }
  return reaches;
}

static void add_lamp(ms_light_set *set, const ms_light *light, vector position) {
  const ms_light_settings *settings = &light->settings;
  vector target = light->target ? vector_column(ms_object_world(light->target), 3)
                                : (vector){settings->target[0], settings->target[1], settings->target[2]};
  vector axis = vector_unit(vector_subtract(position, target));
  // A light that sits on its target points nowhere.
  if (settings->kind != MS_LIGHT_POINT && !(vector_length(axis) > 0)) {
    return;
  }
  lamp made = {.light = light, .position = position, .axis = axis};
  made.in_view = frame_point_in(&set->view.frame, position);
  made.range = settings->distance > 0 ? settings->distance : INFINITY;
  made.is_seen = isinf(made.range) || reaches_into(&set->view, made.in_view, made.range);
  ARRAY_PUSH(set->lamps, made);
}

static double contrast_of(const float swing[3]) {
  return fabsf(swing[0]) + fabsf(swing[1]) + fabsf(swing[2]);
}

// Irradiance from a hemisphere light is linear in the normal, so any number of them sum to one matrix.
static void add_hemisphere(ms_light_set *set, const ms_light_settings *settings, vector position) {
  light_header *header = &set->header;
  vector up = frame_direction_in(&set->view.frame, vector_unit(position));
  const float axis[3] = {(float)up.x, (float)up.y, (float)up.z};
  const float *held = header->sky_axis;
  bool is_aligned = vector_dot(up, (vector){held[0], held[1], held[2]}) > 0.9999;
  float swing[3];
  for (int i = 0; i < 3; i++) {
    swing[i] = (float)((settings->color[i] - settings->ground_color[i]) * settings->intensity / 2);
    header->ambient[i][3] += (float)((settings->color[i] + settings->ground_color[i]) * settings->intensity / 2);
    for (int column = 0; column < 3; column++) {
      header->ambient[i][column] += swing[i] * axis[column];
    }
  }
  if (is_aligned || contrast_of(swing) > contrast_of(header->sky_swing)) {
    for (int i = 0; i < 3; i++) {
      header->sky_axis[i] = axis[i];
      header->sky_swing[i] = swing[i] + (is_aligned ? header->sky_swing[i] : 0);
    }
  }
}

static vector half_side(const ms_light_set *set, const double *world, int column, double length) {
  return vector_scale(frame_direction_in(&set->view.frame, vector_unit(vector_column(world, column))), length / 2);
}

static void add_broad_light(ms_light_set *set, const ms_light *light) {
  const ms_light_settings *settings = &light->settings;
  const double *world = ms_object_world(light->object);
  vector color = {settings->color[0], settings->color[1], settings->color[2]};
  broad_light made = {.kind = settings->kind, .serial = settings->serial, .slot = settings->slot};
  made.color = vector_scale(color, settings->intensity);
  if (settings->kind == MS_LIGHT_HEMISPHERE) {
    vector ground = {settings->ground_color[0], settings->ground_color[1], settings->ground_color[2]};
    made.shape[0] = frame_direction_in(&set->view.frame, vector_unit(vector_column(world, 3)));
    made.shape[1] = vector_scale(vector_subtract(color, ground), settings->intensity / 2);
    made.color = vector_subtract(made.color, made.shape[1]);
  } else if (settings->kind == MS_LIGHT_AREA) {
    // It shines along its -z even where its matrix mirrors.
    vector front = vector_cross(vector_column(world, 0), vector_column(world, 1));
    double handedness = vector_dot(front, vector_column(world, 2)) < 0 ? -1 : 1;
    made.shape[0] = frame_point_in(&set->view.frame, vector_column(world, 3));
    made.shape[1] = half_side(set, world, 0, settings->width * handedness);
    made.shape[2] = half_side(set, world, 1, settings->height);
  }
  ARRAY_PUSH(set->broad_lights, made);
}

static void add_light(ms_light_set *set, const ms_light *light) {
  const ms_light_settings *settings = &light->settings;
  vector position = vector_column(ms_object_world(light->object), 3);
  if (settings->kind == MS_LIGHT_AMBIENT) {
    for (int i = 0; i < 3; i++) {
      set->header.ambient[i][3] += (float)(settings->color[i] * settings->intensity);
    }
  } else if (!isfinite(vector_length(position))) {
    return;
  } else if (settings->kind == MS_LIGHT_HEMISPHERE) {
    add_hemisphere(set, settings, position);
  } else if (settings->kind >= MS_LIGHT_DIRECTIONAL) {
    add_lamp(set, light, position);
  }
  if (settings->kind < MS_LIGHT_DIRECTIONAL) {
    add_broad_light(set, light);
  }
}

bool ms_light_set_gather(ms_light_set *set, ms_object *root, const ms_viewpoint *viewpoint) {
  set->outline = outline_of(root, false);
  if (set->root != root || set->version != set->outline->version) {
    list_visible(set, root);
  }
  set->view = lens_of(viewpoint);
  set->layers = viewpoint->layers;
  set->header = (light_header){0};
  set->broad_lights.count = set->lamps.count = set->maps.count = set->findings.map_count = 0;
  set->findings.culprit = UINT32_MAX;
  if (set->lights.count > MS_MAX_LIGHTS) {
    set->findings.culprit = set->lights.items[MS_MAX_LIGHTS]->object->id;
    return error_set("a scene may have %d visible lights, and this one has %zu", MS_MAX_LIGHTS, set->lights.count);
  }
  for (size_t i = 0; i < set->lights.count; i++) {
    const ms_light *light = set->lights.items[i];
    if (light->object->layers & viewpoint->layers && light->settings.intensity != 0) {
      add_light(set, light);
    }
  }
  return true;
}
