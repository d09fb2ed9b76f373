// The terminal's modes, and the relay that brings the process's output to the editor's thread.
#pragma once

#include "core/api.h"

// Leads standard output and error, where they are on the input's terminal, into the relay.
bool terminal_open(void);

// Writes to the terminal itself, past the relay.
int terminal_descriptor(void);
void terminal_write(const char *text);
void terminal_write_bytes(const char *bytes, size_t size);

// Readable when the relay has more.
int terminal_relay_descriptor(void);

// Takes in some of what was printed; false if there was nothing.
bool terminal_gather(void);
bool terminal_has_output(void);
bool terminal_has_lines(void);

// Passes on the whole lines that were gathered, or all of it.
void terminal_pass_lines(void);
void terminal_pass_all(void);

// Makes what comes next start a row, if the output stopped in the middle of one.
void terminal_end_row(void);

// Gives the terminal's width, and tells programs that write to the relay of it.
int terminal_measure(void);

// Notes the modes to go back to, before libedit changes them. Only for a job in the foreground.
void terminal_acquire(void);
void terminal_release(void);

// For the ways out that leave no time for the thread: safe in a signal handler.
void terminal_abandon(void);

// Gives the process its own output back.
void terminal_close(void);
