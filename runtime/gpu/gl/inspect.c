// What the debugger asks of the GPU: a log that shaders append to, and whether a draw touched any sample.
#include "gpu/gl/context.h"

enum { ROW_SIZE = 16, HEADER_ROWS = 2 };

static GLuint log_buffer;
static GLuint queries[MS_SAMPLE_QUERIES];

bool ms_log_begin(uint32_t binding, uint32_t x, uint32_t y, uint32_t z) {
  GPU_TAKE_TURN;
  if (!log_buffer) {
    glCreateBuffers(1, &log_buffer);
    glNamedBufferData(log_buffer, (GLsizeiptr)(HEADER_ROWS + MS_LOG_ROWS) * ROW_SIZE, NULL, GL_DYNAMIC_READ);
    if (!gl_succeeded("the debugger's log")) {
      glDeleteBuffers(1, &log_buffer);
      log_buffer = 0;
      return false;
    }
  }
  const uint32_t header[HEADER_ROWS][4] = {{x, y, z}};
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glNamedBufferSubData(log_buffer, 0, sizeof header, header);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, log_buffer);
  return true;
}

uint32_t ms_log_count(void) {
  GPU_TAKE_TURN;
  uint32_t count = 0;
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetNamedBufferSubData(log_buffer, ROW_SIZE, sizeof count, &count);
  return count < MS_LOG_ROWS ? count : MS_LOG_ROWS;
}

void ms_log_read(uint32_t count, uint32_t *words) {
  GPU_TAKE_TURN;
  glGetNamedBufferSubData(log_buffer, (GLintptr)HEADER_ROWS * ROW_SIZE, (GLsizeiptr)count * ROW_SIZE, words);
}

void ms_samples_begin(uint32_t query) {
  GPU_TAKE_TURN;
  if (!queries[0]) {
    glCreateQueries(GL_ANY_SAMPLES_PASSED, MS_SAMPLE_QUERIES, queries);
  }
  glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[query]);
}

void ms_samples_end(void) {
  GPU_TAKE_TURN;
  glEndQuery(GL_ANY_SAMPLES_PASSED);
}

bool ms_samples_passed(uint32_t query) {
  GPU_TAKE_TURN;
  GLuint passed = 0;
  glGetQueryObjectuiv(queries[query], GL_QUERY_RESULT, &passed);
  return passed != 0;
}
