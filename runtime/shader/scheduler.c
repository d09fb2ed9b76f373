// Finds what a stage needs, and runs the passes that arrange it.
#include "shader/scheduler.h"

#include "core/error.h"
#include "shader/schedule_passes.h"

// Mesa's llvmpipe silently takes wrong branches from 80 levels on.
enum { MAX_NESTING = 72 };

typedef ARRAY(ir_id) worklist;

static void mark(schedule *self, worklist *pending, ir_id id) {
  if (id && !self->nodes[id].live) {
    self->nodes[id].live = true;
    ARRAY_PUSH(*pending, id);
  }
}

// An effect needs a region's result only if that may discard too.
static bool needs_result(const schedule *self, ir_id user, ir_id region) {
  const ir *graph = self->graph;
  return ir_at(graph, region)->count &&
         (ir_at(graph, user)->kind != IR_EFFECT || ir_has(graph, ir_operands(graph, region)[0], IR_DISCARDS));
}

static void mark_needs(schedule *self, worklist *pending, ir_id id) {
  for (int i = 0; i < schedule_operand_count(self, id); i++) {
    ir_id operand = ir_operands(self->graph, id)[i];
    schedule_node *used = &self->nodes[operand];
    if (ir_at(self->graph, operand)->kind == IR_REGION && !used->yields && needs_result(self, id, operand)) {
      used->yields = true;
      used->live = false; // so that it is visited again, now with its operand
    }
    mark(self, pending, operand);
  }
  const ir_node *node = ir_at(self->graph, id);
  mark(self, pending, node->reference);
  mark(self, pending, self->shader->blocks.items[node->block].owner);
  for (int32_t tie = node->ties; tie; tie = self->shader->ties.items[tie].next) {
    mark(self, pending, self->shader->ties.items[tie].statement);
  }
}

static void find_live(schedule *self) {
  worklist pending = {0};
  for (ir_id id = 1; id < self->count; id++) {
    if (schedule_is_root(self, id)) {
      mark(self, &pending, id);
    }
  }
  while (pending.count) {
    mark_needs(self, &pending, pending.items[--pending.count]);
  }
  ARRAY_FREE(pending);
}

static bool has_live_discard(const schedule *self) {
  for (ir_id id = 1; id < self->count; id++) {
    if (self->nodes[id].live && ir_at(self->graph, id)->kind == IR_DISCARD) {
      return true;
    }
  }
  return false;
}

static bool check_nesting(const schedule *self) {
  for (size_t i = 0; i < self->scopes.count; i++) {
    if (self->scopes.items[i].depth > MAX_NESTING) {
      return error_set("branches and loops nest more than %d deep", MAX_NESTING);
    }
  }
  return true;
}

bool schedule_function(schedule *self, const lowered_shader *lowered, ms_stage stage, int function) {
  *self = (schedule){.shader = lowered, .graph = &lowered->graph, .stage = stage, .count = ir_count(&lowered->graph)};
  self->function = function;
  self->nodes = memory_zeroed((size_t)self->count, sizeof *self->nodes);
  find_live(self);
  self->discards = has_live_discard(self);
  if (self->discards && stage == MS_STAGE_VERTEX) {
    return error_set("Discard cannot be used in the vertex stage");
  }
  if (!schedule_place(self) || !check_nesting(self)) {
    return false;
  }
  schedule_choose_temporaries(self);
  if (!schedule_order(self)) {
    return false;
  }
  schedule_copy_loads(self);
  return true;
}
