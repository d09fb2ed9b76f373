#include "os/driver_threads.h"

#include "support.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

static atomic_bool has_begun, may_end, has_written;

static void await_beginning(void) {
  while (!atomic_exchange(&has_begun, false)) {
    sched_yield();
  }
}

static void *write_cache(void *unused) {
  enum { WORK_NANOSECONDS = 2000000 };
  pthread_setname_np(pthread_self(), "test:disk$0");
  has_begun = true;
  struct timespec used = {0};
  while (used.tv_nsec < WORK_NANOSECONDS) {
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
  has_written = true;
  return unused;
}

static void *spin_as(void *name) {
  pthread_setname_np(pthread_self(), name);
  has_begun = true;
  while (!may_end) {
    sched_yield();
  }
  return sched_getscheduler(0) == SCHED_BATCH ? name : NULL;
}

// Gives whether a thread of that name was made a batch one by `action`.
static bool act_beside(char *name, void (*action)(void)) {
  pthread_t thread;
  void *result = NULL;
  may_end = false;
  assert_int_equal(pthread_create(&thread, NULL, spin_as, name), 0);
  await_beginning();
  action();
  may_end = true;
  pthread_join(thread, &result);
  return result != NULL;
}

static void the_wait_outlasts_a_write_to_the_cache(void **state) {
  (void)state;
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, write_cache, NULL), 0);
  await_beginning();
  driver_threads_await_cache();
  assert_true(has_written);
  pthread_join(thread, NULL);
}

static void the_wait_ends_though_a_write_never_does(void **state) {
  (void)state;
  assert_false(act_beside("test:disk$1", driver_threads_await_cache));
}

static void only_the_threads_that_shade_pixels_give_way(void **state) {
  (void)state;
  if (sched_getscheduler(0) != SCHED_OTHER) {
    skip();
  }
  assert_true(act_beside("llvmpipe-3", driver_threads_favour_compiler));
  assert_false(act_beside("another", driver_threads_favour_compiler));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_wait_outlasts_a_write_to_the_cache),
      cmocka_unit_test(the_wait_ends_though_a_write_never_does),
      cmocka_unit_test(only_the_threads_that_shade_pixels_give_way),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
