// A load prints as its variable's name, unless a store can run between the load and the last evaluation of that text.
#include "shader/schedule_passes.h"

// The last line at which the node evaluates an operand, given the last at which it is evaluated itself.
static int32_t line_of_use(const schedule *self, ir_id id, int operand, int32_t line) {
  const schedule_node *user = &self->nodes[id];
  if (operand > 0 && (user->spread || ir_at(self->graph, id)->kind == IR_LOOP)) {
    line = schedule_scope_at(self, user->inner + operand - 1)->end;
  }
  // In a loop that the operand is outside of, the use comes again after the whole body.
  int32_t home = self->nodes[ir_operands(self->graph, id)[operand]].scope;
  int32_t loop = schedule_loop_between(self, schedule_use_scope(self, id, operand), home);
  int32_t end = schedule_scope_at(self, loop)->end;
  return end > line ? end : line;
}

static void find_last_uses(const schedule *self, int32_t *last_use) {
  for (ir_id id = self->count - 1; id > 0; id--) {
    if (!schedule_has(self, id)) {
      continue;
    }
    bool has_line = self->nodes[id].temporary || ir_is_statement(ir_at(self->graph, id));
    for (int i = 0; i < schedule_operand_count(self, id); i++) {
      int32_t line = line_of_use(self, id, i, has_line ? self->nodes[id].line : last_use[id]);
      int32_t *last = &last_use[ir_operands(self->graph, id)[i]];
      *last = line > *last ? line : *last;
    }
  }
}

void schedule_copy_loads(schedule *self) {
  int32_t *last_use = memory_zeroed((size_t)self->count, sizeof *last_use);
  int32_t *next_store = memory_zeroed((size_t)self->count, sizeof *next_store);
  find_last_uses(self, last_use);
  for (int32_t line = (int32_t)self->lines.count - 1; line >= 0; line--) {
    ir_id id = self->lines.items[line].node;
    const ir_node *node = ir_at(self->graph, id);
    if (node->kind == IR_STORE) {
      next_store[node->reference] = line;
    } else if (node->kind == IR_LOAD && next_store[node->reference] && next_store[node->reference] < last_use[id]) {
      self->nodes[id].temporary = true;
      schedule_scope_at(self, self->nodes[id].scope)->printed++;
    }
  }
  free(last_use);
  free(next_store);
}
