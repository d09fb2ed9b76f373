// One function: its signature, and the names of its locals.
#pragma once

#include "shader/printer.h"

// The function at hand. `function` is its node, or 0 for main().
void emit_function(printer *self, ir_id function);
