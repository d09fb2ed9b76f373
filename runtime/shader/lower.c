// Replays a recording into a lowered shader. It is a second pass because folding needs to know what comes later, such
// as whether a variable is ever stored to.
#include "shader/lower.h"

#include "core/error.h"
#include "shader/known_loads.h"
#include "shader/simplify.h"

// Bounds the work for one load in very deep blocks.
enum { MAX_LOAD_RISE = 64 };

// An open region, if or loop.
typedef struct frame {
  ir_kind kind;
  int32_t block;        // where statements go; the enclosing block, if the if or loop was folded away
  ir_id statement;      // 0 if it was folded away
  ir_id loop;           // the innermost one of this region
  size_t region;        // the frame of the region
  bool reachable;       // whether a statement written now could run
  bool other_reachable; // the same for an if's other block: the start of the else, or the end of the first

  // Of a region's frame:
  size_t innermost;   // its innermost open frame
  int32_t last_block; // the latest of its blocks
  int32_t ties;       // its statements that may discard
  bool has_variables;
} frame;

typedef struct variable_state {
  ir_id last_store; // in the whole recording
  size_t region;    // the frame of the region that owns it
  ir_id changed;    // the latest lowered statement that set it
  ir_id load;       // the latest lowered load
} variable_state;

typedef struct lowering {
  lowered_shader *shader;
  ir *graph;
  const ir *recorded;
  bool optimise;
  ir_id *lowered;            // by recorded id
  variable_state *variables; // by recorded id
  known_loads loads;
  ARRAY(frame) frames;
  ARRAY(ir_id) operands; // of the node at hand, lowered
} lowering;

static frame *top(const lowering *self) {
  return &self->frames.items[self->frames.count - 1];
}

static frame *open_region(const lowering *self) {
  return &self->frames.items[top(self)->region];
}

static lowered_block *block_at(const lowering *self, int32_t block) {
  return &self->shader->blocks.items[block];
}

static void push_frame(lowering *self, frame opened) {
  ARRAY_PUSH(self->frames, opened);
  open_region(self)->innermost = self->frames.count - 1;
}

static void add_block(lowering *self, ir_id owner) {
  frame *region = open_region(self);
  int32_t block = (int32_t)self->shader->blocks.count;
  ARRAY_PUSH(self->shader->blocks,
             (lowered_block){.parent = top(self)->block, .region = region->block, .owner = owner});
  block_at(self, region->last_block)->next_in_region = block;
  region->last_block = block;
}

static void tie(lowering *self, int32_t *list, ir_id statement) {
  ARRAY_PUSH(self->shader->ties, (lowered_tie){statement, *list});
  *list = (int32_t)self->shader->ties.count - 1;
}

static void link_statement(lowering *self, ir_id id) {
  lowered_block *block = block_at(self, ir_at(self->graph, id)->block);
  *(block->last ? &ir_at(self->graph, block->last)->next : &block->first) = id;
  block->last = id;
}

// An if or loop joins its block's list only when it ends, so that loads can still be put in front of it.
static ir_id add_statement(lowering *self, ir_node node) {
  node.block = top(self)->block;
  ir_id id = ir_append(self->graph, node, self->operands.items);
  if (node.kind != IR_IF && node.kind != IR_LOOP) {
    link_statement(self, id);
  }
  if (ir_has(self->graph, id, IR_DISCARDS)) {
    tie(self, &open_region(self)->ties, id);
  }
  return id;
}

// Stands for what unreachable code reads.
static ir_id add_zero(lowering *self, ms_type type) {
  ir_id zero = ir_share_constant(self->graph, &(ir_constant){.type = type_element(type)});
  if (!type_length(type)) {
    return zero;
  }
  ARRAY(ir_id) zeros = {0};
  for (int i = 0; i < type_length(type); i++) {
    ARRAY_PUSH(zeros, zero);
  }
  ir_id array =
      ir_share(self->graph, (ir_node){.kind = IR_CONSTRUCT, .type = type, .count = type_length(type)}, zeros.items);
  ARRAY_FREE(zeros);
  return array;
}

static ir_id add_copy(lowering *self, ir_id value, ir_text name) {
  ir_node copy = {.kind = IR_COPY, .type = ir_type(self->graph, value), .count = 1, .detail = name, .name = name};
  return name && type_is_storable(copy.type) ? ir_share(self->graph, copy, &value) : value;
}

