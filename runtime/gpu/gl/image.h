#pragma once

#include "gpu/gl/barrier.h"
#include "gpu/image.h"

#include <glad/gl.h>

struct gpu_image {
  ms_texture_desc desc; // without its label
  uint32_t references;
  GLuint name;
  GLuint srgb_view; // made when first needed
  GLuint buffer;    // where a buffer texture's words are
  bool levels_outdated;
  gl_hazards hazards;
};

GLenum gl_internal_format(ms_format format);
// With `as_srgb`, a view of an RGBA8 image whose texels are decoded when they are read and encoded when they are drawn.
GLuint gl_image_name(gpu_image *image, bool as_srgb);
