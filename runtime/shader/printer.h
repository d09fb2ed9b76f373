// The text of a stage as it grows, and the names that it has given.
#pragma once

#include "core/text.h"
#include "shader/names.h"
#include "shader/schedule.h"

// The printer of one stage.
typedef struct printer {
  const ms_emit_options *options;
  const ir *graph;
  ms_stage stage;
  const schedule *schedule; // of the function at hand
  bool *used;               // by node: whether any function of the stage has it
  text_buffer text;
  names names;
  ARRAY(identifier) identifiers;
  int32_t *identifier_of; // by node: its place in `identifiers` counted from 1, or 0
  int indent;
} printer;

void emit_text(printer *self, const char *text);
void emit_type(printer *self, ms_type type);
void emit_constant(printer *self, const ir_constant *constant);
// Whether the constant's text starts with a minus.
bool emit_is_negative(const ir_constant *constant);

void emit_set_name(printer *self, ir_id id, identifier name);
void emit_name(printer *self, ir_id id);