// Names a value without hiding it from folding.
static ir_id hint(lowering *self, ir_id value, ir_text name) {
  ir_node *node = ir_at(self->graph, value);
  if (!name || node->kind == IR_CONSTANT || node->name == name) {
    return value;
  }
  if (node->name || !ir_is_value(node) || ir_is_named(node) || node->kind == IR_VARYING) {
    return add_copy(self, value, name);
  }
  node->name = name;
  return value;
}

static void begin_region(lowering *self) {
  int32_t block = (int32_t)self->shader->blocks.count;
  ARRAY_PUSH(self->shader->blocks, (lowered_block){.region = block});
  push_frame(
      self,
      (frame){.kind = IR_BEGIN, .block = block, .region = self->frames.count, .reachable = true, .last_block = block});
}

static ir_id end_region(lowering *self, ir_node node) {
  frame region = *top(self);
  self->frames.count--;
  ir_id result = node.count ? self->operands.items[0] : 0;
  bool matters = region.ties || (region.has_variables && !ir_has(self->graph, result, IR_STATIC));
  if (result && (!block_at(self, region.block)->first || (self->optimise && !matters))) {
    return result;
  }
  node.detail = region.block;
  node.ties = region.ties;
  node.flags = region.ties ? IR_DISCARDS : 0;
  return ir_append(self->graph, node, self->operands.items);
}

static ir_id lower_result(lowering *self, ir_node node) {
  ir_id region = self->operands.items[0];
  ir_id value = self->operands.items[1];
  bool is_static = ir_has(self->graph, value, IR_STATIC);
  bool is_empty = !block_at(self, ir_at(self->graph, region)->detail)->first;
  if (is_empty || (is_static && !ir_has(self->graph, region, IR_DISCARDS))) {
    return value;
  }
  node.flags = is_static ? IR_STATIC : 0;
  return ir_share(self->graph, node, self->operands.items);
}

// Without a variable of its own, such a value could outlast a store only in a copy of the whole array.
static bool reads_element(const ir *graph, ir_id value) {
  if (ir_at(graph, value)->kind != IR_INDEX) {
    return false;
  }
  const ir_node *whole = ir_at(graph, ir_operands(graph, value)[0]);
  return whole->kind == IR_LOAD && type_length(whole->type);
}

static ir_id lower_variable(lowering *self, ir_node node, variable_state *variable) {
  ir_id initial = self->operands.items[0];
  if (!top(self)->reachable) {
    return add_zero(self, node.type);
  }
  if (self->optimise && !variable->last_store && !ir_has(self->graph, initial, IR_DISCARDS) &&
      !reads_element(self->graph, initial)) {
    return hint(self, initial, node.name);
  }
  open_region(self)->has_variables = true;
  variable->region = top(self)->region;
  variable->changed = add_statement(self, node);
  return variable->changed;
}

// A load rises out of the blocks that cannot have changed its variable. That lets equal reads be one value, and what
// depends on them leave loops and, if it takes derivatives, branches.
static int32_t block_for_load(const lowering *self, int32_t block, const variable_state *variable, bool is_final) {
  for (int i = 0; i < MAX_LOAD_RISE; i++) {
    ir_id owner = block_at(self, block)->owner;
    if (owner < variable->changed || (ir_at(self->graph, owner)->kind == IR_LOOP && !is_final)) {
      break;
    }
    block = block_at(self, block)->parent;
  }
  return block;
}

static ir_id lower_load(lowering *self, ir_node node, ir_id recorded) {
  variable_state *variable = &self->variables[ir_at(self->recorded, recorded)->reference];
  if (!variable->changed) {
    return node.reference; // the value that took the variable's place
  }
  bool is_open =
      variable->region < self->frames.count &&
      self->frames.items[variable->region].block == block_at(self, ir_at(self->graph, node.reference)->block)->region;
  // A load whose region has ended is put in main's block, which scheduling reports if the load is live.
  const frame *at = &self->frames.items[is_open ? self->frames.items[variable->region].innermost : 0];
  if (is_open && !at->reachable) {
    return add_zero(self, node.type);
  }
  node.block = block_for_load(self, at->block, variable, variable->last_store < recorded);
  if (variable->load < variable->changed || ir_at(self->graph, variable->load)->block != node.block) {
    variable->load = ir_append(self->graph, node, NULL);
    link_statement(self, variable->load);
  }
  return variable->load;
}

