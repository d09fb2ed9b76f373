// Finds what may differ between the invocations of one workgroup.
#pragma once

#include "shader/ir.h"

// In a shader as it was recorded: the first barrier that some of a workgroup's invocations may not reach, or 0.
ir_id divergence_find_barrier(const ir *recorded);
