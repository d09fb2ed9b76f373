#include "os/draft.h"

#include "core/error.h"
#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_NAME_ATTEMPTS = 100 };

struct draft {
  FILE *stream;
  char *name;               // for messages
  char target[PATH_MAX];    // empty when the stream goes straight to its destination
  char temporary[PATH_MAX]; // empty while the file has no name
};

// The static functions here fail as system calls do, with errno set.

// The length of a path's folder, with its closing slash.
static int folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash - path) + 1 : 0;
}

static bool join(char out[PATH_MAX], const char *path, int length, const char *name) {
  char joined[PATH_MAX];
  if (snprintf(joined, sizeof joined, "%.*s%s", length, path, name) >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  memcpy(out, joined, strlen(joined) + 1);
  return true;
}

// Where a chain of links ends. Unlike with realpath, nothing need be there yet.
static bool follow_links(const char *path, char target[PATH_MAX]) {
  if (!join(target, "", 0, path)) {
    return false;
  }
  for (int i = 0; i < MAX_LINKS; i++) {
    char link[PATH_MAX];
    ssize_t length = readlink(target, link, sizeof link - 1);
    if (length < 0) {
      return true;
    }
    link[length] = '\0';
    if (!join(target, target, link[0] == '/' ? 0 : folder_length(target), link)) {
      return false;
    }
  }
  errno = ELOOP;
  return false;
}

// Not mkstemp, whose files ignore the umask and are private to their owner.
static int create_as(const draft *self, const char *path) {
  (void)self;
  return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

static int link_as(const draft *self, const char *path) {
  char own[32];
  snprintf(own, sizeof own, "/proc/self/fd/%d", fileno(self->stream));
  return linkat(AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

// Gives what `claim` gave for a free name beside the target.
static int take_temporary_name(draft *self, int (*claim)(const draft *self, const char *path)) {
  static atomic_uint serial;
  for (int i = 0; i < MAX_NAME_ATTEMPTS; i++) {
    char name[64];
    snprintf(name, sizeof name, ".moonshade-%d-%u.tmp", getpid(), atomic_fetch_add(&serial, 1));
    int result =
        join(self->temporary, self->target, folder_length(self->target), name) ? claim(self, self->temporary) : -1;
    if (result >= 0) {
      return result;
    }
    self->temporary[0] = '\0';
    if (errno != EEXIST) {
      break;
    }
  }
  return -1;
}

// A file with no name vanishes with the process, however that ends. Not every file system has them.
static int create_beside_target(draft *self) {
  char folder[PATH_MAX];
  if (!join(folder, self->target, folder_length(self->target), ".")) {
    return -1;
  }
  int descriptor = access("/proc/self/fd", X_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
  return descriptor >= 0 ? descriptor : take_temporary_name(self, create_as);
}

static bool is_standard_output(const struct stat *file) {
  struct stat output;
  return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev && output.st_ino == file->st_ino;
}

static int open_descriptor(draft *self, const char *path) {
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (!exists && errno != ENOENT) {
    return -1;
  }
  // Devices, pipes and a redirected /dev/stdout are held open by others, so they cannot be replaced.
  // A directory takes this way too, and `open` refuses it.
  if (exists && (!S_ISREG(status.st_mode) || is_standard_output(&status))) {
    return is_standard_output(&status) ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
  }
  // A rename would get past a read-only file's protection.
  if (!follow_links(path, self->target) || (exists && access(self->target, W_OK) != 0)) {
    return -1;
  }
  int descriptor = create_beside_target(self);
  if (descriptor >= 0 && exists) {
    fchmod(descriptor, status.st_mode & ACCESSPERMS);
  }
  return descriptor;
}

static draft *start(draft *self, int descriptor, const char *name) {
  self->stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
  int cause = errno;
  self->name = memory_copy_string(name);
  if (!self->stream) {
    draft_fail(self, strerror(cause));
    if (descriptor >= 0) {
      close(descriptor);
    }
    draft_free(self);
    return NULL;
  }
  return self;
}

draft *draft_open(const char *path) {
  draft *self = memory_zeroed(1, sizeof *self);
  return start(self, open_descriptor(self, path), path);
}

draft *draft_adopt(int descriptor, const char *name) {
  return start(memory_zeroed(1, sizeof(draft)), descriptor, name);
}

static int reserved_stdout = -1;

void ms_stdout_reserve(void) {
  fflush(stdout);
  reserved_stdout = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  }
}

draft *draft_open_stdout(void) {
  return draft_adopt(fcntl(reserved_stdout, F_DUPFD_CLOEXEC, 0), "to stdout");
}

FILE *draft_stream(const draft *self) {
  return self->stream;
}

bool draft_fail(const draft *self, const char *cause) {
  return error_set("cannot write %s: %s", self->name, cause);
}

bool draft_write(draft *self, const void *bytes, size_t size) {
  return size == 0 || fwrite(bytes, size, 1, self->stream) == 1 || draft_fail(self, strerror(errno));
}

static bool commit(draft *self) {
  bool replaces = self->target[0] != '\0';
  if (fflush(self->stream) != 0 || ferror(self->stream)) {
    return false;
  }
  if (replaces && !self->temporary[0]) {
    // A name that is free is taken in one step, which leaves no moment for a kill to strand a temporary one.
    replaces = link_as(self, self->target) != 0;
    if (replaces && take_temporary_name(self, link_as) < 0) {
      return false;
    }
  }
  FILE *stream = self->stream;
  self->stream = NULL;
  if (fclose(stream) != 0 || (replaces && rename(self->temporary, self->target) != 0)) {
    return false;
  }
  self->temporary[0] = '\0';
  return true;
}

bool draft_commit(draft *self) {
  return commit(self) || draft_fail(self, strerror(errno));
}

void draft_free(draft *self) {
  if (!self) {
    return;
  }
  if (self->stream) {
    // Flushing into a pipe that has lost its reader would raise SIGPIPE.
    __fpurge(self->stream);
    fclose(self->stream);
  }
  if (self->temporary[0]) {
    unlink(self->temporary);
  }
  free(self->name);
  free(self);
}
