// Storage and hash-consing. Like the program cache, it takes equal 64-bit hashes for equal things.
#include "shader/ir.h"

#include "core/hash.h"

#include <string.h>

const ir_operator_info ir_operators[IR_OPERATOR_COUNT] = {
    [IR_NEGATE] = {"-", IR_PRECEDENCE_PREFIX, false},
    [IR_NOT] = {"!", IR_PRECEDENCE_PREFIX, false},
    [IR_COMPLEMENT] = {"~", IR_PRECEDENCE_PREFIX, false},
    [IR_MULTIPLY] = {"*", 12, true},
    [IR_DIVIDE] = {"/", 12, false},
    [IR_REMAINDER] = {"%", 12, false},
    [IR_ADD] = {"+", 11, true},
    [IR_SUBTRACT] = {"-", 11, false},
    [IR_SHIFT_LEFT] = {"<<", 10, false},
    [IR_SHIFT_RIGHT] = {">>", 10, false},
    [IR_LESS] = {"<", 9, false},
    [IR_GREATER] = {">", 9, false},
    [IR_LESS_EQUAL] = {"<=", 9, false},
    [IR_GREATER_EQUAL] = {">=", 9, false},
    [IR_EQUAL] = {"==", 8, true},
    [IR_NOT_EQUAL] = {"!=", 8, true},
    [IR_BIT_AND] = {"&", 7, true},
    [IR_BIT_XOR] = {"^", 6, true},
    [IR_BIT_OR] = {"|", 5, true},
    [IR_AND] = {"&&", 4, true},
    [IR_XOR] = {"^^", 3, true},
    [IR_OR] = {"||", 2, true},
};

const ir_builtin_info ir_builtins[] = {
    [MS_BUILTIN_VERTEX_ID] = {"gl_VertexID", MS_TYPE_INT},
    [MS_BUILTIN_INSTANCE_ID] = {"gl_InstanceID", MS_TYPE_INT},
    [MS_BUILTIN_POSITION] = {"gl_Position", MS_TYPE_VEC4},
    [MS_BUILTIN_POINT_SIZE] = {"gl_PointSize", MS_TYPE_FLOAT},
    [MS_BUILTIN_FRAGMENT_COORDINATE] = {"gl_FragCoord", MS_TYPE_VEC4},
    [MS_BUILTIN_POINT_COORDINATE] = {"gl_PointCoord", MS_TYPE_VEC2},
    [MS_BUILTIN_FRONT_FACING] = {"gl_FrontFacing", MS_TYPE_BOOL},
    [MS_BUILTIN_FRAGMENT_DEPTH] = {"gl_FragDepth", MS_TYPE_FLOAT},
    [MS_BUILTIN_WORKGROUP_ID] = {"gl_WorkGroupID", MS_TYPE_UVEC3},
    [MS_BUILTIN_LOCAL_ID] = {"gl_LocalInvocationID", MS_TYPE_UVEC3},
};

// Texts and nodes share one map.
enum { SEED_TEXT = 1, SEED_NODE, SEED_CONSTANT };

void ir_init(ir *self) {
  *self = (ir){0};
  // Enough for a small shader to be built without growing.
  ARRAY_RESERVE(self->nodes, 128);
  ARRAY_RESERVE(self->words, 256);
  ARRAY_RESERVE(self->texts, 2048);
  ARRAY_PUSH(self->nodes, (ir_node){0});
  ARRAY_PUSH(self->texts, '\0');
}

void ir_free(ir *self) {
  ARRAY_FREE(self->nodes);
  ARRAY_FREE(self->words);
  ARRAY_FREE(self->texts);
  map_free(&self->known);
}

uint64_t ir_hash(const ir *self, uint64_t seed) {
  _Static_assert(sizeof(ir_node) == 11 * sizeof(int32_t), "padding would be hashed");
  uint64_t hash = hash_bytes(self->nodes.items, self->nodes.count * sizeof(ir_node), seed);
  hash = hash_bytes(self->words.items, self->words.count * sizeof(int32_t), hash);
  return hash_bytes(self->texts.items, self->texts.count, hash);
}

