#pragma once

#include "gpu/api.h"

#include <glad/gl.h>

// A copy of a texture that the canvas can show.
typedef struct gl_picture {
  GLuint name; // 0 for none
  int32_t width, height;
  ms_format format;
} gl_picture;

// NULL if nothing was copied there.
const gl_picture *gl_picture_at(int32_t picture);
