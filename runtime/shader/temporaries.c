// Decides which values are inlined into their user's text, and which get a line and a name of their own.
#include "shader/schedule_passes.h"

#include <string.h>

// In estimated characters. Every level adds to the estimate, so this also bounds the depth of an expression.
enum { MAX_INLINE_LENGTH = 90, NAME_LENGTH = 5, READ_LENGTH = 30 };

// What a value's text is like when inlined.
typedef struct inline_text {
  size_t length;
  bool derivative;
} inline_text;

typedef struct chooser {
  schedule *schedule;
  const ir *graph;
  inline_text *texts;
} chooser;

// Whether its text is a name or literal already.
static bool is_atom(const schedule *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  return self->nodes[id].temporary || !ir_is_value(node) || ir_is_named(node) ||
         (node->kind == IR_CONSTANT && !type_is_matrix(node->type)) ||
         (node->kind == IR_VARYING && self->stage == MS_STAGE_FRAGMENT);
}

static bool can_hold(const schedule *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  return !is_atom(self, id) && type_is_storable(node->type) && (node->kind != IR_REGION || self->nodes[id].yields);
}

static void give_line(chooser *self, ir_id id) {
  schedule_node *placed = &self->schedule->nodes[id];
  placed->temporary = true;
  schedule_scope_at(self->schedule, placed->scope)->printed++;
  self->texts[id] = (inline_text){.length = NAME_LENGTH};
}

static void hold(chooser *self, ir_id id) {
  if (can_hold(self->schedule, id)) {
    give_line(self, id);
  }
}

static size_t own_length(const ir *graph, const ir_node *node) {
  size_t separators = 2 * (size_t)node->count;
  switch (node->kind) {
  case IR_CONSTANT:
    return NAME_LENGTH * (size_t)type_size(node->type);
  case IR_BUILTIN:
    return strlen(ir_builtins[node->detail].name);
  case IR_READ:
    return READ_LENGTH;
  case IR_SYMBOL:
  case IR_RESOURCE:
  case IR_MEMBER:
  case IR_CALL:
    return strlen(ir_string(graph, node->detail)) + separators + 1;
  case IR_OPERATOR:
  case IR_SWIZZLE:
  case IR_REGION:
    return separators + 1;
  default:
    return NAME_LENGTH + separators;
  }
}

static inline_text measure(const chooser *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  inline_text text = {own_length(self->graph, node), (node->flags & IR_DERIVATIVE) != 0};
  for (int i = 0; i < schedule_operand_count(self->schedule, id); i++) {
    const inline_text *operand = &self->texts[ir_operands(self->graph, id)[i]];
    text.length += operand->length;
    text.derivative = text.derivative || operand->derivative;
  }
  return text;
}

// Holds the longest operands until the text fits.
static void shorten(chooser *self, ir_id id) {
  while (measure(self, id).length > MAX_INLINE_LENGTH) {
    ir_id longest = 0;
    for (int i = 0; i < schedule_operand_count(self->schedule, id); i++) {
      ir_id operand = ir_operands(self->graph, id)[i];
      size_t length = self->texts[operand].length;
      if (can_hold(self->schedule, operand) && length > 4 * (size_t)NAME_LENGTH &&
          length > self->texts[longest].length) {
        longest = operand;
      }
    }
    if (!longest) {
      return;
    }
    give_line(self, longest);
  }
}

// Holds the operands that GLSL would otherwise evaluate too often, or not always.
static void hold_eager_operands(chooser *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  const ir_id *operands = ir_operands(self->graph, id);
  bool short_circuits = node->kind == IR_OPERATOR && (node->detail == IR_AND || node->detail == IR_OR);
  if (node->kind == IR_LOOP || (short_circuits && self->texts[operands[1]].derivative)) {
    hold(self, operands[1]);
  } else if (node->kind == IR_SELECT) {
    hold(self, operands[1]);
    hold(self, operands[2]);
  }
}

static void spread_if_needed(chooser *self, ir_id id) {
  schedule_node *select = &self->schedule->nodes[id];
  schedule_scope *sides = schedule_scope_at(self->schedule, select->inner);
  if (!sides[0].printed && !sides[1].printed && measure(self, id).length <= MAX_INLINE_LENGTH) {
    return;
  }
  select->spread = true;
  give_line(self, id);
  for (int i = 0; i < 2; i++) {
    ir_id operand = ir_operands(self->graph, id)[i + 1];
    schedule_node *side = &self->schedule->nodes[operand];
    if (side->spread && !side->shared && !ir_at(self->graph, operand)->name) {
      side->target = id;
    } else {
      sides[i].printed++; // the assignment of the result
    }
  }
}

static void choose(chooser *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  schedule_node *placed = &self->schedule->nodes[id];
  if (node->flags & IR_BRANCHES) {
    spread_if_needed(self, id);
  } else {
    hold_eager_operands(self, id);
    shorten(self, id);
  }
  if (ir_is_statement(node)) {
    self->texts[id].length = NAME_LENGTH;
    placed->temporary = node->kind == IR_ACCESS && placed->uses > 0;
    schedule_scope_at(self->schedule, placed->scope)->printed += node->kind != IR_LOAD;
  } else if (!placed->temporary) {
    self->texts[id] = measure(self, id);
    if (!schedule_is_view(self->schedule, id) && (placed->shared || node->name || node->kind == IR_COPY)) {
      hold(self, id);
    }
  }
}

void schedule_choose_temporaries(schedule *self) {
  chooser state = {self, self->graph, memory_zeroed((size_t)self->count, sizeof(inline_text))};
  for (ir_id id = 1; id < self->count; id++) {
    if (schedule_has(self, id)) {
      choose(&state, id);
    }
  }
  free(state.texts);
}
