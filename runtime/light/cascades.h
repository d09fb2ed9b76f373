#pragma once

#include "light/set.h"

// Adds the maps of a directional light.
void cascades_place(ms_light_set *set, lamp *light);
