#include "render/list.h"

#include "scene/touches.h"

static void destroy(void *self) {
  ms_draw_list *list = self;
  ARRAY_FREE(list->items);
  ARRAY_FREE(list->groups);
  ARRAY_FREE(list->order);
  ARRAY_FREE(list->misses);
  ARRAY_FREE(list->variants);
  ARRAY_FREE(list->waiting);
  ARRAY_FREE(list->commands);
  ARRAY_FREE(list->sources);
  ARRAY_FREE(list->first_items);
  ARRAY_FREE(list->places);
  ARRAY_FREE(list->outdated);
  gpu_buffer_free(list->kept_records);
  map_free(&list->group_indices);
  free(list);
}

ms_draw_list *ms_draw_list_new(void) {
  return resource_new("draw list", sizeof(ms_draw_list), destroy);
}

const ms_findings *ms_draw_list_findings(const ms_draw_list *list) {
  return &list->findings;
}

uint32_t ms_draw_list_variant(const ms_draw_list *list, uint32_t index) {
  return list->variants.items[index];
}

static void begin_visit(ms_draw_list *list) {
  static uint64_t visits;
  list->visit = ++visits;
  list->misses.count = list->variants.count = list->waiting.count = 0;
  list->findings = (ms_findings){.culprit = UINT32_MAX};
}

static bool collect_anew(ms_draw_list *list, const ms_view *view) {
  begin_visit(list);
  list->items.count = list->groups.count = list->sources.count = list->first_items.count = list->outdated.count = 0;
  list->is_sorted = false;
  list->collection = list->visit;
  list->basis.root = NULL;
  map_clear(&list->group_indices);
  return list_collect(list, view);
}

bool ms_draw_list_prepare(ms_draw_list *list, const ms_view *view) {
  begin_visit(list);
  touches_stamp();
  list->outline = outline_of(view->root, view->finds_everything);
  camera_prepare(view, &list->frustum);
  list->is_revised = list_revise(list, view);
  if (!list->is_revised && !collect_anew(list, view)) {
    return false;
  }
  list_note_basis(list, view);
  for (size_t i = 0; i < list->groups.count && list->misses.count == 0; i++) {
    list->findings.blends |= list->groups.items[i].binding->state.blend.enabled;
  }
  list->findings.waiting_count = (uint32_t)list->waiting.count;
  list->findings.misses = list->misses.items;
  list->findings.miss_count = (uint32_t)list->misses.count;
  list->findings.variant_count = (uint32_t)list->variants.count;
  return true;
}
