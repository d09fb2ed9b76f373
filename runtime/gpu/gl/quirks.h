// Where a driver is treated apart from what the specification alone would call for. quirks.c gives the reasons.
#pragma once

#include "gpu/api.h"

typedef struct gl_quirks {
  bool finishes_before_writes;
  bool clears_parts_by_channel;
  bool stages_buffer_writes;
  bool slices_draws;
  bool settles_vertex_arrays;
  bool warms_up_by_drawing;
  bool shares_code_through_disk;
} gl_quirks;

extern gl_quirks quirks;

// Fills `quirks`, and those that the layers above heed, from the driver's GL_RENDERER and GL_VERSION.
void quirks_find(const char *renderer, const char *version, ms_gpu_quirks *shared);
