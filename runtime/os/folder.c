#include "core/text.h"
#include "os/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

const char *ms_folder_list(const char *path) {
  static text_buffer listed;
  listed.count = 0;
  text_append(&listed, "");
  DIR *folder = opendir(path);
  if (!folder) {
    return listed.items;
  }
  for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
    struct stat status;
    if (entry->d_name[0] != '.' && fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))) {
      text_append(&listed, S_ISDIR(status.st_mode) ? "d" : "f");
      text_append(&listed, entry->d_name);
      text_append(&listed, "/");
    }
  }
  closedir(folder);
  return listed.items;
}

typedef struct stored_file {
  char *name;
  size_t size;
  time_t used;
} stored_file;

static int compare_newest_first(const void *a, const void *b) {
  time_t first = ((const stored_file *)a)->used;
  time_t second = ((const stored_file *)b)->used;
  return (first < second) - (first > second);
}

void folder_trim(const char *path, size_t limit) {
  DIR *listing = opendir(path);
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
