// Job control, for the two threads that read standard input. In the background their reads fail, and stop nothing.
#pragma once

#include "core/api.h"

#include <unistd.h>

// No signal tells a running job that it was brought to the foreground, so it looks this often.
enum { BACKGROUND_MILLISECONDS = 200 };

// Whether standard input is a terminal that another job has now.
static inline bool is_in_background(void) {
  pid_t owner = tcgetpgrp(STDIN_FILENO);
  return owner > 0 && owner != getpgrp();
}
