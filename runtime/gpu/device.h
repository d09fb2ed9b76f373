// The device: starting it, and whose turn it is on this thread.
//
// The headers of this folder are the interface to the GPU, in handles and descriptors. gl/ has OpenGL behind them.
#pragma once

#include "gpu/api.h"
#include "platform/context.h"

enum { GPU_TEXTURE_UNIT_COUNT = 32 };

extern _Thread_local ms_gpu_info gpu_info;

bool gpu_start(void);

// To the end of the block, the runtime has this thread's context, which a host program may otherwise be using.
// Whatever makes, fills or frees a resource does this itself; whoever binds and draws does it around those calls.
#define GPU_TAKE_TURN                                                                                                  \
  __attribute__((cleanup(platform_context_leave), unused)) const bool displaced_host = platform_context_enter()
