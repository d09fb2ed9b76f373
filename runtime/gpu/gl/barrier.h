// OpenGL orders nothing around what a kernel writes. Each use of an image says what kind it is, and gets a barrier if
// none of that kind lies between it and the last use that it conflicts with.
#pragma once

#include "core/api.h"

typedef enum gl_use {
  GL_USE_SAMPLING,
  GL_USE_STORAGE_BLOCK,
  GL_USE_IMAGE_UNIT,
  GL_USE_TRANSFER, // a write, a read, a copy or the making of smaller levels
  GL_USE_COUNT,
} gl_use;

// Each is the number of a dispatch, or of the next one after a draw or a transfer; 0 is never.
typedef struct gl_hazards {
  uint64_t written; // by a kernel
  uint64_t used;    // in any way
} gl_hazards;

// Before any use but a kernel's.
void gl_barrier_before(gl_hazards *hazards, gl_use use);
// For the next dispatch.
void gl_barrier_note_binding(gl_hazards *hazards, gl_use use, bool is_written);
void gl_barrier_before_dispatch(void);
