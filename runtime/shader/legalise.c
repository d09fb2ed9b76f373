// Rewrites that are needed whether or not the shader is optimised, because GLSL has no direct way to say the thing.
#include "shader/simplify.h"

static ir_id add(ir *graph, ir_node node, const ir_id *operands, bool optimise) {
  ir_id simpler = optimise ? simplify_value(graph, node, operands) : 0;
  return simpler ? simpler : ir_share(graph, node, operands);
}

static ir_id convert(ir *graph, ms_type type, ir_id value, bool optimise) {
  ir_node node = {.kind = IR_CONSTRUCT, .type = type, .count = 1};
  return ir_type(graph, value) == type ? value : add(graph, node, &value, optimise);
}

static ir_id add_integer(ir *graph, ms_type type, int number) {
  return ir_share_constant(graph, &(ir_constant){type, {{.i = number}}});
}

// In a variable, a constant is beyond the reach of the driver's compile-time checks.
static ir_id hide(ir *graph, ir_id value) {
  return ir_share(graph, (ir_node){.kind = IR_COPY, .type = ir_type(graph, value), .count = 1}, &value);
}

ir_id legalise_index(ir *graph, ir_id whole, ir_id index) {
  if (!ir_has(graph, index, IR_STATIC)) {
    return index;
  }
  ms_type type = ir_type(graph, index);
  int length = type_elements(ir_type(graph, whole));
  ir_constant constant;
  bool is_literal = ir_read_constant(graph, index, &constant);
  if (is_literal && (constant.at[0].u == 0 || (type == MS_TYPE_INT && constant.at[0].i < 0))) {
    return add_integer(graph, type, 0);
  }
  if (is_literal) {
    return constant.at[0].u < (uint32_t)length ? index : add_integer(graph, type, length - 1);
  }
  ir_id arguments[3] = {index, add_integer(graph, type, 0)};
  arguments[2] = add_integer(graph, type, length - 1);
  ir_node clamp = {.kind = IR_CALL, .type = type, .count = 3, .detail = ir_intern(graph, "clamp")};
  return ir_share(graph, clamp, arguments);
}

static bool may_be_zero(const ir *graph, ir_id divisor) {
  ir_constant constant;
  if (!ir_read_constant(graph, divisor, &constant)) {
    return true;
  }
  bool found = false;
  for (int i = 0; i < type_size(constant.type); i++) {
    found = found || constant.at[i].u == 0;
  }
  return found;
}

static ir_id legalise_operator(ir *graph, ir_node node, ir_id *operands, bool optimise) {
  bool divides = (node.detail == IR_DIVIDE || node.detail == IR_REMAINDER) && type_is_integer(node.type);
  if (divides && ir_has(graph, operands[1], IR_STATIC) && may_be_zero(graph, operands[1])) {
    operands[1] = hide(graph, operands[1]);
  }
  return add(graph, node, operands, optimise);
}

// mix() with a bool selector evaluates both sides and never blends them. There is none for matrices and arrays.
static ir_id legalise_select(ir *graph, ir_node node, const ir_id *operands, bool optimise) {
  if ((node.flags & IR_BRANCHES) || type_is_matrix(node.type) || type_length(node.type) ||
      !type_is_storable(node.type)) {
    return add(graph, node, operands, optimise);
  }
  ir_id selector = convert(graph, type_vector(MS_TYPE_BOOL, type_size(node.type)), operands[0], optimise);
  ir_node mix = {.kind = IR_CALL, .type = node.type, .count = 3, .detail = ir_intern(graph, "mix")};
  return add(graph, mix, (ir_id[]){operands[2], operands[1], selector}, optimise);
}

static ir_id legalise_varying(ir *graph, ir_node node, ir_id value, bool optimise) {
  if (ir_has(graph, value, IR_STATIC)) {
    return value;
  }
  ms_type type = node.type;
  if (type_scalar(type) == MS_TYPE_BOOL) {
    node.type = type_vector(MS_TYPE_INT, type_size(type));
  }
  ir_id sent = convert(graph, node.type, value, optimise);
  node.name = node.detail;
  node.detail = 0;
  return convert(graph, type, ir_share(graph, node, &sent), optimise);
}

ir_id legalise_value(ir *graph, ir_node node, ir_id *operands, bool optimise) {
  switch (node.kind) {
  case IR_OPERATOR:
    return legalise_operator(graph, node, operands, optimise);
  case IR_SELECT:
    return legalise_select(graph, node, operands, optimise);
  case IR_VARYING:
    return legalise_varying(graph, node, operands[0], optimise);
  case IR_SWIZZLE:
    if (type_size(ir_type(graph, operands[0])) == 1) {
      return convert(graph, node.type, operands[0], optimise);
    }
    break;
  case IR_INDEX:
    operands[1] = legalise_index(graph, operands[0], operands[1]);
    break;
  default:
    break;
  }
  return add(graph, node, operands, optimise);
}
