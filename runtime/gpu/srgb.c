#include "gpu/srgb.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

enum { LEVELS = UINT16_MAX + 1, TEXELS_A_BAND = 1 << 18 };

// Only floats keep the darkest levels apart. A larger copy saves half its memory, and is off by half a level at most.
enum { MOST_FLOAT_TEXELS = 2048 * 2048 };

// The transfer function is IEC 61966-2-1's.
static float *new_curve(void) {
  float *curve = memory_zeroed(LEVELS, sizeof *curve);
  for (int i = 0; i < LEVELS; i++) {
    double encoded = i / (double)UINT16_MAX;
    curve[i] = (float)(encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4));
  }
  return curve;
}

static void copy_decoded(gpu_image *from, gpu_image *to, const ms_texture_desc *desc) {
  int32_t band = TEXELS_A_BAND / desc->width < desc->height ? TEXELS_A_BAND / desc->width : desc->height;
  uint16_t *encoded = memory_zeroed((size_t)band * desc->width * 4, sizeof *encoded);
  float *light = memory_zeroed((size_t)band * desc->width * 4, sizeof *light);
  float *curve = new_curve();
  for (int32_t z = 0; z < desc->depth; z++) {
    for (int32_t y = 0; y < desc->height; y += band) {
      ms_region region = {0, y, z, desc->width, desc->height - y < band ? desc->height - y : band, 1};
      size_t count = (size_t)region.height * desc->width * 4;
      gpu_image_read(from, &region, MS_FORMAT_RGBA16, encoded, count * sizeof *encoded);
      for (size_t i = 0; i < count; i++) {
        light[i] = i % 4 == 3 ? (float)encoded[i] / (float)UINT16_MAX : curve[encoded[i]];
      }
      gpu_image_write(to, &region, MS_FORMAT_RGBA32F, light);
    }
  }
  free(encoded);
  free(light);
  free(curve);
}

gpu_image *gpu_decode_srgb(gpu_image *image, const ms_texture_desc *desc) {
  ms_texture_desc copy = *desc;
  int64_t texels = (int64_t)desc->width * desc->height * desc->depth;
  copy.format = desc->format == MS_FORMAT_R8  ? MS_FORMAT_R16F
                : texels <= MOST_FLOAT_TEXELS ? MS_FORMAT_RGBA32F
                                              : MS_FORMAT_RGBA16;
  gpu_image *decoded = gpu_image_new(&copy);
  if (decoded) {
    copy_decoded(image, decoded, desc);
    gpu_image_outdate_levels(decoded);
  }
  return decoded;
}
