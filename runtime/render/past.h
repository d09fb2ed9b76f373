// What a draw list drew with in the last frame, from which shaders find velocities.
#pragma once

#include "render/list.h"

// Takes in the list as it is about to be drawn, and fills its items' rows. Makes its past if it has none.
bool past_update(ms_draw_list *list, const ms_view *view);
void past_free(ms_draw_list *list);
