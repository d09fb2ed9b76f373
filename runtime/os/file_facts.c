// What Lua asks about a file without opening it itself.
#include "core/error.h"
#include "core/hash.h"
#include "os/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

bool ms_file_is_terminal(int32_t descriptor) {
  return isatty(descriptor);
}

bool ms_file_exists(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0;
}

double ms_file_size(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) {
    error_set("%s", strerror(errno));
    return -1;
  }
  if (!S_ISREG(status.st_mode)) {
    error_set("%s", S_ISDIR(status.st_mode) ? strerror(EISDIR) : "it is not a regular file");
    return -1;
  }
  return (double)status.st_size;
}

const char *ms_file_locate(const char *path) {
  static char located[2 * PATH_MAX];
  char folder[PATH_MAX] = "";
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (path[0] != '/' && !getcwd(folder, sizeof folder))) {
    return NULL;
  }
  snprintf(located, sizeof located, "%s%s%s", folder, path[0] == '/' ? "" : "/", path);
  return located;
}

const char *ms_file_real_path(const char *path) {
  static char real[PATH_MAX];
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? realpath(path, real) : NULL;
}

double ms_file_raise_open_limit(void) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_NOFILE, &limit);
  const struct rlimit raised = {.rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max};
  return (double)(setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur);
}

// Fits a double, and is never 0.
static double as_number(uint64_t hash) {
  return (double)(hash >> 12U) + 1;
}

double ms_file_stamp(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
    return 0;
  }
  const int64_t facts[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return as_number(hash_bytes(facts, sizeof facts, 0));
}

// The size and time tell it from a later file that is given the same inode.
double ms_file_identity(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
    return 0;
  }
  const int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec};
  return as_number(hash_bytes(facts, sizeof facts, 0));
}

double ms_file_hash(const char *path) {
  size_t size = 0;
  void *bytes = ms_file_stamp(path) != 0 ? file_read(path, &size) : NULL;
  double hash = bytes ? as_number(hash_bytes(bytes, size, 0)) : 0;
  free(bytes);
  return hash;
}
