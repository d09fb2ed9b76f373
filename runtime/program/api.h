// The program cache. A program is keyed by its source, and also by the structure of each graph that produced it.
#pragma once

#include "core/api.h"

typedef struct ms_program ms_program;

typedef struct ms_program_cache {
  uint32_t capacity;  // unused programs to keep
  uint32_t links;     // programs linked from source, since the start
  uint32_t disk_hits; // programs loaded from disk, since the start
} ms_program_cache;

typedef enum ms_link_state { MS_LINK_PENDING, MS_LINK_DONE, MS_LINK_FAILED } ms_link_state;

typedef struct ms_program_info {
  uint64_t key;
  const char *vertex, *fragment, *compute; // those that it lacks are empty
  uint32_t uses;                           // materials that hold it
  ms_link_state state;
  bool evicted; // it is gone from the cache and from the GPU
} ms_program_info;

ms_program_cache *ms_programs(void);
// Where binaries are kept between runs; NULL keeps none.
void ms_programs_set_directory(const char *path);
// Frees unused programs, least recently used first, until at most `kept` remain.
void ms_programs_trim(uint32_t kept);

// These return a new reference, or NULL. A reference does not count as a use. One that failed is not found.
ms_program *ms_program_find(uint64_t structure);
// From memory, from disk, or else from the driver. With a `structure`, the sources are as the shader compiler emits
// them, and its stages are linked apart; any other source has 0.
ms_program *ms_program_obtain(const char *vertex, const char *fragment, uint64_t structure, bool in_background);
ms_program *ms_program_obtain_kernel(const char *compute, uint64_t structure, bool in_background);
// Brings its state up to date. A failure's message is the driver's log, after a first line of "vertex", "fragment",
// "compute" or "link".
ms_link_state ms_program_settle(ms_program *program, bool waits);

const ms_program_info *ms_program_get_info(const ms_program *program);

// A uniform that the driver kept. A struct's members are listed one by one, under names such as "lights[0].color".
typedef struct ms_program_uniform {
  const char *name;
  const char *type;  // as GLSL spells it; NULL if it is none that can be fed
  const char *block; // NULL for a plain uniform
  uint32_t length;   // of an array, else 1
  uint32_t rows, columns;
  // In bytes, but for the block's index.
  uint32_t block_index, block_size, offset, element_stride, column_stride, row_stride;
} ms_program_uniform;

// False past the last.
bool ms_program_get_uniform(ms_program *program, uint32_t index, ms_program_uniform *uniform);
// Gives the sampler at `index`, or each in an array of them, the next texture unit.
void ms_program_assign_units(ms_program *program, uint32_t index, uint32_t first_unit);
