// OpenGL decodes sRGB only from bytes. Sixteen bits are decoded into a copy, which is then filtered in linear light.
#include "core/memory.h"
#include "gpu/texture.h"

#include <glad/gl.h>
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

static void copy_decoded(const ms_texture *from, const ms_texture *to) {
  int32_t width = from->storage.width, height = from->storage.height;
  int32_t band = TEXELS_A_BAND / width < height ? TEXELS_A_BAND / width : height;
  uint16_t *encoded = memory_zeroed((size_t)band * width * 4, sizeof *encoded);
  float *light = memory_zeroed((size_t)band * width * 4, sizeof *light), *curve = new_curve();
  for (int32_t face = 0; face < (from->storage.is_cube ? 6 : 1); face++) {
    for (int32_t y = 0; y < height; y += band) {
      int32_t rows = height - y < band ? height - y : band, count = rows * width * 4;
      glGetTextureSubImage(from->name, 0, 0, y, face, width, rows, 1, GL_RGBA, GL_UNSIGNED_SHORT,
                           count * (GLsizei)sizeof *encoded, encoded);
      for (int32_t i = 0; i < count; i++) {
        light[i] = i % 4 == 3 ? encoded[i] / (float)UINT16_MAX : curve[encoded[i]];
      }
      gpu_texture_write_rows(to, face, y, rows, GL_FLOAT, light);
    }
  }
  free(encoded);
  free(light);
  free(curve);
}

ms_texture *gpu_texture_decode_srgb(const ms_texture *texture) {
  ms_texture_storage storage = texture->storage;
  int64_t texels = (int64_t)storage.width * storage.height * (storage.is_cube ? 6 : 1);
  storage.format = texels <= MOST_FLOAT_TEXELS ? MS_FORMAT_RGBA32F : MS_FORMAT_RGBA16;
  ms_texture *decoded = ms_texture_new();
  if (!ms_texture_allocate(decoded, &storage)) {
    resource_release(decoded);
    return NULL;
  }
  copy_decoded(texture, decoded);
  ms_texture_touch(decoded);
  return decoded;
}
