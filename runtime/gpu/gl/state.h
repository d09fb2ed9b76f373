#pragma once

#include "gpu/pipeline.h"

// Lifts the write masks, which would also mask a clear.
void gl_state_allow_writes(void);
