// Algebraic simplification. A rewrite calls further rewrites only on smaller vectors, so the recursion stays shallow.
#include "shader/simplify.h"

#include "shader/fold.h"

#include <string.h>

enum { MAX_PARTS = 16 };

static ir_id add(ir *graph, ir_node node, const ir_id *operands) {
  ir_id simpler = simplify_value(graph, node, operands);
  return simpler ? simpler : ir_share(graph, node, operands);
}

static ir_id add_construct(ir *graph, ms_type type, const ir_id *parts, int count) {
  return add(graph, (ir_node){.kind = IR_CONSTRUCT, .type = type, .count = count}, parts);
}

static ir_id add_swizzle(ir *graph, ir_id vector, int32_t swizzle) {
  ms_type type = type_vector(ir_type(graph, vector), swizzle_size(swizzle));
  if (type_size(ir_type(graph, vector)) == 1) {
    return add_construct(graph, type, &vector, 1);
  }
  return add(graph, (ir_node){.kind = IR_SWIZZLE, .type = type, .count = 1, .detail = swizzle}, &vector);
}

static bool is_all(const ir *graph, ir_id id, int number) {
  ir_constant constant;
  return ir_read_constant(graph, id, &constant) && !type_is_matrix(constant.type) && fold_is_all(&constant, number);
}

static bool can_drop(const ir *graph, ir_id id) {
  return !ir_has(graph, id, IR_DISCARDS);
}

static bool evaluate(const ir *graph, const ir_node *node, const ir_constant *operands, ir_constant *result) {
  switch (node->kind) {
  case IR_OPERATOR:
    return fold_operator((ir_operator)node->detail, operands, result);
  case IR_CONSTRUCT:
    return fold_construct(operands, node->count, result);
  case IR_CALL:
    return !node->reference && fold_call(ir_string(graph, node->detail), operands, node->count, result);
  case IR_SWIZZLE:
    for (int i = 0; i < swizzle_size(node->detail); i++) {
      result->at[i] = operands->at[swizzle_at(node->detail, i)];
    }
    return true;
  default:
    return false;
  }
}

static ir_id fold(ir *graph, const ir_node *node, const ir_id *operands) {
  ir_constant constants[MAX_PARTS];
  if (node->count < 1 || node->count > MAX_PARTS || !type_is_storable(node->type) || type_length(node->type)) {
    return 0;
  }
  for (int i = 0; i < node->count; i++) {
    if (!ir_read_constant(graph, operands[i], &constants[i])) {
      return 0;
    }
  }
  ir_constant result = {.type = node->type};
  return evaluate(graph, node, constants, &result) ? ir_share_constant(graph, &result) : 0;
}

// Whether `x op id` is x.
static bool is_neutral(const ir *graph, ir_operator op, ir_id id) {
  switch (op) {
  case IR_MULTIPLY:
  case IR_DIVIDE:
  case IR_AND:
    return is_all(graph, id, 1);
  case IR_ADD:
  case IR_SUBTRACT:
  case IR_SHIFT_LEFT:
  case IR_SHIFT_RIGHT:
  case IR_BIT_OR:
  case IR_BIT_XOR:
  case IR_OR:
  case IR_XOR:
    return is_all(graph, id, 0);
  default:
    return false;
  }
}

// Whether `x op id` is id. Not so for a float times zero, since x may be infinite.
static bool is_absorbing(const ir *graph, ir_operator op, ir_id id) {
  bool zeroes = op == IR_AND || op == IR_BIT_AND || (op == IR_MULTIPLY && type_is_integer(ir_type(graph, id)));
  return (zeroes && is_all(graph, id, 0)) || (op == IR_OR && is_all(graph, id, 1));
}

// The operand as the whole result, which may be wider: x * vec3(1) is vec3(x).
static ir_id keep(ir *graph, ms_type type, ir_id id) {
  if (ir_type(graph, id) == type) {
    return id;
  }
  return ir_type(graph, id) == type_scalar(type) && !type_is_matrix(type) ? add_construct(graph, type, &id, 1) : 0;
}

