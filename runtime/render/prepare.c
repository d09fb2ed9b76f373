// Brings a list up to date for a view: by revising it if it can be, and else by collecting it anew.
#include "render/list.h"
#include "scene/touches.h"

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
