// Puts the statements and temporaries of each scope in order, and the scopes into one list of lines.
//
// The walk is depth first, and a node joins its scope when all that it needs has. An if, loop or select thus joins
// after its contents were walked, and whatever those needed from an outer scope is in front of it.
#include "shader/schedule_passes.h"

typedef struct visit {
  ir_id node;
  int operand;     // the next one
  int32_t block;   // the one being walked, or 0
  ir_id statement; // the next one in it
} visit;

typedef ARRAY(visit) visits;

static void enter(schedule *self, visits *stack, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  int32_t block = node->kind == IR_REGION || node->kind == IR_IF || node->kind == IR_LOOP ? node->detail : 0;
  self->nodes[id].visited = true;
  ARRAY_PUSH(*stack, (visit){id, 0, block, block ? self->shader->blocks.items[block].first : 0});
}

static ir_id next_statement(const schedule *self, visit *at) {
  const ir_node *node = ir_at(self->graph, at->node);
  if (!at->statement && node->kind == IR_IF && at->block == node->detail) {
    at->statement = self->shader->blocks.items[++at->block].first;
  }
  ir_id statement = at->statement;
  at->statement = ir_at(self->graph, statement)->next;
  return statement;
}

static void join_scope(schedule *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  if (self->nodes[id].temporary || (ir_is_statement(node) && node->kind != IR_EFFECT)) {
    schedule_scope *scope = schedule_scope_at(self, self->nodes[id].scope);
    *(scope->last ? &self->nodes[scope->last].next : &scope->first) = id;
    scope->last = id;
  }
}

// Takes one step at the top of the stack. False if that meets a read that has not happened yet.
static bool advance(schedule *self, visits *stack) {
  visit *at = &stack->items[stack->count - 1];
  bool has_operand = at->operand < schedule_operand_count(self, at->node);
  bool statements_first = ir_at(self->graph, at->node)->kind == IR_REGION;
  ir_id statement = statements_first || !has_operand ? next_statement(self, at) : 0;
  if (statement) {
    if (self->nodes[statement].live) {
      enter(self, stack, statement);
      return self->nodes[ir_at(self->graph, statement)->reference].visited;
    }
  } else if (has_operand) {
    ir_id operand = ir_operands(self->graph, at->node)[at->operand++];
    if (!self->nodes[operand].visited) {
      enter(self, stack, operand);
      return !ir_is_statement(ir_at(self->graph, operand));
    }
  } else {
    join_scope(self, at->node);
    stack->count--;
  }
  return true;
}

static int32_t add_line(schedule *self, ir_id node, int32_t closes) {
  ARRAY_PUSH(self->lines, (schedule_line){node, closes});
  return (int32_t)self->lines.count - 1;
}

static void list_lines(schedule *self) {
  int32_t scope = SCHEDULE_MAIN;
  ir_id id = schedule_scope_at(self, scope)->first;
  while (id || scope != SCHEDULE_MAIN) {
    if (id) {
      schedule_node *placed = &self->nodes[id];
      placed->line = add_line(self, id, 0);
      bool opens = placed->inner && (placed->spread || ir_is_statement(ir_at(self->graph, id)));
      scope = opens ? placed->inner : scope;
      id = opens ? schedule_scope_at(self, scope)->first : placed->next;
      continue;
    }
    schedule_scope *closed = schedule_scope_at(self, scope);
    closed->end = add_line(self, closed->owner, scope);
    bool has_else = ir_at(self->graph, closed->owner)->kind != IR_LOOP && scope == self->nodes[closed->owner].inner;
    scope = has_else ? scope + 1 : closed->parent;
    id = has_else ? schedule_scope_at(self, scope)->first : self->nodes[closed->owner].next;
  }
}

static bool walk_from(schedule *self, visits *stack, ir_id id) {
  bool ok = true;
  if (!self->nodes[id].visited) {
    enter(self, stack, id);
  }
  while (ok && stack->count) {
    ok = advance(self, stack);
  }
  return ok;
}

bool schedule_order(schedule *self) {
  visits stack = {0};
  bool ok = true;
  self->nodes[0].visited = true;
  for (ir_id id = 1; ok && id < self->count; id++) {
    if (schedule_precedes_discards(self, id)) {
      ok = walk_from(self, &stack, id);
    }
  }
  for (int kind = IR_EFFECT; kind <= IR_RETURN; kind++) {
    for (ir_id id = 1; ok && id < self->count; id++) {
      if (ir_at(self->graph, id)->kind == kind && schedule_is_root(self, id)) {
        ok = walk_from(self, &stack, id);
      }
    }
  }
  ARRAY_FREE(stack);
  if (ok) {
    list_lines(self);
  }
  return ok || schedule_fail_escape();
}
