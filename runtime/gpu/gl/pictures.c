#include "gpu/gl/pictures.h"

#include "gpu/canvas.h"
#include "gpu/gl/context.h"
#include "gpu/gl/image.h"
#include "gpu/gl/state.h"
#include "gpu/texture.h"

#include <math.h>

static gl_picture pictures[MS_CANVAS_PICTURES];

const gl_picture *gl_picture_at(int32_t picture) {
  return picture > 0 && picture < MS_CANVAS_PICTURES && pictures[picture].name ? &pictures[picture] : NULL;
}

static bool is_depth(ms_format format) {
  return format == MS_FORMAT_DEPTH || format == MS_FORMAT_DEPTH_STENCIL;
}

static void forget(gl_picture *picture) {
  glDeleteTextures(1, &picture->name);
  *picture = (gl_picture){0};
}

static bool fit(gl_picture *picture, int32_t width, int32_t height, ms_format format) {
  if (picture->width == width && picture->height == height && picture->format == format) {
    return true;
  }
  forget(picture);
  *picture = (gl_picture){0, width, height, format};
  glCreateTextures(GL_TEXTURE_2D, 1, &picture->name);
  glTextureStorage2D(picture->name, 1, gl_internal_format(format), width, height);
  glTextureParameteri(picture->name, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteri(picture->name, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTextureParameteri(picture->name, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(picture->name, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  if (!gl_succeeded("a thumbnail")) {
    forget(picture);
  }
  return picture->name != 0;
}

static GLuint framebuffer_of(GLuint texture, ms_format format) {
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTexture(framebuffer, is_depth(format) ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, texture, 0);
  return framebuffer;
}

void ms_canvas_copy(int32_t picture, ms_texture *texture, int32_t longest_side) {
  const ms_texture_desc *from = &texture->storage;
  if (picture <= 0 || picture >= MS_CANVAS_PICTURES || !texture->image || from->kind != MS_TEXTURE_2D) {
    return;
  }
  GPU_TAKE_TURN;
  double scale = fmin(longest_side / fmax(from->width, from->height), 1);
  gl_picture *to = &pictures[picture];
  if (!fit(to, (int32_t)ceil(from->width * scale), (int32_t)ceil(from->height * scale), from->format)) {
    return;
  }
  GLuint ends[] = {framebuffer_of(gl_image_name(texture->image, false), from->format),
                   framebuffer_of(to->name, from->format)};
  bool has_depths = is_depth(from->format);
  glDisable(GL_FRAMEBUFFER_SRGB);
  glScissor(0, 0, to->width, to->height);
  gl_state_allow_writes();
  glBlitNamedFramebuffer(ends[0], ends[1], 0, 0, from->width, from->height, 0, 0, to->width, to->height,
                         has_depths ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                         has_depths || scale == 1 ? GL_NEAREST : GL_LINEAR);
  glDeleteFramebuffers(2, ends);
}

bool ms_canvas_read(int32_t picture, int32_t x, int32_t y, float *texel) {
  const gl_picture *from = gl_picture_at(picture);
  if (!from || x < 0 || y < 0 || x >= from->width || y >= from->height) {
    return false;
  }
  GPU_TAKE_TURN;
  glGetTextureSubImage(from->name, 0, x, from->height - 1 - y, 0, 1, 1, 1,
                       is_depth(from->format) ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, 4 * sizeof *texel, texel);
  return true;
}

void ms_canvas_forget(void) {
  GPU_TAKE_TURN;
  for (int32_t i = 0; i < MS_CANVAS_PICTURES; i++) {
    if (pictures[i].name) {
      forget(&pictures[i]);
    }
  }
}
