// A value differs if its operands do, and a variable if it is stored to where the flow of control does. A loop carries
// that backwards, so the recording is read until nothing more is learnt.
#include "shader/divergence.h"

typedef struct block {
  ir_id loop;    // the innermost
  bool diverges; // whether only some invocations run it
  bool forks;    // whether only some of those that are in this turn of the loop do
} block;

typedef struct analysis {
  const ir *graph;
  bool *differs; // by node; for a loop, whether its counter does
  bool *is_left; // by loop: whether some invocations leave it, or a turn of it, before others
  bool has_learnt;
  ARRAY(block) blocks;
} analysis;

static void learn(analysis *self, bool *fact, bool is_so) {
  self->has_learnt = self->has_learnt || (is_so && !*fact);
  *fact = *fact || is_so;
}

static bool differs(const analysis *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  bool result = (node->kind == IR_BUILTIN && node->detail == MS_BUILTIN_LOCAL_ID) ||
                (node->kind == IR_ACCESS && node->form != MS_ACCESS_LOAD) ||
                (node->kind == IR_LOAD && self->differs[node->reference]);
  for (int i = 0; i < node->count; i++) {
    result = result || self->differs[ir_operands(self->graph, id)[i]];
  }
  return result;
}

static ir_id read_through(analysis *self) {
  ir_id found = 0;
  for (ir_id id = 1; id < ir_count(self->graph); id++) {
    const ir_node *node = ir_at(self->graph, id);
    block open = self->blocks.items[self->blocks.count - 1];
    learn(self, &self->differs[id], differs(self, id));
    bool splits = self->differs[id] || self->is_left[id];
    if (node->kind == IR_BEGIN) {
      ARRAY_PUSH(self->blocks, (block){0});
    } else if (node->kind == IR_IF) {
      ARRAY_PUSH(self->blocks, (block){open.loop, open.diverges || splits, open.forks || splits});
    } else if (node->kind == IR_LOOP) {
      ARRAY_PUSH(self->blocks, (block){id, open.diverges || splits, false});
    } else if (node->kind == IR_END || node->kind == IR_REGION) {
      self->blocks.count--;
    } else if (node->kind == IR_STORE) {
      learn(self, &self->differs[node->reference], splits || open.diverges);
    } else if (node->kind == IR_BREAK || node->kind == IR_CONTINUE) {
      learn(self, &self->is_left[open.loop], open.forks);
    } else if (node->kind == IR_ACCESS && node->form == MS_ACCESS_BARRIER && open.diverges && !found) {
      found = id;
    }
  }
  return found;
}

ir_id divergence_find_barrier(const ir *recorded) {
  analysis self = {.graph = recorded, .has_learnt = true};
  self.differs = memory_zeroed(recorded->nodes.count, sizeof *self.differs);
  self.is_left = memory_zeroed(recorded->nodes.count, sizeof *self.is_left);
  ARRAY_PUSH(self.blocks, (block){0});
  ir_id found = 0;
  while (self.has_learnt && !found) {
    self.has_learnt = false;
    found = read_through(&self);
  }
  free(self.differs);
  free(self.is_left);
  ARRAY_FREE(self.blocks);
  return found;
}
