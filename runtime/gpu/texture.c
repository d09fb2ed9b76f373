#include "gpu/texture.h"

#include "core/error.h"
#include "core/memory.h"
#include "gpu/device.h"
#include "gpu/sampler.h"
#include "platform/context.h"

#include <glad/gl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float HALF_MAX = 65504.0F;

uint64_t gpu_texture_epoch;

static _Thread_local struct { GLuint texture, sampler; } units[GPU_TEXTURE_UNIT_COUNT];

uint32_t gpu_internal_format(ms_format format) {
  static const GLenum FORMATS[] = {GL_RGBA8,           GL_RGBA16, GL_RGBA16F, GL_RGBA32F, GL_R8, GL_DEPTH_COMPONENT32F,
                                   GL_DEPTH24_STENCIL8};
  return FORMATS[format];
}

static GLenum kind_of(const ms_texture_storage *storage) {
  return storage->is_cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}

static ms_texture *owner_of(ms_texture *texture) {
  return texture->source ? texture->source : texture;
}

static bool holds_integers(ms_format format) {
  return format == MS_FORMAT_RGBA8 || format == MS_FORMAT_RGBA16;
}

void ms_texture_dispose(ms_texture *texture) {
  RESOURCE_ASSIGN(texture->decoded, NULL);
  if (texture->source) {
    RESOURCE_ASSIGN(texture->source, NULL);
    texture->name = 0;
  }
  if (!texture->name) {
    return;
  }
  // The driver reuses names, so the filter must not think that a later texture is bound already.
  memset(units, 0, sizeof units);
  glDeleteTextures(2, (GLuint[]){texture->name, texture->srgb_view});
  texture->name = texture->srgb_view = 0;
  gpu_info.textures--;
}

static void destroy(void *texture) {
  ms_texture_dispose(texture);
  free(texture);
}

ms_texture *ms_texture_new(void) {
  ms_texture *texture = resource_new("texture", sizeof *texture, destroy);
  texture->settings.transform[0] = texture->settings.transform[4] = 1;
  return texture;
}

// New storage holds zeros on llvmpipe and anything at all on a GPU. This shows up whatever counts on the zeros.
static void soil(GLuint name, const ms_texture_storage *storage, int32_t levels) {
  enum { LARGEST_SOILED = 2048 * 2048 };
  static const float DIRT[4] = {0.25F, 0, 0.75F, 0.5F};
  static const uint32_t DEPTH_STENCIL_DIRT = 0x40000055;
  for (GLint level = 0; level < levels && (int64_t)storage->width * storage->height <= LARGEST_SOILED; level++) {
    if (storage->format == MS_FORMAT_DEPTH_STENCIL) {
      glClearTexImage(name, level, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &DEPTH_STENCIL_DIRT);
    } else {
      glClearTexImage(name, level, storage->format == MS_FORMAT_DEPTH ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, DIRT);
    }
  }
}

bool ms_texture_allocate(ms_texture *texture, const ms_texture_storage *storage) {
  if (!gpu_start()) {
    return false;
  }
  int32_t longest = storage->width > storage->height ? storage->width : storage->height;
  if (longest > gpu_info.max_size) {
    return error_set("%dx%d is too large: this driver's limit is %d pixels a side", storage->width, storage->height,
                     gpu_info.max_size);
  }
  int32_t levels = storage->levels ? storage->levels : ilogb(longest) + 1;
  GLuint name = 0;
  glCreateTextures(kind_of(storage), 1, &name);
  glTextureStorage2D(name, levels, gpu_internal_format(storage->format), storage->width, storage->height);
  if (!gpu_had_memory_for("a texture")) {
    glDeleteTextures(1, &name);
    return error_set("%s of %dx%d", ms_error_message(), storage->width, storage->height);
  }
  if (platform_gl_is_debugged()) {
    soil(name, storage, levels);
  }
  ms_texture_dispose(texture);
  texture->name = name;
  texture->storage = *storage;
  texture->storage.levels = levels;
  texture->levels_outdated = false;
  texture->red_range[0] = holds_integers(storage->format) ? 0 : -INFINITY;
  texture->red_range[1] = holds_integers(storage->format) ? 1 : INFINITY;
  texture->version++;
  gpu_info.textures++;
  return true;
}

void ms_texture_share(ms_texture *texture, ms_texture *source) {
  source = resource_retain(owner_of(source));
  ms_texture_dispose(texture);
  texture->source = source;
  texture->name = source->name;
  texture->storage = source->storage;
  memcpy(texture->red_range, source->red_range, sizeof texture->red_range);
  texture->version++;
}

void gpu_texture_write_rows(const ms_texture *texture, int32_t face, int32_t y, int32_t height, uint32_t type,
                            const void *pixels) {
  if (texture->storage.is_cube) {
    glTextureSubImage3D(texture->name, 0, 0, y, face, texture->storage.width, height, 1, GL_RGBA, type, pixels);
  } else {
    glTextureSubImage2D(texture->name, 0, 0, y, texture->storage.width, height, GL_RGBA, type, pixels);
  }
}

