#include "shader/emit_function.h"

#include "shader/emit_body.h"
#include "shader/emit_expression.h"

static bool needs_name(const printer *self, schedule_line line) {
  const schedule_node *placed = &self->schedule->nodes[line.node];
  return !line.closes && (placed->temporary || ir_at(self->graph, line.node)->kind == IR_VARIABLE);
}

// Loops at one depth of nesting share a name.
static void name_counters(printer *self) {
  static const char *const wishes[] = {"i", "j", "k"};
  ARRAY(ir_id) first_at_depth = {0};
  size_t depth = 0;
  for (size_t i = 0; i < self->schedule->lines.count; i++) {
    schedule_line line = self->schedule->lines.items[i];
    if (ir_at(self->graph, line.node)->kind != IR_LOOP) {
      continue;
    }
    if (line.closes) {
      depth--;
    } else if (depth < first_at_depth.count) {
      self->identifier_of[line.node] = self->identifier_of[first_at_depth.items[depth++]];
    } else {
      emit_set_name(self, line.node, names_claim(&self->names, "", wishes[depth++ % COUNT_OF(wishes)]));
      ARRAY_PUSH(first_at_depth, line.node);
    }
  }
  ARRAY_FREE(first_at_depth);
}

// Users' names are claimed first, so that they are the last to be changed.
static void name_locals(printer *self) {
  const schedule *stage = self->schedule;
  for (size_t i = 0; i < stage->lines.count; i++) {
    ir_id id = stage->lines.items[i].node;
    const ir_node *node = ir_at(self->graph, id);
    if (needs_name(self, stage->lines.items[i]) && node->name && node->kind != IR_VARYING) {
      emit_set_name(self, id, names_claim(&self->names, "", ir_string(self->graph, node->name)));
    }
  }
  name_counters(self);
  for (size_t i = 0; i < stage->lines.count; i++) {
    ir_id id = stage->lines.items[i].node;
    if (!needs_name(self, stage->lines.items[i]) || self->identifier_of[id]) {
      continue;
    }
    if (stage->nodes[id].target) {
      self->identifier_of[id] = self->identifier_of[stage->nodes[id].target];
    } else {
      emit_set_name(self, id, names_claim_temporary(&self->names));
    }
  }
}

static void emit_signature(printer *self, ir_id function) {
  const ir_node *node = ir_at(self->graph, function);
  emit_type(self, node->type);
  emit_text(self, " ");
  emit_text(self, function ? ir_string(self->graph, node->detail) : "main");
  emit_text(self, "(");
  for (int i = 0; i < node->count; i++) {
    ir_id parameter = ir_operands(self->graph, function)[i];
    emit_text(self, i ? ", " : "");
    emit_type(self, ir_type(self->graph, parameter));
    emit_text(self, " ");
    emit_definition(self, parameter);
  }
  emit_text(self, ")");
}

// Another function may compute the same values under other names, so those given here are forgotten.
void emit_function(printer *self, ir_id function) {
  size_t global_count = self->identifiers.count;
  name_locals(self);
  emit_text(self, "\n");
  emit_signature(self, function);
  emit_text(self, " {\n");
  emit_body(self);
  emit_text(self, "}\n");
  for (ir_id id = 1; id < self->schedule->count; id++) {
    self->identifier_of[id] = (size_t)self->identifier_of[id] > global_count ? 0 : self->identifier_of[id];
  }
  self->identifiers.count = global_count;
}