static void lower_store(lowering *self, ir_node node, variable_state *variable) {
  if (!top(self)->reachable || !variable->changed) {
    return;
  }
  ms_type type = ir_type(self->graph, node.reference);
  bool is_component = node.count == 2 && !type_is_matrix(type) && !type_length(type);
  int size = is_component ? 1 : type_rows(type_element(type));
  if (node.detail == swizzle_first(size)) {
    node.detail = 0;
  }
  if (node.count == 2) {
    self->operands.items[1] = legalise_index(self->graph, node.reference, self->operands.items[1]);
  }
  variable->changed = add_statement(self, node);
  tie(self, &ir_at(self->graph, node.reference)->ties, variable->changed);
}

// A load that nothing uses is dropped, and any other access stays.
static ir_id lower_access(lowering *self, ir_node node) {
  if (!top(self)->reachable) {
    return node.type ? add_zero(self, node.type) : 0;
  }
  open_region(self)->has_variables = true;
  node.flags = node.form == MS_ACCESS_LOAD ? 0 : IR_DISCARDS;
  const ir_id *operands = self->operands.items;
  bool may_repeat = self->optimise && node.form == MS_ACCESS_LOAD;
  ir_id id = may_repeat ? known_loads_find(&self->loads, self->shader, top(self)->block, operands[0], operands[1]) : 0;
  if (!id) {
    id = add_statement(self, node);
    known_loads_note(&self->loads, self->graph, id);
  }
  return id;
}

static bool read_operand(const lowering *self, int index, ir_constant *constant) {
  return self->optimise && ir_read_constant(self->graph, self->operands.items[index], constant);
}

static frame nested_frame(const lowering *self, ir_kind kind) {
  const frame *outer = top(self);
  return (frame){.kind = kind, .block = outer->block, .loop = outer->loop, .region = outer->region};
}

static void open_statement(lowering *self, ir_node node, frame *opened) {
  node.detail = (int32_t)self->shader->blocks.count;
  opened->statement = add_statement(self, node);
  opened->block = node.detail;
  opened->reachable = opened->other_reachable = true;
  add_block(self, opened->statement);
}

static void begin_if(lowering *self, ir_node node) {
  frame opened = nested_frame(self, IR_IF);
  ir_constant condition;
  if (top(self)->reachable && read_operand(self, 0, &condition)) {
    opened.reachable = condition.at[0].u != 0;
    opened.other_reachable = !opened.reachable;
  } else if (top(self)->reachable) {
    open_statement(self, node, &opened);
    add_block(self, opened.statement);
  }
  push_frame(self, opened);
}

static void begin_else(lowering *self) {
  frame *opened = top(self);
  opened->kind = IR_ELSE;
  opened->block += opened->statement != 0;
  bool completed = opened->reachable;
  opened->reachable = opened->other_reachable;
  opened->other_reachable = completed;
}

static ir_id begin_loop(lowering *self, ir_node node) {
  frame opened = nested_frame(self, IR_LOOP);
  ir_constant from;
  ir_constant below;
  bool is_empty = read_operand(self, 0, &from) && read_operand(self, 1, &below) && from.at[0].i >= below.at[0].i;
  if (top(self)->reachable && !is_empty) {
    open_statement(self, node, &opened);
    opened.loop = opened.statement;
  }
  push_frame(self, opened);
  return opened.statement ? opened.statement : add_zero(self, MS_TYPE_INT);
}

static void end_block(lowering *self) {
  frame closed = *top(self);
  self->frames.count--;
  open_region(self)->innermost = self->frames.count - 1;
  if (closed.statement) {
    link_statement(self, closed.statement);
  }
  if (closed.kind != IR_LOOP) {
    top(self)->reachable = closed.reachable || closed.other_reachable;
  }
}

static void lower_jump(lowering *self, ir_node node) {
  if (!top(self)->reachable) {
    return;
  }
  node.flags = node.kind == IR_DISCARD ? IR_DISCARDS : 0;
  ir_id id = add_statement(self, node);
  if (node.kind != IR_DISCARD) {
    tie(self, &ir_at(self->graph, top(self)->loop)->ties, id);
  }
  top(self)->reachable = false;
}

static bool is_in_place(const lowering *self, ir_kind kind) {
  const frame *opened = top(self);
  switch (kind) {
  case IR_REGION:
    return opened->kind == IR_BEGIN;
  case IR_ELSE:
    return opened->kind == IR_IF;
  case IR_END:
    return opened->kind != IR_BEGIN && opened->kind != IR_NONE;
  case IR_BREAK:
  case IR_CONTINUE:
    return opened->kind != IR_NONE && (opened->loop || !opened->reachable);
  default:
    return opened->kind != IR_NONE || kind < IR_VARIABLE || kind > IR_DISCARD;
  }
}

