#include "asset/api.h"
#include "asset/encoder.h"
#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const struct {
  const char *extension;
  const encoder *encoder;
} FORMATS[] = {{".png", &png_encoder}, {".jpg", &jpeg_encoder}, {".jpeg", &jpeg_encoder}, {".hdr", &hdr_encoder}};

const encoder *encoder_for(const char *path) {
  const char *extension = strrchr(path, '.');
  if (!extension || strchr(extension, '/')) {
    error_set("cannot write %s: its name must end in .png, .jpg, .jpeg or .hdr", path);
    return NULL;
  }
  for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
    if (strcasecmp(extension, FORMATS[i].extension) == 0) {
      return FORMATS[i].encoder;
    }
  }
  error_set("cannot write %s: %s files are not supported (use .png, .jpg, .jpeg or .hdr)", path, extension);
  return NULL;
}

// fmaxf turns NaN into 0.
static uint8_t to_byte(float value) {
  return (uint8_t)lrintf(fminf(fmaxf(value, 0), 1) * 255);
}

// The sRGB transfer function is IEC 61966-2-1's.
static float to_light(uint8_t byte) {
  float encoded = byte / 255.0F;
  return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

// A row as the encoder takes it, which may be in `spare`.
static const void *row_of(const ms_image *image, int32_t y, bool as_floats, void *spare) {
  size_t length = (size_t)image->width * 4;
  const void *row = (const char *)image->pixels + y * length * (image->is_float ? sizeof(float) : 1);
  if (image->is_float == as_floats) {
    return row;
  }
  for (size_t i = 0; i < length; i++) {
    if (as_floats) {
      ((float *)spare)[i] = to_light(((const uint8_t *)row)[i]);
    } else {
      ((uint8_t *)spare)[i] = to_byte(((const float *)row)[i]);
    }
  }
  return spare;
}

// The result is in `spare`, where the row may be already.
static const void *over_black(const void *row, int32_t width, bool is_float, void *spare) {
  for (int32_t i = 0; i < width * 4; i++) {
    if (is_float) {
      ((float *)spare)[i] = ((const float *)row)[i] * ((const float *)row)[i | 3];
    } else {
      ((uint8_t *)spare)[i] = (uint8_t)((((const uint8_t *)row)[i] * ((const uint8_t *)row)[i | 3] + 127) / 255);
    }
  }
  return spare;
}

static bool encode(const encoder *format, encoding *output, const ms_image *image) {
  void *spare = memory_zeroed(image->width, 4 * sizeof(float));
  bool is_encoded = format->begin(output);
  for (int32_t y = 0; y < image->height && is_encoded; y++) {
    const void *row = row_of(image, y, format->takes_floats, spare);
    if (output->alpha && format != &png_encoder) {
      row = over_black(row, image->width, format->takes_floats, spare);
    }
    is_encoded = format->write_row(output, row);
  }
  is_encoded = is_encoded && format->end(output);
  format->free(output);
  free(spare);
  return is_encoded;
}

bool ms_image_save(const char *path, const ms_image *image, bool alpha) {
  const encoder *format = encoder_for(path);
  if (!format) {
    return false;
  }
  if (!image->pixels || image->width < 1 || image->height < 1 || image->width > MS_IMAGE_MAX_SIDE ||
      image->height > MS_IMAGE_MAX_SIDE) {
    return error_set("cannot write %s: it is %dx%d, and a picture has 1 to %d pixels a side", path, image->width,
                     image->height, MS_IMAGE_MAX_SIDE);
  }
  encoding output = {draft_open(path), image->width, image->height, alpha, NULL};
  bool is_saved = output.file && encode(format, &output, image) && draft_commit(output.file);
  draft_free(output.file);
  return is_saved;
}
