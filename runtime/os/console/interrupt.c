#include "os/console/interrupt.h"

#include "os/api.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

// After Ctrl-C a timer ticks until the loop takes the interrupt. Each tick arms it anew, since a hook that the script
// or errors.lua sets takes the place of the launcher's.
enum { TICK_NANOSECONDS = 50 * 1000 * 1000 };
// Not SIGINT, since a second Ctrl-C would merge with a tick that is pending, and be lost.
#define TICK_SIGNAL SIGRTMIN

// A healthy frame ends sooner than this, and then Ctrl-C was not meant for it.
enum { TICKS_OF_PATIENCE = 6 };
enum { TICKS_BEFORE_NOTICE = 20 };

static const char NOTICE[] = "moonshade: waiting for compiled code, which cannot be stopped; Ctrl-C again exits\n";

static void (*arm_hook)(void);
static void (*tidy_up)(void);
static timer_t timer;
static atomic_int state, ticks;
static atomic_bool eager;

static void set_ticking(bool is_ticking) {
  struct timespec period = {.tv_nsec = is_ticking ? TICK_NANOSECONDS : 0};
  timer_settime(timer, 0, &(struct itimerspec){.it_value = period, .it_interval = period}, NULL);
}

static bool is_due(void) {
  return state != MS_INTERRUPT_NONE && (eager || ticks >= TICKS_OF_PATIENCE);
}

static void end_process(void) {
  if (tidy_up) {
    tidy_up();
  }
  signal(SIGINT, SIG_DFL);
  raise(SIGINT);
}

static void on_signal(int number) {
  int error = errno;
  if (number == TICK_SIGNAL) {
    if (state == MS_INTERRUPT_UNUSED && ++ticks == TICKS_BEFORE_NOTICE) {
      (void)!write(STDERR_FILENO, NOTICE, sizeof NOTICE - 1);
    }
  } else if (state != MS_INTERRUPT_NONE) {
    end_process();
  } else {
    ticks = 0;
    state = MS_INTERRUPT_UNUSED;
    set_ticking(true);
    ms_wake();
  }
  if (arm_hook && is_due()) {
    arm_hook();
  }
  errno = error;
}

void ms_interrupt_watch(void) {
  struct sigaction before;
  sigaction(SIGINT, NULL, &before);
  struct sigevent tick = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = TICK_SIGNAL};
  // A shell without job control has its background jobs ignore Ctrl-C, which is meant for another program.
  if (before.sa_handler == SIG_DFL && timer_create(CLOCK_MONOTONIC, &tick, &timer) == 0) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGINT);
    sigaddset(&action.sa_mask, TICK_SIGNAL);
    sigaction(TICK_SIGNAL, &action, NULL);
    sigaction(SIGINT, &action, NULL);
  }
}

bool ms_interrupt_set_eager(bool is_eager) {
  return atomic_exchange(&eager, is_eager);
}

ms_interrupt ms_interrupt_peek(void) {
  return state;
}

ms_interrupt ms_interrupt_take(void) {
  if (state == MS_INTERRUPT_NONE) {
    return MS_INTERRUPT_NONE;
  }
  set_ticking(false);
  return atomic_exchange(&state, MS_INTERRUPT_NONE);
}

bool ms_interrupt_claim(void) {
  if (!is_due()) {
    return false;
  }
  state = MS_INTERRUPT_RAISED;
  return true;
}

void ms_interrupt_on_arm(void (*arm)(void)) {
  arm_hook = arm;
}

void ms_interrupt_on_exit(void (*tidy)(void)) {
  tidy_up = tidy;
}
