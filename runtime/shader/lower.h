// Lowering: replays a recorded shader, simplifying as it goes.
#pragma once

#include "shader/lowered.h"

// False, with a message, if the recorded blocks do not nest. Call lowered_shader_free either way.
bool lower_shader(lowered_shader *self, const ir *recorded, bool optimise);
void lowered_shader_free(lowered_shader *self);
