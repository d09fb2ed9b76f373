#include "core/memory.h"

#include <stdio.h>
#include <string.h>

static _Thread_local size_t growth;

void memory_note_growth(size_t bytes) {
  growth += bytes;
}

double ms_memory_take_growth(void) {
  size_t taken = growth;
  growth = 0;
  return (double)taken;
}

static void *required(void *memory) {
  if (!memory) {
    fputs("moonshade: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
  }
  return memory;
}

void *memory_zeroed(size_t count, size_t size) {
  return required(calloc(count ? count : 1, size));
}

char *memory_copy_string(const char *text) {
  return required(strdup(text));
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size) {
  enum { FIRST_SIZE = 32 };
  size_t doubled = *capacity ? *capacity * 2 : FIRST_SIZE / size;
  size_t grown = doubled > needed ? doubled : needed;
  memory_note_growth((grown - *capacity) * size);
  *capacity = grown;
  return required(reallocarray(items, *capacity, size));
}
