// A section is a debug group between two timestamps. Their queries are a ring, long enough that reusing one never
// waits.
#include "gpu/gl/context.h"

#include <string.h>

enum { SECTIONS_KEPT = 4096, LONGEST_LABEL = 255 };

static GLuint queries[SECTIONS_KEPT][2];
static uint32_t latest;

uint32_t ms_gpu_begin_section(const char *label) {
  GPU_TAKE_TURN;
  GLuint *pair = queries[++latest % SECTIONS_KEPT];
  if (!pair[0]) {
    glCreateQueries(GL_TIMESTAMP, 2, pair);
  }
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, (GLsizei)strnlen(label, LONGEST_LABEL), label);
  glQueryCounter(pair[0], GL_TIMESTAMP);
  return latest;
}

void ms_gpu_end_section(void) {
  GPU_TAKE_TURN;
  glQueryCounter(queries[latest % SECTIONS_KEPT][1], GL_TIMESTAMP);
  glPopDebugGroup();
}

double ms_gpu_section_seconds(uint32_t section, bool waits) {
  GPU_TAKE_TURN;
  const GLuint *pair = queries[section % SECTIONS_KEPT];
  GLuint is_known = latest - section < SECTIONS_KEPT;
  if (is_known && !waits) {
    glGetQueryObjectuiv(pair[1], GL_QUERY_RESULT_AVAILABLE, &is_known);
  }
  GLuint64 times[2] = {0};
  for (int i = 0; i < 2 && is_known; i++) {
    glGetQueryObjectui64v(pair[i], GL_QUERY_RESULT, &times[i]);
  }
  return !is_known ? -1 : times[1] > times[0] ? (double)(times[1] - times[0]) * 1e-9 : 0;
}
