#include "gpu/gl/stream.h"

#include "core/error.h"
#include "gpu/gl/context.h"
#include "gpu/gl/quirks.h"

#include <string.h>

enum {
  ALIGNMENT = 256, // the largest that OpenGL lets a driver ask of a uniform block
  MIN_SIZE = 64 * 1024,
  MAX_HEADROOM = 1024 * 1024, // over its largest piece
};

static bool grow(gpu_buffer *buffer, size_t needed) {
  if (!buffer->name) {
    glCreateBuffers(1, &buffer->name);
  }
  buffer->size = needed + (needed < MAX_HEADROOM ? needed : MAX_HEADROOM + needed / 64 / ALIGNMENT * ALIGNMENT);
  buffer->size = buffer->size > MIN_SIZE ? buffer->size : MIN_SIZE;
  glNamedBufferData(buffer->name, (GLsizeiptr)buffer->size, NULL, GL_STREAM_DRAW);
  if (!gl_succeeded("this frame's objects")) {
    buffer->size = 0;
  }
  return buffer->size > 0;
}

// A full stream starts again from the top. The driver knows whether draws still read the storage, and so whether it
// needs another: a fence would say that too, but zink signals some before their draws have run.
void *gl_stream_begin(gl_stream *stream, size_t size) {
  size_t padded = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  bool is_full = stream->end + padded > stream->buffer.size;
  if (padded > stream->buffer.size && !grow(&stream->buffer, padded)) {
    return NULL;
  }
  stream->start = is_full ? 0 : stream->end;
  stream->end = stream->start + padded;
  GLbitfield access = is_full ? GL_MAP_INVALIDATE_BUFFER_BIT : GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
  void *piece =
      glMapNamedBufferRange(stream->buffer.name, (GLintptr)stream->start, (GLsizeiptr)size, GL_MAP_WRITE_BIT | access);
  if (!piece && gl_is_alive()) {
    error_set("the GPU has no memory left for this frame's objects");
  }
  return piece;
}

bool gl_stream_write(gl_stream *stream, const void *bytes, size_t size) {
  void *piece = gl_stream_begin(stream, size);
  if (piece) {
    memcpy(piece, bytes, size);
    glUnmapNamedBuffer(stream->buffer.name);
  }
  return piece != NULL;
}

static void write_staged(GLuint name, size_t offset, const char *bytes, size_t size) {
  enum { PIECE = 256 * 1024 };
  static gl_stream staging;
  for (size_t done = 0; done < size; done += PIECE) {
    size_t length = size - done < PIECE ? size - done : PIECE;
    if (gl_stream_write(&staging, bytes + done, length)) {
      glCopyNamedBufferSubData(staging.buffer.name, name, (GLintptr)staging.start, (GLintptr)(offset + done),
                               (GLsizeiptr)length);
    }
  }
}

void gl_stream_upload(GLuint name, size_t offset, const void *bytes, size_t size) {
  enum { LARGEST_QUEUED = 256 }; // Mesa passes a write this small along with its commands
  if (quirks.stages_buffer_writes && size > LARGEST_QUEUED) {
    write_staged(name, offset, bytes, size);
  } else {
    glNamedBufferSubData(name, (GLintptr)offset, (GLsizeiptr)size, bytes);
  }
}
