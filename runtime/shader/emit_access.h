// What a kernel does to memory: loads, stores, atomics and barriers.
#pragma once

#include "shader/printer.h"

// As an expression.
void emit_access(printer *self, ir_id id);
