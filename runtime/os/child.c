#include "os/child.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DESCRIPTOR_COUNT = 4, PIPE_SIZE = 1 << 20, SHOWN_LOG = 600 };

// Gives 0 or an error number.
static int spawn(pid_t *id, const char *const *arguments, const int descriptors[DESCRIPTOR_COUNT]) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // By way of copies, since one of the descriptors may have the number that another is to take.
  int copies[DESCRIPTOR_COUNT];
  for (int i = 0; i < DESCRIPTOR_COUNT; i++) {
    copies[i] = fcntl(descriptors[i], F_DUPFD_CLOEXEC, DESCRIPTOR_COUNT);
  }
  int failure = 0;
  for (int i = 0; i < DESCRIPTOR_COUNT && !failure; i++) {
    failure = posix_spawn_file_actions_adddup2(&actions, copies[i], i);
  }
  failure = failure ? failure : posix_spawnp(id, arguments[0], &actions, NULL, (char *const *)arguments, environ);
  for (int i = 0; i < DESCRIPTOR_COUNT; i++) {
    close(copies[i]);
  }
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

// An ignored SIGCHLD, which a process inherits, has the system throw its children's statuses away.
static void keep_statuses(void) {
  struct sigaction action;
  if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN) {
    signal(SIGCHLD, SIG_DFL);
  }
}

int child_start(child *self, const char *const *arguments, FILE *output) {
  keep_statuses();
  int ends[2] = {-1, -1};
  self->log = memfd_create("log", MFD_CLOEXEC);
  bool is_ready = self->log >= 0 && pipe2(ends, O_CLOEXEC) == 0;
  int failure = is_ready ? spawn(&self->id, arguments, (int[]){ends[0], self->log, self->log, fileno(output)}) : errno;
  close(ends[0]);
  if (failure) {
    close(ends[1]);
    close(self->log);
    self->id = 0;
    error_set("%s", failure == ENOENT ? "it is not installed, or not on the PATH" : strerror(failure));
    return -1;
  }
  fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE);
  return ends[1];
}

bool child_wait(child *self) {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(self->id, &status, 0));
  char log[SHOWN_LOG];
  ssize_t size = pread(self->log, log, sizeof log, 0);
  close(self->log);
  self->id = 0;
  while (size > 0 && log[size - 1] == '\n') {
    size--;
  }
  if (WIFSIGNALED(status)) {
    return error_set("%s", strsignal(WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) == 0) {
    return true;
  }
  return size > 0 ? error_set("%.*s", (int)size, log) : error_set("it ended with status %d", WEXITSTATUS(status));
}

void child_kill(child *self) {
  if (self->id) {
    kill(self->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(self->id, NULL, 0));
    close(self->log);
    self->id = 0;
  }
}
