// Gives each live node a scope, after Click, "Global Code Motion / Global Value Numbering" (1995): an ascending pass
// finds how far out each value may go, and a descending pass how far in.
#include "shader/schedule_passes.h"

// Values sink no deeper, so that a long chain of selects or regions does not nest without end.
enum { MAX_SINK_DEPTH = 32 };

typedef struct block_state {
  int32_t scope;
  // Of a region's top block:
  int32_t floor;   // the innermost block of another region that it depends on
  bool derivative; // whether a derivative is bound to its loads or counters
} block_state;

typedef struct placer {
  schedule *schedule;
  const ir *graph;
  const lowered_block *blocks;
  block_state *states;
} placer;

// The inner of two floors. If they are in different regions, the inner region now depends on the outer floor too.
static int32_t join_floors(placer *self, int32_t a, int32_t b) {
  int32_t inner = a > b ? a : b;
  int32_t outer = a > b ? b : a;
  int32_t joined = inner;
  while (outer && self->blocks[outer].region != self->blocks[inner].region && outer < self->blocks[inner].region) {
    int32_t *floor = &self->states[self->blocks[inner].region].floor;
    inner = *floor > outer ? *floor : outer;
    outer = *floor > outer ? outer : *floor;
    *floor = inner;
  }
  return joined;
}

static void find_floor(placer *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  schedule_node *placed = &self->schedule->nodes[id];
  int32_t floor = node->kind == IR_REGION ? node->detail : node->block;
  // What a result takes from inside its region is no limit to it, since it goes wherever the region does.
  int32_t own = node->kind == IR_RESULT ? ir_at(self->graph, ir_operands(self->graph, id)[0])->detail : 0;
  for (int i = 0; i < schedule_operand_count(self->schedule, id); i++) {
    int32_t needed = self->schedule->nodes[ir_operands(self->graph, id)[i]].floor;
    floor = needed == own ? floor : join_floors(self, floor, needed);
  }
  bool derivative = (node->flags & IR_DERIVATIVE) != 0;
  if (node->kind == IR_REGION) {
    floor = self->states[node->detail].floor;
    derivative = self->states[node->detail].derivative;
  }
  placed->floor = node->kind == IR_LOOP ? node->detail : floor;
  placed->hoisted = derivative && self->schedule->stage == MS_STAGE_FRAGMENT;
  if (placed->hoisted) {
    self->states[self->blocks[floor].region].derivative = true;
  }
}

// The skip pointers are those of Myers, "An applicative random-access stack" (1983).
static int32_t add_scope(schedule *self, int32_t parent, ir_id owner) {
  int32_t index = (int32_t)self->scopes.count;
  const schedule_scope *above = schedule_scope_at(self, parent);
  const schedule_scope *skipped = schedule_scope_at(self, above->skip);
  bool merges = above->depth - skipped->depth == skipped->depth - schedule_scope_at(self, skipped->skip)->depth;
  schedule_scope scope = {.parent = parent, .depth = above->depth + 1, .owner = owner};
  scope.skip = merges ? skipped->skip : parent;
  scope.loop = ir_at(self->graph, owner)->kind == IR_LOOP ? index : above->loop;
  ARRAY_PUSH(self->scopes, scope);
  if (owner && !self->nodes[owner].inner) {
    self->nodes[owner].inner = index;
  }
  return index;
}

// The scope itself, if it is no deeper than that.
static int32_t ancestor_at(const schedule *self, int32_t scope, int32_t depth) {
  while (schedule_depth(self, scope) > depth) {
    const schedule_scope *at = schedule_scope_at(self, scope);
    scope = schedule_depth(self, at->skip) >= depth ? at->skip : at->parent;
  }
  return scope;
}

