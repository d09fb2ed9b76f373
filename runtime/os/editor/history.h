// The entries that Up and Ctrl-R recall, and their file.
#pragma once

#include <histedit.h>

// An empty path names no file. One that cannot be read or written only costs the history.
History *history_open(const char *path);
void history_keep(const char *entry);
