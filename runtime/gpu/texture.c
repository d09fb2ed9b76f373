#include "gpu/texture.h"

#include "core/error.h"
#include "core/memory.h"
#include "gpu/device.h"
#include "gpu/srgb.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

static const float HALF_MAX = 65504.0F;

uint64_t gpu_texture_epoch;

static ms_texture *owner_of(ms_texture *texture) {
  return texture->source ? texture->source : texture;
}

static bool holds_integers(ms_format format) {
  return format == MS_FORMAT_RGBA8 || format == MS_FORMAT_RGBA16 || format == MS_FORMAT_R8;
}

static bool holds_halves(ms_format format) {
  return format == MS_FORMAT_RGBA16F || format == MS_FORMAT_RG16F || format == MS_FORMAT_R16F;
}

static size_t channels_of(ms_format format) {
  return format <= MS_FORMAT_RGBA32F ? 4 : format == MS_FORMAT_RG16F || format == MS_FORMAT_RG32F ? 2 : 1;
}

static void forget_decoded(ms_texture *texture) {
  gpu_image_release(texture->decoded);
  texture->decoded = NULL;
}

void ms_texture_dispose(ms_texture *texture) {
  forget_decoded(texture);
  RESOURCE_ASSIGN(texture->source, NULL);
  gpu_image_release(texture->image);
  texture->image = NULL;
}

static void destroy(void *texture) {
  ms_texture_dispose(texture);
  free(texture);
}

ms_texture *ms_texture_new(void) {
  static atomic_uint made; // the worker makes textures too
  ms_texture *texture = resource_new("texture", sizeof *texture, destroy);
  texture->serial = ++made;
  texture->settings.transform[0] = texture->settings.transform[4] = 1;
  return texture;
}

static int32_t larger(int32_t a, int32_t b) {
  return a > b ? a : b;
}

static void forget_reds(ms_texture *texture) {
  texture->red_range[0] = holds_integers(texture->storage.format) ? 0 : -INFINITY;
  texture->red_range[1] = holds_integers(texture->storage.format) ? 1 : INFINITY;
}

bool ms_texture_allocate(ms_texture *texture, const ms_texture_desc *desc) {
  if (!gpu_start()) {
    return false;
  }
  ms_texture_desc whole = *desc;
  whole.depth = desc->kind == MS_TEXTURE_2D ? 1 : desc->kind == MS_TEXTURE_CUBE ? 6 : desc->depth;
  int32_t longest = larger(larger(desc->width, desc->height), desc->kind == MS_TEXTURE_3D ? desc->depth : 1);
  int32_t limit = desc->kind == MS_TEXTURE_3D ? gpu_info.max_volume_size : gpu_info.max_size;
  if (longest > limit && desc->kind != MS_TEXTURE_BUFFER) {
    return error_set("%dx%d is too large: this driver's limit is %d pixels a side", desc->width, desc->height, limit);
  }
  whole.levels = desc->levels ? desc->levels : ilogb(longest) + 1;
  gpu_image *image = gpu_image_new(&whole);
  if (!image) {
    return ms_gpu_flush() && error_set("%s of %dx%d", ms_error_message(), desc->width, desc->height);
  }
  ms_texture_dispose(texture);
  texture->image = image;
  texture->storage = whole;
  texture->storage.label = NULL;
  forget_reds(texture);
  texture->version++;
  return true;
}

void ms_texture_share(ms_texture *texture, ms_texture *source) {
  source = resource_retain(owner_of(source));
  ms_texture_dispose(texture);
  texture->source = source;
  texture->image = gpu_image_retain(source->image);
  texture->storage = source->storage;
  memcpy(texture->red_range, source->red_range, sizeof texture->red_range);
  texture->version++;
}

// A value past the range of half floats would become infinite, and filtering would turn that into NaN.
static void write_clamped(const ms_texture *texture, const ms_region *region, ms_format format, const float *pixels) {
  size_t length = (size_t)region->width * channels_of(format);
  float *row = memory_zeroed(length, sizeof *row);
  for (int32_t z = region->z; z < region->z + region->depth; z++) {
    for (int32_t y = region->y; y < region->y + region->height; y++, pixels += length) {
      for (size_t i = 0; i < length; i++) {
        row[i] = fabsf(pixels[i]) > HALF_MAX ? copysignf(HALF_MAX, pixels[i]) : pixels[i];
      }
      gpu_image_write(texture->image, &(ms_region){region->x, y, z, region->width, 1, 1}, format, row);
    }
  }
  free(row);
}

