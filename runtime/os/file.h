// Reading files, writes that never leave half a file, and folders.
#pragma once

#include "os/api.h"

// The file's bytes followed by a NUL, to be freed by the caller; NULL with a message that names the path.
void *file_read(const char *path, size_t *size);

// Fails with such a message unless all of those bytes are there.
bool file_read_part(const char *path, uint64_t offset, size_t size, void *out);
bool file_is_readable(const char *path);
// Sets its time to now, if it can.
void file_touch(const char *path);

// Writes beside `path` and renames, so that a failure leaves an existing file as it was.
bool file_write(const char *path, const void *bytes, size_t size);

// Makes the directory and its missing parents.
bool file_make_directory(const char *path);
// Deletes the oldest files of a folder until the rest take at most `limit` bytes.
void folder_trim(const char *path, size_t limit);
