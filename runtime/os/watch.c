// Folders are watched and not files, since many editors save by replacing the file.
#include "os/wait.h"

#include <limits.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum { QUEUE_SIZE = 16 * (sizeof(struct inotify_event) + NAME_MAX + 1) };

static const uint32_t UNFINISHED = IN_CREATE | IN_MODIFY;
static const uint32_t FINISHED = IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_DELETE;

static int notifier = -1;

void ms_watch_folder(const char *path) {
  if (notifier < 0) {
    notifier = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    platform_wait_also_for(notifier);
  }
  inotify_add_watch(notifier, path, UNFINISHED | FINISHED);
}

static bool is_same(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

void ms_watch_working_folder(void) {
  static char name[PATH_MAX];
  static struct stat known;
  struct stat present;
  struct stat named;
  if (stat(".", &present) != 0) {
    return;
  }
  if (!is_same(&present, &known)) {
    // The first call, or a script has changed directory.
    known = present;
    if (!getcwd(name, sizeof name)) {
      name[0] = '\0';
    }
  } else if (stat(name, &named) == 0 && !is_same(&named, &present) && chdir(name) == 0) {
    known = named;
  }
}

bool ms_watch_poll(ms_file_event *out) {
  static alignas(struct inotify_event) char queue[QUEUE_SIZE];
  static ssize_t next;
  static ssize_t end;
  if (next >= end) {
    next = 0;
    end = read(notifier, queue, sizeof queue);
  }
  if (next >= end) {
    return false;
  }
  const struct inotify_event *event = (const void *)(queue + next);
  next += (ssize_t)(sizeof *event + event->len);
  *out = (ms_file_event){.name = event->len > 0 ? event->name : "", .is_writing = event->mask & UNFINISHED};
  return true;
}
