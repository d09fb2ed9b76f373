#include "render/list.h"

#include "material/values.h"

static void destroy(void *self) {
  ms_draw_list *list = self;
  resource_release(list->past);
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

bool ms_draw_list_samples(const ms_draw_list *list, const ms_texture *texture) {
  for (size_t i = 0; i < list->groups.count; i++) {
    if (binding_samples(list->groups.items[i].binding, list->groups.items[i].pass, texture)) {
      return true;
    }
  }
  return false;
}
