// Geometries of one layout share a vertex and an index buffer, so that one call can draw many of them.
#pragma once

#include "core/changes.h"
#include "core/ranges.h"
#include "core/resource.h"
#include "gpu/draw.h"

// The vertices or the indices of an arena.
typedef struct gpu_heap {
  gpu_buffer *buffer;
  uint32_t capacity, item_size;
  ranges ranges;
} gpu_heap;

typedef struct gpu_arena {
  gpu_vertex_input input;
  gpu_heap vertices, indices;
  uint8_t attribute_sizes[MS_VERTEX_LOCATION_COUNT];
} gpu_arena;

struct ms_geometry {
  resource resource;
  gpu_arena *arena;    // NULL once disposed
  ms_geometry *source; // the owner of its contents, if they are shared
  ms_bounds bounds;
  uint32_t first_vertex, vertex_count, first_index, index_count;
  uint16_t layout;
  watcher_set watchers;
  uint32_t serial;  // of its contents: no others have had it
  void *strokes[3]; // resources: its contents as each of the wide primitives needs them, once one has
};
