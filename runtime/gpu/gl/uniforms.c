#include "gpu/uniforms.h"

#include "gpu/gl/context.h"
#include "gpu/gl/objects.h"

#include <string.h>

enum { NAME_CAPACITY = 1024 };

static const gpu_uniform_type TYPES[] = {
    {"float", GL_FLOAT, GPU_FLOAT, 1, 1},
    {"vec2", GL_FLOAT_VEC2, GPU_FLOAT, 2, 1},
    {"vec3", GL_FLOAT_VEC3, GPU_FLOAT, 3, 1},
    {"vec4", GL_FLOAT_VEC4, GPU_FLOAT, 4, 1},
    {"mat2", GL_FLOAT_MAT2, GPU_FLOAT, 2, 2},
    {"mat3", GL_FLOAT_MAT3, GPU_FLOAT, 3, 3},
    {"mat4", GL_FLOAT_MAT4, GPU_FLOAT, 4, 4},
    {"int", GL_INT, GPU_INT, 1, 1},
    {"ivec2", GL_INT_VEC2, GPU_INT, 2, 1},
    {"ivec3", GL_INT_VEC3, GPU_INT, 3, 1},
    {"ivec4", GL_INT_VEC4, GPU_INT, 4, 1},
    {"uint", GL_UNSIGNED_INT, GPU_UINT, 1, 1},
    {"uvec2", GL_UNSIGNED_INT_VEC2, GPU_UINT, 2, 1},
    {"uvec3", GL_UNSIGNED_INT_VEC3, GPU_UINT, 3, 1},
    {"uvec4", GL_UNSIGNED_INT_VEC4, GPU_UINT, 4, 1},
    {"bool", GL_BOOL, GPU_INT, 1, 1},
    {"bvec2", GL_BOOL_VEC2, GPU_INT, 2, 1},
    {"bvec3", GL_BOOL_VEC3, GPU_INT, 3, 1},
    {"bvec4", GL_BOOL_VEC4, GPU_INT, 4, 1},
    {"sampler2D", GL_SAMPLER_2D, GPU_SAMPLER, 1, 1},
    {"sampler3D", GL_SAMPLER_3D, GPU_SAMPLER, 1, 1},
    {"sampler2DArray", GL_SAMPLER_2D_ARRAY, GPU_SAMPLER, 1, 1},
    {"samplerCube", GL_SAMPLER_CUBE, GPU_SAMPLER, 1, 1},
};

static const gpu_uniform_type *type_of(GLint id) {
  static const gpu_uniform_type UNKNOWN = {0};
  for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
    if (TYPES[i].id == (uint32_t)id) {
      return &TYPES[i];
    }
  }
  return &UNKNOWN;
}

static GLint ask(GLuint program, GLenum interface, GLuint index, GLenum property) {
  GLint answer = 0;
  glGetProgramResourceiv(program, interface, index, 1, &property, 1, NULL, &answer);
  return answer;
}

static char *name_of(GLuint program, GLenum interface, GLuint index) {
  char name[NAME_CAPACITY] = "";
  glGetProgramResourceName(program, interface, index, sizeof name, NULL, name);
  return memory_copy_string(name);
}

static void find_place_in_block(GLuint program, GLuint index, GLuint block, gpu_uniform *uniform) {
  bool by_rows = ask(program, GL_UNIFORM, index, GL_IS_ROW_MAJOR);
  uint32_t matrix_stride = (uint32_t)ask(program, GL_UNIFORM, index, GL_MATRIX_STRIDE);
  uniform->block = name_of(program, GL_UNIFORM_BLOCK, block);
  uniform->block_index = block;
  uniform->block_size = (uint32_t)ask(program, GL_UNIFORM_BLOCK, block, GL_BUFFER_DATA_SIZE);
  uniform->offset = (uint32_t)ask(program, GL_UNIFORM, index, GL_OFFSET);
  uniform->element_stride = (uint32_t)ask(program, GL_UNIFORM, index, GL_ARRAY_STRIDE);
  uniform->column_stride = by_rows ? sizeof(table_word) : matrix_stride;
  uniform->row_stride = by_rows ? matrix_stride : sizeof(table_word);
  if (strncmp(uniform->block, "ms_", 3) != 0) {
    glUniformBlockBinding(program, block, GPU_FIRST_BLOCK_BINDING + block);
  }
}

void gpu_uniform_assign_units(const gpu_program *program, const gpu_uniform *sampler, uint32_t first_unit) {
  GPU_TAKE_TURN;
  GLint *units = memory_zeroed(sampler->length, sizeof *units);
  for (uint32_t i = 0; i < sampler->length; i++) {
    units[i] = (GLint)(first_unit + i);
  }
  glProgramUniform1iv(program->whole, sampler->location, (GLsizei)sampler->length, units);
  free(units);
}

void gpu_uniforms_find(const gpu_program *linked, gpu_uniforms *found) {
  GPU_TAKE_TURN;
  GLuint program = linked->whole;
  GLint count = 0;
  if (program) {
    glGetProgramInterfaceiv(program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &count);
  }
  for (GLuint i = 0; i < (GLuint)count; i++) {
    gpu_uniform uniform = {
        .name = name_of(program, GL_UNIFORM, i),
        .type = type_of(ask(program, GL_UNIFORM, i, GL_TYPE)),
        .location = ask(program, GL_UNIFORM, i, GL_LOCATION),
        .length = (uint32_t)ask(program, GL_UNIFORM, i, GL_ARRAY_SIZE),
    };
    uniform.word_count = uniform.length * uniform.type->rows * uniform.type->columns;
    GLint block = ask(program, GL_UNIFORM, i, GL_BLOCK_INDEX);
    if (block >= 0) {
      find_place_in_block(program, i, (GLuint)block, &uniform);
    }
    ARRAY_PUSH(*found, uniform);
  }
}

void gpu_uniforms_free(gpu_uniforms *uniforms) {
  for (size_t i = 0; i < uniforms->count; i++) {
    free(uniforms->items[i].name);
    free(uniforms->items[i].block);
    free(uniforms->items[i].sent);
  }
  ARRAY_FREE(*uniforms);
}

static void send(const gpu_uniform *uniform, const table_word *words) {
  const gpu_uniform_type *type = uniform->type;
  GLsizei length = (GLsizei)uniform->length;
  if (type->columns > 1) {
    PFNGLUNIFORMMATRIX2FVPROC matrices[] = {glUniformMatrix2fv, glUniformMatrix3fv, glUniformMatrix4fv};
    matrices[type->columns - 2](uniform->location, length, GL_FALSE, &words->real);
  } else if (type->scalar == GPU_FLOAT) {
    PFNGLUNIFORM1FVPROC floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    floats[type->rows - 1](uniform->location, length, &words->real);
  } else if (type->scalar == GPU_INT) {
    PFNGLUNIFORM1IVPROC integers[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    integers[type->rows - 1](uniform->location, length, &words->integer);
  } else {
    PFNGLUNIFORM1UIVPROC naturals[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
    naturals[type->rows - 1](uniform->location, length, &words->bits);
  }
}

size_t gpu_uniform_send(gpu_uniform *uniform, const table_word *words) {
  size_t size = uniform->word_count * sizeof *words;
  if (!uniform->sent) {
    uniform->sent = memory_zeroed(uniform->word_count, sizeof *words);
  } else if (memcmp(&uniform->sent->bits, &words->bits, size) == 0) {
    return 0;
  }
  memcpy(uniform->sent, words, size);
  send(uniform, words);
  return size;
}
