#pragma once

#include "gpu/image.h"

#include <glad/gl.h>

GLenum gl_internal_format(ms_format format);
// With `as_srgb`, a view of an RGBA8 image whose texels are decoded when they are read and encoded when they are drawn.
GLuint gl_image_name(gpu_image *image, bool as_srgb);
