// Threads beside the main one, which alone takes signals, and locks. This uses nothing else of the runtime.
#pragma once

#include <pthread.h>

typedef pthread_t os_thread;

// Gives 0 or an error number. What would raise SIGPIPE or SIGTTIN on the new thread only fails there.
int thread_start(os_thread *thread, void *(*run)(void *), void *data);
void thread_join(os_thread thread);
// Calls `last` when this thread ends. If that is by exit(), it comes before every library's exit handlers.
void thread_at_end(void (*last)(void *));

// A mutex, and a condition that says that what it guards has changed.
typedef struct os_lock {
  pthread_mutex_t mutex;
  pthread_cond_t changed;
} os_lock;

#define LOCK_INITIALIZER                                                                                               \
  { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER }

void lock_acquire(os_lock *self);
void lock_release(os_lock *self);
// Lets go of the lock until lock_notify, or for no reason at all.
void lock_wait(os_lock *self);
void lock_notify(os_lock *self);
