#include "os/thread.h"

#include <signal.h>

// A new thread inherits the mask. A crash that is blocked would end the process before any handler could tidy up.
int thread_start(os_thread *thread, void *(*run)(void *), void *data) {
  static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  sigset_t blocked, usual;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof CRASHES / sizeof *CRASHES; i++) {
    sigdelset(&blocked, CRASHES[i]);
  }
  pthread_sigmask(SIG_SETMASK, &blocked, &usual);
  int failure = pthread_create(thread, NULL, run, data);
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  return failure;
}

void thread_join(os_thread thread) {
  pthread_join(thread, NULL);
}

void lock_acquire(os_lock *self) {
  pthread_mutex_lock(&self->mutex);
}

void lock_release(os_lock *self) {
  pthread_mutex_unlock(&self->mutex);
}

void lock_wait(os_lock *self) {
  pthread_cond_wait(&self->changed, &self->mutex);
}

void lock_notify(os_lock *self) {
  pthread_cond_broadcast(&self->changed);
}

// What C++ destroys thread-local objects with. The second keeps this library loaded until then.
// NOLINTBEGIN(bugprone-reserved-identifier)
int __cxa_thread_atexit_impl(void (*last)(void *), void *argument, void *library);
extern void *__dso_handle;
// NOLINTEND(bugprone-reserved-identifier)

void thread_at_end(void (*last)(void *)) {
  __cxa_thread_atexit_impl(last, NULL, (void *)&__dso_handle);
}
