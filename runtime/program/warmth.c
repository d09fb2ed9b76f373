// Which pipelines a program has been through, so that drawing with it makes no frame wait.
#include "core/hash.h"
#include "gpu/worker.h"
#include "program/cache.h"

enum { COLD, WARMING, WARM };

typedef struct warm_up {
  gpu_pipeline_key key;
  ms_program *program;
  const gpu_module *first, *fragment;
} warm_up;

static uint64_t hash_of(const gpu_pipeline_key *key) {
  return hash_bytes(key, sizeof *key, 0);
}

void program_note_draw(ms_program *program, const gpu_pipeline_key *key) {
  map_set_number(&program->warmth, hash_of(key), WARM);
}

static void work(void *data) {
  const warm_up *self = data;
  gpu_warm_up(&self->key, self->first, self->fragment);
}

static void finish(void *data) {
  warm_up *self = data;
  program_note_draw(self->program, &self->key);
  program_end_use(self->program);
  free(self);
}

bool program_warm_up(ms_program *program, const gpu_pipeline_key *key) {
  uintptr_t warmth = map_get_number(&program->warmth, hash_of(key));
  if (warmth != COLD || !gpu_worker_start()) {
    return warmth != WARMING;
  }
  warm_up *self = memory_zeroed(1, sizeof *self);
  *self = (warm_up){*key, program, program->parts[0]->module, program->parts[1] ? program->parts[1]->module : NULL};
  program_begin_use(program);
  map_set_number(&program->warmth, hash_of(key), WARMING);
  gpu_worker_post((gpu_task){work, finish, self, .suits_any_thread = false});
  return false;
}
