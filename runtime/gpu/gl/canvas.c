#include "gpu/canvas.h"

#include "gpu/gl/context.h"
#include "gpu/gl/pictures.h"
#include "gpu/gl/stream.h"
#include "gpu/pipeline.h"

#include <math.h>

// Past those that materials use, so that neither disturbs the other's bindings.
enum { MASK_UNIT = GPU_TEXTURE_UNIT_COUNT };

// The shaders' locations.
enum { POSITION, COORDINATES, COLOR };
enum { SIZE_UNIFORM, MASK_UNIFORM, READING_UNIFORM };

// How the fragment shader takes the texture.
enum { AS_MASK, AS_DISPLAYED, AS_LIGHT, AS_GREY_LIGHT, AS_DEPTH };

static const char VERTEX_SHADER[] = "#version 450 core\n"
                                    "layout(location = 0) uniform vec2 size;\n"
                                    "layout(location = 0) in vec2 position;\n"
                                    "layout(location = 1) in vec2 coordinates;\n"
                                    "layout(location = 2) in vec4 color;\n"
                                    "out vec2 uv;\n"
                                    "out vec4 tint;\n"
                                    "void main() {\n"
                                    "  uv = coordinates;\n"
                                    "  tint = color;\n"
                                    "  gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);\n"
                                    "}\n";

static const char FRAGMENT_SHADER[] =
    "#version 450 core\n"
    "layout(location = 1) uniform sampler2D mask;\n"
    "layout(location = 2) uniform int reading;\n"
    "in vec2 uv;\n"
    "in vec4 tint;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "  vec4 texel = texture(mask, uv);\n"
    "  result = vec4(tint.rgb, tint.a * texel.r);\n"
    "  if (reading == 0) return;\n"
    "  vec3 shown = clamp(reading >= 3 ? texel.rrr : texel.rgb, 0.0, 1.0);\n"
    "  if (reading == 4) shown = pow(1.0 - shown, vec3(0.3));\n"
    "  else if (reading >= 2) shown = pow(shown, vec3(1.0 / 2.2));\n"
    "  result = vec4(any(isnan(texel)) || any(isinf(texel)) ? vec3(1.0, 0.0, 1.0) : shown, 1.0);\n"
    "}\n";

static const ms_state STATE = {.blend = {.enabled = true,
                                         .src = MS_FACTOR_SRC_ALPHA,
                                         .dst = MS_FACTOR_ONE_MINUS_SRC_ALPHA,
                                         .src_alpha = MS_FACTOR_ZERO,
                                         .dst_alpha = MS_FACTOR_ONE,
                                         .color_mask = 0xF}};

static gpu_program *program;
static GLuint vertex_array, mask;
static gl_stream vertex_stream, index_stream;
static int32_t canvas_height;

bool ms_canvas_set_mask(const uint8_t *texels, int32_t width, int32_t height) {
  if (!gpu_start()) {
    return false;
  }
  glDeleteTextures(1, &mask);
  glCreateTextures(GL_TEXTURE_2D, 1, &mask);
  glTextureStorage2D(mask, 1, GL_R8, width, height);
  glTextureParameteri(mask, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureSubImage2D(mask, 0, 0, 0, width, height, GL_RED, GL_UNSIGNED_BYTE, texels);
  glBindTextureUnit(MASK_UNIT, mask);
  return gl_succeeded("the panel's letters");
}

static void describe(GLuint location, GLint size, GLenum type, size_t offset) {
  glEnableVertexArrayAttrib(vertex_array, location);
  glVertexArrayAttribFormat(vertex_array, location, size, type, type != GL_FLOAT, (GLuint)offset);
  glVertexArrayAttribBinding(vertex_array, location, 0);
}

static bool start(void) {
  static gpu_module *module;
  module =
      gpu_start() ? gpu_module_link(&(gpu_module_desc){.vertex = VERTEX_SHADER, .fragment = FRAGMENT_SHADER}) : NULL;
  if (!module) {
    return false;
  }
  program = gpu_program_new(module, NULL);
  glProgramUniform1i(program->whole, MASK_UNIFORM, MASK_UNIT);
  glCreateVertexArrays(1, &vertex_array);
  describe(POSITION, 2, GL_FLOAT, offsetof(ms_canvas_vertex, x));
  describe(COORDINATES, 2, GL_FLOAT, offsetof(ms_canvas_vertex, u));
  describe(COLOR, 4, GL_UNSIGNED_BYTE, offsetof(ms_canvas_vertex, color));
  return true;
}

bool ms_canvas_begin(int32_t width, int32_t height) {
  if (!program && !start()) {
    return false;
  }
  canvas_height = height;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glDisable(GL_FRAMEBUFFER_SRGB);
  glViewport(0, 0, width, height);
  gpu_pipeline_use(&(gpu_pipeline){program, &STATE, MS_SIDE_DOUBLE, false});
  glProgramUniform2f(program->whole, SIZE_UNIFORM, (float)width, (float)height);
  glBindVertexArray(vertex_array);
  return true;
}

bool ms_canvas_load(const ms_canvas_vertex *vertices, size_t vertex_count, const uint16_t *indices,
                    size_t index_count) {
  if (!gl_stream_write(&vertex_stream, vertices, vertex_count * sizeof *vertices) ||
      !gl_stream_write(&index_stream, indices, index_count * sizeof *indices)) {
    return false;
  }
  glVertexArrayVertexBuffer(vertex_array, 0, vertex_stream.buffer.name, (GLintptr)vertex_stream.start,
                            sizeof *vertices);
  glVertexArrayElementBuffer(vertex_array, index_stream.buffer.name);
  return true;
}

static GLint reading_of(ms_format format) {
  switch (format) {
  case MS_FORMAT_RGBA8:
    return AS_DISPLAYED;
  case MS_FORMAT_R8:
  case MS_FORMAT_R16F:
  case MS_FORMAT_R32F:
    return AS_GREY_LIGHT;
  case MS_FORMAT_DEPTH:
  case MS_FORMAT_DEPTH_STENCIL:
    return AS_DEPTH;
  default:
    return AS_LIGHT;
  }
}

static void sample(GLuint texture, GLint reading) {
  glBindTextureUnit(MASK_UNIT, texture);
  glProgramUniform1i(program->whole, READING_UNIFORM, reading);
}

void ms_canvas_draw(const ms_canvas_range *range) {
  GLint left = (GLint)floorf(range->left);
  GLint right = (GLint)ceilf(range->right);
  GLint top = (GLint)floorf(range->top);
  GLint bottom = (GLint)ceilf(range->bottom);
  const gl_picture *picture = gl_picture_at(range->picture);
  if (right <= left || bottom <= top || (range->picture && !picture)) {
    return;
  }
  if (picture) {
    sample(picture->name, reading_of(picture->format));
  }
  glScissor(left, canvas_height - bottom, right - left, bottom - top);
  size_t offset = index_stream.start + range->first_index * sizeof(uint16_t);
  glDrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)range->index_count, GL_UNSIGNED_SHORT, (const void *)offset,
                           (GLint)range->first_vertex);
  if (picture) {
    sample(mask, AS_MASK);
  }
}
