// For one function of a stage: which nodes are printed, in which scope, in which order, and which get a temporary.
#pragma once

#include "shader/lower.h"

enum { SCHEDULE_MAIN = 1 };

// A pair of braces in the output, or one side of a branching select. A region has none of its own: its statements
// join the scope that it is placed in. 0 is no scope.
typedef struct schedule_scope {
  int32_t parent, depth;
  int32_t skip; // a farther ancestor, for finding common ones in logarithmic time
  int32_t loop; // the innermost loop body that it is or lies in
  ir_id owner;  // the if, loop or select
  ir_id first, last;
  int32_t end;     // the line that closes it
  int32_t printed; // how many statements and temporaries lie directly in it
} schedule_scope;

typedef struct schedule_node {
  bool live;
  bool yields;    // a region whose result is used, and not only its effect
  bool hoisted;   // it takes derivatives, or is a region that does
  bool shared;    // its text would be evaluated more than once, or in another scope, if it were inlined
  bool temporary; // it has a line and a name of its own
  bool spread;    // a select that is printed as if and else
  bool visited;
  int32_t floor; // the innermost block with a load or counter that it depends on
  int32_t scope;
  int32_t inner; // the first of the scopes that it owns
  int32_t uses;
  int32_t line;
  ir_id next;   // in its scope
  ir_id target; // for a spread select, the enclosing one whose temporary it assigns
} schedule_node;

typedef struct schedule_line {
  ir_id node;
  int32_t closes; // the scope of `node` that ends here, or 0 for the node's own line
} schedule_line;

typedef struct schedule {
  const lowered_shader *shader;
  const ir *graph;
  ms_stage stage;
  int function; // its number
  ir_id count;  // of nodes, when the schedule was made
  bool discards;
  schedule_node *nodes;
  ARRAY(schedule_scope) scopes;
  ARRAY(schedule_line) lines;
} schedule;

void schedule_free(schedule *self);

// Reports a load or counter that is used where it does not exist, and returns false.
bool schedule_fail_escape(void);
// The outermost loop body that holds `scope` and lies inside its ancestor `outer`, or 0.
int32_t schedule_loop_between(const schedule *self, int32_t scope, int32_t outer);

// Derivatives are undefined once a neighbouring pixel has been discarded, so those that can be are taken first.
static inline bool schedule_precedes_discards(const schedule *self, ir_id id) {
  const schedule_node *placed = &self->nodes[id];
  return self->discards && placed->hoisted && !placed->floor && !ir_has(self->graph, id, IR_DISCARDS);
}

static inline schedule_scope *schedule_scope_at(const schedule *self, int32_t scope) {
  return &self->scopes.items[scope];
}

static inline int32_t schedule_depth(const schedule *self, int32_t scope) {
  return schedule_scope_at(self, scope)->depth;
}

// Whether it is a value or statement of this stage.
static inline bool schedule_has(const schedule *self, ir_id id) {
  return self->nodes[id].live && ir_at(self->graph, id)->kind >= IR_CONSTANT;
}

static inline bool schedule_is_root(const schedule *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  return node->kind >= IR_EFFECT && node->stage == self->stage && node->slot == self->function;
}

// How many of its operands this stage evaluates.
static inline int schedule_operand_count(const schedule *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  bool is_input = node->kind == IR_VARYING && self->stage == MS_STAGE_FRAGMENT;
  return is_input || (node->kind == IR_REGION && !self->nodes[id].yields) ? 0 : node->count;
}

// Where the node evaluates one of its operands.
static inline int32_t schedule_use_scope(const schedule *self, ir_id id, int operand) {
  bool is_side = operand > 0 && ir_has(self->graph, id, IR_BRANCHES);
  return is_side ? self->nodes[id].inner + operand - 1 : self->nodes[id].scope;
}

// Whether the value costs nothing beyond its operands, so that each use repeats its text.
static inline bool schedule_is_view(const schedule *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  return node->kind == IR_VARYING || node->type == MS_TYPE_OPAQUE ||
         (!node->name && (node->kind == IR_SWIZZLE || node->kind == IR_REGION));
}
