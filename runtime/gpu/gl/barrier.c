#include "gpu/gl/barrier.h"

#include <glad/gl.h>

static const GLbitfield BITS[GL_USE_COUNT] = {
    [GL_USE_SAMPLING] = GL_TEXTURE_FETCH_BARRIER_BIT,
    [GL_USE_STORAGE_BLOCK] = GL_SHADER_STORAGE_BARRIER_BIT,
    [GL_USE_IMAGE_UNIT] = GL_SHADER_IMAGE_ACCESS_BARRIER_BIT,
    // A driver may do any of these by sampling and drawing.
    [GL_USE_TRANSFER] = GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                        GL_FRAMEBUFFER_BARRIER_BIT,
};

// The number of the next dispatch. All up to the end of the dispatch `fenced[use]` is finished for that kind of use.
static _Thread_local uint64_t now = 1, fenced[GL_USE_COUNT];

// What the next dispatch binds.
static _Thread_local struct {
  struct {
    gl_hazards *hazards;
    bool is_written;
  } bindings[64];
  size_t count;
  GLbitfield bits;
} pending;

static void issue(GLbitfield bits) {
  glMemoryBarrier(bits);
  for (int use = 0; use < GL_USE_COUNT; use++) {
    fenced[use] = (bits & BITS[use]) == BITS[use] ? now - 1 : fenced[use];
  }
}

void gl_barrier_before(gl_hazards *hazards, gl_use use) {
  if (hazards->written > fenced[use]) {
    issue(BITS[use]);
  }
  hazards->used = now;
}

void gl_barrier_note_binding(gl_hazards *hazards, gl_use use, bool is_written) {
  if ((is_written ? hazards->used : hazards->written) > fenced[use]) {
    pending.bits |= BITS[use];
  }
  pending.bindings[pending.count].hazards = hazards;
  pending.bindings[pending.count++].is_written = is_written;
}

void gl_barrier_before_dispatch(void) {
  if (pending.bits) {
    issue(pending.bits);
  }
  for (size_t i = 0; i < pending.count; i++) {
    gl_hazards *hazards = pending.bindings[i].hazards;
    hazards->used = now;
    hazards->written = pending.bindings[i].is_written ? now : hazards->written;
  }
  pending.count = pending.bits = 0;
  now++;
}
