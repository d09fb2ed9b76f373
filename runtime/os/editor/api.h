// The line editor: libedit, on a thread of its own. A plug-in.
#pragma once

#include "os/console/api.h"

// Takes over the terminal that standard input is, until the process ends. What the process prints from now on appears
// above the line that is being typed. An empty path keeps no history between runs.
bool ms_editor_open(const char *history_path);

// Starts editing a line. The thread calls ms_wake when it has an event to poll.
void ms_editor_ask(const char *prompt);
bool ms_editor_poll(ms_console_event *out);

// Abandons the line, with an MS_CONSOLE_CANCELLED.
void ms_editor_cancel(void);

// Answers an MS_CONSOLE_TAB: `text` replaces so many characters before the cursor, and `listing` is printed.
void ms_editor_complete(int32_t replaced, const char *text, const char *listing);

void ms_editor_remember(const char *entry);
