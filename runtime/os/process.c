#include "os/process.h"

#include <dlfcn.h>
#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A driver allocates and frees megabytes in every frame. If malloc gave them back to the system each time, faulting
// them in again would take about a third of a software-drawn frame.
static void keep_freed_memory(void) {
#ifdef M_TRIM_THRESHOLD
  mallopt(M_TRIM_THRESHOLD, 64 * 1024 * 1024);
  mallopt(M_MMAP_THRESHOLD, 16 * 1024 * 1024);
#endif
}

void process_prepare(void) {
  // A file-size limit should fail a write, which is reported and cleaned up, instead of ending the process.
  signal(SIGXFSZ, SIG_IGN);
  keep_freed_memory();
}

const char *process_find_beside_program(const char *name) {
  static char found[PATH_MAX];
  if (!realpath("/proc/self/exe", found)) {
    return NULL;
  }
  *strrchr(found, '/') = '\0';
  char path[PATH_MAX + NAME_MAX];
  snprintf(path, sizeof path, "%s/%s", found, name);
  return realpath(path, found);
}

void process_default_variable(const char *name, const char *value) {
  setenv(name, value, false);
}

void *process_find_function(const char *library, const char *name) {
  void *loaded = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (!loaded) {
    return NULL;
  }
  void *function = dlsym(loaded, name);
  dlclose(loaded);
  return function;
}

int32_t ms_processor_count(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
