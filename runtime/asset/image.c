#include "asset/image.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

static void swap_bytes(uint8_t *first, uint8_t *second, size_t size) {
  uint8_t held[4096];
  for (size_t at = 0; at < size; at += sizeof held) {
    size_t count = size - at < sizeof held ? size - at : sizeof held;
    memcpy(held, first + at, count);
    memcpy(first + at, second + at, count);
    memcpy(second + at, held, count);
  }
}

static size_t pixel_size(const ms_image *image) {
  if (image->is_float) {
    return 4 * sizeof(float);
  }
  return image->is_16_bit ? 4 * sizeof(uint16_t) : 4;
}

float ms_image_brightest(const ms_image *image) {
  const float *values = image->pixels;
  float largest = 0;
  for (size_t i = 0; i < (size_t)image->width * image->height * 4; i++) {
    largest = values[i] > largest ? values[i] : largest;
  }
  return largest;
}

void ms_image_flip(ms_image *image) {
  size_t row_size = image->width * pixel_size(image);
  uint8_t *rows = image->pixels;
  for (int32_t y = 0; y < image->height / 2; y++) {
    swap_bytes(rows + y * row_size, rows + (image->height - 1 - y) * row_size, row_size);
  }
}

void ms_image_free(ms_image *image) {
  free(image->pixels);
  *image = (ms_image){0};
}

// How an upright pixel's place maps to the stored one: first transposed, then mirrored.
static const struct {
  bool transposed, mirrored_x, mirrored_y;
} ORIENTATIONS[] = {
    [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true}, [5] = {true, false, false},
    [6] = {true, false, true},  [7] = {true, true, true},  [8] = {true, true, false},
};

bool image_orient(ms_image *image, int orientation) {
  if (orientation < 2 || orientation > 8) {
    return true;
  }
  const uint32_t *stored = image->pixels;
  size_t words = pixel_size(image) / sizeof *stored;
  uint32_t *upright = malloc((size_t)image->width * image->height * pixel_size(image));
  if (!upright) {
    return error_set("out of memory");
  }
  bool transposed = ORIENTATIONS[orientation].transposed;
  int32_t width = transposed ? image->height : image->width;
  int32_t height = transposed ? image->width : image->height;
  for (int32_t y = 0; y < height; y++) {
    for (int32_t x = 0; x < width; x++) {
      int32_t column = transposed ? y : x;
      int32_t row = transposed ? x : y;
      column = ORIENTATIONS[orientation].mirrored_x ? image->width - 1 - column : column;
      row = ORIENTATIONS[orientation].mirrored_y ? image->height - 1 - row : row;
      for (size_t i = 0; i < words; i++) {
        upright[((size_t)y * width + x) * words + i] = stored[((size_t)row * image->width + column) * words + i];
      }
    }
  }
  free(image->pixels);
  *image = (ms_image){width, height, image->is_float, upright, image->is_16_bit};
  return true;
}
