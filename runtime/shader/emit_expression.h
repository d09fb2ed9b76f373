// Values, as GLSL expressions.
#pragma once

#include "shader/printer.h"

void emit_swizzle(printer *self, int32_t swizzle);
// The value as an operand: in parentheses, if it binds less tightly than `precedence`.
void emit_value(printer *self, ir_id id, int precedence);
// The expression that computes the value, even if it has a temporary.
void emit_definition(printer *self, ir_id id);
// The node whose text stands for the value, which differs for regions and, in the vertex stage, for varyings.
ir_id emit_resolve(const printer *self, ir_id id);
