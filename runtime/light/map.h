// What all shadow maps share: their cameras, and their places in the atlas.
#pragma once

#include "light/set.h"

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

// What is fitted goes in steps, so that a few things that move leave a map where it is, and it can be kept.
static inline double step_down(double length, double steps_an_octave) {
  return length > 0 ? exp2(floor(log2(length) * steps_an_octave) / steps_an_octave) : 0;
}

static inline double step_up(double length, double steps_an_octave) {
  return length > 0 ? exp2(ceil(log2(length) * steps_an_octave) / steps_an_octave) : 0;
}
