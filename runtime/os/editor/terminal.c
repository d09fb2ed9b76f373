#include "os/editor/terminal.h"

#include "core/error.h"
#include "os/console/background.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

enum { USUAL_COLUMNS = 80 };

static const char MARK_PASTES[] = "\033[?2004h", PLAIN_PASTES[] = "\033[?2004l";

static int terminal = -1;
static struct termios usual_modes;
static atomic_bool is_acquired, is_abandoned;

// The relay is a pseudo-terminal and not a pipe, so that the process and its children still see a terminal.
static int relay = -1, relay_entrance = -1;
static int own_outputs[] = {[STDOUT_FILENO] = -1, [STDERR_FILENO] = -1};

static char gathered[16384];
static size_t gathered_size;
static bool is_mid_row;

void terminal_write_bytes(const char *bytes, size_t size) {
  while (size > 0) {
    ssize_t count = write(terminal, bytes, size);
    if (count > 0) {
      bytes += count;
      size -= count;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){.fd = terminal, .events = POLLOUT}, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

static bool is_on_terminal(int descriptor) {
  struct stat input, other;
  return fstat(STDIN_FILENO, &input) == 0 && fstat(descriptor, &other) == 0 && input.st_rdev == other.st_rdev;
}

// After `su`, a terminal can be used through the descriptors that were inherited, but not opened.
static int open_for_writing(void) {
  for (int output = STDOUT_FILENO; output <= STDERR_FILENO; output++) {
    if (is_on_terminal(output)) {
      return fcntl(output, F_DUPFD_CLOEXEC, 0);
    }
  }
  const char *name = ttyname(STDIN_FILENO);
  return name ? open(name, O_WRONLY | O_NOCTTY | O_CLOEXEC) : -1;
}

bool terminal_open(void) {
  struct termios untouched = {.c_cflag = CS8 | CREAD};
  terminal = open_for_writing();
  if (terminal < 0 || openpty(&relay, &relay_entrance, NULL, &untouched, NULL) != 0) {
    return error_set("cannot edit lines on this terminal: %s", strerror(errno));
  }
  fcntl(relay, F_SETFL, O_NONBLOCK);
  fcntl(relay, F_SETFD, FD_CLOEXEC);
  fcntl(relay_entrance, F_SETFD, FD_CLOEXEC);
  terminal_measure();
  for (int output = STDOUT_FILENO; output <= STDERR_FILENO; output++) {
    if (is_on_terminal(output)) {
      own_outputs[output] = fcntl(output, F_DUPFD_CLOEXEC, 0);
      dup2(relay_entrance, output);
    }
  }
  return true;
}

int terminal_descriptor(void) {
  return terminal;
}

void terminal_write(const char *text) {
  terminal_write_bytes(text, strlen(text));
}

int terminal_relay_descriptor(void) {
  return relay;
}

bool terminal_gather(void) {
  ssize_t count = read(relay, gathered + gathered_size, sizeof gathered - gathered_size);
  gathered_size += count > 0 ? count : 0;
  return count > 0;
}

bool terminal_has_output(void) {
  return gathered_size > 0;
}

// A line that fills the buffer counts as whole.
static size_t size_of_lines(void) {
  const char *last = memrchr(gathered, '\n', gathered_size);
  if (last) {
    return last + 1 - gathered;
  }
  return gathered_size == sizeof gathered ? gathered_size : 0;
}

bool terminal_has_lines(void) {
  return size_of_lines() > 0;
}

static void pass(size_t size) {
  if (size > 0) {
    terminal_write_bytes(gathered, size);
    is_mid_row = gathered[size - 1] != '\n';
    gathered_size -= size;
    memmove(gathered, gathered + size, gathered_size);
  }
}

void terminal_pass_lines(void) {
  pass(size_of_lines());
}

// Bounded, since a script may print faster than the terminal shows it.
void terminal_pass_all(void) {
  enum { MOST_READS = 64 };
  pass(gathered_size);
  for (int i = 0; i < MOST_READS && terminal_gather(); i++) {
    pass(gathered_size);
  }
}

void terminal_end_row(void) {
  if (is_mid_row) {
    terminal_write("\n");
    is_mid_row = false;
  }
}

int terminal_measure(void) {
  struct winsize size = {0};
  ioctl(terminal, TIOCGWINSZ, &size);
  size.ws_col = size.ws_col > 0 ? size.ws_col : USUAL_COLUMNS;
  ioctl(relay, TIOCSWINSZ, &size);
  return size.ws_col;
}

void terminal_acquire(void) {
  if (!is_abandoned && !is_acquired && tcgetattr(STDIN_FILENO, &usual_modes) == 0) {
    is_acquired = true;
    terminal_write(MARK_PASTES);
  }
}

void terminal_release(void) {
  if (atomic_exchange(&is_acquired, false) && !is_in_background()) {
    tcsetattr(STDIN_FILENO, TCSANOW, &usual_modes);
    terminal_write(PLAIN_PASTES);
  }
}

void terminal_abandon(void) {
  is_abandoned = true;
  if (is_acquired) {
    terminal_write("\n");
  }
  terminal_release();
  char rest[1024];
  for (ssize_t count = 0; (count = read(relay, rest, sizeof rest)) > 0;) {
    terminal_write_bytes(rest, count);
  }
}

void terminal_close(void) {
  for (int output = STDOUT_FILENO; output <= STDERR_FILENO; output++) {
    if (own_outputs[output] >= 0) {
      dup2(own_outputs[output], output);
    }
  }
  terminal_pass_all();
}
