// Placing shadow maps: what they cover, and where they lie in the atlas.
#pragma once

#include "light/set.h"

// Empty when `low` is above `high`.
typedef struct box {
  vector low, high;
} box;

// Fills the set's solids.
void solids_survey(ms_light_set *set, bool points_cast);
// Around the solids, or only the casters, in a frame's coordinates.
box solids_box(const ms_light_set *set, const frame *space, bool only_casters);
// No more than the distance to the nearest solid; or to the nearest caster, of those that the point is not inside of.
double solids_distance(const ms_light_set *set, vector point, bool only_casters);

// Adds the maps of a directional light.
void cascades_place(ms_light_set *set, lamp *light);

// A frame whose z is given, and whose y is as near to the world's as can be.
frame map_frame(vector origin, vector z);
// A map is made this many times as wide as what it covers, so that no tap falls off its edge.
double map_guard(const ms_shadow_settings *shadow);
// Appends it to the lamp's maps.
void map_add(ms_light_set *set, lamp *light, shadow_map map);

// Gives each map its place, and the findings the atlas's size.
bool atlas_arrange(ms_light_set *set, int32_t max_size);

static inline double given_or(double given, double fitted) {
  return isnan(given) ? fitted : given;
}

static inline void box_include(box *self, vector center, vector reach) {
  vector low = vector_subtract(center, reach);
  vector high = vector_add(center, reach);
  self->low = (vector){fmin(self->low.x, low.x), fmin(self->low.y, low.y), fmin(self->low.z, low.z)};
  self->high = (vector){fmax(self->high.x, high.x), fmax(self->high.y, high.y), fmax(self->high.z, high.z)};
}

static inline box box_empty(void) {
  return (box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}
