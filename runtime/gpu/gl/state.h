#pragma once

#include "gpu/pipeline.h"

// Lifts the write masks, which would also mask a clear.
void gl_state_allow_writes(void);
// A bit for each attachment that is never blended into.
void gl_state_set_unblended(unsigned attachments);
