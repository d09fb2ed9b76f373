#include "core/error.h"
#include "core/memory.h"
#include "gpu/gl/compile_clock.h"
#include "gpu/gl/context.h"
#include "gpu/gl/objects.h"

enum { LOG_CAPACITY = 4096 };

static _Thread_local gpu_program in_use;

static bool attach(GLuint program, GLenum stage, const char *name, const char *source) {
  if (!source) {
    return true;
  }
  GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, NULL);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled) {
    glAttachShader(program, shader);
  } else {
    char log[LOG_CAPACITY] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    error_set("%s\n%s", name, log);
  }
  glDeleteShader(shader); // an attached one lives until it is detached
  return compiled;
}

// A linked program needs its shaders no more, and in Mesa they take more memory than it does.
static void detach_all(GLuint program) {
  GLuint shaders[2];
  GLsizei count = 0;
  glGetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
  while (count > 0) {
    glDetachShader(program, shaders[--count]);
  }
}

static bool is_linked(GLuint program) {
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked) {
    char log[LOG_CAPACITY] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    error_set("link\n%s", log);
  }
  return linked;
}

static gpu_module *keep_if(bool is_usable, GLuint program) {
  if (!is_usable) {
    glDeleteProgram(program);
    return NULL;
  }
  gpu_module *module = memory_zeroed(1, sizeof *module);
  module->name = program;
  return module;
}

gpu_module *gpu_module_link(const gpu_module_desc *desc) {
  GPU_TAKE_TURN;
  double start = ms_clock();
  GLuint program = glCreateProgram();
  bool compiled = attach(program, GL_VERTEX_SHADER, "vertex", desc->vertex) &&
                  attach(program, GL_FRAGMENT_SHADER, "fragment", desc->fragment) &&
                  attach(program, GL_COMPUTE_SHADER, "compute", desc->compute);
  if (compiled) {
    glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, gpu_module_is_stage(desc));
    glLinkProgram(program);
    detach_all(program);
  }
  bool is_usable = compiled && is_linked(program);
  gpu_compile_clock_add(start);
  if (!gl_is_alive()) {
    is_usable = error_set("link\n%s", ms_error_message());
  }
  return keep_if(is_usable, program);
}

void gpu_module_free(gpu_module *module) {
  if (module) {
    GPU_TAKE_TURN;
    glDeleteProgram(module->name);
    free(module);
  }
}

gpu_program *gpu_program_new(const gpu_module *first, const gpu_module *fragment) {
  GPU_TAKE_TURN;
  gpu_program *program = memory_zeroed(1, sizeof *program);
  if (fragment) {
    glCreateProgramPipelines(1, &program->pipeline);
    glUseProgramStages(program->pipeline, GL_VERTEX_SHADER_BIT, first->name);
    glUseProgramStages(program->pipeline, GL_FRAGMENT_SHADER_BIT, fragment->name);
  } else {
    program->whole = first->name;
  }
  return program;
}

static bool is_in_use(const gpu_program *program) {
  return program->whole == in_use.whole && program->pipeline == in_use.pipeline;
}

void gpu_program_free(gpu_program *program) {
  if (!program) {
    return;
  }
  GPU_TAKE_TURN;
  if (is_in_use(program)) {
    gpu_program_use(&(gpu_program){0});
  }
  glDeleteProgramPipelines(1, &program->pipeline);
  free(program);
}

bool gpu_program_use(const gpu_program *program) {
  if (is_in_use(program)) {
    return false;
  }
  // In this order, since Mesa ignores the unbinding of a pipeline while a program is in use.
  if (program->pipeline != in_use.pipeline) {
    glBindProgramPipeline(program->pipeline);
  }
  if (program->whole != in_use.whole) {
    glUseProgram(program->whole);
  }
  in_use = *program;
  return true;
}

static GLint binary_format_count(void) {
  GLint count = 0;
  glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &count);
  return count;
}

bool gpu_module_has_binaries(void) {
  GPU_TAKE_TURN;
  return binary_format_count() > 0;
}

void *gpu_module_to_binary(const gpu_module *module, uint32_t *format, size_t *size) {
  GPU_TAKE_TURN;
  GLint length = 0;
  glGetProgramiv(module->name, GL_PROGRAM_BINARY_LENGTH, &length);
  void *binary = length > 0 ? malloc((size_t)length) : NULL;
  if (binary) {
    glGetProgramBinary(module->name, length, &length, format, binary);
    *size = (size_t)length;
  }
  return binary;
}

static bool is_binary_format(GLenum format) {
  GLint count = binary_format_count();
  GLint *formats = memory_zeroed((size_t)count, sizeof *formats);
  glGetIntegerv(GL_PROGRAM_BINARY_FORMATS, formats);
  bool found = false;
  for (GLint i = 0; i < count; i++) {
    found = found || (GLenum)formats[i] == format;
  }
  free(formats);
  return found;
}

gpu_module *gpu_module_from_binary(uint32_t format, const void *binary, size_t size, bool is_stage) {
  GPU_TAKE_TURN;
  if (!is_binary_format(format)) {
    return NULL;
  }
  GLuint program = glCreateProgram();
  glProgramParameteri(program, GL_PROGRAM_SEPARABLE, is_stage);
  glProgramBinary(program, format, binary, (GLsizei)size);
  return keep_if(is_linked(program), program);
}
