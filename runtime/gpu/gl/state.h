#pragma once

#include "gpu/pipeline.h"

// Lifts the write masks, which would also mask a clear.
void gl_state_allow_writes(void);
// The driver draws the nearest width that it can.
void gl_state_set_line_width(float width);
// A bit for each attachment that is never blended into.
void gl_state_set_unblended(unsigned attachments);