static ir_id simplify_operator(ir *graph, const ir_node *node, const ir_id *operands) {
  ir_operator op = (ir_operator)node->detail;
  if (node->count == 1) {
    const ir_node *inner = ir_at(graph, operands[0]);
    return inner->kind == IR_OPERATOR && inner->detail == node->detail ? ir_operands(graph, operands[0])[0] : 0;
  }
  int orders = ir_commutes(graph, node, operands) ? 2 : 1;
  for (int i = 0; i < orders; i++) {
    ir_id x = operands[i];
    ir_id other = operands[1 - i];
    if (is_neutral(graph, op, other)) {
      return keep(graph, node->type, x);
    }
    if (is_absorbing(graph, op, other) && can_drop(graph, x)) {
      return keep(graph, node->type, other);
    }
  }
  return 0;
}

// Whether the parts are scalars and vectors that need no conversion.
static bool only_joins(const ir *graph, ms_type type, const ir_id *parts, int count) {
  for (int i = 0; i < count; i++) {
    ms_type part = ir_type(graph, parts[i]);
    if (type_is_matrix(part) || type_scalar(part) != type_scalar(type)) {
      return false;
    }
  }
  return !type_is_matrix(type) && count >= 1 && count <= 4;
}

// One swizzle in place of two of the same vector, or 0.
static ir_id join_swizzles(ir *graph, ir_id first, ir_id second) {
  ir_node a = *ir_at(graph, first);
  ir_node b = *ir_at(graph, second);
  if (a.kind != IR_SWIZZLE || b.kind != IR_SWIZZLE || ir_operands(graph, first)[0] != ir_operands(graph, second)[0] ||
      swizzle_size(a.detail) + swizzle_size(b.detail) > 4) {
    return 0;
  }
  for (int i = 0; i < swizzle_size(b.detail); i++) {
    a.detail = swizzle_append(a.detail, swizzle_at(b.detail, i));
  }
  return add_swizzle(graph, ir_operands(graph, first)[0], a.detail);
}

static ir_id simplify_construct(ir *graph, const ir_node *node, const ir_id *parts) {
  if (node->count == 1 && ir_type(graph, parts[0]) == node->type) {
    return parts[0];
  }
  if (!only_joins(graph, node->type, parts, node->count)) {
    return 0;
  }
  bool starts_with_scalar = type_size(ir_type(graph, parts[0])) == 1;
  if (node->count == 1) {
    return starts_with_scalar ? 0 : add_swizzle(graph, parts[0], swizzle_first(type_size(node->type)));
  }
  ir_id joined[4] = {parts[0]};
  int count = 1;
  bool splats = starts_with_scalar;
  for (int i = 1; i < node->count; i++) {
    splats = splats && parts[i] == parts[0];
    ir_id both = join_swizzles(graph, joined[count - 1], parts[i]);
    count += !both;
    joined[count - 1] = both ? both : parts[i];
  }
  if (count < node->count) {
    return add_construct(graph, node->type, joined, count);
  }
  return splats ? add_construct(graph, node->type, parts, 1) : 0;
}

// The part of a constructor that supplies `*component`, which becomes the component of that part.
static ir_id find_part(const ir *graph, ir_id construct, int *component) {
  const ir_id *part = ir_operands(graph, construct);
  const ir_id *last = part + ir_at(graph, construct)->count - 1;
  for (; part < last && *component >= type_size(ir_type(graph, *part)); part++) {
    *component -= type_size(ir_type(graph, *part));
  }
  return *part;
}

static ir_id swizzle_construct(ir *graph, const ir_node *node, ir_id construct) {
  ir_id parts[4] = {0};
  int32_t swizzles[4] = {0};
  int count = 0;
  for (int i = 0; i < swizzle_size(node->detail); i++) {
    int component = swizzle_at(node->detail, i);
    ir_id part = find_part(graph, construct, &component);
    if (!count || parts[count - 1] != part) {
      parts[count++] = part;
    }
    swizzles[count - 1] = swizzle_append(swizzles[count - 1], component);
  }
  for (int i = 0; i < count; i++) {
    parts[i] = add_swizzle(graph, parts[i], swizzles[i]);
  }
  return add_construct(graph, node->type, parts, count);
}

