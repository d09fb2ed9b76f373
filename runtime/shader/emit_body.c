// Statements: one pass over the schedule's lines.
#include "shader/emit_body.h"

#include "shader/emit_access.h"
#include "shader/emit_expression.h"

// Deeper blocks are not indented further, so that the text grows only linearly.
enum { MAX_INDENT = 40 };

static void begin_line(printer *self) {
  for (int i = 0; i < self->indent && i < MAX_INDENT; i++) {
    emit_text(self, "  ");
  }
}

static void end_assignment(printer *self, ir_id value) {
  emit_text(self, " = ");
  emit_value(self, value, IR_PRECEDENCE_ANY);
  emit_text(self, ";\n");
}

static void begin_declaration(printer *self, ir_id id, bool is_const) {
  begin_line(self);
  emit_text(self, is_const ? "const " : "");
  emit_type(self, ir_type(self->graph, id));
  emit_text(self, " ");
  emit_name(self, id);
}

// `const` keeps a constant expression one, as texture offsets must be.
static void emit_temporary(printer *self, ir_id id) {
  begin_declaration(self, id, ir_has(self->graph, id, IR_STATIC));
  emit_text(self, " = ");
  (ir_at(self->graph, id)->kind == IR_ACCESS ? emit_access : emit_definition)(self, id);
  emit_text(self, ";\n");
}

// The node if it is of that kind and printed in place, or else NULL.
static const ir_node *inlined(const printer *self, ir_id id, ir_kind kind) {
  const ir_node *node = ir_at(self->graph, id);
  return node->kind == kind && !self->schedule->nodes[id].temporary ? node : NULL;
}

// Whether the value prints as the very place that the store writes.
static bool reads_target(const printer *self, ir_id store, ir_id value) {
  const ir_node *target = ir_at(self->graph, store);
  if (target->detail) {
    const ir_node *swizzle = inlined(self, value, IR_SWIZZLE);
    if (!swizzle || swizzle->detail != target->detail) {
      return false;
    }
    value = ir_operands(self->graph, value)[0];
  }
  if (target->count == 2) {
    if (!inlined(self, value, IR_INDEX) || ir_operands(self->graph, value)[1] != ir_operands(self->graph, store)[1]) {
      return false;
    }
    value = ir_operands(self->graph, value)[0];
  }
  const ir_node *load = inlined(self, value, IR_LOAD);
  return load && load->reference == target->reference;
}

// The y of `x op= y`, or 0 if the store is not of that form.
static ir_id compound_operand(const printer *self, ir_id store, ir_id value) {
  const ir_node *node = inlined(self, value, IR_OPERATOR);
  if (!node || node->detail < IR_MULTIPLY || node->detail > IR_BIT_OR) {
    return 0;
  }
  const ir_id *operands = ir_operands(self->graph, value);
  if (reads_target(self, store, operands[0])) {
    return operands[1];
  }
  return ir_commutes(self->graph, node, operands) && reads_target(self, store, operands[1]) ? operands[0] : 0;
}

static void emit_store(printer *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  const ir_id *operands = ir_operands(self->graph, id);
  begin_line(self);
  emit_name(self, node->reference);
  if (node->count == 2) {
    emit_text(self, "[");
    emit_value(self, operands[1], IR_PRECEDENCE_ANY);
    emit_text(self, "]");
  }
  emit_swizzle(self, node->detail);
  ir_id value = emit_resolve(self, operands[0]);
  ir_id change = compound_operand(self, id, value);
  emit_text(self, " ");
  emit_text(self, change ? ir_operators[ir_at(self->graph, value)->detail].symbol : "");
  emit_text(self, "= ");
  emit_value(self, change ? change : value, IR_PRECEDENCE_ANY);
  emit_text(self, ";\n");
}

static void emit_loop(printer *self, ir_id id) {
  const ir_id *bounds = ir_operands(self->graph, id);
  begin_line(self);
  emit_text(self, "for (int ");
  emit_name(self, id);
  emit_text(self, " = ");
  emit_value(self, bounds[0], IR_PRECEDENCE_ANY);
  emit_text(self, "; ");
  emit_name(self, id);
  emit_text(self, " < ");
  emit_value(self, bounds[1], IR_PRECEDENCE_PREFIX);
  emit_text(self, "; ");
  emit_name(self, id);
  emit_text(self, "++) {\n");
  self->indent++;
}

static int32_t printed_in(const printer *self, int32_t scope) {
  return schedule_scope_at(self->schedule, scope)->printed;
}

