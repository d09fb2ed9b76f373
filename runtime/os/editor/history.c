// The file is libedit's: a header, and then an entry a line with its spaces and control characters escaped. libedit
// reads no other, so a file that an editor or another program has saved is first put into that form.
#include "os/editor/history.h"

#include "core/memory.h"
#include "os/draft.h"
#include "os/file.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ENTRIES = 2000, NAME_SIZE = 32 };

static const char HEADER[] = "_HiStOrY_V2_";
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static History *entries;
static char *file;

// The file's text without a byte order mark or zero bytes. NULL if there is a file that cannot be read.
static char *read_text(void) {
  size_t size = 0;
  char *text = access(file, F_OK) != 0 && errno == ENOENT ? memory_copy_string("") : file_read(file, &size);
  if (text) {
    size_t length = 0;
    for (size_t i = strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0; i < size; i++) {
      text[length] = text[i];
      length += text[i] != '\0';
    }
    text[length] = '\0';
  }
  return text;
}

// Moves to the start of the next entry, and gives its length; 0 at the end.
static size_t find_entry(const char **at) {
  for (;;) {
    *at += strspn(*at, "\r\n");
    size_t length = strcspn(*at, "\r\n");
    if (length != strlen(HEADER) || strncmp(*at, HEADER, length) != 0) {
      return length;
    }
    *at += length;
  }
}

// Whether libedit could have written the line.
static bool is_escaped(const char *line, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (line[i] == ' ' || (line[i] == '\\' && (++i == length || !strchr("0123^M\\", line[i])))) {
      return false;
    }
  }
  return true;
}

static void write_entry(FILE *stream, const char *line, size_t length) {
  bool is_plain = !is_escaped(line, length);
  for (size_t i = 0; i < length; i++) {
    if (is_plain && (line[i] == ' ' || line[i] == '\\')) {
      fprintf(stream, "\\%03o", (unsigned)line[i]);
    } else {
      fputc(line[i], stream);
    }
  }
  fputc('\n', stream);
}

// Writes the header and the text's last entries, and then `added`, a line that is escaped, unless it repeats the last.
static void write_entries(FILE *stream, const char *text, const char *added) {
  size_t count = 0;
  size_t length = 0;
  bool adds = added != NULL;
  for (const char *at = text; (length = find_entry(&at)) > 0; at += length) {
    count++;
    adds = added && (strncmp(added, at, length) != 0 || added[length] != '\n');
  }
  count += adds;
  fprintf(stream, "%s\n", HEADER);
  for (const char *at = text; (length = find_entry(&at)) > 0; at += length) {
    if (count-- <= MOST_ENTRIES) {
      write_entry(stream, at, length);
    }
  }
  if (adds) {
    fputs(added, stream);
  }
}

static History *new_history(void) {
  History *made = history_init();
  HistEvent event;
  history(made, &event, H_SETSIZE, MOST_ENTRIES);
  history(made, &event, H_SETUNIQUE, 1);
  return made;
}

// A file in memory, since libedit loads only by name and saves only to a real file.
static FILE *open_scratch(char name[NAME_SIZE]) {
  int descriptor = memfd_create("history", MFD_CLOEXEC);
  snprintf(name, NAME_SIZE, "/proc/self/fd/%d", descriptor);
  return descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
}

History *history_open(const char *path) {
  file = memory_copy_string(path);
  entries = new_history();
  char name[NAME_SIZE];
  char *text = read_text();
  FILE *scratch = text ? open_scratch(name) : NULL;
  if (scratch) {
    write_entries(scratch, text, NULL);
    fflush(scratch);
    HistEvent event;
    history(entries, &event, H_LOAD, name);
    fclose(scratch);
  }
  free(text);
  return entries;
}

static void make_folder(void) {
  char *slash = strrchr(file, '/');
  if (slash) {
    *slash = '\0';
    file_make_directory(file);
    *slash = '/';
  }
}

// A file of this one entry, as libedit writes it.
static char *escape(const char *entry) {
  char name[NAME_SIZE];
  FILE *scratch = open_scratch(name);
  if (!scratch) {
    return NULL;
  }
  History *one = new_history();
  HistEvent event;
  history(one, &event, H_ENTER, entry);
  history(one, &event, H_SAVE, name);
  history_end(one);
  char *text = file_read(name, NULL);
  fclose(scratch);
  return text;
}

// The file is read anew, since another run may have added to it, and replaced whole, since this one may be killed.
static void save(const char *entry) {
  make_folder();
  char *text = read_text();
  char *escaped = escape(entry);
  const char *added = escaped;
  draft *next = text && added && find_entry(&added) > 0 ? draft_open(file) : NULL;
  if (next) {
    // What was typed is private. A history that is a link to /dev/null must not change that device.
    struct stat status;
    if (fstat(fileno(draft_stream(next)), &status) == 0 && S_ISREG(status.st_mode)) {
      fchmod(fileno(draft_stream(next)), S_IRUSR | S_IWUSR);
    }
    write_entries(draft_stream(next), text, added);
    draft_commit(next);
  }
  draft_free(next);
  free(escaped);
  free(text);
}

void history_keep(const char *entry) {
  HistEvent event;
  history(entries, &event, H_ENTER, entry);
  if (file[0]) {
    save(entry);
  }
}
