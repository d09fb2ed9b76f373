// Decides which lamps get shadow maps, and places those of spot and point lights.
#include "core/error.h"
#include "light/cascades.h"
#include "light/map.h"

// In radians. One map would stretch a wider cone too thin, so it gets a cube.
static const double WIDEST_CONE = 1.25;
static const double NARROWEST_CONE = 1e-4;
// A near plane is no farther than this, and so leaves out only a bulb around the light.
static const double FARTHEST_NEAR = 0.5;
// Far over near, beyond which depths could not be told apart.
static const double DEEPEST_RATIO = 4096;

static void add_pyramid(ms_light_set *set, lamp *light, vector z, double slope, double nearest) {
  const ms_shadow_settings *shadow = &light->light->settings.shadow;
  frame space = map_frame(light->position, z);
  slope *= map_guard(shadow);
  bool ends_at_far = isinf(light->range) && !isnan(shadow->camera.far);
  double far = ends_at_far ? shadow->camera.far
                           : fmin(step_up(-solids_box(&set->solids, &space, true).low.z * 1.05, 2), light->range);
  far = fmax(far, 0);
  double near =
      given_or(shadow->camera.near, fmax(fmin(fmin(nearest / 2, far / 8), FARTHEST_NEAR), far / DEEPEST_RATIO));
  shadow_map map = {space, .range = {near, far}, .texel = 2 * slope / shadow->map_size, .ends_at_far = ends_at_far};
  map.projection[0] = map.projection[5] = 1 / slope;
  map.projection[11] = -1;
  if (far > near) {
    map.projection[10] = (far + near) / (near - far);
    map.projection[14] = 2 * far * near / (near - far);
  }
  map_add(set, light, map);
}

static void place_pyramids(ms_light_set *set, lamp *light) {
  // Each looks along its -z: towards +x, -x, +y, -y, +z and -z.
  static const vector SIDES[CUBE_SIDES] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
  const ms_light_settings *settings = &light->light->settings;
  double nearest = step_down(solids_distance(&set->solids, light->position, true), 1);
  if (settings->kind == MS_LIGHT_SPOT && settings->angle <= WIDEST_CONE) {
    add_pyramid(set, light, light->axis, tan(fmax(settings->angle, NARROWEST_CONE)), nearest);
    return;
  }
  for (int side = 0; side < CUBE_SIDES; side++) {
    add_pyramid(set, light, SIDES[side], 1, nearest);
  }
}

static bool check_order(const char *low_name, double low, const char *high_name, double high) {
  return !(low >= high) || error_set("its shadow.camera.%s must be less than its %s, and they are %.14g and %.14g",
                                     low_name, high_name, low, high);
}

static bool check_camera(const ms_light_settings *settings) {
  const ms_shadow_camera *camera = &settings->shadow.camera;
  if (settings->kind != MS_LIGHT_DIRECTIONAL && camera->near <= 0) {
    return error_set("its shadow.camera.near must be above 0, got %.14g", camera->near);
  }
  return check_order("left", camera->left, "right", camera->right) &&
         check_order("bottom", camera->bottom, "top", camera->top) &&
         check_order("near", camera->near, "far", camera->far);
}

static bool wants_maps(const lamp *light) {
  return light->light->object->flags & MS_OBJECT_CASTS_SHADOW && light->is_seen &&
         light->light->settings.shadow.intensity > 0;
}

static bool place(ms_light_set *set, lamp *light, int ordinal) {
  if (ordinal > MS_MAX_SHADOW_LIGHTS) {
    return error_set("at most %d lights that reach the view may cast shadows", MS_MAX_SHADOW_LIGHTS);
  }
  if (!check_camera(&light->light->settings)) {
    return false;
  }
  light->first_map = (uint32_t)set->maps.count;
  for (size_t i = 0; i < COUNT_OF(light->splits); i++) {
    light->splits[i] = INFINITY;
  }
  if (light->light->settings.kind == MS_LIGHT_DIRECTIONAL) {
    cascades_place(set, light);
  } else {
    place_pyramids(set, light);
  }
  return true;
}

bool ms_light_set_place_shadows(ms_light_set *set, bool points_cast, int32_t max_atlas_size) {
  int count = 0;
  for (size_t i = 0; i < set->lamps.count; i++) {
    lamp *light = &set->lamps.items[i];
    if (!wants_maps(light)) {
      continue;
    }
    if (count == 0) {
      solids_survey(&set->solids, set->outline, set->layers, points_cast);
    }
    if (!place(set, light, ++count)) {
      set->findings.culprit = light->light->object->id;
      return false;
    }
  }
  set->findings.map_count = (uint32_t)set->maps.count;
  return atlas_arrange(set, max_atlas_size);
}
