// Wide lines. A shader reads their vertices from the object table, since it needs both ends of a segment at once.
#pragma once

#include "gpu/geometry.h"

// Turns a range of its indices into the vertices that draw them.
void strokes_find_range(const ms_geometry *geometry, ms_primitive primitive, uint32_t *first, uint32_t *count);
