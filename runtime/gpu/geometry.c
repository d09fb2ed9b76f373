#include "gpu/geometry.h"

#include "core/error.h"
#include "core/map.h"
#include "core/memory.h"
#include "gpu/device.h"

#include <cglm/cglm.h>
#include <string.h>

enum { CHUNK_WORDS = 16384 }; // uploads go through this much memory, however large the geometry

static gpu_arena *new_arena(const ms_geometry_data *data) {
  static const gpu_buffer_desc DESC = {"a geometry", GPU_BUFFER_VERTICES};
  gpu_arena *arena = memory_zeroed(1, sizeof *arena);
  arena->vertices = (gpu_heap){.buffer = gpu_buffer_new(&DESC)};
  arena->indices = (gpu_heap){.buffer = gpu_buffer_new(&DESC), .item_size = sizeof(uint32_t)};
  for (int location = MS_FIRST_VERTEX_LOCATION; location < MS_VERTEX_LOCATION_COUNT; location++) {
    arena->attribute_sizes[location] = (uint8_t)data->attributes[location].size;
    arena->vertices.item_size += arena->attribute_sizes[location] * sizeof(float);
  }
  arena->input =
      (gpu_vertex_input){gpu_vertex_layout_new(arena->attribute_sizes), arena->vertices.buffer, arena->indices.buffer};
  return arena;
}

static gpu_arena *arena_for(const ms_geometry_data *data) {
  static map arenas;
  if (!map_get_pointer(&arenas, data->layout)) {
    map_set_pointer(&arenas, data->layout, new_arena(data));
  }
  return map_get_pointer(&arenas, data->layout);
}

static bool take(gpu_heap *heap, uint32_t count, uint32_t *first) {
  uint32_t old_end = heap->ranges.end;
  if (!ranges_take(&heap->ranges, count, RANGE_MAX_END, first)) {
    return error_set("geometries with the same attributes may have %d vertices and as many indices in all",
                     RANGE_MAX_END);
  }
  if (heap->ranges.end <= heap->capacity) {
    return true;
  }
  uint32_t capacity = heap->capacity + heap->capacity / 2 + 1024;
  capacity = capacity < heap->ranges.end ? heap->ranges.end : capacity;
  if (!gpu_buffer_resize(heap->buffer, (size_t)capacity * heap->item_size, (size_t)old_end * heap->item_size)) {
    heap->ranges.end = old_end;
    return false;
  }
  heap->capacity = capacity;
  return true;
}

static void write_items(const gpu_heap *heap, uint32_t first, uint32_t count, const void *items) {
  gpu_buffer_write(heap->buffer, (size_t)first * heap->item_size, items, (size_t)count * heap->item_size);
}

static void write_vertices(const ms_geometry *geometry, const ms_geometry_data *data) {
  static float chunk[CHUNK_WORDS];
  const gpu_heap *heap = &geometry->arena->vertices;
  size_t stride = heap->item_size / sizeof(float);
  uint32_t step = (uint32_t)(CHUNK_WORDS / stride);
  for (uint32_t first = 0; first < data->vertex_count; first += step) {
    uint32_t count = data->vertex_count - first < step ? data->vertex_count - first : step;
    float *column = chunk;
    for (int location = MS_FIRST_VERTEX_LOCATION; location < MS_VERTEX_LOCATION_COUNT; location++) {
      size_t size = (size_t)data->attributes[location].size;
      for (size_t i = 0; i < count && size > 0; i++) {
        memcpy(column + i * stride, data->attributes[location].values + (first + i) * size, size * sizeof(float));
      }
      column += size;
    }
    write_items(heap, geometry->first_vertex + first, count, chunk);
  }
}

