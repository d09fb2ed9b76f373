// A shader as a list of nodes in which operands precede their users, so that every pass is a loop over ids.
#pragma once

#include "core/map.h"
#include "core/memory.h"
#include "shader/type.h"

typedef int32_t ir_id;   // 0 is no node
typedef int32_t ir_text; // 0 is no text

// Each comment gives the operands, then what `detail` holds.
typedef enum ir_kind {
  IR_NONE,
  IR_DECLARATION, // needs; its text
  IR_FIELD,       // ; its name
  IR_STRUCT,      // fields; its name
  IR_FUNCTION,    // parameters; its name

  IR_CONSTANT,
  IR_SYMBOL,    // ; its text
  IR_BUILTIN,   // ; an ms_builtin
  IR_RESOURCE,  // ; a hint for its name
  IR_MEMBER,    // block; its name
  IR_READ,      // table, row
  IR_CALL,      // arguments; the function's name
  IR_OPERATOR,  // one or two; an ir_operator
  IR_CONSTRUCT, // parts
  IR_SWIZZLE,   // vector; a swizzle
  IR_INDEX,     // whole, index
  IR_SELECT,    // condition, when true, when false
  IR_VARYING,   // the vertex stage's value; as recorded, a hint for its name
  IR_COPY,      // a value that gets a temporary, and that folding cannot see through; its name
  IR_RESULT,    // a region, and one of its several results
  IR_REGION,    // the result, if any; its top block

  IR_VARIABLE, // initial value
  IR_LOAD,
  IR_STORE,  // value, and perhaps an index; a swizzle or 0
  IR_ACCESS, // memory, index and values, as far as it takes them. As an operand it is the word that it read.
  IR_IF,     // condition; its first block, which the else block follows
  IR_LOOP,   // from, below; its block. As an operand it is the counter.
  IR_BREAK,
  IR_CONTINUE,
  IR_DISCARD,
  IR_EFFECT, // region
  IR_ASSIGN, // value, target
  IR_EXPORT, // a value that the vertex stage writes to a varying
  IR_RETURN, // a function's result

  // Only as recorded: lowering turns these into blocks.
  IR_BEGIN,
  IR_ELSE,
  IR_END,
} ir_kind;

enum {
  IR_DERIVATIVE = 1, // a call that takes derivatives
  IR_BRANCHES = 2,   // a select that evaluates only one side
  IR_FLAT = 4,       // a varying that is not interpolated
  IR_DISCARDS = 8,   // evaluating it may discard the fragment or write memory, so it can be neither dropped nor hoisted
  IR_STATIC = 16,    // it may print as a constant expression, which the driver evaluates while compiling
};

typedef struct ir_node {
  uint8_t kind, stage;
  uint16_t flags;
  uint32_t type;
  uint16_t form; // a resource's ms_resource_kind, an ms_access, or whether a function is public
  uint16_t slot; // a resource's; or the number of the function that it is or belongs to, which is 0 for main()
  int32_t count; // of operands
  int32_t detail;
  ir_id reference; // the declaration or struct that it needs, or the variable of a load or store

  // The rest is no part of a value's identity.
  int32_t first; // where its operands, or a constant's components, start in `words`
  ir_text name;
  int32_t block; // of a lowered statement
  ir_id next;    // in that block
  int32_t ties;  // the head of a list in lowered_shader.ties
} ir_node;

typedef struct ir {
  ARRAY(ir_node) nodes;
  ARRAY(int32_t) words;
  ARRAY(char) texts;
  map known; // the hash of a shared node or a text, to its id
} ir;

// A bool is 0 or 1.
typedef union ir_scalar {
  float f;
  int32_t i;
  uint32_t u;
} ir_scalar;

typedef struct ir_constant {
  ms_type type;
  ir_scalar at[16];
} ir_constant;

