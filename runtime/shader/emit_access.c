#include "shader/emit_access.h"

#include "shader/emit_expression.h"

static const char *const ATOMICS[] = {
    [MS_ACCESS_ADD] = "Add",
    [MS_ACCESS_MIN] = "Min",
    [MS_ACCESS_MAX] = "Max",
    [MS_ACCESS_AND] = "And",
    [MS_ACCESS_OR] = "Or",
    [MS_ACCESS_XOR] = "Xor",
    [MS_ACCESS_EXCHANGE] = "Exchange",
    [MS_ACCESS_SWAP_IF] = "CompSwap",
};

static void emit_rest(printer *self, ir_id id, int from) {
  for (int i = from; i < ir_at(self->graph, id)->count; i++) {
    emit_text(self, ", ");
    emit_value(self, ir_operands(self->graph, id)[i], IR_PRECEDENCE_ANY);
  }
  emit_text(self, ")");
}

static void emit_image_access(printer *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  const ir_id *operands = ir_operands(self->graph, id);
  emit_text(self, node->form == MS_ACCESS_LOAD    ? "imageLoad"
                  : node->form == MS_ACCESS_STORE ? "imageStore"
                                                  : "imageAtomic");
  emit_text(self, node->form > MS_ACCESS_STORE ? ATOMICS[node->form] : "");
  emit_text(self, "(");
  emit_name(self, operands[0]);
  if (node->form == MS_ACCESS_STORE && ir_type(self->graph, operands[2]) == MS_TYPE_UINT) {
    emit_text(self, ", ");
    emit_value(self, operands[1], IR_PRECEDENCE_ANY);
    emit_text(self, ", uvec4(");
    emit_value(self, operands[2], IR_PRECEDENCE_ANY);
    emit_text(self, "))");
  } else {
    emit_rest(self, id, 1);
    emit_text(self, node->form == MS_ACCESS_LOAD ? ".x" : "");
  }
}

static void emit_array_access(printer *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  const ir_id *operands = ir_operands(self->graph, id);
  if (node->form > MS_ACCESS_STORE) {
    emit_text(self, "atomic");
    emit_text(self, ATOMICS[node->form]);
    emit_text(self, "(");
  }
  emit_name(self, operands[0]);
  emit_text(self, "[");
  emit_value(self, operands[1], IR_PRECEDENCE_ANY);
  emit_text(self, "]");
  if (node->form > MS_ACCESS_STORE) {
    emit_rest(self, id, 2);
  } else if (node->form == MS_ACCESS_STORE) {
    emit_text(self, " = ");
    emit_value(self, operands[2], IR_PRECEDENCE_ANY);
  }
}

void emit_access(printer *self, ir_id id) {
  if (ir_at(self->graph, id)->form == MS_ACCESS_BARRIER) {
    emit_text(self, "groupMemoryBarrier(); barrier()");
    return;
  }
  ms_resource_kind kind = ir_at(self->graph, ir_operands(self->graph, id)[0])->form;
  if (kind == MS_RESOURCE_WORKGROUP_ARRAY || (kind == MS_RESOURCE_BUFFER && !self->options->first_buffer_image)) {
    emit_array_access(self, id);
  } else {
    emit_image_access(self, id);
  }
}
