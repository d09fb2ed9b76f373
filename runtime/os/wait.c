#include "os/wait.h"

#include "core/memory.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

// Keeps the conversion to time_t defined.
static const double LONGEST_WAIT = 1e9;

static atomic_int bell = -1;
static int other = -1;

void platform_wait_also_for(int descriptor) {
  other = descriptor;
}

void ms_wait(double seconds) {
  if (bell < 0) {
    // It starts rung, in case ms_wake came before it existed.
    bell = eventfd(1, EFD_CLOEXEC | EFD_NONBLOCK);
  }
  struct pollfd awaited[] = {{.fd = bell, .events = POLLIN}, {.fd = other, .events = POLLIN}};
  double whole = 0;
  double fraction = modf(fmin(fmax(seconds, 0), LONGEST_WAIT), &whole);
  ppoll(awaited, COUNT_OF(awaited), &(struct timespec){.tv_sec = (time_t)whole, .tv_nsec = (long)(fraction * 1e9)},
        NULL);
  eventfd_read(bell, &(eventfd_t){0});
}

void ms_wake(void) {
  int interrupted_errno = errno;
  eventfd_write(bell, 1);
  errno = interrupted_errno;
}
