#include "os/driver_threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { NAP_NANOSECONDS = 200000, MOST_NAPS = 1000 };

// The state's letter, as proc(5) has it, of a thread whose name has `name` in it; 0 for any other.
static char state_if_named(DIR *threads, const char *id, const char *name) {
  char path[NAME_MAX + sizeof "/stat"];
  char status[64] = ""; // "id (name) state ..."
  snprintf(path, sizeof path, "%s/stat", id);
  int descriptor = openat(dirfd(threads), path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return 0;
  }
  const char *name_end = read(descriptor, status, sizeof status - 1) > 0 ? strrchr(status, ')') : NULL;
  close(descriptor);
  if (!name_end || !strstr(status, name)) {
    return 0;
  }
  return name_end[2];
}

// Visits the threads with `name` in their names until one gives true.
static bool any_thread(const char *name, bool (*visit)(pid_t id, char state)) {
  DIR *threads = opendir("/proc/self/task");
  if (!threads) {
    return false;
  }
  bool found = false;
  for (const struct dirent *entry = readdir(threads); entry && !found; entry = readdir(threads)) {
    pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
    char state = 0;
    if (id > 0 && id != getpid()) {
      state = state_if_named(threads, entry->d_name, name);
    }
    found = state && visit(id, state);
  }
  closedir(threads);
  return found;
}

static bool stop_preempting(pid_t id, char state) {
  (void)state;
  if (sched_getscheduler(id) == SCHED_OTHER) {
    sched_setscheduler(id, SCHED_BATCH, &(struct sched_param){0});
  }
  return false;
}

void driver_threads_favour_compiler(void) {
  any_thread("(llvmpipe-", stop_preempting);
}

static bool is_working(pid_t id, char state) {
  (void)id;
  return state == 'R' || state == 'D';
}

void driver_threads_await_cache(void) {
  for (int naps = 0; naps < MOST_NAPS && any_thread(":disk$", is_working); naps++) {
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
  }
}
