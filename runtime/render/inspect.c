// What a list's items are, for the debugger.
#include "core/hash.h"
#include "render/list.h"

uint32_t ms_draw_list_count(const ms_draw_list *list) {
  return (uint32_t)list->items.count;
}

// A group knows only the material of its first item.
static const ms_material *material_of(const ms_object *object, const draw_kind *kind) {
  const ms_part *parts = object_parts(object);
  for (uint32_t i = 1; i < object->part_count; i++) {
    if (parts[i].first_index == kind->first_index) {
      return parts[i].material;
    }
  }
  return parts[0].material;
}

void ms_draw_list_describe(ms_draw_list *list, uint32_t place, ms_item_info *info) {
  if (!list->is_sorted) {
    list_sort(list);
    list->is_sorted = true;
    list->has_kept_records = false;
    list->places.count = 0;
  }
  const draw_item *item = list_item_at(list, place);
  const draw_group *group = &list->groups.items[item->group];
  const draw_kind *kind = &group->kind;
  const uint32_t identity[] = {item->data, kind->first_index, kind->pass_index, kind->side};
  *info = (ms_item_info){
      .object = item->object->id,
      .material = material_of(item->object, kind)->id,
      .variant = group->binding->variant->id,
      .key = (uint32_t)hash_bytes(identity, sizeof identity, 0),
      .blends = group->binding->state.blend.enabled,
      .writes_color = group->binding->state.blend.color_mask != 0,
  };
}
