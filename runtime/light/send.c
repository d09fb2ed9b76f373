// Writes the table of lights. materials/lights.lua and materials/shadows.lua read it, and these are its rows:
//
//   the header              light_header
//   each lamp               colour, -decay / 2 | cone axis, cone offset | serial, shadow's row, map's slot, softness
//   a list of all lamps     rows of its first entry, of the first with no shadow, and of the end
//   a list for each cell    likewise
//   each shadow             splits, whether it is a cube | bias, normal bias, intensity, taps a side, and then
//     each of its maps      four rows of the matrix from the view | its centre and half size in the atlas |
//                           a texel in the world, the blur's radius, a texel in clip space, last depth
//   the lists' entries      position, and 1 / range^2 with the lamp's index in its lowest bits
//   the broad lights' lists rows of the first ambient or hemisphere light, probe and area light, and of the end
//   each broad light        serial, slot | colour | three rows of its shape
//
// The header is here, and not in the view's block, because llvmpipe reads a row faster than four uniforms.
// Fetching rows is much of a lamp's cost to a pixel, so an entry does not spend one on the index alone.
#include "gpu/table.h"
#include "light/set.h"

#include <float.h>
#include <string.h>

enum { HEADER_ROWS = sizeof(light_header) / sizeof(float[4]) };
enum { LAMP_ROWS = 3, SHADOW_ROWS = 2, MAP_ROWS = 6, BROAD_ROWS = 5, MAX_TAPS_A_SIDE = 8 };

_Static_assert(MS_MAX_LIGHTS == 1U << 12U, "an entry has twelve bits for a lamp's index");
_Static_assert(MS_LIGHT_HEMISPHERE == 1 && MS_LIGHT_PROBE == 2 && MS_LIGHT_AREA == 3, "these number the broad lists");

// A directional light is a point light this far away that does not decay. The square still fits a float.
static const double FAR_AWAY = 1e18;
// In cosines. A cone with no penumbra has this one, which spares shaders a special case.
static const double NARROWEST_PENUMBRA = 1e-6;

typedef struct entry {
  table_word words[4];
} entry;

static ARRAY(entry) entries; // by lamp
static gpu_table table = {.unit = MS_UNIT_LIGHTS, .name = "the lights"};

static table_word real_word(double value) {
  return (table_word){.real = (float)fmin(fmax(value, -FLT_MAX), FLT_MAX)};
}

static void put_reals(size_t row, vector xyz, double w) {
  const double values[4] = {xyz.x, xyz.y, xyz.z, w};
  for (size_t i = 0; i < 4; i++) {
    gpu_table_set(&table, row * 4 + i, real_word(values[i]));
  }
}

static void put_integer(size_t row, size_t column, size_t value) {
  gpu_table_set(&table, row * 4 + column, (table_word){.bits = (uint32_t)value});
}

static void put_header(const light_header *header) {
  table_word words[HEADER_ROWS * 4];
  memcpy(words, header, sizeof words);
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    gpu_table_set(&table, i, words[i]);
  }
}

static void put_lamp(const ms_light_set *set, const lamp *each, size_t row) {
  const ms_light_settings *settings = &each->light->settings;
  vector axis = frame_direction_in(&set->view.frame, each->axis);
  vector color = {settings->color[0], settings->color[1], settings->color[2]};
  put_reals(row, vector_scale(color, settings->intensity),
            settings->kind == MS_LIGHT_DIRECTIONAL ? 0 : -settings->decay / 2);
  if (settings->kind == MS_LIGHT_SPOT) {
    double outer = cos(settings->angle);
    double steepness = 1 / fmax(cos(settings->angle * (1 - settings->penumbra)) - outer, NARROWEST_PENUMBRA);
    put_reals(row + 1, vector_scale(axis, steepness), -outer * steepness);
  } else {
    put_reals(row + 1, (vector){0}, 1);
  }
}

static entry entry_of(const ms_light_set *set, size_t index) {
  const lamp *each = &set->lamps.items[index];
  vector position = each->in_view;
  if (each->light->settings.kind == MS_LIGHT_DIRECTIONAL) {
    position = vector_scale(frame_direction_in(&set->view.frame, each->axis), FAR_AWAY);
  }
  // Rounded up, so that its light never reaches past its cells.
  const uint32_t index_mask = MS_MAX_LIGHTS - 1;
  table_word last = real_word(fmin(1 / (each->range * each->range), FAR_AWAY));
  last.bits = ((last.bits + index_mask) & ~index_mask) | (uint32_t)index;
  return (entry){{real_word(position.x), real_word(position.y), real_word(position.z), last}};
}

static void put_entry(size_t row, size_t index) {
  for (size_t i = 0; i < 4; i++) {
    gpu_table_set(&table, row * 4 + i, entries.items[index].words[i]);
  }
}

// From the view to the map's clip space.
static void put_matrix(const frame *view, const frame *seen_from, const double projection[16], size_t row) {
  const vector columns[4] = {frame_direction_in(seen_from, view->x), frame_direction_in(seen_from, view->y),
                             frame_direction_in(seen_from, view->z), frame_point_in(seen_from, view->origin)};
  for (size_t i = 0; i < 4; i++) {
    vector weights = {projection[i], projection[4 + i], projection[8 + i]};
    vector xyz = {vector_dot(weights, columns[0]), vector_dot(weights, columns[1]), vector_dot(weights, columns[2])};
    put_reals(row + i, xyz, vector_dot(weights, columns[3]) + projection[12 + i]);
  }
}

