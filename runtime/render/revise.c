// Under a still camera, a list stays as it was but for the objects that have changed. Those are collected again, and if
// each gives the same kinds of items as before, the list is kept.
#include "render/list.h"
#include "scene/touches.h"
#include "scene/transform.h"

#include <string.h>

static list_basis basis_of(const ms_draw_list *list, const ms_view *view) {
  list_basis basis;
  memset(&basis, 0, sizeof basis);
  memcpy(&basis.frustum, &list->frustum, sizeof basis.frustum);
  basis.root = view->root;
  basis.singled = view->singled;
  basis.omits_singled = view->omits_singled;
  basis.override_material = view->override_material;
  basis.structure_version = list->outline->version;
  basis.content_version = outline_content_version(list->outline);
  basis.mode = view->mode;
  basis.layers = view->viewpoint->layers;
  basis.required_flags = view->required_flags;
  basis.finds_everything = view->finds_everything;
  basis.camera_relative = view->camera_relative;
  return basis;
}

void list_note_basis(ms_draw_list *list, const ms_view *view) {
  list->basis = basis_of(list, view);
  list->basis.root =
      list->misses.count + list->waiting.count == 0 && !list->findings.culls_by_values ? view->root : NULL;
  list->stamp = scene_clock;
}

// Items are in the order of their entries.
static void find_first_items(ms_draw_list *list) {
  size_t total = list->outline->entries.count;
  ARRAY_RESERVE(list->first_items, total + 1);
  list->first_items.count = total + 1;
  uint32_t item = 0;
  for (size_t i = 0; i <= total; i++) {
    list->first_items.items[i] = item;
    while (item < list->items.count && list->items.items[item].object == list->outline->entries.items[i].object) {
      item++;
    }
  }
}

const uint32_t *list_first_items(ms_draw_list *list) {
  if (list->first_items.count == 0) {
    find_first_items(list);
  }
  return list->first_items.items;
}

static bool revise_entry(ms_draw_list *list, const ms_view *view, size_t index) {
  const uint32_t *first_items = list_first_items(list);
  uint32_t first = first_items[index];
  uint32_t count = first_items[index + 1] - first;
  size_t total = list->items.count;
  if (!list_collect_entry(list, view, index) || list->items.count - total != count) {
    return false;
  }
  list->items.count = total;
  for (uint32_t i = 0; i < count; i++) {
    const draw_item *fresh = &list->items.items[total + i];
    draw_item *old = &list->items.items[first + i];
    if (fresh->group != old->group) {
      return false;
    }
    bool depth_matters = list->has_ordered || list->groups.items[old->group].kind.queue == QUEUE_TRANSPARENT;
    list->is_sorted = list->is_sorted && !(depth_matters && fresh->depth != old->depth);
    *old = *fresh;
    records_outdate(list, first + i);
  }
  return true;
}

static bool revise_entries(ms_draw_list *list, const ms_view *view) {
  outline_search search = {.stamp = list->stamp};
  while (outline_find_change(list->outline, &search)) {
    // One object that moves many is no better than many that move.
    if (search.moved_end > search.index + list->outline->entries.count / 2 || !revise_entry(list, view, search.index)) {
      return false;
    }
  }
  return true;
}

bool list_revise(ms_draw_list *list, const ms_view *view) {
  list_basis basis = basis_of(list, view);
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): basis_of zeroes the padding, and equal bits are what matters
  if (list->outline->entries.count < LONG_OUTLINE || memcmp(&basis, &list->basis, sizeof basis) != 0) {
    return false;
  }
  ms_object_world(view->root);
  size_t suspects = outline_count_suspects(list->outline, list->stamp);
  if (object_has_moved(view->root, list->stamp) || suspects > list->outline->entries.count / 2 ||
      !list_revisit_bindings(list, view)) {
    return false;
  }
  return (suspects == 0 || revise_entries(list, view)) && list->misses.count + list->waiting.count == 0;
}
