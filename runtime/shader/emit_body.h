// The statements of the function at hand.
#pragma once

#include "shader/printer.h"

void emit_body(printer *self);
