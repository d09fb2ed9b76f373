// Which maps the casters' changes reach, and how each is brought up to date.
#include "light/set.h"
#include "shadow/casters.h"

#include <string.h>

// Still casters that had to be drawn in this many updates running, as under a moving light, are not worth keeping.
enum { RESTLESS_UPDATES = 3 };

// It is compared as bytes.
typedef struct placement {
  frame frame;
  double projection[16];
  int32_t viewport[4];
} placement;

typedef struct kept_map {
  placement placement;
  frustum frustum; // once it has been planned
  bool is_current; // in the atlas
  bool has_still;  // in the second atlas
  bool is_planned;
  uint32_t restless_updates;
} kept_map;

struct ms_kept_maps {
  resource resource;
  caster_history history;
  ARRAY(kept_map) maps;
  ARRAY(uint32_t) group_numbers; // by the survey's group: its place in the list being filled, from 1
};

static void destroy(void *self) {
  ms_kept_maps *kept = self;
  casters_free(&kept->history);
  ARRAY_FREE(kept->maps);
  ARRAY_FREE(kept->group_numbers);
  free(kept);
}

ms_kept_maps *ms_kept_maps_new(const ms_view_member *members, uint32_t count) {
  ms_kept_maps *kept = resource_new("set of shadow maps", sizeof *kept, destroy);
  for (uint32_t i = 0; i < count; i++) {
    ARRAY_PUSH(kept->history.looks.members, members[i]);
  }
  return kept;
}

void ms_kept_maps_forget(ms_kept_maps *kept) {
  for (size_t i = 0; i < kept->maps.count; i++) {
    kept->maps.items[i].is_current = kept->maps.items[i].has_still = false;
  }
}

INLINE bool reaches(const kept_map *map, const double center[3], float radius) {
  const double *eye = map->frustum.eye;
  const float from_eye[3] = {(float)(center[0] - eye[0]), (float)(center[1] - eye[1]), (float)(center[2] - eye[2])};
  return frustum_touches(&map->frustum, from_eye, radius);
}

// Returns whether its still casters have changed.
static bool apply_disturbances(kept_map *map, const caster_history *history) {
  bool has_changed = false;
  for (size_t i = 0; i < history->disturbances.count && (map->is_current || !has_changed); i++) {
    const disturbance *each = &history->disturbances.items[i];
    bool is_still = each->among == MS_CASTERS_STILL;
    bool is_news = (is_still && !has_changed) || (each->changes_picture && map->is_current);
    if (is_news && reaches(map, each->center, each->radius)) {
      has_changed = has_changed || is_still;
      map->is_current = map->is_current && !each->changes_picture;
    }
  }
  return has_changed;
}

static void update_map(kept_map *map, const shadow_map *placed, const caster_history *history) {
  placement now = {.frame = placed->frame};
  memcpy(now.projection, placed->projection, sizeof now.projection);
  memcpy(now.viewport, placed->viewport, sizeof now.viewport);
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and equal bits are what matters
  if (memcmp(&now, &map->placement, sizeof now) != 0) {
    *map = (kept_map){now, .restless_updates = map->restless_updates};
  }
  bool is_restless = !map->is_planned || apply_disturbances(map, history);
  map->has_still = map->has_still && !is_restless;
  map->restless_updates = is_restless ? map->restless_updates + 1 : 0;
}

void ms_kept_maps_update(ms_kept_maps *kept, ms_draw_list *survey, const ms_view *view, const ms_light_set *set) {
  casters_update(&kept->history, survey, view);
  while (kept->maps.count < set->maps.count) {
    ARRAY_PUSH(kept->maps, (kept_map){0});
  }
  kept->maps.count = set->maps.count;
  for (size_t i = 0; i < set->maps.count; i++) {
    update_map(&kept->maps.items[i], &set->maps.items[i], &kept->history);
  }
}

bool ms_kept_maps_is_current(const ms_kept_maps *kept, uint32_t index) {
  return kept->maps.items[index].is_current;
}

static size_t candidate_count(const caster_history *history, ms_caster_choice choice) {
  return choice == MS_CASTERS_MOVING ? history->movers.count : history->casters.count;
}

// The item of the candidate at `place`, or UINT32_MAX if it is not chosen or does not reach the map.
INLINE uint32_t chosen_item(const caster_history *history, const kept_map *map, ms_caster_choice choice, size_t place) {
  uint32_t item = choice == MS_CASTERS_MOVING ? history->movers.items[place] : (uint32_t)place;
  const caster *each = &history->casters.items[item];
  bool is_chosen = choice != MS_CASTERS_STILL || !each->is_moving;
  return is_chosen && reaches(map, each->center, each->radius) ? item : UINT32_MAX;
}

static bool any_reaches(const caster_history *history, const kept_map *map, ms_caster_choice choice) {
  for (size_t i = 0; i < candidate_count(history, choice); i++) {
    if (chosen_item(history, map, choice, i) != UINT32_MAX) {
      return true;
    }
  }
  return false;
}

ms_map_plan ms_kept_maps_plan(ms_kept_maps *kept, uint32_t index, const ms_view *view) {
  kept_map *map = &kept->maps.items[index];
  camera_prepare(view, &map->frustum);
  map->is_planned = true;
  if (map->has_still) {
    return MS_MAP_DRAW_MOVERS;
  }
  bool is_worth_keeping = map->restless_updates < RESTLESS_UPDATES &&
                          any_reaches(&kept->history, map, MS_CASTERS_MOVING) &&
                          any_reaches(&kept->history, map, MS_CASTERS_STILL);
  return is_worth_keeping ? MS_MAP_DRAW_STILL : MS_MAP_DRAW_ALL;
}

void ms_kept_maps_select(ms_kept_maps *kept, uint32_t index, ms_caster_choice choice, const ms_draw_list *survey,
                         ms_draw_list *list) {
  const kept_map *map = &kept->maps.items[index];
  ARRAY_RESERVE(kept->group_numbers, survey->groups.count + 1);
  memset(kept->group_numbers.items, 0, survey->groups.count * sizeof(uint32_t));
  list->items.count = list->groups.count = 0;
  list->is_sorted = false;
  list->frustum = map->frustum;
  for (size_t i = 0; i < candidate_count(&kept->history, choice); i++) {
    uint32_t chosen = chosen_item(&kept->history, map, choice, i);
    if (chosen == UINT32_MAX) {
      continue;
    }
    draw_item item = survey->items.items[chosen];
    uint32_t *number = &kept->group_numbers.items[item.group];
    if (!*number) {
      ARRAY_PUSH(list->groups, survey->groups.items[item.group]);
      *number = (uint32_t)list->groups.count;
    }
    item.group = *number - 1;
    ARRAY_PUSH(list->items, item);
  }
}

void ms_kept_maps_finish(ms_kept_maps *kept, uint32_t index, ms_map_plan plan) {
  kept->maps.items[index].is_current = true;
  kept->maps.items[index].has_still = plan != MS_MAP_DRAW_ALL;
}
