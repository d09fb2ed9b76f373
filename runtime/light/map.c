#include "light/map.h"

#include "core/error.h"

#include <string.h>

frame map_frame(vector origin, vector z) {
  vector x = vector_cross((vector){0, 1, 0}, z);
  x = vector_length(x) > 1e-9 ? vector_unit(x) : (vector){1, 0, 0};
  return (frame){x, vector_cross(z, x), z, origin};
}

double map_guard(const ms_shadow_settings *shadow) {
  double penumbra = shadow->softness > 0 ? shadow->map_size / 12.0 : 0; // as in materials/soft_shadows.lua
  double texels = fmin(3 + 3 * shadow->radius + penumbra, shadow->map_size / 4.0);
  return shadow->map_size / (shadow->map_size - 2 * texels);
}

void map_add(ms_light_set *set, lamp *light, shadow_map map) {
  map.viewport[2] = map.viewport[3] = map.range.far > map.range.near ? light->light->settings.shadow.map_size : 0;
  ARRAY_PUSH(set->maps, map);
  light->map_count++;
}

bool ms_light_set_aim(const ms_light_set *set, uint32_t index, ms_viewpoint *viewpoint) {
  const shadow_map *map = &set->maps.items[index];
  const vector columns[4] = {map->frame.x, map->frame.y, map->frame.z, map->frame.origin};
  for (int i = 0; i < 4; i++) {
    viewpoint->world[i] = columns[i].x;
    viewpoint->world[4 + i] = columns[i].y;
    viewpoint->world[8 + i] = columns[i].z;
  }
  memcpy(viewpoint->projection, map->projection, sizeof map->projection);
  memcpy(viewpoint->viewport, map->viewport, sizeof map->viewport);
  viewpoint->near = map->range.near;
  viewpoint->far = map->range.far;
  return map->viewport[2] > 0;
}

// The largest size of map below a bound; 0 if there is none.
static int32_t largest_below(const ms_light_set *set, int32_t bound) {
  int32_t largest = 0;
  for (size_t i = 0; i < set->maps.count; i++) {
    int32_t size = set->maps.items[i].viewport[2];
    largest = size < bound && size > largest ? size : largest;
  }
  return largest;
}

static int32_t choose_width(const ms_light_set *set, int32_t max_size) {
  double area = 0;
  for (size_t i = 0; i < set->maps.count; i++) {
    area += pow(set->maps.items[i].viewport[2], 2);
  }
  double largest = fmax(largest_below(set, INT32_MAX), 1);
  return (int32_t)fmin(ceil(sqrt(area) / largest) * largest, max_size);
}

static bool refuse(ms_light_set *set, size_t map, int32_t max_size) {
  const lamp *owner = set->lamps.items;
  while (map >= owner->first_map + owner->map_count) {
    owner++;
  }
  set->findings.culprit = owner->light->object->id;
  return error_set("all shadow maps together must fit this driver's limit of %d x %d texels (lower shadow.mapSize; a "
                   "point light has six maps)",
                   max_size, max_size);
}

// Fills shelves, from the largest maps to the smallest.
bool atlas_arrange(ms_light_set *set, int32_t max_size) {
  int32_t width = choose_width(set, max_size);
  int32_t x = 0;
  int32_t bottom = 0;
  int32_t top = 0;
  for (int32_t size = largest_below(set, INT32_MAX); size > 0; size = largest_below(set, size)) {
    for (size_t i = 0; i < set->maps.count; i++) {
      int32_t *viewport = set->maps.items[i].viewport;
      if (viewport[2] != size) {
        continue;
      }
      if (top == 0 || x + size > width) {
        x = 0;
        bottom = top;
        top += size;
      }
      if (top > max_size) {
        return refuse(set, i, max_size);
      }
      viewport[0] = x;
      viewport[1] = bottom;
      x += size;
    }
  }
  set->findings.atlas_width = width;
  set->findings.atlas_height = top;
  return true;
}
