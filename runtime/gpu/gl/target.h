#pragma once

#include "core/resource.h"
#include "gpu/gl/context.h"
#include "gpu/target.h"

enum { GL_TARGET_DEPTH = MS_MAX_COLOR_ATTACHMENTS, GL_TARGET_ATTACHMENTS };

struct ms_target {
  resource resource;
  ms_texture *textures[GL_TARGET_ATTACHMENTS];
  GLuint framebuffer;
  GLuint multisampled; // drawn into instead, if not 0
  GLuint renderbuffers[GL_TARGET_ATTACHMENTS];
  int32_t width, height, samples;
  uint8_t unblended;
  bool resolves_depth;
  bool encodes_srgb;
};

static inline GLuint gl_target_drawn_framebuffer(const ms_target *target) {
  return target->multisampled ? target->multisampled : target->framebuffer;
}
