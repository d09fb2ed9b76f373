// A file that takes its name only once it is whole. Until then, whatever had that name stays as it was.
#pragma once

#include "os/api.h"

#include <stdio.h>

typedef struct draft draft;

// Every failure's message names the path.
draft *draft_open(const char *path);
// For a pipe or the like, which has no name to take. The draft owns the descriptor.
draft *draft_adopt(int descriptor, const char *name);
// What was stdout before ms_stdout_reserve.
draft *draft_open_stdout(void);

FILE *draft_stream(const draft *self);
bool draft_write(draft *self, const void *bytes, size_t size);
// Records that the file cannot be written for this cause, and returns false.
bool draft_fail(const draft *self, const char *cause);
// Nothing more may be written afterwards.
bool draft_commit(draft *self);
// One that was not committed leaves no trace. NULL does nothing.
void draft_free(draft *self);
