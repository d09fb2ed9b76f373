// Standard input, a line at a time. It is read without stdio, whose lock would hold up io.popen and exit meanwhile.
#include "core/error.h"
#include "core/memory.h"
#include "os/api.h"
#include "os/console/api.h"
#include "os/console/background.h"
#include "os/thread.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static sem_t asked;
static atomic_bool is_ready;
static bool has_ended;
static ARRAY(char) line;

static bool read_byte(char *out) {
  for (;;) {
    ssize_t count = read(STDIN_FILENO, out, 1);
    if (count >= 0) {
      return count > 0;
    }
    if (errno == EAGAIN) {
      poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
    } else if (errno == EIO && is_in_background()) {
      poll(NULL, 0, BACKGROUND_MILLISECONDS);
    } else if (errno != EINTR) {
      return false;
    }
  }
}

// A byte at a time, as a shell does, so that the lines after this one are still there for io.read.
static void *read_lines(void *unused) {
  while (!has_ended) {
    if (sem_wait(&asked) != 0) {
      continue;
    }
    line.count = 0;
    char byte = 0;
    while (read_byte(&byte) && byte != '\n') {
      ARRAY_PUSH(line, byte);
    }
    has_ended = byte != '\n' && line.count == 0;
    is_ready = true;
    ms_wake();
  }
  return unused;
}

bool ms_console_ask(void) {
  static bool is_started;
  pthread_t thread;
  if (!is_started) {
    sem_init(&asked, 0, 0);
    if (thread_start(&thread, read_lines, NULL) != 0) {
      return error_set("cannot start a thread to read the input");
    }
    pthread_detach(thread);
    is_started = true;
  }
  sem_post(&asked);
  return true;
}

bool ms_console_poll(ms_console_event *out) {
  if (!atomic_exchange(&is_ready, false)) {
    return false;
  }
  *out = (ms_console_event){has_ended ? MS_CONSOLE_END : MS_CONSOLE_LINE, line.items, line.count};
  return true;
}

int32_t ms_console_columns(void) {
  struct winsize size;
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
