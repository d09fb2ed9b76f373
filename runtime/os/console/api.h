// Ctrl-C, and the lines of standard input where they are not edited.
#pragma once

#include "core/api.h"

typedef enum ms_interrupt {
  MS_INTERRUPT_NONE,
  MS_INTERRUPT_UNUSED, // Ctrl-C was pressed, and found no script code to stop
  MS_INTERRUPT_RAISED,
} ms_interrupt;

// From now on Ctrl-C raises in a script's code that holds the loop up. Pressed again before ms_interrupt_take, it ends
// the process.
void ms_interrupt_watch(void);

// While this is on, Ctrl-C does not first wait to see whether the code ends by itself. Returns what it was before.
bool ms_interrupt_set_eager(bool is_eager);

// What has happened since the last call. Once an interrupt has raised, it goes on raising until it is taken.
ms_interrupt ms_interrupt_take(void);
ms_interrupt ms_interrupt_peek(void);

typedef enum ms_console_event_kind {
  MS_CONSOLE_LINE,      // text: without its line end; a paste or an entry from the history may have several lines
  MS_CONSOLE_END,       // of the input
  MS_CONSOLE_CANCELLED, // text: what had been typed
  MS_CONSOLE_TAB,       // text: what is before the cursor
} ms_console_event_kind;

// The text is valid until the next poll.
typedef struct ms_console_event {
  ms_console_event_kind kind;
  char *text;
  size_t size;
} ms_console_event;

// Of the terminal that standard output is on; 0 if it is on none.
int32_t ms_console_columns(void);

// Starts reading one line on another thread, which calls ms_wake when it has an event to poll.
bool ms_console_ask(void);
bool ms_console_poll(ms_console_event *out);
