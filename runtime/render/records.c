// A sorted list's records and commands. Neighbours of one group are instances of one command.
// A list that changes sends its records anew for each frame. One that hardly does keeps them on the GPU.
#include "core/wide.h"
#include "render/list.h"
#include "scene/detail.h"
#include "scene/strokes.h"

enum {
  PREFETCH_DISTANCE = 8, // a large scene does not fit the cache, so objects are asked for this far ahead
  RECORDS_A_PATCH = 32,  // sending this many in one piece costs about as much as sending one by itself
};

INLINE void write_record(gpu_record *record, const draw_item *item, const draw_kind *kind, const double origin[3]) {
  const double *world = kind->flags & DRAW_OWN_SPACE ? item->object->detail->space : item->object->world;
#pragma GCC unroll 3
  for (size_t row = 0; row < 3; row++) {
    double4 placed = *(const double4 *)(world + row * 4) - (double4){0, 0, 0, origin[row]};
    *(float4 *)record->world[row] = __builtin_convertvector(placed, float4);
  }
  record->values = item->values;
  record->data = item->data;
  record->first_vertex = kind->geometry->first_vertex;
  record->clipping = item->clipping;
}

// Where a list has a past, a record leads to that, and from there to its clipping planes.
static uint32_t past_of(const ms_draw_list *list, uint32_t item) {
  return list->past_address + item * PAST_ITEM_ROWS;
}

static const double *origin_of(const ms_draw_list *list, const ms_view *view) {
  static const double WORLD_ORIGIN[3];
  return view->camera_relative ? list->frustum.eye : WORLD_ORIGIN;
}

// Writes those from `first` that are of one group, and returns their number.
WIDE static uint32_t write_run(const ms_draw_list *list, uint32_t first, const double origin[3], gpu_record *records) {
  const draw_item *items = list->items.items;
  const sort_entry *order = list->order.items;
  const double from[3] = {origin[0], origin[1], origin[2]};
  uint32_t total = (uint32_t)list->order.count;
  uint32_t group = items[order[first].index].group;
  draw_kind kind = list->groups.items[group].kind;
  uint32_t i = first;
  do {
    if (i + PREFETCH_DISTANCE < total) {
      const double *world = items[order[i + PREFETCH_DISTANCE].index].object->world;
      __builtin_prefetch(world);
      __builtin_prefetch(world + 6);
      __builtin_prefetch(world + 11);
    }
    write_record(&records[i], &items[order[i].index], &kind, from);
    i++;
  } while (i < total && items[order[i].index].group == group && !(kind.flags & DRAW_REPEATED));
  return i - first;
}

static gpu_command command_of(const draw_group *group, uint32_t first_record, uint32_t count) {
  const draw_kind *kind = &group->kind;
  gpu_command command = {kind->index_count, count, kind->first_index, kind->geometry->first_vertex, first_record};
  if (group->binding->state.primitive >= MS_PRIMITIVE_WIDE_LINES) {
    strokes_find_range(kind->geometry, group->binding->state.primitive, &command.first_index, &command.index_count);
  } else {
    command.first_index += kind->geometry->first_index;
  }
  return command;
}

static bool write_all(ms_draw_list *list, const ms_view *view, gpu_record *records) {
  if (!records) {
    return false;
  }
  list->commands.count = 0;
  for (uint32_t first = 0; first < list->order.count;) {
    uint32_t count = write_run(list, first, origin_of(list, view), records);
    ARRAY_PUSH(list->commands, command_of(&list->groups.items[list_item_at(list, first)->group], first, count));
    first += count;
  }
  for (size_t i = 0; list->past && i < list->order.count; i++) {
    records[i].clipping = past_of(list, list->order.items[i].index);
  }
  gpu_draw_finish_records();
  return true;
}

bool records_has_few_outdated(const ms_draw_list *list) {
  return list->outdated.count <= list->items.count / RECORDS_A_PATCH;
}

void records_outdate(ms_draw_list *list, uint32_t item) {
  if (records_has_few_outdated(list)) {
    ARRAY_PUSH(list->outdated, item);
  }
}

static void patch_kept(ms_draw_list *list, const ms_view *view) {
  if (list->outdated.count > 0 && list->places.count == 0) {
    ARRAY_RESERVE(list->places, list->order.count);
    for (; list->places.count < list->order.count; list->places.count++) {
      list->places.items[list->order.items[list->places.count].index] = (uint32_t)list->places.count;
    }
  }
  for (size_t i = 0; i < list->outdated.count; i++) {
    const draw_item *item = &list->items.items[list->outdated.items[i]];
    gpu_record record;
    write_record(&record, item, &list->groups.items[item->group].kind, origin_of(list, view));
    record.clipping = list->past ? past_of(list, list->outdated.items[i]) : record.clipping;
    gpu_buffer_write(list->kept_records, list->places.items[list->outdated.items[i]] * sizeof record, &record,
                     sizeof record);
  }
  gpu_draw_use_records(list->kept_records);
}

static void count_repetitions(ms_draw_list *list) {
  for (size_t i = 0; i < list->commands.count; i++) {
    const draw_item *item = list_item_at(list, list->commands.items[i].first_record);
    if (list->groups.items[item->group].kind.flags & DRAW_REPEATED) {
      list->commands.items[i].instance_count = item->repetitions;
    }
  }
}

bool records_send(ms_draw_list *list, const ms_view *view) {
  bool keeps = list->is_sorted && list->is_revised && records_has_few_outdated(list);
  if (!list->is_sorted) {
    list_sort(list);
    list->is_sorted = true;
    list->places.count = 0;
  }
  if (keeps && !list->kept_records) {
    list->kept_records = gpu_buffer_new(&(gpu_buffer_desc){"this frame's objects", GPU_BUFFER_VERTICES});
  }
  size_t count = list->order.count;
  if (keeps && list->has_kept_records) {
    patch_kept(list, view);
  } else if (!write_all(list, view, gpu_draw_begin_records(keeps ? list->kept_records : NULL, count))) {
    list->has_kept_records = false;
    return false;
  }
  list->has_kept_records = keeps;
  list->outdated.count = 0;
  count_repetitions(list);
  return true;
}
