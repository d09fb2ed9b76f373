#include "shader/known_loads.h"

// Bounds the work for one load in very deep blocks.
enum { MAX_RISE = 64 };

static uint64_t key_of(ir_id memory, ir_id index) {
  return (uint64_t)index << 32U | (uint64_t)memory;
}

// Whether `inner` is `outer`, or lies within it through ifs alone. A loop would bring its later writes round.
static bool is_within(const lowered_shader *shader, int32_t inner, int32_t outer) {
  for (int i = 0; i < MAX_RISE && inner != outer; i++) {
    const lowered_block *block = &shader->blocks.items[inner];
    if (ir_at(&shader->graph, block->owner)->kind != IR_IF) {
      return false;
    }
    inner = block->parent;
  }
  return inner == outer;
}

// Two memories never overlap.
ir_id known_loads_find(const known_loads *self, const lowered_shader *shader, int32_t block, ir_id memory,
                       ir_id index) {
  ir_id load = (ir_id)map_get_number(&self->latest, key_of(memory, index));
  bool is_fresh = load > (ir_id)map_get_number(&self->latest, key_of(memory, 0)) && load > self->latest_barrier;
  return is_fresh && is_within(shader, block, ir_at(&shader->graph, load)->block) ? load : 0;
}

void known_loads_note(known_loads *self, const ir *graph, ir_id access) {
  const ir_id *operands = ir_operands(graph, access);
  ms_access kind = ir_at(graph, access)->form;
  if (kind == MS_ACCESS_BARRIER) {
    self->latest_barrier = access;
  } else {
    map_set_number(&self->latest, key_of(operands[0], kind == MS_ACCESS_LOAD ? operands[1] : 0), (uintptr_t)access);
  }
}
