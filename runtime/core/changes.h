// Versions that belong to a hierarchy, so that editing one scene leaves what is kept about another alone.
//
// Each hierarchy that is drawn is one of 32 watchers. A thing remembers the watchers that have read it, and changing it
// raises only their versions. Hierarchies may share a watcher, which costs them time and nothing else.
#pragma once

#include "core/api.h"

enum { WATCHER_COUNT = 32 };

typedef uint32_t watcher_set; // a bit for each

// By watcher. Each change takes a number that no earlier one had.
typedef struct change_log {
  uint64_t versions[WATCHER_COUNT];
} change_log;

// Of what is in a hierarchy, and of what is visible or ordered there.
extern change_log structure_changes;
// Of its geometries' contents and its materials' bindings.
extern change_log content_changes;

// Empties the set: those who still care will read the thing again.
void changes_note(change_log *log, watcher_set *watchers);
