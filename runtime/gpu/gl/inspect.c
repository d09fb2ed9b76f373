// What the debugger asks of the GPU: a log that shaders append to, and whether a draw touched any sample.
#include "gpu/gl/context.h"

enum { ROW_SIZE = 16, HEADER_ROWS = 3 };

static GLuint log_buffer;
static GLuint queries[MS_SAMPLE_QUERIES];

static GLintptr offset_of(uint32_t row) {
  return ((GLintptr)HEADER_ROWS + row) * ROW_SIZE;
}

bool ms_log_begin(uint32_t binding, const uint32_t numbers[4]) {
  GPU_TAKE_TURN;
  if (!log_buffer) {
    glCreateBuffers(1, &log_buffer);
    glNamedBufferData(log_buffer, offset_of(MS_LOG_ROWS), NULL, GL_DYNAMIC_READ);
    if (!gl_succeeded("the debugger's log")) {
      glDeleteBuffers(1, &log_buffer);
      log_buffer = 0;
      return false;
    }
  }
  const uint32_t header[HEADER_ROWS][4] = {{numbers[0], numbers[1], numbers[2], numbers[3]}};
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
  glNamedBufferSubData(log_buffer, 0, sizeof header, header);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, log_buffer);
  return true;
}

void ms_log_clear(uint32_t first, uint32_t count) {
  GPU_TAKE_TURN;
  glClearNamedBufferSubData(log_buffer, GL_R32UI, offset_of(first), (GLsizeiptr)count * ROW_SIZE, GL_RED_INTEGER,
                            GL_UNSIGNED_INT, NULL);
}

void ms_log_read(uint32_t first, uint32_t count, uint32_t *words) {
  GPU_TAKE_TURN;
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetNamedBufferSubData(log_buffer, offset_of(first), (GLsizeiptr)count * ROW_SIZE, words);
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