// `radius` is the blur's, in texels.
static void put_map(const ms_light_set *set, const shadow_map *map, size_t row, const double atlas[2], double radius) {
  double half = fmax(map->viewport[2], 1) / 2;
  double last_depth = map->ends_at_far ? 1 : INFINITY;
  vector place = {(map->viewport[0] + half) / atlas[0], (map->viewport[1] + half) / atlas[1], half / atlas[0]};
  put_matrix(&set->view.frame, &map->frame, map->projection, row);
  put_reals(row + 4, place, half / atlas[1]);
  put_reals(row + 5, (vector){map->texel, radius, 1 / half}, map->viewport[2] > 0 ? last_depth : -INFINITY);
}

// Returns the row after it.
static size_t put_shadow(const ms_light_set *set, const lamp *each, size_t row, const double atlas[2]) {
  const ms_shadow_settings *shadow = &each->light->settings.shadow;
  const shadow_map *maps = &set->maps.items[each->first_map];
  double taps = fmin(fmax(ceil(2 * shadow->radius), 1), MAX_TAPS_A_SIDE);
  put_reals(row++, (vector){each->splits[0], each->splits[1], each->splits[2]}, each->map_count == CUBE_SIDES);
  put_reals(row++, (vector){shadow->bias, shadow->normal_bias, shadow->intensity}, taps);
  for (size_t i = 0; i < each->map_count; i++, row += MAP_ROWS) {
    put_map(set, &maps[i], row, atlas, shadow->radius);
  }
  return row;
}

static void put_spans(ms_light_set *set, bool with_shadows) {
  cell_grid *grid = &set->grid;
  for (size_t i = 0; i < grid->spans.count; i++) {
    const cell_span *span = &grid->spans.items[i];
    if ((set->lamps.items[span->lamp].map_count > 0) != with_shadows) {
      continue;
    }
    for (int y = span->low[1]; y <= span->high[1]; y++) {
      for (int x = span->low[0]; x <= span->high[0]; x++) {
        put_entry(grid->counts.items[cell_index(grid, x, y, span->slice)]++, span->lamp);
      }
    }
  }
}

static void put_cell_lists(ms_light_set *set, size_t first_list, size_t row) {
  // Each cell's count becomes the row of its next entry.
  uint32_t *next = set->grid.counts.items;
  for (size_t cell = 0; cell < set->grid.counts.count; cell++) {
    size_t count = next[cell];
    next[cell] = (uint32_t)row;
    row += count;
  }
  for (size_t column = 0; column < 3; column++) {
    for (size_t cell = 0; cell < set->grid.counts.count; cell++) {
      put_integer(first_list + cell, column, next[cell]);
    }
    if (column < 2) {
      put_spans(set, column == 0);
    }
  }
}

static void put_whole_list(const ms_light_set *set, size_t list, size_t row) {
  put_integer(list, 0, row);
  for (size_t column = 1; column < 3; column++) {
    for (size_t i = 0; i < set->lamps.count; i++) {
      if ((set->lamps.items[i].map_count > 0) == (column == 1)) {
        put_entry(row++, i);
      }
    }
    put_integer(list, column, row);
  }
}

static void put_broad_light(const broad_light *each, size_t row) {
  put_integer(row, 0, (size_t)each->serial);
  put_integer(row, 1, (size_t)each->slot);
  put_reals(row + 1, each->color, 0);
  for (size_t i = 0; i < COUNT_OF(each->shape); i++) {
    put_reals(row + 2 + i, each->shape[i], 0);
  }
}

static void put_broad_lists(const ms_light_set *set, size_t lists) {
  size_t row = lists + 1;
  put_integer(lists, 0, row);
  for (size_t column = 1; column < 4; column++) {
    for (size_t i = 0; i < set->broad_lights.count; i++) {
      const broad_light *each = &set->broad_lights.items[i];
      if ((each->kind == MS_LIGHT_AMBIENT ? MS_LIGHT_HEMISPHERE : each->kind) == column) {
        put_broad_light(each, row);
        row += BROAD_ROWS;
      }
    }
    put_integer(lists, column, row);
  }
}

static bool reserve(size_t row_count) {
  uint32_t address;
  return row_count <= table.rows.end || gpu_table_take(&table, (uint32_t)row_count - table.rows.end, &address);
}

bool ms_light_set_send(ms_light_set *set, int32_t atlas_width, int32_t atlas_height) {
  cells_assign(set);
  const double atlas[2] = {atlas_width, atlas_height};
  size_t count = set->lamps.count;
  size_t first_list = HEADER_ROWS + count * LAMP_ROWS + 1;
  size_t row = first_list + set->grid.counts.count;
  size_t broad_lists = row + set->maps.count * (SHADOW_ROWS + MAP_ROWS) + count + set->grid.entry_count;
  if (!reserve(broad_lists + 1 + set->broad_lights.count * BROAD_ROWS)) {
    return false;
  }
  entries.count = 0;
  for (size_t i = 0; i < count; i++) {
    const lamp *each = &set->lamps.items[i];
    ARRAY_PUSH(entries, entry_of(set, i));
    size_t lamp_row = HEADER_ROWS + i * LAMP_ROWS;
    put_lamp(set, each, lamp_row);
    put_integer(lamp_row + 2, 0, (size_t)each->light->settings.serial);
    put_integer(lamp_row + 2, 1, each->map_count ? row : 0);
    put_integer(lamp_row + 2, 2, (size_t)each->light->settings.slot);
    gpu_table_set(&table, (lamp_row + 2) * 4 + 3, real_word(each->light->settings.shadow.softness));
    row = each->map_count ? put_shadow(set, each, row, atlas) : row;
  }
  put_whole_list(set, first_list - 1, row);
  put_cell_lists(set, first_list, row + count);
  put_broad_lists(set, broad_lists);
  set->header.sky_axis[3] = (float)broad_lists;
  set->header.cell_stride[3] = (float)first_list;
  put_header(&set->header);
  gpu_table_upload(&table);
  return true;
}
