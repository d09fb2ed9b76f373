#include "program/disk.h"

#include "core/hash.h"
#include "core/memory.h"
#include "gpu/device.h"
#include "gpu/program.h"
#include "os/file.h"
#include "program/api.h"

#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { FOLDER_LIMIT = 256 * 1024 * 1024, STORES_BETWEEN_PRUNES = 256 };

// The binary follows. The checksum covers all that comes after it, and is seeded with the entry's key.
typedef struct entry_header {
  uint64_t checksum;
  uint64_t format;
} entry_header;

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
    file_touch(path); // the time of last use, for pruning
  }
  free(entry);
  return module;
}

void program_disk_store(uint64_t source_key, const gpu_module *module) {
  static atomic_uint stores;
  uint64_t key = 0;
  char path[PATH_MAX];
  if (!locate(source_key, &key, path) || !file_make_directory(directory)) {
    return;
  }
  if (stores++ % STORES_BETWEEN_PRUNES == 0) {
    folder_trim(directory, FOLDER_LIMIT);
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
