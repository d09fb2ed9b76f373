// Program binaries between runs. Nothing here can fail: a damaged, stale or unwritable cache costs only time.
#pragma once

#include "gpu/program.h"

// The driver's name for the program, or 0.
gpu_module *program_disk_load(uint64_t source_key, bool is_stage);
void program_disk_store(uint64_t source_key, const gpu_module *module);
