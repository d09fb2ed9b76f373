// The passes of schedule_function, in their order.
#pragma once

#include "shader/schedule.h"

bool schedule_place(schedule *self);
void schedule_choose_temporaries(schedule *self);
bool schedule_order(schedule *self);
void schedule_copy_loads(schedule *self);
