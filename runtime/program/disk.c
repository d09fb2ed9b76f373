#include "program/disk.h"

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "gpu/device.h"
#include "gpu/program.h"
#include "program/api.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_LIMIT = 256 * 1024 * 1024, STORES_BETWEEN_PRUNES = 256 };

// The binary follows. The checksum covers all that comes after it, and is seeded with the entry's key.
typedef struct entry_header {
  uint64_t checksum;
  uint64_t format;
} entry_header;

typedef struct stored_file {
  char *name;
  size_t size;
  time_t used;
} stored_file;

static char *directory;

void ms_programs_set_directory(const char *path) {
  free(directory);
  directory = path ? memory_copy_string(path) : NULL;
}

static bool locate(uint64_t source_key, uint64_t *key, char path[PATH_MAX]) {
  *key = hash_string(gpu_info.driver, source_key);
  return directory && gpu_module_has_binaries() &&
         snprintf(path, PATH_MAX, "%s/%016" PRIx64, directory, *key) < PATH_MAX;
}

static uint64_t checksum_of(const entry_header *entry, size_t size, uint64_t key) {
  return hash_bytes(&entry->format, size - offsetof(entry_header, format), key);
}

gpu_module *program_disk_load(uint64_t source_key, bool is_stage) {
  uint64_t key = 0;
  char path[PATH_MAX];
  size_t size = 0;
  entry_header *entry = locate(source_key, &key, path) ? file_read(path, &size) : NULL;
  gpu_module *module = NULL;
  if (entry && size > sizeof *entry && entry->checksum == checksum_of(entry, size, key)) {
    module = gpu_module_from_binary((uint32_t)entry->format, entry + 1, size - sizeof *entry, is_stage);
    utimensat(AT_FDCWD, path, NULL, 0); // the time of last use, for pruning
  }
  free(entry);
  return module;
}

static int compare_newest_first(const void *a, const void *b) {
  time_t first = ((const stored_file *)a)->used;
  time_t second = ((const stored_file *)b)->used;
  return (first < second) - (first > second);
}

void program_disk_prune(const char *folder, size_t limit) {
  DIR *listing = opendir(folder);
  if (!listing) {
    return;
  }
  ARRAY(stored_file) files = {0};
  for (const struct dirent *item = readdir(listing); item; item = readdir(listing)) {
    struct stat status;
    if (fstatat(dirfd(listing), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode)) {
      ARRAY_PUSH(files, (stored_file){memory_copy_string(item->d_name), (size_t)status.st_size, status.st_mtime});
    }
  }
  if (files.count > 0) {
    qsort(files.items, files.count, sizeof *files.items, compare_newest_first);
  }
  size_t total = 0;
  for (size_t i = 0; i < files.count; i++) {
    total += files.items[i].size;
    if (total > limit) {
      unlinkat(dirfd(listing), files.items[i].name, 0);
    }
    free(files.items[i].name);
  }
  ARRAY_FREE(files);
  closedir(listing);
}

void program_disk_store(uint64_t source_key, const gpu_module *module) {
  static atomic_uint stores;
  uint64_t key = 0;
  char path[PATH_MAX];
  if (!locate(source_key, &key, path) || !file_make_directory(directory)) {
    return;
  }
  if (stores++ % STORES_BETWEEN_PRUNES == 0) {
    program_disk_prune(directory, FOLDER_LIMIT);
  }
  uint32_t format = 0;
  size_t size = 0;
  void *binary = gpu_module_to_binary(module, &format, &size);
  entry_header *entry = binary ? malloc(sizeof *entry + size) : NULL;
  if (entry) {
    entry->format = format;
    memcpy(entry + 1, binary, size);
    entry->checksum = checksum_of(entry, sizeof *entry + size, key);
    file_write(path, entry, sizeof *entry + size);
  }
  free(entry);
  free(binary);
}
