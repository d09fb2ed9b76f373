#include "core/changes.h"

change_log structure_changes, content_changes;

void changes_note(change_log *log, watcher_set *watchers) {
  static uint64_t last_change;
  last_change++;
  for (; *watchers; *watchers &= *watchers - 1) {
    log->versions[__builtin_ctz(*watchers)] = last_change;
  }
}