static ir_id simplify_swizzle(ir *graph, const ir_node *node, ir_id vector) {
  ir_node inner = *ir_at(graph, vector);
  if (node->detail == swizzle_first(type_rows(inner.type))) {
    return vector;
  }
  if (inner.kind == IR_SWIZZLE) {
    int32_t combined = 0;
    for (int i = 0; i < swizzle_size(node->detail); i++) {
      combined = swizzle_append(combined, swizzle_at(inner.detail, swizzle_at(node->detail, i)));
    }
    return add_swizzle(graph, ir_operands(graph, vector)[0], combined);
  }
  bool joins = inner.kind == IR_CONSTRUCT && only_joins(graph, inner.type, ir_operands(graph, vector), inner.count);
  return joins && can_drop(graph, vector) ? swizzle_construct(graph, node, vector) : 0;
}

static ir_id column_of(ir *graph, ms_type type, ir_id matrix, int column) {
  int rows = type_rows(type);
  ir_constant constant;
  if (ir_read_constant(graph, matrix, &constant)) {
    ir_constant result = {.type = type};
    for (int row = 0; row < rows; row++) {
      result.at[row] = constant.at[column * rows + row];
    }
    return ir_share_constant(graph, &result);
  }
  const ir_node *node = ir_at(graph, matrix);
  bool by_columns = node->kind == IR_CONSTRUCT && node->count == rows && can_drop(graph, matrix);
  for (int i = 0; by_columns && i < rows; i++) {
    by_columns = ir_type(graph, ir_operands(graph, matrix)[i]) == type;
  }
  return by_columns ? ir_operands(graph, matrix)[column] : 0;
}

static ir_id simplify_index(ir *graph, const ir_node *node, const ir_id *operands) {
  ms_type whole = ir_type(graph, operands[0]);
  ir_constant index;
  if (!ir_read_constant(graph, operands[1], &index) || index.at[0].u >= (uint32_t)type_elements(whole)) {
    return 0;
  }
  if (type_length(whole)) {
    bool is_listed = ir_at(graph, operands[0])->kind == IR_CONSTRUCT && can_drop(graph, operands[0]);
    return is_listed ? ir_operands(graph, operands[0])[index.at[0].i] : 0;
  }
  return type_is_matrix(whole) ? column_of(graph, node->type, operands[0], index.at[0].i)
                               : add_swizzle(graph, operands[0], swizzle_append(0, index.at[0].i));
}

// Serves both a select and mix().
static ir_id choose(ir *graph, const ir_node *node, ir_id selector, ir_id at_zero, ir_id at_one) {
  bool is_lazy = (node->flags & IR_BRANCHES) != 0;
  if (is_all(graph, selector, 0) && (is_lazy || can_drop(graph, at_one))) {
    return keep(graph, node->type, at_zero);
  }
  if (is_all(graph, selector, 1) && (is_lazy || can_drop(graph, at_zero))) {
    return keep(graph, node->type, at_one);
  }
  bool is_exact = type_scalar(ir_type(graph, selector)) == MS_TYPE_BOOL;
  return at_zero == at_one && is_exact && can_drop(graph, selector) ? keep(graph, node->type, at_zero) : 0;
}

ir_id simplify_value(ir *graph, ir_node node, const ir_id *operands) {
  ir_id constant = fold(graph, &node, operands);
  if (constant) {
    return constant;
  }
  switch (node.kind) {
  case IR_OPERATOR:
    return simplify_operator(graph, &node, operands);
  case IR_CONSTRUCT:
    return simplify_construct(graph, &node, operands);
  case IR_SWIZZLE:
    return simplify_swizzle(graph, &node, operands[0]);
  case IR_INDEX:
    return simplify_index(graph, &node, operands);
  case IR_SELECT:
    return choose(graph, &node, operands[0], operands[2], operands[1]);
  case IR_CALL:
    if (!node.reference && node.count == 3 && strcmp(ir_string(graph, node.detail), "mix") == 0) {
      return choose(graph, &node, operands[2], operands[0], operands[1]);
    }
    return 0;
  default:
    return 0;
  }
}
