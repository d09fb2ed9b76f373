#include "gpu/gl/context.h"
#include "gpu/worker.h"

#include <stdlib.h>

bool gpu_start(void) {
  if (gpu_info.driver) {
    return true;
  }
  gpu_worker_await_start();
  GPU_TAKE_TURN;
  // For a host other than the launcher, which stops it before any of the driver's handlers can run.
  return platform_context_start() && gl_set_up_context() && atexit(ms_gpu_stop) == 0;
}

const ms_gpu_info *ms_gpu_get_info(void) {
  return gpu_start() ? &gpu_info : NULL;
}

bool ms_gpu_flush(void) {
  if (!gpu_info.driver) {
    return true;
  }
  GPU_TAKE_TURN;
  glFlush();
  return gl_is_alive();
}

// By a second call the driver may have ended the threads that it would wait for.
void ms_gpu_stop(void) {
  static bool has_stopped;
  gpu_worker_stop();
  if (gpu_info.driver && !has_stopped) {
    GPU_TAKE_TURN;
    glFinish();
  }
  has_stopped = true;
}
