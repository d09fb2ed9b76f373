// Turns a list's commands into draw calls. Neighbours that differ only in their geometry are one call.
#include "core/error.h"
#include "gpu/pipeline.h"
#include "gpu/texture.h"
#include "material/plain.h"
#include "material/values.h"
#include "program/cache.h"
#include "render/frame.h"
#include "render/past.h"
#include "scene/detail.h"

static const draw_group *group_of(const ms_draw_list *list, const gpu_command *command) {
  return &list->groups.items[list_item_at(list, command->first_record)->group];
}

static ms_phase phase_of(const draw_group *group) {
  const ms_state *state = &group->binding->state;
  if (group->kind.queue != QUEUE_TRANSPARENT) {
    return MS_PHASE_OPAQUE;
  }
  bool is_far_wall = state->back_side_first && !state->blend.enabled && group->kind.side == MS_SIDE_BACK;
  return is_far_wall ? MS_PHASE_FAR_WALLS : MS_PHASE_TRANSPARENT;
}

static bool share_a_call(const draw_kind *a, const draw_kind *b) {
  return a->setup == b->setup && a->geometry->arena == b->geometry->arena && a->side == b->side &&
         a->flags == b->flags && (a->queue == QUEUE_TRANSPARENT) == (b->queue == QUEUE_TRANSPARENT);
}

static double triangles_in(const gpu_command *first, size_t count, ms_primitive primitive) {
  double triangles = 0;
  for (size_t i = 0; i < count && primitive <= MS_PRIMITIVE_TRIANGLE_FAN; i++) {
    uint32_t indices = first[i].index_count;
    uint32_t in_strip = indices < 3 ? 0 : indices - 2;
    uint32_t each = primitive == MS_PRIMITIVE_TRIANGLES ? indices / 3 : in_strip;
    triangles += (double)each * first[i].instance_count;
  }
  return triangles;
}

static const object_detail *counted_detail(const ms_draw_list *list, const gpu_command *command) {
  const object_detail *detail = list_item_at(list, command->first_record)->object->detail;
  return detail && detail->counter ? detail : NULL;
}

static bool draw_commands(const ms_draw_list *list, const ms_view *view, const gpu_command *first, size_t count) {
  const draw_group *group = group_of(list, first);
  ms_primitive primitive = group->binding->state.primitive;
  double triangles = triangles_in(first, count, primitive);
  frame_counts.all_draw_calls++;
  frame_counts.all_triangles += triangles;
  if (view->counts) {
    frame_counts.draw_calls++;
    frame_counts.triangles += triangles;
  }
  const gpu_vertex_input *input = &group->kind.geometry->arena->input;
  const object_detail *counted = counted_detail(list, first);
  if (counted && hands_are_mixed(&counted->hands)) {
    return error_set("with a countNode, all of its instances must be mirrored, or none");
  }
  return counted ? gpu_draw_counted(input, primitive, first, counted->counter->image)
                 : gpu_draw(input, primitive, first, count, group->kind.flags & DRAW_REPEATED);
}

// For GLSL that takes an object's matrices as plain uniforms.
static bool draw_singly(const ms_draw_list *list, const ms_view *view, const gpu_command *command) {
  const draw_group *group = group_of(list, command);
  bool is_repeated = group->kind.flags & DRAW_REPEATED;
  gpu_command single = *command;
  single.instance_count = is_repeated ? command->instance_count : 1;
  for (uint32_t i = 0; i < (is_repeated ? 1 : command->instance_count); i++, single.first_record++) {
    binding_send_object(group->binding, list_item_at(list, single.first_record)->object->world, view->uniforms->view);
    if (!draw_commands(list, view, &single, 1)) {
      return false;
    }
  }
  return true;
}

static bool draw_run(const ms_draw_list *list, const ms_view *view, const gpu_command *first, size_t count) {
  const draw_group *group = group_of(list, first);
  if (view->left_out && binding_samples(group->binding, group->pass, view->left_out)) {
    return true;
  }
  if (!binding_bind_textures(group->binding, group->pass)) {
    return false;
  }
  if (view->notes_draws) {
    list_note_draw(group);
  }
  gpu_pipeline pipeline = {group->binding->variant->program->on_gpu, &group->binding->state, group->kind.side,
                           ((group->kind.flags & DRAW_MIRRORED) != 0) != view->is_flat};
  frame_counts.program_switches += gpu_pipeline_use(&pipeline) && view->counts;
  frame_counts.material_bytes += (double)binding_send_plain(group->binding, group->pass, view->uniforms->view);
  if (!binding_draws_singly(group->binding)) {
    return draw_commands(list, view, first, count);
  }
  for (size_t i = 0; i < count; i++) {
    if (!draw_singly(list, view, first + i)) {
      return false;
    }
  }
  return true;
}

// The commands of the view's range of items. They last until the next call.
static const gpu_command *commands_in_range(const ms_draw_list *list, const ms_view *view, size_t *count) {
  static ARRAY(gpu_command) cut;
  if (view->first_item == 0 && view->end_item == 0) {
    *count = list->commands.count;
    return list->commands.items;
  }
  cut.count = 0;
  for (size_t i = 0; i < list->commands.count; i++) {
    gpu_command command = list->commands.items[i];
    bool is_repeated = group_of(list, &command)->kind.flags & DRAW_REPEATED;
    uint32_t first = command.first_record > view->first_item ? command.first_record : view->first_item;
    uint32_t end = command.first_record + (is_repeated ? 1 : command.instance_count);
    end = view->end_item > 0 && view->end_item < end ? view->end_item : end;
    if (first < end) {
      command.first_record = first;
      command.instance_count = is_repeated ? command.instance_count : end - first;
      ARRAY_PUSH(cut, command);
    }
  }
  *count = cut.count;
  return cut.items;
}

// An object whose count only the GPU knows has a call to itself.
static size_t end_of_call(const ms_draw_list *list, const gpu_command *commands, size_t start, size_t count) {
  const draw_kind *kind = &group_of(list, &commands[start])->kind;
  bool may_be_counted = kind->flags & DRAW_REPEATED;
  size_t end = start + 1;
  while (end < count && share_a_call(kind, &group_of(list, &commands[end])->kind) &&
         !(may_be_counted && (counted_detail(list, &commands[start]) || counted_detail(list, &commands[end])))) {
    end++;
  }
  return end;
}

static bool draw_items(ms_draw_list *list, const ms_view *view, ms_phase phases) {
  if (!records_send(list, view) || !gpu_draw_set_view(view->uniforms, view->uniforms_size)) {
    return false;
  }
  frame_counts.material_bytes += (double)gpu_table_upload(&material_values);
  gpu_table_upload(&object_table);
  size_t count = 0;
  const gpu_command *commands = commands_in_range(list, view, &count);
  for (size_t start = 0, end = 0; start < count; start = end) {
    const draw_group *group = group_of(list, &commands[start]);
    end = end_of_call(list, commands, start, count);
    if (phases & phase_of(group) && !draw_run(list, view, &commands[start], end - start)) {
      list->findings.culprit = list_item_at(list, commands[start].first_record)->object->id;
      return false;
    }
  }
  return true;
}

bool ms_draw_list_submit(ms_draw_list *list, const ms_view *view, ms_phase phases) {
  list->last_submitted = object_births;
  GPU_TAKE_TURN;
  if (!view->keeps_past) {
    past_free(list);
  } else if (!past_update(list, view)) {
    return false;
  }
  return list->items.count == 0 || draw_items(list, view, phases);
}
