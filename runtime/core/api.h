// Failures, files, hashes and lifetimes, as scripts see them.
#pragma once

// LuaJIT knows these types already, and cannot read system headers.
#ifndef MS_CDEF
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

// Why the last call that returned false or NULL on this thread failed.
const char *ms_error_message(void);

// Loads the companion library of that name, and gives its path, which is valid until the next call on this thread.
// NULL, with a message that names the feature and the library that it needs.
const char *ms_companion_load(const char *name);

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

// How many this process may run on.
int32_t ms_processor_count(void);

uint64_t ms_hash(const char *bytes, size_t size);

// Lua must not read numbers from outside before one of these has seen them. The first gives every NaN the usual bits,
// and the second gives the index of the first NaN, or -1.
void ms_floats_clean_nans(float *values, size_t count);
double ms_numbers_find_nan(const void *values, size_t count, bool are_doubles);

// Bytes that this thread has allocated since the last call, which Lua's collector has not seen.
double ms_memory_take_growth(void);

// Gives up one reference to a resource. Safe in a finaliser: nothing is destroyed before ms_resource_collect.
void ms_resource_drop(void *resource);
void ms_resource_collect(void);
