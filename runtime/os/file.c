#include "os/file.h"

#include "core/error.h"
#include "core/memory.h"
#include "os/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The limit also ends the reading of an endless device.
static const size_t MAX_FILE_SIZE = (size_t)2 << 30U;

enum { FIRST_CHUNK = 65536 };

// The static functions here fail as system calls do, with errno set.

// The size is only a hint: pipes have none, and a file may grow.
static char *read_all(int descriptor, size_t size_hint, size_t *size) {
  char *bytes = NULL;
  size_t capacity = 0;
  for (*size = 0;;) {
    if (*size > MAX_FILE_SIZE || size_hint > MAX_FILE_SIZE) {
      errno = EFBIG;
      break;
    }
    if (*size == capacity) {
      capacity = capacity ? capacity + capacity / 2 : size_hint + FIRST_CHUNK;
      char *grown = realloc(bytes, capacity);
      if (!grown) {
        break;
      }
      bytes = grown;
    }
    ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, bytes + *size, capacity - *size));
    if (count < 0) {
      break;
    }
    if (count == 0) {
      bytes[*size] = '\0';
      return bytes;
    }
    *size += (size_t)count;
  }
  free(bytes);
  return NULL;
}

void *file_read(const char *path, size_t *size) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  char *bytes = NULL;
  size_t length = 0;
  if (descriptor >= 0 && fstat(descriptor, &status) == 0) {
    bytes = read_all(descriptor, S_ISREG(status.st_mode) ? (size_t)status.st_size : 0, &length);
  }
  if (!bytes) {
    error_set("cannot read %s: %s", path, errno == EFBIG ? "it is larger than the limit of 2 GiB" : strerror(errno));
  }
  if (descriptor >= 0) {
    close(descriptor);
  }
  if (size) {
    *size = bytes ? length : 0;
  }
  return bytes;
}

bool file_read_part(const char *path, uint64_t offset, size_t size, void *out) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  ssize_t count = descriptor < 0 ? -1 : 1;
  for (size_t done = 0; count > 0 && done < size; done += (size_t)count) {
    count = TEMP_FAILURE_RETRY(pread(descriptor, (char *)out + done, size - done, (off_t)(offset + done)));
  }
  if (count <= 0) {
    error_set("cannot read %s: %s", path, count < 0 ? strerror(errno) : "it is cut short");
  }
  if (descriptor >= 0) {
    close(descriptor);
  }
  return count > 0;
}

bool file_is_readable(const char *path) {
  return access(path, R_OK) == 0;
}

void file_touch(const char *path) {
  utimensat(AT_FDCWD, path, NULL, 0);
}

bool file_write(const char *path, const void *bytes, size_t size) {
  draft *file = draft_open(path);
  bool is_written = file && draft_write(file, bytes, size) && draft_commit(file);
  draft_free(file);
  return is_written;
}

static bool make_one_directory(const char *path) {
  struct stat status;
  if (mkdir(path, 0777) == 0) {
    return true;
  }
  int cause = errno == EEXIST ? ENOTDIR : errno;
  bool is_there = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
  errno = cause;
  return is_there;
}

static bool make_directories(const char *path) {
  char partial[PATH_MAX];
  if (snprintf(partial, sizeof partial, "%s", path) >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  for (size_t i = 0; partial[i]; i++) {
    if (i > 0 && partial[i] == '/') {
      partial[i] = '\0';
      if (!make_one_directory(partial)) {
        return false;
      }
      partial[i] = '/';
    }
  }
  return make_one_directory(partial);
}

bool file_make_directory(const char *path) {
  return make_directories(path) || error_set("cannot make the folder %s: %s", path, strerror(errno));
}

bool ms_file_write(const char *path, const char *bytes, size_t size) {
  char *folder = memory_copy_string(path);
  bool is_written = file_make_directory(dirname(folder)) && file_write(path, bytes, size);
  free(folder);
  return is_written;
}
