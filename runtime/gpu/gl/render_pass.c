// Render passes, and copies between targets.
#include "gpu/gl/quirks.h"
#include "gpu/gl/state.h"
#include "gpu/gl/target.h"
#include "gpu/texture.h"

static _Thread_local ms_render_pass open_pass;

static void set_area(const int32_t area[4], bool encodes_srgb) {
  if (encodes_srgb) {
    glEnable(GL_FRAMEBUFFER_SRGB);
  } else {
    glDisable(GL_FRAMEBUFFER_SRGB);
  }
  glViewport(area[0], area[1], area[2], area[3]);
  glScissor(area[0], area[1], area[2], area[3]);
}

static void blit(GLuint from, GLuint to, const int32_t area[4], GLbitfield what) {
  GLint right = area[0] + area[2];
  GLint top = area[1] + area[3];
  glBlitNamedFramebuffer(from, to, area[0], area[1], right, top, area[0], area[1], right, top, what, GL_NEAREST);
}

static void note_writes(const ms_target *target) {
  for (int i = 0; i < GL_TARGET_ATTACHMENTS; i++) {
    if (target->textures[i]) {
      target->textures[i]->version++;
    }
  }
}

static void clear_attachment(const ms_render_pass *pass, int index, const float color[4]) {
  if (pass->viewport[0] <= 0 || !quirks.clears_parts_by_channel) {
    glClearBufferfv(GL_COLOR, index, color);
    return;
  }
  glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
  glClearBufferfv(GL_COLOR, index, color);
  glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
  glClearBufferfv(GL_COLOR, index, color);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void ms_render_pass_begin(const ms_render_pass *pass) {
  static const float ZERO[4];
  GPU_TAKE_TURN;
  const ms_target *target = pass->target;
  if (quirks.finishes_before_writes) {
    glFinish();
  }
  open_pass = *pass;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gl_target_drawn_framebuffer(target));
  set_area(pass->viewport, target->encodes_srgb);
  if (pass->is_one_pixel) {
    glScissor(pass->pixel_x, pass->pixel_y, 1, 1);
  }
  gl_state_set_unblended(target->unblended);
  gl_state_set_line_width(pass->line_width);
  if (pass->clears_color || pass->clears_depth) {
    gl_state_allow_writes();
  }
  for (int i = 0; i < MS_MAX_COLOR_ATTACHMENTS && pass->clears_color; i++) {
    if (target->textures[i]) {
      clear_attachment(pass, i, i == 0 ? pass->clear_color : ZERO);
    }
  }
  if (pass->clears_depth && target->textures[GL_TARGET_DEPTH]) {
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  }
}

static void resolve(const ms_target *target, const int32_t area[4]) {
  for (GLenum i = 0; i < MS_MAX_COLOR_ATTACHMENTS; i++) {
    if (target->textures[i]) {
      glNamedFramebufferReadBuffer(target->multisampled, GL_COLOR_ATTACHMENT0 + i);
      glNamedFramebufferDrawBuffer(target->framebuffer, GL_COLOR_ATTACHMENT0 + i);
      blit(target->multisampled, target->framebuffer, area, GL_COLOR_BUFFER_BIT);
    }
  }
  if (target->textures[GL_TARGET_DEPTH] && target->resolves_depth) {
    blit(target->multisampled, target->framebuffer, area, GL_DEPTH_BUFFER_BIT);
  }
}

void ms_render_pass_end(void) {
  if (!open_pass.target) {
    return;
  }
  GPU_TAKE_TURN;
  if (open_pass.resolves && open_pass.target->multisampled) {
    resolve(open_pass.target, open_pass.viewport);
  }
  note_writes(open_pass.target);
  open_pass.target = NULL;
}

const ms_target *gpu_render_pass_target(void) {
  return open_pass.target;
}

bool gpu_render_pass_writes(const ms_texture *texture) {
  for (int i = 0; open_pass.target && i < GL_TARGET_ATTACHMENTS && texture; i++) {
    if (open_pass.target->textures[i] == texture) {
      return true;
    }
  }
  return false;
}

static void clear(ms_target *target, bool with_color) {
  ms_render_pass_begin(&(ms_render_pass){.target = target,
                                         .viewport = {0, 0, target->width, target->height},
                                         .clears_color = with_color,
                                         .clears_depth = true,
                                         .resolves = with_color});
  ms_render_pass_end();
}

void ms_target_clear(ms_target *target) {
  clear(target, true);
}

void ms_target_clear_depth(ms_target *target) {
  clear(target, false);
}

void ms_target_copy_depth(ms_target *from, ms_target *to, const int32_t area[4]) {
  GPU_TAKE_TURN;
  set_area(area, false);
  gl_state_allow_writes();
  blit(gl_target_drawn_framebuffer(from), gl_target_drawn_framebuffer(to), area, GL_DEPTH_BUFFER_BIT);
  note_writes(to);
}

void ms_target_present(ms_target *target, int32_t window_width, int32_t window_height) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  set_area((int32_t[]){0, 0, window_width, window_height}, false);
  gl_state_allow_writes();
  bool stretches = window_width != target->width || window_height != target->height;
  glBlitNamedFramebuffer(target->framebuffer, 0, 0, 0, target->width, target->height, 0, 0, window_width, window_height,
                         GL_COLOR_BUFFER_BIT, stretches ? GL_LINEAR : GL_NEAREST);
}
