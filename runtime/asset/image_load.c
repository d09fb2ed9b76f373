// Recognises an image's format, and refuses a size that cannot be right before anything is allocated for it.
#include "asset/image.h"
#include "core/error.h"
#include "core/memory.h"
#include "os/file.h"
#include "os/plugin.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

typedef struct image_format {
  const char *name, *signature;
  bool (*inspect)(image_file file, image_header *header);
  void *(*decode)(image_file file, const image_header *header);
  int64_t most_pixels_per_byte; // at the format's best compression
} image_format;

static bool webp_inspect(image_file file, image_header *header) {
  __auto_type inspect = (__typeof__(&ms_webp_inspect))plugin_function("webp", "ms_webp_inspect");
  return inspect && inspect(file, header);
}

static void *webp_decode(image_file file, const image_header *header) {
  __auto_type run = (__typeof__(&ms_webp_decode))plugin_function("webp", "ms_webp_decode");
  return run ? run(file, header) : NULL;
}

static const image_format SIGNED_FORMATS[] = {
    {"PNG", "\x89PNG", png_inspect, decoder_run, 8 * 1032},
    {"JPEG", "\xFF\xD8", jpeg_inspect, decoder_run, 1024},
    {"HDR", "#?", hdr_inspect, hdr_decode, 256},
    {"BMP", "BM", decoder_measure, decoder_run, 8},
};

static const image_format TGA = {"TGA", "", decoder_measure, decoder_run, 64};

// A plain picture of any size takes a few bytes.
static const image_format WEBP = {"WebP", "RIFF", webp_inspect, webp_decode, MS_IMAGE_MAX_PIXELS};

static const image_format *recognise(image_file file) {
  if (file.size >= 12 && memcmp(file.bytes, WEBP.signature, 4) == 0 && memcmp(file.bytes + 8, "WEBP", 4) == 0) {
    return &WEBP;
  }
  for (size_t i = 0; i < COUNT_OF(SIGNED_FORMATS); i++) {
    size_t length = strlen(SIGNED_FORMATS[i].signature);
    if (file.size >= length && memcmp(file.bytes, SIGNED_FORMATS[i].signature, length) == 0) {
      return &SIGNED_FORMATS[i];
    }
  }
  // TGA has no signature, so it is whatever has a plausible header.
  return decoder_measure(file, &(image_header){0}) ? &TGA : NULL;
}

static bool check_size(const image_header *header, const image_format *format, size_t file_size) {
  int64_t width = header->width, height = header->height;
  if (width < 1 || height < 1) {
    return error_set("its header is damaged: it gives a size of %" PRId64 "x%" PRId64, width, height);
  }
  if (width > MS_IMAGE_MAX_SIDE || height > MS_IMAGE_MAX_SIDE || width * height > MS_IMAGE_MAX_PIXELS) {
    return error_set("%" PRId64 "x%" PRId64 " is too large: the limit is %d pixels a side, and %d in all", width,
                     height, MS_IMAGE_MAX_SIDE, MS_IMAGE_MAX_PIXELS);
  }
  if (width * height > (int64_t)file_size * format->most_pixels_per_byte) {
    return error_set("it is cut short: %zu bytes cannot hold %" PRId64 "x%" PRId64 " pixels", file_size, width, height);
  }
  return true;
}

static bool decode(image_file file, const image_format *format, ms_image *out) {
  image_header header = {0};
  if (!format->inspect(file, &header) || !check_size(&header, format, file.size)) {
    return false;
  }
  *out = (ms_image){.width = (int32_t)header.width, .height = (int32_t)header.height};
  out->is_float = header.samples == IMAGE_FLOATS;
  out->is_16_bit = header.samples == IMAGE_16_BITS;
  out->pixels = format->decode(file, &header);
  if (!out->pixels || !image_orient(out, header.orientation)) {
    ms_image_free(out);
    return false;
  }
  return true;
}

bool ms_image_decode(const void *bytes, size_t size, const char *name, ms_image *out) {
  *out = (ms_image){0};
  if (size == 0 || size > INT_MAX) {
    return error_set("cannot read %s: it is %s", name, size ? "larger than the limit of 2 GiB" : "empty");
  }
  image_file file = {bytes, size};
  const image_format *format = recognise(file);
  if (!format) {
    return error_set("cannot read %s: it is not a PNG, JPEG, WebP, HDR, TGA or BMP image", name);
  }
  return decode(file, format, out) || error_set("cannot read the %s %s: %s", format->name, name, ms_error_message());
}

double ms_image_count_pixels(const void *start, size_t size) {
  image_file file = {start, size};
  image_header header = {0};
  const image_format *format = recognise(file);
  (format && format->decode != decoder_run ? format->inspect : decoder_measure)(file, &header);
  double count = (double)header.width * (double)header.height;
  return count > 0 && count <= MS_IMAGE_MAX_PIXELS ? count : 0;
}

bool ms_image_load(const char *path, ms_image *out) {
  *out = (ms_image){0};
  size_t size = 0;
  void *bytes = file_read(path, &size);
  bool decoded = bytes && ms_image_decode(bytes, size, path, out);
  free(bytes);
  return decoded;
}
