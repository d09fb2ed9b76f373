#include "gpu/gl/image.h"

#include "core/memory.h"
#include "gpu/gl/context.h"
#include "gpu/gl/quirks.h"
#include "gpu/gl/sampler.h"
#include "gpu/gl/stream.h"

#include <string.h>

enum { WORD = sizeof(uint32_t) };

static const struct {
  GLenum internal, channels, type; // the last two are of pixels in memory
} FORMATS[] = {
    [MS_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [MS_FORMAT_RGBA16] = {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
    [MS_FORMAT_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_FLOAT},
    [MS_FORMAT_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [MS_FORMAT_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    [MS_FORMAT_R16F] = {GL_R16F, GL_RED, GL_FLOAT},
    [MS_FORMAT_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
    [MS_FORMAT_RG16F] = {GL_RG16F, GL_RG, GL_FLOAT},
    [MS_FORMAT_RG32F] = {GL_RG32F, GL_RG, GL_FLOAT},
    [MS_FORMAT_DEPTH] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    [MS_FORMAT_DEPTH_STENCIL] = {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
    [MS_FORMAT_R32UI] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
};

static const GLenum KINDS[] = {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY,
                               GL_TEXTURE_BUFFER};

static _Thread_local struct { GLuint texture, sampler; } units[GPU_TEXTURE_UNIT_COUNT];

GLenum gl_internal_format(ms_format format) {
  return FORMATS[format].internal;
}

// New storage holds zeros on llvmpipe and anything at all on a GPU. This shows up whatever counts on the zeros.
static void soil(GLuint name, const ms_texture_desc *desc) {
  enum { LARGEST_SOILED = 2048 * 2048 };
  static const float DIRT[4] = {0.25F, 0, 0.75F, 0.5F};
  GLenum type = desc->format == MS_FORMAT_DEPTH_STENCIL ? GL_UNSIGNED_INT_24_8 : GL_FLOAT;
  for (GLint level = 0; level < desc->levels && (int64_t)desc->width * desc->height <= LARGEST_SOILED; level++) {
    glClearTexImage(name, level, FORMATS[desc->format].channels, type, DIRT);
  }
}

// It is bound while it gets its storage for the reason that buffer.c gives.
static GLuint attach_buffer(GLuint name, const ms_texture_desc *desc) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glBindBuffer(GL_TEXTURE_BUFFER, buffer);
  glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)desc->width * WORD, NULL, GL_DYNAMIC_COPY);
  glBindBuffer(GL_TEXTURE_BUFFER, 0);
  glClearNamedBufferData(buffer, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
  glTextureBuffer(name, GL_R32UI, buffer);
  return buffer;
}

gpu_image *gpu_image_new(const ms_texture_desc *desc) {
  GPU_TAKE_TURN;
  GLuint name = 0;
  GLuint buffer = 0;
  GLenum format = gl_internal_format(desc->format);
  glCreateTextures(KINDS[desc->kind], 1, &name);
  if (desc->kind == MS_TEXTURE_BUFFER) {
    buffer = attach_buffer(name, desc);
  } else if (desc->kind == MS_TEXTURE_2D || desc->kind == MS_TEXTURE_CUBE) {
    glTextureStorage2D(name, desc->levels, format, desc->width, desc->height);
  } else {
    glTextureStorage3D(name, desc->levels, format, desc->width, desc->height, desc->depth);
  }
  if (!gl_succeeded(buffer ? "a buffer" : "a texture")) {
    glDeleteBuffers(1, &buffer);
    glDeleteTextures(1, &name);
    return NULL;
  }
  gl_label(GL_TEXTURE, name, desc->label);
  if (platform_gl_is_debugged() && !buffer) {
    soil(name, desc);
  }
  gpu_image *image = memory_zeroed(1, sizeof *image);
  *image = (gpu_image){.desc = *desc, .references = 1, .name = name, .buffer = buffer};
  image->desc.label = NULL;
  gpu_info.textures++;
  return image;
}

gpu_image *gpu_image_retain(gpu_image *image) {
  if (image) {
    image->references++;
  }
  return image;
}

void gpu_image_release(gpu_image *image) {
  if (!image || --image->references > 0) {
    return;
  }
  GPU_TAKE_TURN;
  // The driver reuses names, so the filter must not think that a later texture is bound already.
  memset(units, 0, sizeof units);
  glDeleteTextures(2, (GLuint[]){image->name, image->srgb_view});
  glDeleteBuffers(1, &image->buffer);
  gpu_info.textures--;
  free(image);
}

void gpu_image_write(gpu_image *image, const ms_region *region, ms_format format, const void *pixels) {
  GPU_TAKE_TURN;
  GLenum channels = FORMATS[format].channels;
  GLenum type = FORMATS[format].type;
  gl_barrier_before(&image->hazards, GL_USE_TRANSFER);
  if (image->buffer) {
    if (quirks.finishes_before_writes) {
      glFinish();
    }
    gl_stream_upload(image->buffer, (size_t)region->x * WORD, pixels, (size_t)region->width * WORD);
  } else if (image->desc.kind == MS_TEXTURE_2D) {
    glTextureSubImage2D(image->name, 0, region->x, region->y, region->width, region->height, channels, type, pixels);
  } else {
    glTextureSubImage3D(image->name, 0, region->x, region->y, region->z, region->width, region->height, region->depth,
                        channels, type, pixels);
  }
}

void gpu_image_read(gpu_image *image, const ms_region *region, ms_format format, void *pixels, size_t size) {
  GPU_TAKE_TURN;
  gl_barrier_before(&image->hazards, GL_USE_TRANSFER);
  if (image->buffer) {
    glGetNamedBufferSubData(image->buffer, (GLintptr)region->x * WORD, (GLsizeiptr)size, pixels);
    return;
  }
  glGetTextureSubImage(image->name, 0, region->x, region->y, region->z, region->width, region->height, region->depth,
                       FORMATS[format].channels, FORMATS[format].type, (GLsizei)size, pixels);
}

void gpu_image_copy(gpu_image *from, gpu_image *to) {
  GPU_TAKE_TURN;
  const ms_texture_desc *desc = &to->desc;
  GLenum kind = KINDS[desc->kind];
  gl_barrier_before(&from->hazards, GL_USE_TRANSFER);
  gl_barrier_before(&to->hazards, GL_USE_TRANSFER);
  if (to->buffer) {
    glCopyNamedBufferSubData(from->buffer, to->buffer, 0, 0, (GLsizeiptr)desc->width * WORD);
    return;
  }
  glCopyImageSubData(from->name, kind, 0, 0, 0, 0, to->name, kind, 0, 0, 0, 0, desc->width, desc->height, desc->depth);
}

void gpu_image_outdate_levels(gpu_image *image) {
  image->levels_outdated = image->desc.levels > 1;
}

GLuint gl_image_name(gpu_image *image, bool as_srgb) {
  const ms_texture_desc *desc = &image->desc;
  if (as_srgb && !image->srgb_view) {
    glGenTextures(1, &image->srgb_view);
    glTextureView(image->srgb_view, KINDS[desc->kind], image->name, GL_SRGB8_ALPHA8, 0, (GLuint)desc->levels, 0,
                  desc->kind == MS_TEXTURE_3D ? 1 : (GLuint)desc->depth);
  }
  return as_srgb ? image->srgb_view : image->name;
}

void gpu_image_bind(gpu_image *image, uint32_t unit, ms_sampler sampler, bool as_srgb) {
  GLuint name = gl_image_name(image, as_srgb);
  gl_barrier_before(&image->hazards, GL_USE_SAMPLING);
  if (sampler.mipmaps && image->levels_outdated) {
    gl_barrier_before(&image->hazards, GL_USE_TRANSFER);
    glGenerateTextureMipmap(name); // through the view, so that sRGB texels are averaged in linear light
    image->levels_outdated = false;
  }
  if (units[unit].texture != name) {
    glBindTextureUnit(unit, name);
    units[unit].texture = name;
  }
  GLuint sampler_name = gl_sampler_for(sampler);
  if (units[unit].sampler != sampler_name) {
    glBindSampler(unit, sampler_name);
    units[unit].sampler = sampler_name;
  }
}
