#include "gpu/gl/context.h"
#include "gpu/worker.h"
#include "os/thread.h"

static void finish(void *unused) {
  (void)unused;
  GPU_TAKE_TURN;
  glFinish();
}

bool gpu_start(void) {
  if (gpu_info.driver) {
    return true;
  }
  gpu_worker_await_start();
  GPU_TAKE_TURN;
  if (!platform_context_start() || !gl_set_up_context()) {
    return false;
  }
  // The driver's exit handlers destroy its compiler, which its threads may still be using.
  thread_at_end(finish);
  return true;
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
