#pragma once

#include "material/material.h"

// In the geometry's units: 0 while its motion is unknown, and infinite if nothing bounds it.
double material_reach(const ms_material *material);
