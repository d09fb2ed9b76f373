#include "program/cache.h"

#include "core/error.h"
#include "core/hash.h"
#include "gpu/device.h"
#include "gpu/program.h"
#include "gpu/worker.h"

static ms_program_cache cache = {.capacity = 256};
static map by_source, by_structure;

static struct {
  ms_program *oldest, *newest;
  uint32_t count;
} unused;

ms_program_cache *ms_programs(void) {
  return &cache;
}

static void join_unused(ms_program *program) {
  program->older = unused.newest;
  program->newer = NULL;
  *(unused.newest ? &unused.newest->newer : &unused.oldest) = program;
  unused.newest = program;
  unused.count++;
}

static void leave_unused(ms_program *program) {
  *(program->older ? &program->older->newer : &unused.oldest) = program->newer;
  *(program->newer ? &program->newer->older : &unused.newest) = program->older;
  unused.count--;
}

void program_begin_use(ms_program *program) {
  resource_retain(program);
  if (program->info.uses++ == 0) {
    leave_unused(program);
  }
}

void program_end_use(ms_program *program) {
  if (--program->info.uses == 0) {
    join_unused(program);
  }
  resource_release(program);
}

static void evict(ms_program *program) {
  leave_unused(program);
  map_remove(&by_source, program->info.key);
  for (size_t i = 0; i < program->structures.count; i++) {
    map_remove(&by_structure, program->structures.items[i]);
  }
  gpu_program_free(program->on_gpu);
  program->on_gpu = NULL;
  resource_release(program->parts[0]);
  resource_release(program->parts[1]);
  gpu_info.programs -= program->info.state == MS_LINK_DONE;
  program->info.evicted = true;
  resource_release(program);
}

void ms_programs_trim(uint32_t kept) {
  while (unused.count > kept) {
    evict(unused.oldest);
  }
}

static void destroy(void *self) {
  ms_program *program = self;
  free((void *)program->info.vertex);
  free((void *)program->info.fragment);
  free((void *)program->info.compute);
  ARRAY_FREE(program->structures);
  map_free(&program->warmth);
  gpu_uniforms_free(&program->uniforms);
  free(program);
}

static ms_program *add(uint64_t key, gpu_module_desc sources, bool is_split, bool in_background) {
  ms_program *program = resource_new("program", sizeof *program, destroy); // the cache's own reference
  program->info = (ms_program_info){.key = key,
                                    .vertex = memory_copy_string(sources.vertex ? sources.vertex : ""),
                                    .fragment = memory_copy_string(sources.fragment ? sources.fragment : ""),
                                    .compute = memory_copy_string(sources.compute ? sources.compute : "")};
  program->parts[0] = linked_obtain(is_split ? (gpu_module_desc){.vertex = sources.vertex} : sources, in_background);
  program->parts[1] = is_split ? linked_obtain((gpu_module_desc){.fragment = sources.fragment}, in_background) : NULL;
  map_set_pointer(&by_source, key, program);
  join_unused(program);
  return program;
}

// A part that several programs share counts for the first of them.
static void put_together(ms_program *program, linked *first, linked *last) {
  linked_origin origin = first->origin > last->origin ? first->origin : last->origin;
  first->origin = last->origin = LINKED_FROM_MEMORY;
  cache.links += origin == LINKED_FROM_SOURCE;
  cache.disk_hits += origin == LINKED_FROM_DISK;
  program->on_gpu = gpu_program_new(first->module, first == last ? NULL : last->module);
  program->info.state = MS_LINK_DONE;
  gpu_info.programs++;
}

ms_link_state ms_program_settle(ms_program *program, bool waits) {
  if (program->info.state == MS_LINK_DONE) {
    return MS_LINK_DONE;
  }
  linked *first = program->parts[0];
  linked *last = program->parts[1] ? program->parts[1] : first;
  while (first->is_pending || last->is_pending) {
    if (!waits || !(ms_gpu_worker_collect(false) || gpu_worker_help() || ms_gpu_worker_collect(true))) {
      return MS_LINK_PENDING;
    }
  }
  if (first->failure || last->failure) {
    error_set("%s", first->failure ? first->failure : last->failure);
    program->info.state = MS_LINK_FAILED;
  } else {
    put_together(program, first, last);
  }
  return program->info.state;
}

ms_program *ms_program_find(uint64_t structure) {
  ms_program *program = map_get_pointer(&by_structure, structure);
  return program && program->info.state != MS_LINK_FAILED ? resource_retain(program) : NULL;
}

static ms_program *obtain(uint64_t key, gpu_module_desc sources, uint64_t structure, bool in_background) {
  // Most graphs differ only in their pixels, and a vertex stage that they share is compiled once.
  bool is_split = structure && !sources.compute;
  ms_program *program = map_get_pointer(&by_source, key);
  if (!program && gpu_start()) {
    program = add(key, sources, is_split, in_background);
  }
  if (program && structure && !map_get_pointer(&by_structure, structure)) {
    map_set_pointer(&by_structure, structure, program);
    ARRAY_PUSH(program->structures, structure);
  }
  return resource_retain(program);
}

ms_program *ms_program_obtain(const char *vertex, const char *fragment, uint64_t structure, bool in_background) {
  uint64_t key = hash_string(fragment, hash_string(vertex, structure != 0));
  return obtain(key, (gpu_module_desc){.vertex = vertex, .fragment = fragment}, structure, in_background);
}

ms_program *ms_program_obtain_kernel(const char *compute, uint64_t structure, bool in_background) {
  return obtain(hash_string(compute, 0), (gpu_module_desc){.compute = compute}, structure, in_background);
}

const ms_program_info *ms_program_get_info(const ms_program *program) {
  return &program->info;
}

bool ms_program_get_uniform(ms_program *program, uint32_t index, ms_program_uniform *uniform) {
  if (program->on_gpu && program->uniforms.count == 0) {
    gpu_uniforms_find(program->on_gpu, &program->uniforms);
  }
  if (index >= program->uniforms.count) {
    return false;
  }
  const gpu_uniform *found = &program->uniforms.items[index];
  *uniform = (ms_program_uniform){
      .name = found->name,
      .type = found->type->name,
      .block = found->block,
      .length = found->length,
      .rows = found->type->rows,
      .columns = found->type->columns,
      .block_index = found->block_index,
      .block_size = found->block_size,
      .offset = found->offset,
      .element_stride = found->element_stride,
      .column_stride = found->column_stride,
      .row_stride = found->row_stride,
  };
  return true;
}

void ms_program_assign_units(ms_program *program, uint32_t index, uint32_t first_unit) {
  gpu_uniform_assign_units(program->on_gpu, &program->uniforms.items[index], first_unit);
}
