// Divides an object that has both hands into runs of one hand each.
#pragma once

#include "scene/object.h"

// Brings the runs up to date, after object_bounds has found the hands. Fails if the table has no room.
bool hands_find_runs(ms_object *object);
