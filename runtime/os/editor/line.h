// The line that is being typed: libedit with its keys, and its place on the screen. Only for the editor's thread.
#pragma once

#include "core/api.h"

#include <histedit.h>

typedef struct line_hooks {
  // Waits for a byte from the keyboard; false ends the line.
  bool (*read_byte)(char *out);
  // Returns once line_replace has been called, or the line has ended.
  void (*complete)(const char *before_cursor);
} line_hooks;

void line_start(History *entries, line_hooks given);

// The line with its line end, valid until the next one; NULL if it ended otherwise.
const char *line_read(const char *heading);

// What has been typed, for the caller to free.
char *line_copy(void);

// Replaces so many characters before the cursor.
void line_replace(int count, const char *text);

// While the line is hidden, the cursor is at the start of an empty row.
bool line_is_shown(void);
void line_hide(void);
void line_show(void);

// Leaves the line on the screen with `mark` after it, and moves below.
void line_leave(const char *mark);

// Hides the line, and takes note of the terminal's new size.
void line_resize(void);

// Puts the terminal back in the modes for editing, after another job has had it.
void line_resume(void);
