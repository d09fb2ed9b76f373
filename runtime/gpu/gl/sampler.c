#include "gpu/gl/sampler.h"

#include "core/map.h"

#include <glad/gl.h>
#include <math.h>
#include <string.h>

_Static_assert(sizeof(ms_sampler) <= sizeof(uint64_t), "a sampler's bytes are its key");

static GLuint make_sampler(ms_sampler sampler) {
  static const GLint WRAPS[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
  static const GLint FILTERS[][2] = {{GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR}, {GL_NEAREST, GL_NEAREST_MIPMAP_LINEAR}};
  static const GLint MIN_FILTERS[] = {
      [MS_MIN_FILTER_NEAREST] = GL_NEAREST,
      [MS_MIN_FILTER_LINEAR] = GL_LINEAR,
      [MS_MIN_FILTER_NEAREST_NEAREST] = GL_NEAREST_MIPMAP_NEAREST,
      [MS_MIN_FILTER_LINEAR_NEAREST] = GL_LINEAR_MIPMAP_NEAREST,
      [MS_MIN_FILTER_NEAREST_LINEAR] = GL_NEAREST_MIPMAP_LINEAR,
      [MS_MIN_FILTER_LINEAR_LINEAR] = GL_LINEAR_MIPMAP_LINEAR,
  };
  GLuint name = 0;
  glCreateSamplers(1, &name);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_S, WRAPS[sampler.wrap_s]);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_T, WRAPS[sampler.wrap_t]);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_R, WRAPS[sampler.wrap_r]);
  glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, FILTERS[sampler.filter][false]);
  glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                      sampler.min_filter ? MIN_FILTERS[sampler.min_filter] : FILTERS[sampler.filter][sampler.mipmaps]);
  glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, sampler.compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
  // Core only from OpenGL 4.6, but an extension that drivers have long had.
  if (sampler.anisotropy > 1 && (GLAD_GL_ARB_texture_filter_anisotropic || GLAD_GL_EXT_texture_filter_anisotropic)) {
    GLfloat most = 1;
    glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY, &most);
    glSamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY, fminf(sampler.anisotropy, most));
  }
  return name;
}

uint32_t gl_sampler_for(ms_sampler sampler) {
  static _Thread_local map samplers;
  uint64_t key = 0;
  memcpy(&key, &sampler, sizeof sampler);
  if (!map_get_number(&samplers, key)) {
    map_set_number(&samplers, key, make_sampler(sampler));
  }
  return (GLuint)map_get_number(&samplers, key);
}
