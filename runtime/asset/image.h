// What the image files of this folder share. A failure's message gives the cause alone; the caller adds the name.
#pragma once

#include "asset/api.h"

typedef struct image_file {
  const uint8_t *bytes;
  size_t size;
} image_file;

typedef enum image_samples { IMAGE_BYTES, IMAGE_16_BITS, IMAGE_FLOATS } image_samples;

// What is known before decoding.
typedef struct image_header {
  int64_t width, height;
  int orientation; // EXIF's, from 1 to 8; 0 when there is none
  image_samples samples;
} image_header;

// These check what stb_image takes on trust, and fill in the header.
bool png_inspect(image_file file, image_header *header);
bool jpeg_inspect(image_file file, image_header *header);

// stb_image, made to stop at the end of the file. The pixels are to be freed with `free`.
bool decoder_measure(image_file file, image_header *header);
void *decoder_run(image_file file, const image_header *header);

bool hdr_inspect(image_file file, image_header *header);
void *hdr_decode(image_file file, const image_header *header);

// In the plug-in `webp`.
bool ms_webp_inspect(image_file file, image_header *header);
void *ms_webp_decode(image_file file, const image_header *header);

// Turns an image upright.
bool image_orient(ms_image *image, int orientation);

static inline uint32_t image_read_integer(const uint8_t *bytes, size_t size, bool is_big_endian) {
  uint32_t value = 0;
  for (size_t i = 0; i < size; i++) {
    value = value << 8U | bytes[is_big_endian ? i : size - 1 - i];
  }
  return value;
}
