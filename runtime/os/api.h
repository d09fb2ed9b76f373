// The operating system: files, time, and changes to folders. Only this folder calls POSIX.
#pragma once

#include "core/api.h"

// Loads the plug-in of that name, and gives its path, which is valid until the next call on this thread.
// NULL, with a message that names the feature and the library that it needs.
const char *ms_plugin_load(const char *name);

bool ms_file_is_terminal(int32_t descriptor);
// Whether the name is taken, if only by a link that leads nowhere.
bool ms_file_exists(const char *path);
// The size of a regular file; -1, with the cause alone, for anything else.
double ms_file_size(const char *path);
// A number that changes with a file's size and times, and one that changes with its bytes. 0 for no ordinary file.
double ms_file_stamp(const char *path);
double ms_file_hash(const char *path);
// The files and folders in a folder, less hidden ones and links: each is "f" or "d", its name and a slash.
// Empty if it cannot be read. Valid until the next call.
const char *ms_folder_list(const char *path);
// The absolute path of a regular file, valid until the next call; NULL for anything else, such as a pipe or a device.
const char *ms_file_locate(const char *path);
// The same with no links or dots in it.
const char *ms_file_real_path(const char *path);
// A number that all the names of a file share, until it is written to. 0 for no ordinary file.
double ms_file_identity(const char *path);
// Lets the process have as many files open as the system allows, and gives that number.
double ms_file_raise_open_limit(void);
// Writes the whole file or nothing, and makes any folders that its path lacks.
bool ms_file_write(const char *path, const char *bytes, size_t size);

// Copies a file as ms_file_write writes one. The copy can be run if the original can.
bool ms_file_copy(const char *from, const char *to);
// Every file under a folder, links followed: each is its path from there and a zero byte, and an empty one ends the
// list. Hidden names are left out, and so is each folder inside that holds a file named `marker`. Valid until the next
// call; NULL, with a message, if a part cannot be read.
const char *ms_folder_walk(const char *path, const char *marker);
// The paths of the shared libraries that the process has loaded, as a list of the same kind.
const char *ms_library_list(void);

// How many this process may run on.
int32_t ms_processor_count(void);

// From now on, what is printed goes to stderr, and only draft_open_stdout reaches the real stdout.
void ms_stdout_reserve(void);

// Monotonic seconds.
double ms_clock(void);
// Sleeps until the time is up, a watched folder changes, a signal arrives, or ms_wake is called.
void ms_wait(double seconds);
// Ends the present ms_wait, or else the next. Any thread may call it, and so may a signal handler.
void ms_wake(void);

typedef struct ms_file_event {
  const char *name; // without its folder; valid until the next call
  bool is_writing;  // the file may not be whole yet
} ms_file_event;

// A folder that cannot be watched gives no events.
void ms_watch_folder(const char *path);
// If another folder has taken the name that the working directory had at the first call, moves there.
void ms_watch_working_folder(void);
// Takes the next event; false when there is none.
bool ms_watch_poll(ms_file_event *out);
