#include "gpu/gl/state.h"

#include <glad/gl.h>
#include <string.h>

_Static_assert(sizeof(ms_state) == 56, "ms_state must have no padding");

static const GLenum FACTORS[] = {GL_ZERO,
                                 GL_ONE,
                                 GL_SRC_COLOR,
                                 GL_ONE_MINUS_SRC_COLOR,
                                 GL_DST_COLOR,
                                 GL_ONE_MINUS_DST_COLOR,
                                 GL_SRC_ALPHA,
                                 GL_ONE_MINUS_SRC_ALPHA,
                                 GL_DST_ALPHA,
                                 GL_ONE_MINUS_DST_ALPHA,
                                 GL_SRC_ALPHA_SATURATE,
                                 GL_CONSTANT_COLOR,
                                 GL_ONE_MINUS_CONSTANT_COLOR,
                                 GL_CONSTANT_ALPHA,
                                 GL_ONE_MINUS_CONSTANT_ALPHA};
static const GLenum EQUATIONS[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
static const GLenum COMPARISONS[] = {GL_NEVER,   GL_LESS,     GL_EQUAL,  GL_LEQUAL,
                                     GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS};
static const GLenum ACTIONS[] = {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};

static _Thread_local ms_state sent;
static _Thread_local bool sent_mirrored;
static _Thread_local unsigned unblended;
static _Thread_local bool nothing_sent = true;

static bool differs(const void *a, const void *b, size_t size) {
  return nothing_sent || memcmp(a, b, size) != 0;
}

#define CHANGED(member) differs(&state->member, &sent.member, sizeof sent.member)

static void enable(GLenum capability, bool enabled) {
  if (enabled) {
    glEnable(capability);
  } else {
    glDisable(capability);
  }
}

static void apply_blend(const ms_blend *blend) {
  enable(GL_BLEND, blend->enabled);
  for (GLuint i = 0; blend->enabled && unblended >> i; i++) {
    if (unblended >> i & 1U) {
      glDisablei(GL_BLEND, i);
    }
  }
  glBlendFuncSeparate(FACTORS[blend->src], FACTORS[blend->dst], FACTORS[blend->src_alpha], FACTORS[blend->dst_alpha]);
  glBlendEquationSeparate(EQUATIONS[blend->equation], EQUATIONS[blend->equation_alpha]);
  glBlendColor(blend->color[0], blend->color[1], blend->color[2], blend->color[3]);
  unsigned mask = blend->color_mask;
  glColorMask((mask & 1U) != 0, (mask & 2U) != 0, (mask & 4U) != 0, (mask & 8U) != 0);
}

static void apply_stencil(GLenum side, const ms_stencil_face *face) {
  glStencilFuncSeparate(side, COMPARISONS[face->comparison], face->reference, face->read_mask);
  glStencilOpSeparate(side, ACTIONS[face->fail], ACTIONS[face->depth_fail], ACTIONS[face->pass]);
  glStencilMaskSeparate(side, face->write_mask);
}

static void apply_rasteriser(const ms_state *state) {
  if (CHANGED(side)) {
    enable(GL_CULL_FACE, state->side != MS_SIDE_DOUBLE);
    glCullFace(state->side == MS_SIDE_BACK ? GL_FRONT : GL_BACK);
  }
  if (CHANGED(offset_factor) || CHANGED(offset_units)) {
    bool offsets = state->offset_factor != 0 || state->offset_units != 0;
    enable(GL_POLYGON_OFFSET_FILL, offsets);
    enable(GL_POLYGON_OFFSET_LINE, offsets);
    glPolygonOffset(state->offset_factor, state->offset_units);
  }
  if (CHANGED(wireframe)) {
    glPolygonMode(GL_FRONT_AND_BACK, state->wireframe ? GL_LINE : GL_FILL);
  }
  if (CHANGED(alpha_to_coverage)) {
    enable(GL_SAMPLE_ALPHA_TO_COVERAGE, state->alpha_to_coverage);
  }
}

static void apply(const ms_state *state) {
  if (CHANGED(blend)) {
    apply_blend(&state->blend);
  }
  if (CHANGED(depth_test) || CHANGED(depth_write) || CHANGED(depth_comparison)) {
    enable(GL_DEPTH_TEST, state->depth_test);
    glDepthMask(state->depth_write);
    glDepthFunc(COMPARISONS[state->depth_comparison]);
  }
  if (CHANGED(stencil_test) || CHANGED(stencil_front) || CHANGED(stencil_back)) {
    enable(GL_STENCIL_TEST, state->stencil_test);
    apply_stencil(GL_FRONT, &state->stencil_front);
    apply_stencil(GL_BACK, &state->stencil_back);
  }
  apply_rasteriser(state);
  sent = *state;
  nothing_sent = false;
}

bool gpu_pipeline_use(const gpu_pipeline *pipeline) {
  ms_state sided = *pipeline->state;
  sided.side = (uint8_t)pipeline->side;
  apply(&sided);
  if (pipeline->mirrored != sent_mirrored) {
    glFrontFace(pipeline->mirrored ? GL_CW : GL_CCW);
    sent_mirrored = pipeline->mirrored;
  }
  return gpu_program_use(pipeline->program);
}

void gl_state_allow_writes(void) {
  ms_state open = sent;
  open.blend.color_mask = 0xF;
  open.depth_write = true;
  open.stencil_front.write_mask = open.stencil_back.write_mask = UINT8_MAX;
  apply(&open);
}

void gl_state_set_line_width(float width) {
  static _Thread_local float sent_width = 1;
  width = width > 1 ? width : 1;
  if (width != sent_width) {
    glLineWidth(width);
    sent_width = width;
  }
}

void gl_state_set_unblended(unsigned attachments) {
  if (attachments != unblended) {
    unblended = attachments;
    apply_blend(&sent.blend);
  }
}
