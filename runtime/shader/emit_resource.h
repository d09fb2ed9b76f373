// How resources and varyings are named and declared.
#pragma once

#include "shader/printer.h"

// Gives a resource or a varying a name that is free in both stages, which a linker compares. They may be one.
identifier emit_claim_global(printer *first, printer *last, ir_id id);
// The declarations of the resources that the stage uses.
void emit_resources(printer *self);
void emit_varying(printer *self, ir_id id, ir_id named, int location);
void emit_resource_name(printer *self, ir_id id);
// Whether the resource is a table that this stage reads as an image.
bool emit_is_image(const printer *self, ir_id id);
