// Reads Radiance pictures (Ward, "Real Pixels", Graphics Gems II). stb_image takes only one of their eight
// orientations, one of their two run-length codes, and no header that leaves the format to its default.
#include "asset/image.h"
#include "core/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_CODED_WIDTH = 8, MAX_CODED_WIDTH = 32767, RUN_FLAG = 128, EXPONENT_BIAS = 128 + 8 };

typedef struct reader {
  const uint8_t *at, *end;
  bool is_xyz;
} reader;

// NULL if the file ends first.
static const uint8_t *take(reader *self, size_t count) {
  if ((size_t)(self->end - self->at) < count) {
    error_set("it is cut short");
    return NULL;
  }
  self->at += count;
  return self->at - count;
}

// Such as "-Y 512 +X 1024": the axis along which scanlines follow one another, and then the one that each runs along.
static bool read_resolution(const char *line, image_header *header) {
  static const char *const BY_EXIF_ORIENTATION[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X", "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
  char axes[5] = "", lines[11], length[11];
  if (sscanf(line, "%2c %10[0-9] %2c %10[0-9]", axes, lines, axes + 2, length) != 4) {
    return false;
  }
  for (int i = 0; i < 8; i++) {
    if (strcmp(axes, BY_EXIF_ORIENTATION[i]) == 0) {
      *header = (image_header){strtoll(length, NULL, 10), strtoll(lines, NULL, 10), i + 1, IMAGE_FLOATS};
      return true;
    }
  }
  return false;
}

static bool read_header(reader *self, image_header *header) {
  for (bool is_last = false;;) {
    const uint8_t *line_end = memchr(self->at, '\n', self->end - self->at);
    if (!line_end) {
      return error_set("it is cut short");
    }
    char line[64] = "", format[32];
    size_t length = line_end - self->at;
    memcpy(line, self->at, length < sizeof line ? length : sizeof line - 1);
    self->at = line_end + 1;
    bool is_blank = strspn(line, "\r") == length;
    if (is_last && !is_blank) {
      return read_resolution(line, header) || error_set("its header is damaged: it gives no size");
    }
    is_last = is_blank;
    if (sscanf(line, "FORMAT=%31s", format) == 1) {
      self->is_xyz = strcmp(format, "32-bit_rle_xyze") == 0;
      if (!self->is_xyz && strcmp(format, "32-bit_rle_rgbe") != 0) {
        return error_set("its FORMAT is neither 32-bit_rle_rgbe nor 32-bit_rle_xyze");
      }
    }
  }
}

bool hdr_inspect(image_file file, image_header *header) {
  return read_header(&(reader){file.bytes, file.bytes + file.size, false}, header);
}

static bool refuse_run(void) {
  return error_set("it is damaged: a run does not fit its scanline");
}

static bool read_component(reader *self, uint8_t *out, int64_t width) {
  for (int64_t x = 0; x < width;) {
    const uint8_t *code = take(self, 1);
    if (!code) {
      return false;
    }
    bool is_run = *code > RUN_FLAG;
    int count = is_run ? *code - RUN_FLAG : *code;
    if (count == 0 || count > width - x) {
      return refuse_run();
    }
    const uint8_t *values = take(self, is_run ? 1 : count);
    if (!values) {
      return false;
    }
    for (int i = 0; i < count; i++, x++) {
      out[x * 4] = values[is_run ? 0 : i];
    }
  }
  return true;
}

// Whole pixels. One of (1, 1, 1, n) repeats the last n times, and each that follows it gives a higher byte of n.
static bool read_pixels(reader *self, uint8_t *out, int64_t width) {
  int64_t unit = 1;
  for (int64_t x = 0; x < width;) {
    const uint8_t *pixel = take(self, 4);
    if (!pixel) {
      return false;
    }
    bool is_run = x > 0 && memcmp(pixel, "\1\1\1", 3) == 0;
    int64_t count = is_run ? pixel[3] * unit : 1;
    if (count > width - x || (is_run && unit > width)) {
      return refuse_run();
    }
    for (; count > 0; count--, x++) {
      memcpy(out + x * 4, is_run ? out + (x - 1) * 4 : pixel, 4);
    }
    unit = is_run ? unit * 256 : 1;
  }
  return true;
}

static bool read_scanline(reader *self, uint8_t *out, int64_t width) {
  const uint8_t *start = self->at;
  bool may_be_coded = width >= MIN_CODED_WIDTH && width <= MAX_CODED_WIDTH && self->end - start >= 4;
  if (!may_be_coded || start[0] != 2 || start[1] != 2 || start[2] >= RUN_FLAG) {
    return read_pixels(self, out, width);
  }
  if (image_read_integer(start + 2, 2, true) != width) {
    return error_set("it is damaged: a scanline is not %" PRId64 " pixels long", width);
  }
  self->at += 4;
  bool is_read = true;
  for (int i = 0; i < 4 && is_read; i++) {
    is_read = read_component(self, out + i, width);
  }
  return is_read;
}

// The matrix is that of IEC 61966-2-1.
static void to_floats(const uint8_t *pixel, bool is_xyz, float *out) {
  static const float FROM_XYZ[3][3] = {
      {3.2406F, -1.5372F, -0.4986F}, {-0.9689F, 1.8758F, 0.0415F}, {0.0557F, -0.2040F, 1.0570F}};
  float scale = pixel[3] ? ldexpf(1, pixel[3] - EXPONENT_BIAS) : 0;
  for (int i = 0; i < 3; i++) {
    const float *row = FROM_XYZ[i];
    out[i] = scale * (is_xyz ? fmaxf(row[0] * pixel[0] + row[1] * pixel[1] + row[2] * pixel[2], 0) : pixel[i]);
  }
  out[3] = 1;
}

void *hdr_decode(image_file file, const image_header *header) {
  reader self = {file.bytes, file.bytes + file.size, false};
  float *pixels = malloc((size_t)(header->width * header->height) * 4 * sizeof *pixels);
  uint8_t *line = calloc(header->width, 4);
  bool is_read = pixels && line;
  if (!is_read) {
    error_set("out of memory");
  }
  is_read = is_read && read_header(&self, &(image_header){0});
  for (int64_t y = 0; y < header->height && is_read; y++) {
    is_read = read_scanline(&self, line, header->width);
    for (int64_t x = 0; x < header->width; x++) {
      to_floats(line + x * 4, self.is_xyz, pixels + (y * header->width + x) * 4);
    }
  }
  free(line);
  if (!is_read) {
    free(pixels);
    return NULL;
  }
  return pixels;
}
