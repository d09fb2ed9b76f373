// Bindings whose programs are not ready to draw without a wait.
#include "gpu/target.h"
#include "material/values.h"
#include "program/cache.h"
#include "render/list.h"

#include <string.h>

static gpu_pipeline_key key_of(const draw_group *group, const ms_target *target) {
  gpu_pipeline_key key = {.one_record = group->kind.flags & DRAW_REPEATED};
  gpu_key_set_state(&key, &group->binding->state);
  gpu_target_describe(target, &key.target);
  binding_describe_textures(group->binding, group->pass, &key);
  memcpy(key.attribute_sizes, group->kind.geometry->arena->attribute_sizes, sizeof key.attribute_sizes);
  return key;
}

void list_note_draw(const draw_group *group) {
  gpu_pipeline_key key = key_of(group, gpu_render_pass_target());
  program_note_draw(group->binding->variant->program, &key);
}

uint32_t ms_draw_list_waiting_variant(const ms_draw_list *list, uint32_t index) {
  return list->waiting.items[index].binding->variant->id;
}

bool ms_draw_list_warm_up(ms_draw_list *list, const ms_target *target) {
  bool any_is_ready = false;
  for (size_t i = 0; i < list->waiting.count; i++) {
    const draw_group *group = &list->waiting.items[i];
    const ms_variant *variant = group->binding->variant;
    if (!variant->is_described) {
      continue;
    }
    gpu_pipeline_key key = key_of(group, target);
    if (program_warm_up(variant->program, &key)) {
      pass_end_waiting((ms_pass *)group->pass, (binding *)group->binding);
      any_is_ready = true;
    }
  }
  return any_is_ready;
}