ir_text ir_intern(ir *self, const char *text) {
  if (!text || !*text) {
    return 0;
  }
  size_t size = strlen(text) + 1;
  uint64_t hash = hash_bytes(text, size, SEED_TEXT);
  size_t offset = map_get_number(&self->known, hash);
  if (!offset) {
    offset = self->texts.count;
    ARRAY_RESERVE(self->texts, offset + size);
    memcpy(self->texts.items + offset, text, size);
    self->texts.count += size;
    map_set_number(&self->known, hash, offset);
  }
  return (ir_text)offset;
}

static bool is_static(const ir *self, const ir_node *node, const ir_id *operands) {
  bool computed = node->kind >= IR_CALL && node->kind <= IR_SELECT && node->count > 0 && !node->reference &&
                  !(node->flags & IR_DERIVATIVE);
  bool passes_on = (node->kind == IR_COPY && node->detail) || (node->kind == IR_REGION && node->count);
  bool result = computed || passes_on;
  for (int i = 0; result && i < node->count; i++) {
    result = ir_has(self, operands[i], IR_STATIC);
  }
  return result;
}

ir_id ir_append(ir *self, ir_node node, const ir_id *operands) {
  node.first = (int32_t)self->words.count;
  if (is_static(self, &node, operands)) {
    node.flags |= IR_STATIC;
  }
  for (int i = 0; i < node.count; i++) {
    ARRAY_PUSH(self->words, operands[i]);
    const ir_node *operand = ir_at(self, operands[i]);
    if (ir_is_value(operand) && node.kind != IR_VARYING) {
      node.flags |= operand->flags & IR_DISCARDS;
    }
  }
  ARRAY_PUSH(self->nodes, node);
  return ir_count(self) - 1;
}

bool ir_commutes(const ir *self, const ir_node *node, const ir_id *operands) {
  if (node->kind != IR_OPERATOR || node->count != 2 || !ir_operators[node->detail].commutes) {
    return false;
  }
  ms_type left = ir_type(self, operands[0]);
  ms_type right = ir_type(self, operands[1]);
  bool scales = type_size(left) == 1 || type_size(right) == 1;
  return node->detail != IR_MULTIPLY || scales || !(type_is_matrix(left) || type_is_matrix(right));
}

static uint64_t identity_of(const ir *self, const ir_node *node, const ir_id *operands) {
  uint64_t hash = hash_bytes(node, offsetof(ir_node, first), SEED_NODE);
  // Only the hash is ordered: the node keeps its operands as they were first written, which reads best.
  if (ir_commutes(self, node, operands) && operands[0] > operands[1]) {
    ir_id ordered[] = {operands[1], operands[0]};
    return hash_bytes(ordered, sizeof ordered, hash);
  }
  return node->count ? hash_bytes(operands, (size_t)node->count * sizeof(ir_id), hash) : hash;
}

ir_id ir_share(ir *self, ir_node node, const ir_id *operands) {
  uint64_t hash = node.kind == IR_DECLARATION ? hash_bytes(&node.detail, sizeof node.detail, SEED_NODE)
                                              : identity_of(self, &node, operands);
  ir_id id = (ir_id)map_get_number(&self->known, hash);
  if (!id) {
    id = ir_append(self, node, operands);
    map_set_number(&self->known, hash, (uintptr_t)id);
  }
  return id;
}

ir_id ir_share_constant(ir *self, const ir_constant *constant) {
  int size = type_size(constant->type);
  uint64_t hash = hash_bytes(constant, offsetof(ir_constant, at) + (size_t)size * sizeof(ir_scalar), SEED_CONSTANT);
  ir_id id = (ir_id)map_get_number(&self->known, hash);
  if (!id) {
    id = ir_append(self, (ir_node){.kind = IR_CONSTANT, .type = constant->type, .flags = IR_STATIC}, NULL);
    for (int i = 0; i < size; i++) {
      ARRAY_PUSH(self->words, constant->at[i].i);
    }
    map_set_number(&self->known, hash, (uintptr_t)id);
  }
  return id;
}

bool ir_read_constant(const ir *self, ir_id id, ir_constant *constant) {
  if (ir_at(self, id)->kind != IR_CONSTANT) {
    return false;
  }
  *constant = (ir_constant){.type = ir_type(self, id)};
  memcpy(constant->at, ir_operands(self, id), (size_t)type_size(constant->type) * sizeof(ir_scalar));
  return true;
}