// The recorded node with its texts and ids made the lowered shader's. Its operands are left in self->operands.
static ir_node translate(lowering *self, ir_id id) {
  ir_node node = *ir_at(self->recorded, id);
  node.flags &= IR_DERIVATIVE | IR_BRANCHES | IR_FLAT;
  node.reference = self->lowered[node.reference];
  node.name = node.kind == IR_VARIABLE ? ir_intern(self->graph, ir_string(self->recorded, node.name)) : 0;
  if (ir_has_text(&node)) {
    node.detail = ir_intern(self->graph, ir_string(self->recorded, node.detail));
  }
  self->operands.count = 0;
  for (int i = 0; i < node.count; i++) {
    ARRAY_PUSH(self->operands, self->lowered[ir_operands(self->recorded, id)[i]]);
  }
  return node;
}

static void lower_statement(lowering *self, ir_node node, ir_id id) {
  switch (node.kind) {
  case IR_BEGIN:
    begin_region(self);
    break;
  case IR_STORE:
    lower_store(self, node, &self->variables[ir_at(self->recorded, id)->reference]);
    break;
  case IR_IF:
    begin_if(self, node);
    break;
  case IR_ELSE:
    begin_else(self);
    break;
  case IR_END:
    end_block(self);
    break;
  case IR_EFFECT:
    if (ir_has(self->graph, self->operands.items[0], IR_DISCARDS) ||
        (node.stage == MS_STAGE_COMPUTE && ir_at(self->graph, self->operands.items[0])->kind == IR_REGION)) {
      ir_share(self->graph, node, self->operands.items);
    }
    break;
  case IR_ASSIGN:
  case IR_RETURN:
    ir_append(self->graph, node, self->operands.items);
    break;
  default:
    lower_jump(self, node);
  }
}

static ir_id lower_node(lowering *self, ir_id id) {
  ir_constant constant;
  if (ir_read_constant(self->recorded, id, &constant)) {
    return ir_share_constant(self->graph, &constant);
  }
  ir_node node = translate(self, id);
  switch (node.kind) {
  case IR_DECLARATION:
  case IR_FIELD:
  case IR_STRUCT:
  case IR_FUNCTION:
    return ir_share(self->graph, node, self->operands.items);
  case IR_COPY:
    return add_copy(self, self->operands.items[0], node.detail);
  case IR_REGION:
    return end_region(self, node);
  case IR_RESULT:
    return lower_result(self, node);
  case IR_VARIABLE:
    return lower_variable(self, node, &self->variables[id]);
  case IR_LOAD:
    return lower_load(self, node, id);
  case IR_ACCESS:
    return lower_access(self, node);
  case IR_LOOP:
    return begin_loop(self, node);
  default:
    if (ir_is_value(&node)) {
      return legalise_value(self->graph, node, self->operands.items, self->optimise);
    }
    lower_statement(self, node, id);
    return 0;
  }
}

static bool lower_all(lowering *self) {
  for (ir_id id = 1; id < ir_count(self->recorded); id++) {
    if (ir_at(self->recorded, id)->kind == IR_STORE) {
      self->variables[ir_at(self->recorded, id)->reference].last_store = id;
    }
  }
  for (ir_id id = 1; id < ir_count(self->recorded); id++) {
    if (!is_in_place(self, ir_at(self->recorded, id)->kind)) {
      return error_set("a shader statement is outside the block that it belongs in");
    }
    self->lowered[id] = lower_node(self, id);
  }
  return self->frames.count == 1 || error_set("a shader block was begun and never ended");
}

bool lower_shader(lowered_shader *self, const ir *recorded, bool optimise) {
  *self = (lowered_shader){0};
  ir_init(&self->graph);
  ARRAY_PUSH(self->blocks, (lowered_block){0});
  ARRAY_PUSH(self->ties, (lowered_tie){0});

  lowering state = {.shader = self, .graph = &self->graph, .recorded = recorded, .optimise = optimise};
  state.lowered = memory_zeroed(recorded->nodes.count, sizeof *state.lowered);
  state.variables = memory_zeroed(recorded->nodes.count, sizeof *state.variables);
  ARRAY_PUSH(state.frames, (frame){.kind = IR_NONE});
  ARRAY_RESERVE(state.operands, 4);
  bool ok = lower_all(&state);
  free(state.lowered);
  free(state.variables);
  map_free(&state.loads.latest);
  ARRAY_FREE(state.frames);
  ARRAY_FREE(state.operands);
  return ok;
}

void lowered_shader_free(lowered_shader *self) {
  ir_free(&self->graph);
  ARRAY_FREE(self->blocks);
  ARRAY_FREE(self->ties);
}
