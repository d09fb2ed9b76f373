// What it takes to copy a program: its files, and the libraries that it has loaded.
#include "core/error.h"
#include "core/text.h"
#include "os/draft.h"
#include "os/file.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <link.h>
#include <sys/stat.h>

static bool copy_bytes(FILE *source, const char *from, draft *copy) {
  char piece[BUFSIZ * 8];
  while (!feof(source) && !ferror(source)) {
    if (!draft_write(copy, piece, fread(piece, 1, sizeof piece, source))) {
      return false;
    }
  }
  struct stat status;
  if (ferror(source) || fstat(fileno(source), &status) != 0) {
    return error_set("cannot read %s: %s", from, strerror(errno));
  }
  // Some file systems have no modes.
  fchmod(fileno(draft_stream(copy)), status.st_mode & S_IXUSR ? 0755 : 0644);
  return draft_commit(copy);
}

bool ms_file_copy(const char *from, const char *to) {
  FILE *source = fopen(from, "rbe");
  if (!source) {
    return error_set("cannot read %s: %s", from, strerror(errno));
  }
  char folder[PATH_MAX];
  const char *slash = strrchr(to, '/');
  snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - to) : 0, to);
  draft *copy = !folder[0] || file_make_directory(folder) ? draft_open(to) : NULL;
  bool is_copied = copy && copy_bytes(source, from, copy);
  draft_free(copy);
  fclose(source);
  return is_copied;
}

static text_buffer listed;

static void begin_list(void) {
  listed.count = 0;
  text_append(&listed, "");
}

static void add_to_list(const char *text) {
  text_append(&listed, text);
  listed.count++;
  text_append(&listed, "");
}

static bool is_left_out(const FTSENT *entry, const char *marker) {
  char path[PATH_MAX + NAME_MAX];
  snprintf(path, sizeof path, "%s/%s", entry->fts_path, marker);
  return entry->fts_name[0] == '.' || (entry->fts_info == FTS_D && ms_file_exists(path));
}

const char *ms_folder_walk(const char *path, const char *marker) {
  FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, NULL);
  bool is_whole = walk || error_set("cannot read %s: %s", path, strerror(errno));
  begin_list();
  for (FTSENT *entry; is_whole && (entry = fts_read(walk));) {
    if (entry->fts_level > 0 && is_left_out(entry, marker)) {
      fts_set(walk, entry, FTS_SKIP);
    } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
      is_whole = error_set("cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    } else if (entry->fts_level > 0 && entry->fts_info == FTS_F) {
      const char *rest = entry->fts_path + strlen(path);
      add_to_list(rest + (rest[0] == '/'));
    }
  }
  if (walk) {
    fts_close(walk);
  }
  return is_whole ? listed.items : NULL;
}

static int add_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  (void)context;
  if (strchr(library->dlpi_name, '/')) {
    add_to_list(library->dlpi_name);
  }
  return 0;
}

const char *ms_library_list(void) {
  begin_list();
  dl_iterate_phdr(add_library, NULL);
  return listed.items;
}
