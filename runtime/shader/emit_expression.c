// Expressions. The recursion is as deep as inlining, which the schedule bounds.
#include "shader/emit_expression.h"

#include "shader/emit_resource.h"

void emit_swizzle(printer *self, int32_t swizzle) {
  char text[6] = ".";
  for (int i = 0; i < swizzle_size(swizzle); i++) {
    text[i + 1] = "xyzw"[swizzle_at(swizzle, i)];
  }
  emit_text(self, swizzle ? text : "");
}

ir_id emit_resolve(const printer *self, ir_id id) {
  for (;;) {
    ir_kind kind = ir_at(self->graph, id)->kind;
    if ((kind != IR_REGION && kind != IR_VARYING) || self->schedule->nodes[id].temporary ||
        !schedule_operand_count(self->schedule, id)) {
      return id;
    }
    id = ir_operands(self->graph, id)[0];
  }
}

static int precedence_of(const ir *graph, ir_id id) {
  const ir_node *node = ir_at(graph, id);
  ir_constant constant;
  if (ir_read_constant(graph, id, &constant) && emit_is_negative(&constant)) {
    return IR_PRECEDENCE_PREFIX;
  }
  if (node->kind == IR_OPERATOR) {
    return ir_operators[node->detail].precedence;
  }
  return node->kind == IR_SELECT ? IR_PRECEDENCE_SELECT : IR_PRECEDENCE_POSTFIX;
}

void emit_value(printer *self, ir_id id, int precedence) {
  id = emit_resolve(self, id);
  if (self->schedule->nodes[id].temporary) {
    emit_name(self, id);
    return;
  }
  bool parenthesise = precedence_of(self->graph, id) < precedence;
  emit_text(self, parenthesise ? "(" : "");
  emit_definition(self, id);
  emit_text(self, parenthesise ? ")" : "");
}

static void emit_arguments(printer *self, const ir_id *operands, int count) {
  emit_text(self, "(");
  for (int i = 0; i < count; i++) {
    emit_text(self, i ? ", " : "");
    emit_value(self, operands[i], IR_PRECEDENCE_ANY);
  }
  emit_text(self, ")");
}

static void emit_operator(printer *self, const ir_node *node, const ir_id *operands) {
  const ir_operator_info *op = &ir_operators[node->detail];
  if (node->count == 2) {
    emit_value(self, operands[0], op->precedence);
    emit_text(self, " ");
  }
  emit_text(self, op->symbol);
  emit_text(self, node->count == 2 ? " " : "");
  // One level more keeps the grouping of a + (b + c), which rounds differently, and keeps -(-x) from being --x.
  emit_value(self, operands[node->count - 1], op->precedence + 1);
}

static void emit_conditional(printer *self, const ir_id *operands) {
  emit_value(self, operands[0], IR_PRECEDENCE_SELECT + 1);
  emit_text(self, " ? ");
  emit_value(self, operands[1], IR_PRECEDENCE_SELECT + 1);
  emit_text(self, " : ");
  emit_value(self, operands[2], IR_PRECEDENCE_SELECT);
}

static void emit_read(printer *self, ir_id id) {
  const ir_id *operands = ir_operands(self->graph, id);
  emit_text(self, ir_type(self->graph, id) == MS_TYPE_VEC4 ? "uintBitsToFloat(" : "ivec4(");
  emit_text(self, emit_is_image(self, operands[0]) ? "imageLoad(" : "texelFetch(");
  emit_resource_name(self, operands[0]);
  emit_text(self, ", ");
  emit_value(self, operands[1], IR_PRECEDENCE_ANY);
  emit_text(self, "))");
}

void emit_definition(printer *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  const ir_id *operands = ir_operands(self->graph, id);
  ir_constant constant;
  if (ir_read_constant(self->graph, id, &constant)) {
    emit_constant(self, &constant);
    return;
  }
  switch (node->kind) {
  case IR_SYMBOL:
    emit_text(self, ir_string(self->graph, node->detail));
    break;
  case IR_BUILTIN:
    emit_text(self, ir_builtins[node->detail].name);
    break;
  case IR_MEMBER:
    emit_value(self, operands[0], IR_PRECEDENCE_POSTFIX);
    emit_text(self, ".");
    emit_text(self, ir_string(self->graph, node->detail));
    break;
  case IR_READ:
    emit_read(self, id);
    break;
  case IR_CALL:
    emit_text(self, ir_string(self->graph, node->detail));
    emit_arguments(self, operands, node->count);
    break;
  case IR_CONSTRUCT:
    emit_type(self, node->type);
    emit_arguments(self, operands, node->count);
    break;
  case IR_OPERATOR:
    emit_operator(self, node, operands);
    break;
  case IR_SWIZZLE:
    emit_value(self, operands[0], IR_PRECEDENCE_POSTFIX);
    emit_swizzle(self, node->detail);
    break;
  case IR_INDEX:
    emit_value(self, operands[0], IR_PRECEDENCE_POSTFIX);
    emit_text(self, "[");
    emit_value(self, operands[1], IR_PRECEDENCE_ANY);
    emit_text(self, "]");
    break;
  case IR_SELECT:
    emit_conditional(self, operands);
    break;
  case IR_RESULT:
    emit_value(self, operands[1], IR_PRECEDENCE_POSTFIX);
    break;
  case IR_LOAD:
    emit_name(self, node->reference);
    break;
  default:
    if (node->kind != IR_LOOP && schedule_operand_count(self->schedule, id)) {
      emit_value(self, operands[0], IR_PRECEDENCE_ANY);
    } else if (self->identifier_of[id]) {
      emit_name(self, id);
    }
  }
}
