// Divides a list's transparent items into layers, so that each can sample a copy of all that was drawn before it.
#include "material/values.h"
#include "render/list.h"

static const draw_group *group_at(const ms_draw_list *list, size_t place) {
  return &list->groups.items[list_item_at(list, place)->group];
}

// An instance counts as its parent, and an object of several parts by its first.
static const ms_material *material_at(const ms_draw_list *list, size_t place) {
  const ms_material *material = object_parts(list_item_at(list, place)->object)->material;
  return material && material->parent ? material->parent : material;
}

static bool continues_material(const ms_draw_list *list, size_t place) {
  return material_at(list, place) == material_at(list, place - 1) &&
         group_at(list, place)->kind.setup == group_at(list, place - 1)->kind.setup;
}

uint32_t ms_draw_list_find_layers(ms_draw_list *list, const ms_texture *texture, uint32_t *starts, uint32_t most) {
  if (!list->is_sorted) {
    list_sort(list);
    list->is_sorted = true;
    list->places.count = 0;
    list->has_kept_records = false;
  }
  uint32_t count = 0;
  for (size_t end = list->order.count; end > 1 && count < most; end--) {
    if (group_at(list, end - 2)->kind.queue != QUEUE_TRANSPARENT) {
      break;
    }
    const draw_group *group = group_at(list, end - 1);
    if (!continues_material(list, end - 1) && binding_samples(group->binding, group->pass, texture)) {
      starts[count++] = (uint32_t)end - 1;
    }
  }
  return count;
}
