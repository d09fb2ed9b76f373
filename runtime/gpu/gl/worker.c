#include "gpu/worker.h"

#include "core/memory.h"
#include "gpu/gl/context.h"
#include "gpu/program.h"
#include "os/thread.h"

typedef enum worker_state { UNSTARTED, STARTING, RUNNING, STOPPING, UNAVAILABLE } worker_state;

static os_thread thread;
static uint32_t unfinished; // the main thread's count of tasks

static os_lock lock = LOCK_INITIALIZER; // guards the rest
static worker_state state;
static ARRAY(gpu_task) posted, done;

static void perform_latest(void) {
  gpu_task next = posted.items[--posted.count];
  lock_release(&lock);
  if (next.fence) {
    glWaitSync(next.fence, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(next.fence);
  }
  next.work(next.data);
  glFinish(); // another context sees only finished work
  lock_acquire(&lock);
  ARRAY_PUSH(done, next);
  lock_notify(&lock);
  ms_wake();
}

// The driver sets its compiler up when it is first used, which can be while the first real program is still a graph.
static void wake_compiler(void) {
  static const char EMPTY[] = "#version 450 core\nout gl_PerVertex { vec4 gl_Position; };\nvoid main() {}";
  gpu_module_free(gpu_module_link(&(gpu_module_desc){.vertex = EMPTY}));
}

// With no context given, it starts both.
static void *run(void *context) {
  bool has_context = (context ? platform_context_adopt(context) : platform_context_start_pair()) && gl_set_up_context();
  lock_acquire(&lock);
  state = has_context ? RUNNING : UNAVAILABLE;
  lock_notify(&lock);
  if (has_context && !context) {
    lock_release(&lock);
    wake_compiler();
    lock_acquire(&lock);
  }
  while (state == RUNNING) {
    if (posted.count > 0) {
      perform_latest();
    } else {
      lock_wait(&lock);
    }
  }
  lock_release(&lock);
  if (has_context) {
    platform_context_adopt(NULL);
  }
  return NULL;
}

static worker_state state_after_start(void) {
  lock_acquire(&lock);
  while (state == STARTING) {
    lock_wait(&lock);
  }
  worker_state reached = state;
  lock_release(&lock);
  return reached;
}

void gpu_worker_await_start(void) {
  state_after_start();
}

// It may be in the driver, which the process tears down as it exits.
static void stop(void *unused) {
  (void)unused;
  bool runs = state_after_start() == RUNNING;
  lock_acquire(&lock);
  state = STOPPING;
  lock_notify(&lock);
  lock_release(&lock);
  if (runs) {
    thread_join(thread);
  }
  while (posted.count > 0) {
    ARRAY_PUSH(done, posted.items[--posted.count]);
  }
}

static void spawn(void *context) {
  lock_acquire(&lock);
  state = thread_start(&thread, run, context) == 0 ? STARTING : UNAVAILABLE;
  lock_release(&lock);
  thread_at_end(stop);
}

void ms_gpu_start_early(void) {
  if (!gpu_info.driver && state_after_start() == UNSTARTED) {
    platform_prepare_environment();
    spawn(NULL);
  }
}

bool gpu_worker_start(void) {
  if (state_after_start() == UNSTARTED) {
    void *context = platform_context_share();
    if (context) {
      spawn(context);
    } else {
      state = UNAVAILABLE;
    }
  }
  return state_after_start() == RUNNING;
}

void gpu_worker_post(gpu_task task) {
  GPU_TAKE_TURN;
  task.fence = task.suits_any_thread ? NULL : glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFlush();
  unfinished++;
  lock_acquire(&lock);
  ARRAY_PUSH(posted, task);
  lock_notify(&lock);
  lock_release(&lock);
}

bool gpu_worker_help(void) {
  lock_acquire(&lock);
  bool helps = posted.count > 0 && posted.items[posted.count - 1].suits_any_thread;
  gpu_task taken = helps ? posted.items[--posted.count] : (gpu_task){0};
  lock_release(&lock);
  if (helps) {
    taken.work(taken.data);
    taken.finish(taken.data);
    unfinished--;
  }
  return helps;
}

bool ms_gpu_worker_is_busy(void) {
  return unfinished > 0;
}

bool ms_gpu_worker_collect(bool waits) {
  if (unfinished == 0) {
    return false;
  }
  lock_acquire(&lock);
  while (waits && done.count == 0 && state == RUNNING) {
    lock_wait(&lock);
  }
  bool found_any = done.count > 0;
  for (; done.count > 0; unfinished--) {
    const gpu_task *finished = &done.items[--done.count];
    finished->finish(finished->data);
  }
  lock_release(&lock);
  return found_any;
}