typedef enum ir_operator {
  IR_NEGATE,
  IR_NOT,
  IR_COMPLEMENT,
  IR_MULTIPLY,
  IR_DIVIDE,
  IR_REMAINDER,
  IR_ADD,
  IR_SUBTRACT,
  IR_SHIFT_LEFT,
  IR_SHIFT_RIGHT,
  IR_BIT_AND,
  IR_BIT_XOR,
  IR_BIT_OR,
  IR_LESS,
  IR_GREATER,
  IR_LESS_EQUAL,
  IR_GREATER_EQUAL,
  IR_EQUAL,
  IR_NOT_EQUAL,
  IR_AND,
  IR_XOR,
  IR_OR,
  IR_OPERATOR_COUNT,
} ir_operator;

typedef struct ir_operator_info {
  char symbol[3];
  uint8_t precedence; // higher binds tighter
  bool commutes;
} ir_operator_info;

enum { IR_PRECEDENCE_ANY, IR_PRECEDENCE_SELECT, IR_PRECEDENCE_PREFIX = 13, IR_PRECEDENCE_POSTFIX };

extern const ir_operator_info ir_operators[IR_OPERATOR_COUNT];

typedef struct ir_builtin_info {
  const char *name;
  ms_type type;
} ir_builtin_info;

// By ms_builtin.
extern const ir_builtin_info ir_builtins[];

void ir_init(ir *self);
void ir_free(ir *self);
uint64_t ir_hash(const ir *self, uint64_t seed);

// NULL and "" are no text.
ir_text ir_intern(ir *self, const char *text);

// These move the nodes and the words, so `operands` must not point into them.
ir_id ir_append(ir *self, ir_node node, const ir_id *operands);
// Appends the node unless an equal one exists.
ir_id ir_share(ir *self, ir_node node, const ir_id *operands);
ir_id ir_share_constant(ir *self, const ir_constant *constant);

// False if the node is not a constant.
bool ir_read_constant(const ir *self, ir_id id, ir_constant *constant);
// Whether the node is an operator whose two operands may be swapped.
bool ir_commutes(const ir *self, const ir_node *node, const ir_id *operands);

static inline ir_id ir_count(const ir *self) {
  return (ir_id)self->nodes.count;
}

static inline ir_node *ir_at(const ir *self, ir_id id) {
  return &self->nodes.items[id];
}

static inline ms_type ir_type(const ir *self, ir_id id) {
  return (ms_type)ir_at(self, id)->type;
}

static inline const ir_id *ir_operands(const ir *self, ir_id id) {
  return &self->words.items[ir_at(self, id)->first];
}

static inline const char *ir_string(const ir *self, ir_text text) {
  return &self->texts.items[text];
}

static inline bool ir_has(const ir *self, ir_id id, unsigned flag) {
  return (ir_at(self, id)->flags & flag) != 0;
}

static inline bool ir_is_value(const ir_node *node) {
  return node->kind >= IR_CONSTANT && node->kind <= IR_REGION;
}

// Whether it stands for something that has a name before any code runs.
static inline bool ir_is_named(const ir_node *node) {
  return node->kind >= IR_SYMBOL && node->kind <= IR_MEMBER;
}

static inline bool ir_has_text(const ir_node *node) {
  return (node->kind >= IR_DECLARATION && node->kind <= IR_FUNCTION) || node->kind == IR_SYMBOL ||
         node->kind == IR_RESOURCE || node->kind == IR_MEMBER || node->kind == IR_CALL || node->kind == IR_VARYING ||
         node->kind == IR_COPY;
}

static inline bool ir_is_statement(const ir_node *node) {
  return node->kind >= IR_VARIABLE;
}

// A swizzle is its size in three bits, and then two bits a component. 0 is the empty one.
static inline int swizzle_size(int32_t swizzle) {
  return swizzle & 7;
}

static inline int swizzle_at(int32_t swizzle, int position) {
  return (swizzle >> (3 + 2 * position)) & 3;
}

static inline int32_t swizzle_append(int32_t swizzle, int component) {
  return (swizzle | component << (3 + 2 * swizzle_size(swizzle))) + 1;
}

// The first `size` components, in order.
static inline int32_t swizzle_first(int size) {
  int32_t swizzle = 0;
  for (int i = 0; i < size; i++) {
    swizzle = swizzle_append(swizzle, i);
  }
  return swizzle;
}
