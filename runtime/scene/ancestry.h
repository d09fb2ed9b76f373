#pragma once

#include "scene/object.h"

// Whether the object is `top`, or below it. It may be NULL.
bool object_is_within(const ms_object *object, const ms_object *top);
