// A second thread with a context of its own, for what would make a frame wait. The two share programs, and nothing
// else. Whatever mirrors a context's state in this folder is thread-local, so the worker calls the same functions.
#pragma once

#include "gpu/api.h"

// Once the GPU has started. False if the driver has no second context to give.
bool gpu_worker_start(void);

// If it is starting the first context, waits until it has.
void gpu_worker_await_start(void);

typedef struct gpu_task {
  void (*work)(void *data);   // on the worker, the latest task first
  void (*finish)(void *data); // then on the main thread, in ms_gpu_worker_collect; without `work`, after a stop
  void *data;
  bool suits_any_thread; // so it reads no object that the main context has changed
  void *fence;           // set by posting; follows those changes
} gpu_task;

void gpu_worker_post(gpu_task task);
// Does the whole of a waiting task on this thread, if there is one that suits it.
bool gpu_worker_help(void);
