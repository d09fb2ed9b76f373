#include "shader/schedule.h"

#include "core/error.h"

bool schedule_fail_escape(void) {
  return error_set("a variable or loop counter is used outside the block or shader stage that it belongs to");
}

int32_t schedule_loop_between(const schedule *self, int32_t scope, int32_t outer) {
  int32_t found = 0;
  for (int32_t loop = schedule_scope_at(self, scope)->loop; schedule_depth(self, loop) > schedule_depth(self, outer);) {
    found = loop;
    loop = schedule_scope_at(self, schedule_scope_at(self, loop)->parent)->loop;
  }
  return found;
}

void schedule_free(schedule *self) {
  free(self->nodes);
  ARRAY_FREE(self->scopes);
  ARRAY_FREE(self->lines);
}
