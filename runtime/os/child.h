// Another program, started with a list of arguments and never through a shell.
#pragma once

#include "os/api.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct child {
  pid_t id; // 0 when it is not running
  int log;  // holds what it prints
} child;

// Gives a pipe to its stdin, or -1 with a message. `output` becomes its descriptor 3.
int child_start(child *self, const char *const *arguments, FILE *output);
// Waits for it to end. After a failure, the message is what it printed, or else how it ended.
bool child_wait(child *self);
void child_kill(child *self);
