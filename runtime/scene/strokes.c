// A geometry's rows hold its vertices, with a row for each attribute, and then its segments. nodes/segments.lua reads
// them. A draw's vertex numbers, over VERTICES_A_ROW, are the addresses of its segments.
#include "scene/strokes.h"

#include "core/error.h"
#include "scene/rows.h"

#include <cglm/cglm.h>
#include <string.h>

enum { SEGMENT_ROWS = 2, VERTICES_A_ROW = 4, NO_NEIGHBOUR = -1, LEFT_OUT = -2 };

// The integers are the addresses of vertices.
typedef struct segment {
  int32_t start, end;
  int32_t before, after;           // the far ends of the segments that join it
  int32_t long_before, long_after; // the same, past segments of no length, which are LEFT_OUT
  float start_distance, end_distance;
} segment;

_Static_assert(sizeof(segment) == SEGMENT_ROWS * sizeof(table_word[4]), "a segment must fill its rows");

static uint32_t count_segments(ms_primitive primitive, uint32_t indices) {
  if (primitive == MS_PRIMITIVE_WIDE_LINES || indices < 2) {
    return indices / 2;
  }
  return primitive == MS_PRIMITIVE_WIDE_LINE_LOOP && indices > 2 ? indices : indices - 1;
}

// They end the rows, from an even address.
static uint32_t first_segment(const ms_rows *rows, uint32_t count) {
  return (rows->address + rows->count - count * SEGMENT_ROWS) / SEGMENT_ROWS * SEGMENT_ROWS;
}

static table_word *row_at(size_t address) {
  return object_table.words + address * 4;
}

static float gap_between(int32_t first, int32_t second) {
  return glm_vec3_distance(&row_at((size_t)first)->real, &row_at((size_t)second)->real);
}

// A vertex's first row is its position, and then its number.
static void write_vertices(uint32_t address, const ms_geometry_data *data) {
  for (uint32_t i = 0; i < data->vertex_count; i++) {
    row_at(address)[3].bits = i;
    for (int location = MS_FIRST_VERTEX_LOCATION; location < MS_VERTEX_LOCATION_COUNT; location++) {
      size_t size = (size_t)data->attributes[location].size;
      if (size > 0) {
        memcpy(row_at(address++), data->attributes[location].values + i * size, size * sizeof(float));
      }
    }
  }
}

// A segment joins the next where they share a point, and the last may join the first.
static void join(segment *all, uint32_t count) {
  for (uint32_t i = 0; i < (count > 2 ? count : count - 1); i++) {
    segment *next = &all[(i + 1) % count];
    if (gap_between(all[i].end, next->start) == 0) {
      all[i].after = all[i].long_after = next->end;
      next->before = next->long_before = all[i].start;
    }
  }
}

static void skip_repeated_points(segment *all, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (gap_between(all[i].start, all[i].end) == 0) {
      continue;
    }
    uint32_t last = i;
    while (all[last].after != NO_NEIGHBOUR && gap_between(all[last].end, all[last].after) == 0) {
      last = (last + 1) % count;
      all[last].long_before = LEFT_OUT;
    }
    all[i].long_after = all[last].after;
    if (all[last].after != NO_NEIGHBOUR) {
      all[(last + 1) % count].long_before = all[i].start;
    }
    uint32_t first = i;
    while (all[first].before != NO_NEIGHBOUR && gap_between(all[first].start, all[first].before) == 0) {
      first = (first + count - 1) % count;
      all[first].long_before = LEFT_OUT;
    }
    all[i].long_before = all[first].before;
  }
}

bool ms_geometry_add_strokes(ms_geometry *geometry, const ms_geometry_data *data, ms_primitive primitive) {
  uint32_t stride = 0;
  for (int location = MS_FIRST_VERTEX_LOCATION; location < MS_VERTEX_LOCATION_COUNT; location++) {
    stride += data->attributes[location].size > 0;
  }
  uint32_t count = count_segments(primitive, geometry->index_count);
  uint64_t total = (uint64_t)data->vertex_count * stride + ((uint64_t)count + 1) * SEGMENT_ROWS;
  if (total > INT32_MAX / VERTICES_A_ROW) {
    return error_set("it has too many vertices to be drawn as a wide line");
  }
  ms_rows *rows = ms_rows_new((uint32_t)total, NULL);
  if (!rows) {
    return false;
  }
  for (uint32_t i = 0; i < rows->count; i++) {
    gpu_table_mark(&object_table, rows->address + i);
  }
  write_vertices(rows->address, data);
  segment *all = memory_zeroed(count + 1, sizeof *all);
  double distance = 0;
  for (uint32_t i = 0; i < count; i++) {
    int32_t ends[2];
    for (uint32_t end = 0; end < 2; end++) {
      uint32_t place = ((primitive == MS_PRIMITIVE_WIDE_LINES ? 2 * i : i) + end) % geometry->index_count;
      ends[end] = (int32_t)(rows->address + (data->indices ? data->indices[place] : place) * stride);
    }
    all[i] = (segment){ends[0], ends[1], NO_NEIGHBOUR, NO_NEIGHBOUR, NO_NEIGHBOUR, NO_NEIGHBOUR, (float)distance, 0};
    distance += gap_between(ends[0], ends[1]);
    all[i].end_distance = (float)distance;
  }
  if (count > 1) {
    join(all, count);
    skip_repeated_points(all, count);
  }
  memcpy(row_at(first_segment(rows, count)), all, count * sizeof *all);
  free(all);
  resource_release(geometry->strokes[primitive - MS_PRIMITIVE_WIDE_LINES]);
  geometry->strokes[primitive - MS_PRIMITIVE_WIDE_LINES] = rows;
  return true;
}

bool ms_geometry_has_strokes(const ms_geometry *geometry, ms_primitive primitive) {
  return geometry->strokes[primitive - MS_PRIMITIVE_WIDE_LINES] != NULL;
}

void strokes_find_range(const ms_geometry *geometry, ms_primitive primitive, uint32_t *first, uint32_t *count) {
  const ms_rows *rows = geometry->strokes[primitive - MS_PRIMITIVE_WIDE_LINES];
  uint32_t address = first_segment(rows, count_segments(primitive, geometry->index_count));
  // Only a whole loop is closed.
  bool is_open = primitive == MS_PRIMITIVE_WIDE_LINE_LOOP && *count < geometry->index_count;
  *count = count_segments(is_open ? MS_PRIMITIVE_WIDE_LINE_STRIP : primitive, *count) * SEGMENT_ROWS * VERTICES_A_ROW;
  *first = (address + (primitive == MS_PRIMITIVE_WIDE_LINES ? *first / 2 : *first) * SEGMENT_ROWS) * VERTICES_A_ROW;
}
