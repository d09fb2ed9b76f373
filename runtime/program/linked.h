// What the driver has linked: a whole program, or one stage that any number of programs share.
#pragma once

#include "core/resource.h"
#include "gpu/program.h"

// From the cheapest to the costliest.
typedef enum linked_origin { LINKED_FROM_MEMORY, LINKED_FROM_DISK, LINKED_FROM_SOURCE } linked_origin;

typedef struct linked {
  resource resource;
  uint64_t key;
  bool is_pending;    // the worker has the rest of the struct
  gpu_module *module; // NULL after a failure
  char *failure;      // the message of gpu_module_link
  linked_origin origin;
  gpu_module_desc sources; // copies, until it is linked
} linked;

// A new reference.
linked *linked_obtain(gpu_module_desc sources, bool in_background);
