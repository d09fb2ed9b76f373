// A target is a framebuffer object, and with several samples a second one that is resolved into the first.
#include "gpu/gl/target.h"

#include "core/error.h"
#include "gpu/gl/image.h"
#include "gpu/texture.h"

#include <stdlib.h>

static void destroy(void *self) {
  GPU_TAKE_TURN;
  ms_target *target = self;
  glDeleteFramebuffers(2, (GLuint[]){target->framebuffer, target->multisampled});
  glDeleteRenderbuffers(GL_TARGET_ATTACHMENTS, target->renderbuffers);
  for (int i = 0; i < GL_TARGET_ATTACHMENTS; i++) {
    resource_release(target->textures[i]);
  }
  free(target);
}

static GLenum attachment_point(const ms_target *target, int index) {
  if (index != GL_TARGET_DEPTH) {
    return GL_COLOR_ATTACHMENT0 + (GLenum)index;
  }
  return target->textures[index]->storage.format == MS_FORMAT_DEPTH ? GL_DEPTH_ATTACHMENT : GL_DEPTH_STENCIL_ATTACHMENT;
}

static void attach(ms_target *target, int index, const ms_target_desc *desc) {
  ms_texture *texture = target->textures[index];
  GLenum point = attachment_point(target, index);
  bool encodes = index == 0 && target->encodes_srgb;
  GLuint name = gl_image_name(texture->image, encodes);
  GLenum format = encodes ? GL_SRGB8_ALPHA8 : gl_internal_format(texture->storage.format);
  target->width = texture->storage.width;
  target->height = texture->storage.height;
  if (texture->storage.kind == MS_TEXTURE_2D) {
    glNamedFramebufferTexture(target->framebuffer, point, name, desc->level);
  } else {
    glNamedFramebufferTextureLayer(target->framebuffer, point, name, desc->level, desc->layer);
  }
  if (target->multisampled) {
    glCreateRenderbuffers(1, &target->renderbuffers[index]);
    glNamedRenderbufferStorageMultisample(target->renderbuffers[index], target->samples, format, target->width,
                                          target->height);
    glNamedFramebufferRenderbuffer(target->multisampled, point, GL_RENDERBUFFER, target->renderbuffers[index]);
  }
}

static bool is_complete(const ms_target *target) {
  if (!gl_succeeded("a frame")) {
    return gl_is_alive() && error_set("%s of %dx%d", ms_error_message(), target->width, target->height);
  }
  GLenum status = glCheckNamedFramebufferStatus(gl_target_drawn_framebuffer(target), GL_DRAW_FRAMEBUFFER);
  return status == GL_FRAMEBUFFER_COMPLETE ||
         error_set("the GPU has no memory left for a frame of %dx%d, or cannot draw in its format", target->width,
                   target->height);
}

// A format may allow fewer samples than the driver's most, and all attachments must have the same number.
static int32_t samples_for(const ms_target *target, int32_t wanted) {
  int32_t samples = wanted < gpu_info.max_samples ? wanted : gpu_info.max_samples;
  for (int i = 0; i < GL_TARGET_ATTACHMENTS && samples > 1; i++) {
    const ms_texture *texture = target->textures[i];
    GLint most = samples;
    if (texture) {
      glGetInternalformativ(GL_RENDERBUFFER, gl_internal_format(texture->storage.format), GL_SAMPLES, 1, &most);
    }
    samples = most < samples ? most : samples;
  }
  return samples;
}

ms_target *ms_target_new(const ms_target_desc *desc) {
  GPU_TAKE_TURN;
  ms_target *target = resource_new("render target", sizeof *target, destroy);
  for (int i = 0; i < GL_TARGET_ATTACHMENTS; i++) {
    target->textures[i] = resource_retain(i == GL_TARGET_DEPTH ? desc->depth : desc->colors[i]);
  }
  target->samples = samples_for(target, desc->samples);
  target->unblended = desc->unblended;
  target->resolves_depth = desc->resolves_depth;
  target->encodes_srgb = desc->encodes_srgb && desc->colors[0] && desc->colors[0]->storage.format == MS_FORMAT_RGBA8;
  glCreateFramebuffers(1, &target->framebuffer);
  if (target->samples > 1) {
    glCreateFramebuffers(1, &target->multisampled);
  }
  GLenum outputs[GL_TARGET_ATTACHMENTS] = {GL_NONE};
  for (int i = 0; i < GL_TARGET_ATTACHMENTS; i++) {
    if (target->textures[i]) {
      attach(target, i, desc);
      outputs[i] = attachment_point(target, i);
    }
  }
  glNamedFramebufferDrawBuffers(gl_target_drawn_framebuffer(target), MS_MAX_COLOR_ATTACHMENTS, outputs);
  if (!is_complete(target)) {
    resource_release(target);
    return NULL;
  }
  return target;
}

void gpu_target_describe(const ms_target *target, gpu_target_formats *formats) {
  *formats = (gpu_target_formats){
      .samples = (uint8_t)target->samples, .unblended = target->unblended, .encodes_srgb = target->encodes_srgb};
  for (int i = 0; i < GL_TARGET_ATTACHMENTS; i++) {
    formats->has[i] = target->textures[i] != NULL;
    formats->formats[i] = formats->has[i] ? (uint8_t)target->textures[i]->storage.format : 0;
  }
}

bool gpu_target_read_into(ms_target *target, const int32_t area[4], bool as_floats, int32_t row_length, void *pixels) {
  GPU_TAKE_TURN;
  glDisable(GL_FRAMEBUFFER_SRGB);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
  glPixelStorei(GL_PACK_ROW_LENGTH, row_length);
  glReadPixels(area[0], area[1], area[2], area[3], GL_RGBA, as_floats ? GL_FLOAT : GL_UNSIGNED_BYTE, pixels);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  // A driver may put allocating off until a draw, which it then drops.
  return gl_succeeded("drawing this picture");
}

bool ms_target_read(ms_target *target, int32_t x, int32_t y, int32_t width, int32_t height, bool as_floats,
                    void *pixels) {
  return gpu_target_read_into(target, (int32_t[]){x, y, width, height}, as_floats, 0, pixels);
}
