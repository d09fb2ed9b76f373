// Lights, as data that shaders read: finding a scene's, sorting them into cells of the view, and placing their shadows.
#pragma once

#include "scene/api.h"

enum { MS_MAX_LIGHTS = 4096, MS_MAX_SHADOW_LIGHTS = 64 };

typedef enum ms_light_kind {
  MS_LIGHT_AMBIENT,
  MS_LIGHT_HEMISPHERE,
  MS_LIGHT_PROBE,
  MS_LIGHT_AREA,
  MS_LIGHT_DIRECTIONAL,
  MS_LIGHT_POINT,
  MS_LIGHT_SPOT
} ms_light_kind;

// Lua writes these in place. A member that is NaN is fitted to the scene and the view.
typedef struct ms_shadow_camera {
  double left, right, bottom, top, near, far;
} ms_shadow_camera;

typedef struct ms_shadow_settings {
  int32_t map_size;
  double bias, normal_bias, radius, softness, intensity;
  ms_shadow_camera camera;
} ms_shadow_settings;

typedef struct ms_light_settings {
  ms_light_kind kind;
  int32_t serial; // by which shaders tell it from the others
  int32_t slot;   // which of the scene's spot maps or probes it has, from 1; 0 for none
  double width, height;
  double color[3], ground_color[3], intensity;
  double distance, decay, angle, penumbra;
  double target[3]; // in the world, unless an object is the target
  ms_shadow_settings shadow;
} ms_light_settings;

typedef struct ms_light ms_light;

// Makes the object a light for as long as the result lives.
ms_light *ms_light_new(ms_object *object);
ms_light_settings *ms_light_get_settings(ms_light *light);
// `target` may be NULL.
void ms_light_set_target(ms_light *light, ms_object *target);

typedef struct ms_light_findings {
  uint32_t caster_count, map_count;
  int32_t atlas_width, atlas_height; // that the maps need
  uint32_t culprit;                  // after a failure, the id of the light's object, or UINT32_MAX
} ms_light_findings;

// The lights of one view. Each frame it is gathered, its shadows are placed if any are wanted, and it is sent.
typedef struct ms_light_set ms_light_set;

ms_light_set *ms_light_set_new(void);
const ms_light_findings *ms_light_set_findings(const ms_light_set *set);
bool ms_light_set_gather(ms_light_set *set, ms_object *root, const ms_viewpoint *viewpoint);
// Of the visible directional, point and spot lights on any layer, in turn; 0 after the last.
int32_t ms_light_set_serial(const ms_light_set *set, uint32_t index);
// `points_cast` says that some casters have a size on the screen, which their bounds leave out.
bool ms_light_set_place_shadows(ms_light_set *set, bool points_cast, int32_t max_atlas_size);
// Sets a viewpoint up to draw one of the maps, but for its layers. Returns false if nothing casts into it.
bool ms_light_set_aim(const ms_light_set *set, uint32_t index, ms_viewpoint *viewpoint);
// Fills the one table of lights, which the next set replaces.
bool ms_light_set_send(ms_light_set *set, int32_t atlas_width, int32_t atlas_height);
