#include "core/resource.h"

#include "core/memory.h"
#include "os/thread.h"

static ARRAY(void *) dropped;

// A resource stays on one thread, but the GPU's worker has some of its own.
static os_lock census_lock = LOCK_INITIALIZER;
static ARRAY(resource_count) census;

const resource_count *resource_census(uint32_t index) {
  return index < census.count ? &census.items[index] : NULL;
}

resource resource_header(const char *type, void (*destroy)(void *self)) {
  lock_acquire(&census_lock);
  uint32_t index = 0;
  while (index < census.count && census.items[index].type != type) {
    index++;
  }
  if (index == census.count) {
    ARRAY_PUSH(census, (resource_count){.type = type, .destroy = destroy});
  }
  census.items[index].alive++;
  lock_release(&census_lock);
  return (resource){.references = 1, .type = index};
}

void *resource_new(const char *type, size_t size, void (*destroy)(void *self)) {
  resource *self = memory_zeroed(1, size);
  *self = resource_header(type, destroy);
  return self;
}

void *resource_retain(void *self) {
  if (self) {
    ((resource *)self)->references++;
  }
  return self;
}

void resource_release(void *self) {
  resource *header = self;
  if (header && --header->references == 0) {
    lock_acquire(&census_lock);
    census.items[header->type].alive--;
    void (*destroy)(void *) = census.items[header->type].destroy;
    lock_release(&census_lock);
    destroy(self);
  }
}

void ms_resource_drop(void *resource) {
  ARRAY_PUSH(dropped, resource);
}

void ms_resource_collect(void) {
  while (dropped.count > 0) {
    resource_release(dropped.items[--dropped.count]);
  }
}
