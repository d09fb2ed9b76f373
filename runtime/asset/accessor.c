// Arrays of numbers in a model's buffers. A file is read in small pieces, so that it is never in memory as a whole.
#include "asset/api.h"
#include "core/error.h"
#include "os/file.h"

#include <string.h>

enum { PIECE_SIZE = 1 << 17 };

bool ms_span_read(const ms_span *span, size_t size, void *out) {
  if (span->bytes) {
    memcpy(out, span->bytes + span->offset, size);
  } else if (span->path) {
    return file_read_part(span->path, span->offset, size, out);
  } else {
    memset(out, 0, size);
  }
  return true;
}

static size_t size_of(ms_component component) {
  if (component >= MS_COMPONENT_UINT32) {
    return 4;
  }
  return component >= MS_COMPONENT_INT16 ? 2 : 1;
}

// memcpy, because files do not always keep their numbers aligned.
#define CONVERT(From, To)                                                                                              \
  for (size_t i = 0, at = 0; i < count; i++) {                                                                         \
    for (size_t column = 0; column < accessor->columns; column++) {                                                    \
      const uint8_t *first = bytes + i * accessor->stride + column * accessor->column_stride;                          \
      for (size_t row = 0; row < accessor->rows; row++) {                                                              \
        From number;                                                                                                   \
        memcpy(&number, first + row * sizeof number, sizeof number);                                                   \
        out[at++] = (To)number;                                                                                        \
      }                                                                                                                \
    }                                                                                                                  \
  }

static void to_floats(const ms_accessor *accessor, const uint8_t *bytes, size_t count, void *floats) {
  float *out = floats;
  switch (accessor->component) {
  case MS_COMPONENT_INT8:
    CONVERT(int8_t, float)
    break;
  case MS_COMPONENT_UINT8:
    CONVERT(uint8_t, float)
    break;
  case MS_COMPONENT_INT16:
    CONVERT(int16_t, float)
    break;
  case MS_COMPONENT_UINT16:
    CONVERT(uint16_t, float)
    break;
  case MS_COMPONENT_UINT32:
    CONVERT(uint32_t, float)
    break;
  case MS_COMPONENT_FLOAT:
    CONVERT(float, float)
    break;
  }
}

static void to_indices(const ms_accessor *accessor, const uint8_t *bytes, size_t count, void *indices) {
  uint32_t *out = indices;
  if (accessor->component == MS_COMPONENT_UINT8) {
    CONVERT(uint8_t, uint32_t)
  } else if (accessor->component == MS_COMPONENT_UINT16) {
    CONVERT(uint16_t, uint32_t)
  } else {
    CONVERT(uint32_t, uint32_t)
  }
}

typedef void converter(const ms_accessor *accessor, const uint8_t *bytes, size_t count, void *out);

// Either result has four bytes a number. Data that is already `wanted`, with no gaps, goes straight to its place.
static bool read_numbers(const ms_accessor *accessor, ms_component wanted, converter *convert, uint8_t *out) {
  static uint8_t piece[PIECE_SIZE];
  size_t out_stride = (size_t)accessor->rows * accessor->columns * 4;
  if (accessor->component == wanted && accessor->stride == out_stride) {
    return ms_span_read(&accessor->span, accessor->count * out_stride, out);
  }
  size_t last_size = (accessor->columns - 1) * accessor->column_stride + accessor->rows * size_of(accessor->component);
  size_t step = (PIECE_SIZE - last_size) / accessor->stride;
  ms_span span = accessor->span;
  for (size_t first = 0; first < accessor->count; first += step, span.offset += step * accessor->stride) {
    size_t count = accessor->count - first < step ? accessor->count - first : step;
    if (!ms_span_read(&span, (count - 1) * accessor->stride + last_size, piece)) {
      return false;
    }
    convert(accessor, piece, count, out + first * out_stride);
  }
  return true;
}

bool ms_accessor_read_floats(const ms_accessor *accessor, float *out) {
  return read_numbers(accessor, MS_COMPONENT_FLOAT, to_floats, (uint8_t *)out);
}

bool ms_accessor_read_indices(const ms_accessor *accessor, uint32_t *out) {
  return read_numbers(accessor, MS_COMPONENT_UINT32, to_indices, (uint8_t *)out);
}
