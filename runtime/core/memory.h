// Allocation for the runtime's own bookkeeping, and growable arrays.
// These end the process when memory runs out. A size that a script or a file chose goes through malloc instead,
// so that its failure can be reported.
#pragma once

#include "core/api.h"

#include <stdlib.h>

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_copy_string(const char *text) __attribute__((returns_nonnull));
void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size) __attribute__((returns_nonnull));
// For memory of a script's choosing that a small Lua handle keeps alive. Arrays note their own.
void memory_note_growth(size_t bytes);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A growable array; all zeros is an empty one. Growing moves the items.
#define ARRAY(type)                                                                                                    \
  struct {                                                                                                             \
    type *items;                                                                                                       \
    size_t count, capacity;                                                                                            \
  }

#define ARRAY_RESERVE(array, needed)                                                                                   \
  ((needed) > (array).capacity ? (void)((array).items = memory_grow((array).items, &(array).capacity, (needed),        \
                                                                    sizeof(__typeof__(*(array).items))))               \
                               : (void)0)

#define ARRAY_PUSH(array, ...)                                                                                         \
  (ARRAY_RESERVE(array, (array).count + 1), (void)((array).items[(array).count++] = __VA_ARGS__))

#define ARRAY_FREE(array) (free((array).items), (array).items = NULL, (void)((array).count = (array).capacity = 0))