static int32_t common_ancestor(const schedule *self, int32_t a, int32_t b) {
  a = ancestor_at(self, a, schedule_depth(self, b));
  b = ancestor_at(self, b, schedule_depth(self, a));
  while (a != b) {
    const schedule_scope *first = schedule_scope_at(self, a);
    const schedule_scope *second = schedule_scope_at(self, b);
    a = first->skip == second->skip ? first->parent : first->skip;
    b = first->skip == second->skip ? second->parent : second->skip;
  }
  return a;
}

static bool encloses(const schedule *self, int32_t outer, int32_t scope) {
  return outer && ancestor_at(self, scope, schedule_depth(self, outer)) == outer;
}

static int32_t choose_scope(const schedule *self, ir_id id, int32_t floor, int32_t used) {
  if (ir_has(self->graph, id, IR_DISCARDS)) {
    return used;
  }
  if (self->nodes[id].hoisted) {
    return floor;
  }
  int32_t limit = schedule_depth(self, floor) > MAX_SINK_DEPTH ? schedule_depth(self, floor) : MAX_SINK_DEPTH;
  int32_t scope = ancestor_at(self, used, limit);
  int32_t loop = schedule_loop_between(self, scope, floor);
  return loop ? schedule_scope_at(self, loop)->parent : scope;
}

static void attach_region(placer *self, int32_t top, int32_t scope) {
  self->states[top].scope = scope;
  for (int32_t block = self->blocks[top].next_in_region; block; block = self->blocks[block].next_in_region) {
    int32_t parent = self->states[self->blocks[block].parent].scope;
    self->states[block].scope = add_scope(self->schedule, parent, self->blocks[block].owner);
  }
}

// Until now, the node's `scope` was the innermost one that holds all its uses.
static bool place_node(placer *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  schedule_node *placed = &self->schedule->nodes[id];
  int32_t used = placed->scope;
  int32_t floor = self->states[placed->floor].scope;
  if (used && !encloses(self->schedule, floor, used)) {
    return false;
  }
  if (ir_is_statement(node)) {
    placed->scope = self->states[node->block].scope;
    int32_t declared = self->states[ir_at(self->graph, node->reference)->block].scope;
    return placed->scope && encloses(self->schedule, declared, placed->scope);
  }
  placed->scope = choose_scope(self->schedule, id, floor, used);
  placed->shared = placed->uses > 1 || placed->scope != used || schedule_precedes_discards(self->schedule, id);
  if (node->kind == IR_REGION) {
    attach_region(self, node->detail, placed->scope);
  } else if (node->flags & IR_BRANCHES) {
    add_scope(self->schedule, placed->scope, id);
    add_scope(self->schedule, placed->scope, id);
  }
  return true;
}

static void count_uses(schedule *self, ir_id id) {
  int32_t uses = self->nodes[id].shared && schedule_is_view(self, id) ? 2 : 1;
  for (int i = 0; i < schedule_operand_count(self, id); i++) {
    schedule_node *operand = &self->nodes[ir_operands(self->graph, id)[i]];
    int32_t scope = schedule_use_scope(self, id, i);
    operand->scope = operand->scope ? common_ancestor(self, operand->scope, scope) : scope;
    operand->uses += uses;
  }
}

bool schedule_place(schedule *self) {
  placer state = {.schedule = self, .graph = self->graph, .blocks = self->shader->blocks.items};
  state.states = memory_zeroed(self->shader->blocks.count, sizeof *state.states);
  ARRAY_PUSH(self->scopes, (schedule_scope){0});
  state.states[0].scope = add_scope(self, 0, 0);
  for (ir_id id = 1; id < self->count; id++) {
    if (schedule_has(self, id)) {
      find_floor(&state, id);
    }
  }
  // A region's id is above those of its statements, so its blocks have scopes before anything is used in them.
  bool ok = true;
  for (ir_id id = self->count - 1; ok && id > 0; id--) {
    if (schedule_has(self, id)) {
      ok = place_node(&state, id);
      count_uses(self, id);
    }
  }
  free(state.states);
  return ok || schedule_fail_escape();
}
