// The lights of one view, on their way from the hierarchy to the table that shaders read.
#pragma once

#include "core/memory.h"
#include "light/light.h"
#include "light/solids.h"

enum { MAX_CASCADES = 4, CUBE_SIDES = 6 };

// A directional, point or spot light that shines in this frame.
typedef struct lamp {
  const ms_light *light;
  vector position; // in the world
  vector axis;     // in the world, from its target towards it
  vector in_view;  // its position
  double range;    // may be infinite
  bool is_seen;    // its range reaches into the view
  uint32_t first_map, map_count;
  double splits[MAX_CASCADES - 1]; // the view depths at which each cascade gives way to the next
} lamp;

// An ambient, hemisphere or area light, or a probe, that shines in this frame. It is in no cell.
typedef struct broad_light {
  ms_light_kind kind;
  int32_t serial, slot;
  vector color; // times its intensity; a hemisphere's mean
  // A rectangle's centre and half sides in the view, or a hemisphere's axis and swing.
  vector shape[3];
} broad_light;

// One depth map: a spot light's, a side of a point light's cube, or a cascade of a directional light's.
typedef struct shadow_map {
  frame frame;
  double projection[16];
  struct {
    double near, far;
  } range;
  double texel;        // its width in the world; under perspective, at a distance of 1
  bool ends_at_far;    // what lies beyond the far plane is lit
  int32_t viewport[4]; // in the atlas; it has no size if nothing casts into it
} shadow_map;

// A perspective or orthographic projection: x and y on the screen are scale * xy / divisor + offset, from -1 to 1.
typedef struct view_lens {
  frame frame;
  bool is_orthographic;
  double scale[2], offset[2];
  double near, far;
  int32_t width, height;
} view_lens;

// Cells in a block: from `low` to `high` in x and y, both included, within one slice.
typedef struct cell_span {
  uint16_t lamp;
  uint8_t slice;
  uint8_t low[2], high[2];
} cell_span;

typedef struct cell_grid {
  int32_t size[3];
  ARRAY(cell_span) spans;
  ARRAY(uint32_t) counts; // of lamps, by cell
  size_t entry_count;     // their sum
} cell_grid;

// The table's first rows, which hold for the whole view. Directions are in the view.
typedef struct light_header {
  float ambient[3][4];  // irradiance in red, green and blue: what a normal's x, y and z each add, and the mean
  float sky_axis[4];    // of the hemisphere light with the most contrast; then the row of the lists of broad lights
  float sky_swing[4];   // what it adds to the mean straight along that axis
  float tiles[4];       // a cell's x and y are the position's, over the perspective's divisor, times xy plus zw
  float slices[4];      // its z is the bits of the float (depth + z), times x plus y
  float last_cell[4];   // x, y and z
  float cell_stride[4]; // in rows, and then the row of the first cell's list
} light_header;

struct ms_light_set {
  resource resource;
  // What is visible under the root, kept until a hierarchy changes.
  const ms_object *root;
  const outline *outline; // valid from gathering until a script runs
  uint64_t version;
  ARRAY(ms_light *) lights;
  ARRAY(int32_t) serials;

  view_lens view;
  uint32_t layers;
  light_header header;
  ARRAY(lamp) lamps;
  ARRAY(broad_light) broad_lights;
  cell_grid grid;
  solids solids;
  ARRAY(shadow_map) maps;
  ms_light_findings findings;
};

static inline double view_divisor(const view_lens *view, double depth) {
  return view->is_orthographic ? 1 : depth;
}

static inline int cell_index(const cell_grid *grid, int x, int y, int slice) {
  return (slice * grid->size[1] + y) * grid->size[0] + x;
}

// Fills the grid, and the rows of the header that find a cell in it.
void cells_assign(ms_light_set *set);