// A value past the range of half floats would become infinite, and filtering would turn that into NaN.
static void write_clamped(const ms_texture *texture, int32_t face, const float *pixels) {
  size_t length = (size_t)texture->storage.width * 4;
  float *row = memory_zeroed(length, sizeof *row);
  for (int32_t y = 0; y < texture->storage.height; y++, pixels += length) {
    for (size_t i = 0; i < length; i++) {
      row[i] = fabsf(pixels[i]) > HALF_MAX ? copysignf(HALF_MAX, pixels[i]) : pixels[i];
    }
    gpu_texture_write_rows(texture, face, y, 1, GL_FLOAT, row);
  }
  free(row);
}

static void measure_reds(ms_texture *texture, const float *pixels) {
  float low = pixels[0], high = pixels[0];
  for (size_t i = 0; i < (size_t)texture->storage.width * texture->storage.height * 4; i += 4) {
    low = pixels[i] < low ? pixels[i] : low;
    high = pixels[i] > high ? pixels[i] : high;
  }
  texture->red_range[0] = low;
  texture->red_range[1] = high;
}

void ms_texture_write(ms_texture *texture, int32_t face, ms_format format, const void *pixels) {
  RESOURCE_ASSIGN(texture->decoded, NULL);
  if (!holds_integers(format) && !texture->storage.is_cube) {
    measure_reds(texture, pixels);
  }
  if (holds_integers(format)) {
    GLenum type = format == MS_FORMAT_RGBA8 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_SHORT;
    gpu_texture_write_rows(texture, face, 0, texture->storage.height, type, pixels);
  } else if (texture->storage.format == MS_FORMAT_RGBA16F) {
    write_clamped(texture, face, pixels);
  } else {
    gpu_texture_write_rows(texture, face, 0, texture->storage.height, GL_FLOAT, pixels);
  }
  ms_texture_touch(texture);
}

void ms_texture_touch(ms_texture *texture) {
  texture->levels_outdated = texture->storage.levels > 1;
  texture->version++;
}

uint32_t ms_texture_version(const ms_texture *texture) {
  return texture->version;
}

void ms_texture_configure(ms_texture *texture, const ms_texture_settings *settings) {
  if (texture->name && settings->color_space != texture->settings.color_space) {
    ms_texture_touch(texture);
  }
  const ms_sampler *old = &texture->settings.sampler;
  texture->version += memcmp(old, &settings->sampler, sizeof *old) != 0;
  texture->settings = *settings;
  gpu_texture_epoch++;
}

uint32_t gpu_texture_srgb_view(ms_texture *texture) {
  const ms_texture_storage *storage = &texture->storage;
  if (!texture->srgb_view) {
    glGenTextures(1, &texture->srgb_view);
    glTextureView(texture->srgb_view, kind_of(storage), texture->name, GL_SRGB8_ALPHA8, 0, (GLuint)storage->levels, 0,
                  storage->is_cube ? 6 : 1);
  }
  return texture->srgb_view;
}

bool gpu_texture_is_srgb(const ms_texture *texture, bool as_data) {
  ms_color_space space = texture->settings.color_space;
  bool is_srgb = space == MS_COLOR_SPACE_SRGB || (space == MS_COLOR_SPACE_UNSET && !as_data);
  return is_srgb && holds_integers(texture->storage.format);
}

bool gpu_texture_bind(uint32_t unit, ms_texture *texture, ms_sampler sampler, bool as_data) {
  if (!texture || !texture->name) {
    return error_set("a texture that it samples was disposed");
  }
  bool is_srgb = gpu_texture_is_srgb(texture, as_data);
  if (is_srgb && texture->storage.format == MS_FORMAT_RGBA16) {
    ms_texture *owner = owner_of(texture);
    owner->decoded = owner->decoded ? owner->decoded : gpu_texture_decode_srgb(owner);
    return owner->decoded && gpu_texture_bind(unit, owner->decoded, sampler, true);
  }
  GLuint view = is_srgb ? gpu_texture_srgb_view(owner_of(texture)) : texture->name;
  sampler.mipmaps = sampler.min_filter ? sampler.min_filter > MS_MIN_FILTER_LINEAR : sampler.mipmaps;
  sampler.mipmaps = sampler.mipmaps && texture->storage.levels > 1;
  if (sampler.mipmaps && owner_of(texture)->levels_outdated) {
    glGenerateTextureMipmap(view); // through the view, so that sRGB texels are averaged in linear light
    owner_of(texture)->levels_outdated = false;
  }
  if (units[unit].texture != view) {
    glBindTextureUnit(unit, view);
    units[unit].texture = view;
  }
  GLuint sampler_name = gpu_sampler_for(sampler);
  if (units[unit].sampler != sampler_name) {
    glBindSampler(unit, sampler_name);
    units[unit].sampler = sampler_name;
  }
  return true;
}
