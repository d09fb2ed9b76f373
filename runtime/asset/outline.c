// The way in to the outline plug-in, for Lua and for other plug-ins.
#include "asset/outline/api.h"

#include "os/plugin.h"

#include <stdlib.h>

bool ms_outline_fill(const ms_outline *outline, ms_filling *filling) {
  typedef bool (*tessellator)(const ms_outline *, ms_filling *);
  tessellator tessellate = (tessellator)plugin_function("outline", "ms_outline_tessellate");
  return tessellate && tessellate(outline, filling);
}

void ms_filling_free(ms_filling *filling) {
  free(filling->corners);
  free(filling->ring_sizes);
  free(filling->crossings);
  *filling = (ms_filling){0};
}
