// A kernel's memory: declaring it, and reading and writing its words.
#pragma once

#include "shader/printer.h"

// For a buffer or a workgroup's array.
void emit_memory(printer *self, ir_id id);
// As an expression.
void emit_access(printer *self, ir_id id);
