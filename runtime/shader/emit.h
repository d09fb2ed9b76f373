// Prints a scheduled shader as GLSL.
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

// Sets both sources, which the caller frees; or neither, and a message. Adds the vertex stage's exports to `lowered`.
bool emit_stages(lowered_shader *lowered, const ms_emit_options *options, char *sources[2]);

void emit_text(printer *self, const char *text);
void emit_type(printer *self, ms_type type);
void emit_constant(printer *self, const ir_constant *constant);
// Whether the constant's text starts with a minus.
bool emit_is_negative(const ir_constant *constant);

void emit_name(printer *self, ir_id id);
void emit_swizzle(printer *self, int32_t swizzle);
// The value as an operand: in parentheses, if it binds less tightly than `precedence`.
void emit_value(printer *self, ir_id id, int precedence);
// The expression that computes the value, even if it has a temporary.
void emit_definition(printer *self, ir_id id);
// The node whose text stands for the value, which differs for regions and, in the vertex stage, for varyings.
ir_id emit_resolve(const printer *self, ir_id id);

// Gives a resource or a varying a name that is free in both stages, which a linker compares.
identifier emit_claim_global(printer stages[2], ir_id id);
void emit_set_name(printer *self, ir_id id, identifier name);
// The declarations of the resources that the stage uses.
void emit_resources(printer *self);
void emit_varying(printer *self, ir_id id, ir_id named, int location);
void emit_read(printer *self, ir_id id);

// Makes `sin` and `cos` stand for shorter functions in the code that follows, if the function at hand calls them.
void emit_short_sines(printer *self);

// The function at hand. `function` is its node, or 0 for main().
void emit_function(printer *self, ir_id function);
// Its statements.
void emit_body(printer *self);
