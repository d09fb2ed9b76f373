#include "gpu/gl/compile_clock.h"

#include "gpu/api.h"
#include "platform/api.h"

#include <stdatomic.h>

static const double TICKS_A_SECOND = 1e9;

static atomic_uint_fast64_t ticks;

void gpu_compile_clock_add(double start) {
  ticks += (uint_fast64_t)((ms_clock() - start) * TICKS_A_SECOND);
}

double ms_gpu_compile_seconds(void) {
  return (double)ticks / TICKS_A_SECOND;
}
