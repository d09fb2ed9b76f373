// Shaders as the driver has compiled them.
#pragma once

#include "core/api.h"

// A whole program, or one stage that any number of programs share. Both threads may use it.
typedef struct gpu_module gpu_module;

// A vertex or a fragment source alone is a stage. A compute source is always alone, and is a whole program.
typedef struct gpu_module_desc {
  const char *vertex, *fragment, *compute;
} gpu_module_desc;

static inline bool gpu_module_is_stage(const gpu_module_desc *desc) {
  return !desc->vertex != !desc->fragment;
}

// On failure the message is the driver's log, after a first line of "vertex", "fragment", "compute" or "link".
gpu_module *gpu_module_link(const gpu_module_desc *desc);
// Accepts NULL.
void gpu_module_free(gpu_module *module);

bool gpu_module_has_binaries(void);
// The caller frees the result; NULL if the driver has none to give.
void *gpu_module_to_binary(const gpu_module *module, uint32_t *format, size_t *size);
gpu_module *gpu_module_from_binary(uint32_t format, const void *binary, size_t size, bool is_stage);

// Modules put together for drawing, on one thread. They must outlive it.
typedef struct gpu_program gpu_program;

// `fragment` is NULL where `first` is whole.
gpu_program *gpu_program_new(const gpu_module *first, const gpu_module *fragment);
// Accepts NULL.
void gpu_program_free(gpu_program *program);
// Returns whether it was not in use already.
bool gpu_program_use(const gpu_program *program);
