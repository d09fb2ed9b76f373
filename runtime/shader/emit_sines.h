// Sines that compile faster on llvmpipe.
#pragma once

#include "shader/printer.h"

// Makes `sin` and `cos` stand for shorter functions in the code that follows, if the function at hand calls them.
void emit_short_sines(printer *self);
