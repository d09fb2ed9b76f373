// Makes a schedule.
#pragma once

#include "shader/schedule.h"

// False, with a message, if the function cannot be written in GLSL. Call schedule_free either way.
bool schedule_function(schedule *self, const lowered_shader *lowered, ms_stage stage, int function);
