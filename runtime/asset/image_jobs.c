// Decodes several images at once. Most of a textured model's loading time is spent here.
#include "asset/api.h"
#include "os/api.h"
#include "os/thread.h"

#include <stdatomic.h>

enum { MAX_HELPERS = 15 };

typedef struct job_queue {
  const ms_image_job *jobs;
  size_t count;
  atomic_size_t next;
} job_queue;

static void *work(void *shared) {
  job_queue *queue = shared;
  for (size_t i = atomic_fetch_add(&queue->next, 1); i < queue->count; i = atomic_fetch_add(&queue->next, 1)) {
    ms_image_decode(queue->jobs[i].bytes, queue->jobs[i].size, "an image", queue->jobs[i].out);
  }
  return NULL;
}

void ms_image_decode_all(const ms_image_job *jobs, size_t count) {
  job_queue queue = {.jobs = jobs, .count = count};
  os_thread helpers[MAX_HELPERS];
  size_t started = 0, cores = (size_t)ms_processor_count();
  // This thread works too, so a helper that cannot start costs only time.
  while (started < MAX_HELPERS && started + 1 < count && started + 1 < cores &&
         thread_start(&helpers[started], work, &queue) == 0) {
    started++;
  }
  work(&queue);
  while (started > 0) {
    thread_join(helpers[--started]);
  }
}
