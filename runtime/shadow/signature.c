#include "shadow/signature.h"

#include "core/hash.h"
#include "gpu/texture.h"
#include "material/plain.h"
#include "material/values.h"
#include "program/cache.h"
#include "scene/detail.h"

#include <string.h>

enum { ROW_SIZE = sizeof(table_word[4]) };

static const table_word *object_row(uint32_t address) {
  return object_table.words + (size_t)address * 4;
}

// A list of clipping planes is a row with their number, and then a row for each. A fallback's may be gone.
static uint64_t hash_planes(uint32_t address, uint64_t seed) {
  size_t count = address < object_table.capacity ? (size_t)object_row(address)->bits + 1 : SIZE_MAX;
  bool exists = count <= object_table.capacity && address + count <= object_table.capacity;
  return exists ? hash_bytes(object_row(address), count * ROW_SIZE, seed) : seed;
}

// The chain of clipping groups above an object. Only those that clip shadows count.
static uint64_t hash_clipping_groups(int32_t address, uint64_t hash) {
  enum { PLANES, INTERSECTS, CLIPS_SHADOWS, NEXT };
  for (; address >= 0; address = object_row((uint32_t)address)[NEXT].integer) {
    const table_word *row = object_row((uint32_t)address);
    hash = row[CLIPS_SHADOWS].bits ? hash_planes(row[PLANES].bits, hash_mix(hash, row[INTERSECTS].bits)) : hash;
  }
  return hash;
}

// What it has beyond a transform.
static uint64_t hash_detail(const draw_item *item, bool with_colors, uint64_t hash) {
  const object_detail *detail = item->object->detail;
  if (detail && detail->is_batch) {
    return hash_bytes(object_row(item->data), (size_t)(with_colors ? MS_MEMBER_ROWS : MS_INSTANCE_ROWS) * ROW_SIZE,
                      hash);
  }
  if (detail && detail->counter) {
    hash = hash_mix(hash, (uint64_t)detail->counter->serial << 32U | detail->counter->version);
  }
  uint32_t ignored = with_colors ? UINT32_MAX : MS_HEADER_COLORS;
  return detail && detail->header ? hash_mix(hash, rows_signature(detail->header, ignored)) : hash;
}

uint64_t signature_of_object(const draw_item *item) {
  uint64_t seed = (uint64_t)item->repetitions << 8U | item->object->flags;
  uint64_t hash = hash_detail(item, false, hash_bytes(object_space(item->object), sizeof(double[12]), seed));
  return hash_clipping_groups((int32_t)item->clipping, hash);
}

// The source is what is left once the compiler has dropped all that a depth does not need.
static bool mentions(const ms_variant *variant, const char *word) {
  return strstr(variant->program->info.vertex, word) || strstr(variant->program->info.fragment, word);
}

static void find_reads(const caster_looks *self, ms_variant *variant) {
  for (size_t i = 0; i < self->members.count; i++) {
    variant->view_members |= (uint64_t)mentions(variant, self->members.items[i].spelling) << i;
  }
  variant->reads_instance_colors = mentions(variant, "instanceColor");
  variant->knows_its_reads = true;
}

static uint64_t look_of_group(const caster_looks *self, const draw_group *group, const ms_view *view) {
  const draw_kind *kind = &group->kind;
  const uint32_t shape[] = {kind->geometry->serial, kind->first_index, kind->index_count, kind->side, kind->flags,
                            view->camera_relative};
  uint64_t hash = hash_bytes(shape, sizeof shape, kind->setup);
  hash = binding_hash_textures(group->binding, group->pass, hash);
  hash = binding_hash_plain(group->binding, group->pass, view->uniforms->view, hash);
  ms_variant *variant = group->binding->variant;
  if (!variant->knows_its_reads) {
    find_reads(self, variant);
  }
  for (uint64_t read = variant->view_members; read; read &= read - 1) {
    const ms_view_member *member = &self->members.items[__builtin_ctzll(read)];
    hash = hash_bytes((const char *)view->uniforms + member->offset, member->size, hash);
  }
  return hash;
}

static void add_values(caster_looks *self, const binding *bound, const ms_pass *pass) {
  const ms_variant *variant = bound->variant;
  if (!variant || variant->row_count == 0) {
    return;
  }
  uint64_t hash =
      hash_bytes(material_values.words + (size_t)bound->address * 4, (size_t)variant->row_count * ROW_SIZE, 0);
  for (size_t i = 0; i < variant->values.count; i++) {
    if (!variant->values.items[i].uniform && variant->values.items[i].offset == MS_VALUE_PLANES) {
      hash = hash_planes((uint32_t)pass_value(pass, MS_VALUE_PLANES), hash);
    }
  }
  map_set_number(&self->by_values, bound->address, hash | 1U);
  self->whole = hash_mix(self->whole, hash);
}

bool looks_update(caster_looks *self, const ms_draw_list *survey, const ms_view *view) {
  uint64_t before = self->whole;
  self->whole = self->by_group.count = 0;
  map_clear(&self->by_values);
  for (size_t i = 0; i < survey->groups.count; i++) {
    ARRAY_PUSH(self->by_group, look_of_group(self, &survey->groups.items[i], view));
    self->whole = hash_mix(self->whole, self->by_group.items[i]);
  }
  for (size_t i = 0; i < survey->sources.count; i++) {
    add_values(self, survey->sources.items[i].binding, survey->sources.items[i].pass);
  }
  for (size_t i = 0; i < survey->waiting.count; i++) {
    const draw_group *waiting = &survey->waiting.items[i];
    if (waiting->binding->fallback) {
      add_values(self, waiting->binding->fallback, waiting->pass);
    }
  }
  return self->whole != before;
}

uint64_t looks_of(const caster_looks *self, const ms_draw_list *survey, const draw_item *item) {
  const ms_variant *variant = survey->groups.items[item->group].binding->variant;
  uint64_t look = self->by_group.items[item->group];
  look = variant->reads_instance_colors ? hash_detail(item, true, look) : look;
  return variant->row_count > 0 ? hash_mix(look, map_get_number(&self->by_values, item->values)) : look;
}

void looks_free(caster_looks *self) {
  ARRAY_FREE(self->members);
  ARRAY_FREE(self->by_group);
  map_free(&self->by_values);
}
