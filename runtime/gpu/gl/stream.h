// Streams: data that is written once and drawn once. Each piece follows the last, and a full buffer gets new storage.
#pragma once

#include "gpu/gl/objects.h"

// All zeros is an empty stream.
typedef struct gl_stream {
  gpu_buffer buffer;
  size_t start, end; // of the latest piece
} gl_stream;

// A piece to fill, which no draw in flight reads; NULL if there is no memory. Unmap it before the next draw.
// Earlier pieces may not be drawn from after this.
void *gl_stream_begin(gl_stream *stream, size_t size);
bool gl_stream_write(gl_stream *stream, const void *bytes, size_t size);
// Writes into any other buffer: through a stream, if the driver needs that.
void gl_stream_upload(GLuint name, size_t offset, const void *bytes, size_t size);