static void measure_reds(ms_texture *texture, const ms_region *region, ms_format format, const float *pixels) {
  bool is_whole = region->width == texture->storage.width && region->height == texture->storage.height;
  float low = is_whole ? pixels[0] : texture->red_range[0];
  float high = is_whole ? pixels[0] : texture->red_range[1];
  size_t channels = channels_of(format);
  for (size_t i = 0; i < (size_t)region->width * region->height * channels; i += channels) {
    low = pixels[i] < low ? pixels[i] : low;
    high = pixels[i] > high ? pixels[i] : high;
  }
  texture->red_range[0] = low;
  texture->red_range[1] = high;
}

static void note_new_texels(ms_texture *texture) {
  forget_decoded(texture);
  gpu_image_outdate_levels(texture->image);
  texture->version++;
}

void ms_texture_write(ms_texture *texture, const ms_region *region, ms_format format, const void *pixels) {
  if (!holds_integers(format) && texture->storage.kind == MS_TEXTURE_2D) {
    measure_reds(texture, region, format, pixels);
  }
  if (!holds_integers(format) && holds_halves(texture->storage.format)) {
    write_clamped(texture, region, format, pixels);
  } else {
    gpu_image_write(texture->image, region, format, pixels);
  }
  note_new_texels(texture);
}

void ms_texture_read(ms_texture *texture, ms_format format, void *pixels, size_t size) {
  const ms_texture_desc *storage = &texture->storage;
  gpu_image_read(texture->image, &(ms_region){0, 0, 0, storage->width, storage->height, storage->depth}, format, pixels,
                 size);
}

void ms_buffer_write(ms_texture *buffer, int32_t first, int32_t count, const void *words) {
  gpu_image_write(buffer->image, &(ms_region){first, 0, 0, count, 1, 1}, MS_FORMAT_R32UI, words);
  note_new_texels(buffer);
}

bool ms_buffer_read(ms_texture *buffer, int32_t first, int32_t count, void *words) {
  gpu_image_read(buffer->image, &(ms_region){first, 0, 0, count, 1, 1}, MS_FORMAT_R32UI, words,
                 (size_t)count * sizeof(uint32_t));
  return ms_gpu_flush();
}

void ms_texture_touch(ms_texture *texture) {
  forget_reds(texture);
  note_new_texels(texture);
}

void ms_texture_copy(ms_texture *from, ms_texture *to) {
  gpu_image_copy(from->image, to->image);
  ms_texture_touch(to);
}

uint32_t ms_texture_version(const ms_texture *texture) {
  return texture->version;
}

void ms_texture_configure(ms_texture *texture, const ms_texture_settings *settings) {
  if (texture->image && settings->color_space != texture->settings.color_space) {
    gpu_image_outdate_levels(texture->image);
  }
  const ms_sampler *old = &texture->settings.sampler;
  texture->version +=
      memcmp(old, &settings->sampler, sizeof *old) != 0 || settings->color_space != texture->settings.color_space;
  texture->settings = *settings;
  gpu_texture_epoch++;
}

bool gpu_texture_is_srgb(const ms_texture *texture, bool as_data) {
  ms_color_space space = texture->settings.color_space;
  bool is_srgb = space == MS_COLOR_SPACE_SRGB || (space == MS_COLOR_SPACE_UNSET && !as_data);
  ms_format format = texture->storage.format;
  return format == MS_FORMAT_R8 ? space == MS_COLOR_SPACE_SRGB : is_srgb && format <= MS_FORMAT_RGBA16;
}

bool gpu_texture_bind(uint32_t unit, ms_texture *texture, ms_sampler sampler, bool as_data) {
  if (!texture || !texture->image) {
    return error_set("a texture that it samples was disposed");
  }
  sampler.mipmaps = sampler.min_filter ? sampler.min_filter > MS_MIN_FILTER_LINEAR : sampler.mipmaps;
  sampler.mipmaps = sampler.mipmaps && texture->storage.levels > 1;
  bool is_srgb = gpu_texture_is_srgb(texture, as_data);
  if (!is_srgb || texture->storage.format == MS_FORMAT_RGBA8) {
    gpu_image_bind(texture->image, unit, sampler, is_srgb);
    return true;
  }
  ms_texture *owner = owner_of(texture);
  owner->decoded = owner->decoded ? owner->decoded : gpu_decode_srgb(texture->image, &texture->storage);
  if (owner->decoded) {
    gpu_image_bind(owner->decoded, unit, sampler, false);
  }
  return owner->decoded != NULL;
}
