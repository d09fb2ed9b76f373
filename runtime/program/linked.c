#include "program/linked.h"

#include "core/hash.h"
#include "core/map.h"
#include "core/memory.h"
#include "gpu/worker.h"
#include "program/disk.h"

static map by_source;

static void destroy(void *self) {
  linked *doomed = self;
  map_remove(&by_source, doomed->key);
  gpu_module_free(doomed->module);
  free(doomed->failure);
  free(doomed);
}

static void load_or_link(void *data) {
  linked *self = data;
  self->module = program_disk_load(self->key, gpu_module_is_stage(&self->sources));
  self->origin = self->module ? LINKED_FROM_DISK : LINKED_FROM_SOURCE;
  if (!self->module) {
    self->module = gpu_module_link(&self->sources);
  }
  if (!self->module) {
    self->failure = memory_copy_string(ms_error_message());
  } else if (self->origin == LINKED_FROM_SOURCE) {
    program_disk_store(self->key, self->module);
  }
}

// Does the work itself if no worker has.
static void finish(void *data) {
  linked *self = data;
  if (!self->module && !self->failure) {
    load_or_link(self);
  }
  self->is_pending = false;
  free((void *)self->sources.vertex);
  free((void *)self->sources.fragment);
  free((void *)self->sources.compute);
  resource_release(self);
}

static const char *copy_of(const char *source) {
  return source ? memory_copy_string(source) : NULL;
}

static uint64_t hash_source(const char *source, uint64_t seed) {
  return hash_string(source ? source : "", seed);
}

linked *linked_obtain(gpu_module_desc sources, bool in_background) {
  uint64_t key = hash_source(sources.compute, hash_source(sources.fragment, hash_source(sources.vertex, 0)));
  linked *self = map_get_pointer(&by_source, key);
  if (self) {
    return resource_retain(self);
  }
  self = resource_retain(resource_new("linked stage", sizeof *self, destroy)); // `finish` gives one reference up
  self->key = key;
  self->is_pending = true;
  self->sources = (gpu_module_desc){copy_of(sources.vertex), copy_of(sources.fragment), copy_of(sources.compute)};
  map_set_pointer(&by_source, key, self);
  if (in_background && gpu_worker_start()) {
    gpu_worker_post((gpu_task){load_or_link, finish, self, .suits_any_thread = true});
  } else {
    finish(self);
  }
  return self;
}