static void write_indices(const ms_geometry *geometry, const uint32_t *indices) {
  static uint32_t chunk[CHUNK_WORDS];
  if (indices) {
    write_items(&geometry->arena->indices, geometry->first_index, geometry->index_count, indices);
    return;
  }
  for (uint32_t first = 0; first < geometry->index_count; first += CHUNK_WORDS) {
    uint32_t count = geometry->index_count - first < CHUNK_WORDS ? geometry->index_count - first : CHUNK_WORDS;
    for (uint32_t i = 0; i < count; i++) {
      chunk[i] = first + i;
    }
    write_items(&geometry->arena->indices, geometry->first_index + first, count, chunk);
  }
}

static ms_bounds bounds_of(const float *positions, size_t count) {
  ms_bounds bounds = {0};
  if (count > 0) {
    glm_vec3_copy((float *)positions, bounds.min);
    glm_vec3_copy((float *)positions, bounds.max);
  }
  for (size_t i = 0; i < count; i++) {
    glm_vec3_minv(bounds.min, (float *)positions + i * 3, bounds.min);
    glm_vec3_maxv(bounds.max, (float *)positions + i * 3, bounds.max);
  }
  glm_vec3_center(bounds.min, bounds.max, bounds.center);
  float farthest = 0;
  for (size_t i = 0; i < count; i++) {
    farthest = glm_max(farthest, glm_vec3_distance2(bounds.center, (float *)positions + i * 3));
  }
  bounds.radius = sqrtf(farthest);
  return bounds;
}

void ms_geometry_dispose(ms_geometry *geometry) {
  changes_note(&content_changes, &geometry->watchers);
  for (size_t i = 0; i < sizeof geometry->strokes / sizeof *geometry->strokes; i++) {
    resource_release(geometry->strokes[i]);
    geometry->strokes[i] = NULL;
  }
  if (geometry->source) {
    RESOURCE_ASSIGN(geometry->source, NULL);
    geometry->arena = NULL;
  } else if (geometry->arena) {
    ranges_give_back(&geometry->arena->vertices.ranges, geometry->first_vertex, geometry->vertex_count);
    ranges_give_back(&geometry->arena->indices.ranges, geometry->first_index, geometry->index_count);
    geometry->arena = NULL;
    gpu_info.geometries--;
  }
}

static void destroy(void *geometry) {
  ms_geometry_dispose(geometry);
  free(geometry);
}

ms_geometry *ms_geometry_new(void) {
  return resource_new("geometry", sizeof(ms_geometry), destroy);
}

bool ms_geometry_upload(ms_geometry *geometry, const ms_geometry_data *data) {
  static uint32_t uploads;
  if (!gpu_start()) {
    return false;
  }
  gpu_arena *arena = arena_for(data);
  ms_geometry fresh = {
      .resource = geometry->resource,
      .arena = arena,
      .vertex_count = data->vertex_count,
      .index_count = data->indices ? data->index_count : data->vertex_count,
      .layout = data->layout,
      .serial = ++uploads,
  };
  if (!take(&arena->vertices, fresh.vertex_count, &fresh.first_vertex)) {
    return false;
  }
  if (!take(&arena->indices, fresh.index_count, &fresh.first_index)) {
    ranges_give_back(&arena->vertices.ranges, fresh.first_vertex, fresh.vertex_count);
    return false;
  }
  write_vertices(&fresh, data);
  write_indices(&fresh, data->indices);
  fresh.bounds = bounds_of(data->attributes[MS_FIRST_VERTEX_LOCATION].values, data->vertex_count);
  ms_geometry_dispose(geometry);
  *geometry = fresh;
  gpu_info.geometries++;
  return true;
}

void ms_geometry_share(ms_geometry *geometry, ms_geometry *source) {
  ms_geometry shared = *source;
  shared.resource = geometry->resource;
  shared.watchers = 0;
  memset(shared.strokes, 0, sizeof shared.strokes);
  shared.source = resource_retain(source->source ? source->source : source);
  ms_geometry_dispose(geometry);
  *geometry = shared;
}

ms_bounds *ms_geometry_bounds(ms_geometry *geometry) {
  return &geometry->bounds;
}
