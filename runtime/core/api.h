// Failures, hashes and lifetimes, as scripts see them.
#pragma once

// LuaJIT knows these types already, and cannot read system headers.
#ifndef MS_CDEF
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

// Why the last call that returned false or NULL on this thread failed.
const char *ms_error_message(void);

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