// Whether the if or select is all of an else block, and so prints as `else if`.
static bool is_chained(const printer *self, ir_id id) {
  const schedule_node *placed = &self->schedule->nodes[id];
  ir_id owner = schedule_scope_at(self->schedule, placed->scope)->owner;
  bool in_else = owner && placed->scope == self->schedule->nodes[owner].inner + 1;
  return in_else && printed_in(self, placed->scope) == 1 && printed_in(self, placed->scope - 1) > 0 &&
         (ir_at(self->graph, id)->kind == IR_IF || placed->target);
}

static void emit_outdented(printer *self, const char *text) {
  self->indent--;
  begin_line(self);
  emit_text(self, text);
}

static void emit_if(printer *self, ir_id id) {
  const schedule_node *placed = &self->schedule->nodes[id];
  if (placed->spread && !placed->target && type_is_storable(ir_type(self->graph, id))) {
    begin_declaration(self, id, false);
    emit_text(self, ";\n");
  }
  if (is_chained(self, id)) {
    emit_outdented(self, "} else ");
  } else {
    begin_line(self);
  }
  bool only_else = !printed_in(self, placed->inner);
  emit_text(self, only_else ? "if (!" : "if (");
  emit_value(self, ir_operands(self->graph, id)[0], only_else ? IR_PRECEDENCE_POSTFIX : IR_PRECEDENCE_ANY);
  emit_text(self, ") {\n");
  self->indent++;
}

static void emit_else(printer *self, int32_t scope) {
  // With one thing printed, that is the last one, since a load after it would have no use.
  ir_id last = schedule_scope_at(self->schedule, scope)->last;
  if (printed_in(self, scope - 1) && printed_in(self, scope) && !(last && is_chained(self, last))) {
    emit_outdented(self, "} else {\n");
    self->indent++;
  }
}

static void emit_close(printer *self, ir_id id, int32_t scope) {
  const schedule_node *placed = &self->schedule->nodes[id];
  if (placed->spread && type_is_storable(ir_type(self->graph, id))) {
    ir_id side = ir_operands(self->graph, id)[1 + scope - placed->inner];
    if (self->schedule->nodes[side].target != id) {
      begin_line(self);
      emit_name(self, id);
      end_assignment(self, side);
    }
  }
  if (scope == placed->inner && ir_at(self->graph, id)->kind != IR_LOOP) {
    emit_else(self, scope + 1);
  } else if (!is_chained(self, id)) {
    emit_outdented(self, "}\n");
  }
}

static void emit_statement(printer *self, ir_id id) {
  static const char *const jumps[] = {"break;\n", "continue;\n", "discard;\n"};
  const ir_node *node = ir_at(self->graph, id);
  switch (node->kind) {
  case IR_VARIABLE:
    begin_declaration(self, id, false);
    end_assignment(self, ir_operands(self->graph, id)[0]);
    break;
  case IR_STORE:
    emit_store(self, id);
    break;
  case IR_LOOP:
    emit_loop(self, id);
    break;
  case IR_BREAK:
  case IR_CONTINUE:
  case IR_DISCARD:
    begin_line(self);
    emit_text(self,
              node->kind == IR_DISCARD && self->stage == MS_STAGE_COMPUTE ? "return;\n" : jumps[node->kind - IR_BREAK]);
    break;
  case IR_ACCESS:
    begin_line(self);
    emit_access(self, id);
    emit_text(self, ";\n");
    break;
  case IR_ASSIGN:
    begin_line(self);
    emit_definition(self, ir_operands(self->graph, id)[1]);
    end_assignment(self, ir_operands(self->graph, id)[0]);
    break;
  case IR_RETURN:
    begin_line(self);
    emit_text(self, "return ");
    emit_value(self, ir_operands(self->graph, id)[0], IR_PRECEDENCE_ANY);
    emit_text(self, ";\n");
    break;
  case IR_EXPORT:
    begin_line(self);
    emit_name(self, id);
    end_assignment(self, ir_operands(self->graph, id)[0]);
    break;
  default:
    break;
  }
}

void emit_body(printer *self) {
  self->indent = 1;
  for (size_t i = 0; i < self->schedule->lines.count; i++) {
    schedule_line line = self->schedule->lines.items[i];
    const schedule_node *placed = &self->schedule->nodes[line.node];
    if (line.closes) {
      emit_close(self, line.node, line.closes);
    } else if (placed->spread || ir_at(self->graph, line.node)->kind == IR_IF) {
      emit_if(self, line.node);
    } else if (placed->temporary) {
      emit_temporary(self, line.node);
    } else {
      emit_statement(self, line.node);
    }
  }
}
