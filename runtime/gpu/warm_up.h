// Drivers finish compiling a program when it first draws, for the state, layout and formats that it draws with.
// A draw of nothing with the same pipeline, on the worker, gets that done ahead.
#pragma once

#include "gpu/pipeline.h"

// Leaves out what no driver compiles in, such as the blend colour.
void gpu_key_set_state(gpu_pipeline_key *key, const ms_state *state);
// `texture` may be NULL.
void gpu_key_add_texture(gpu_pipeline_key *key, const ms_texture *texture, ms_sampler sampler, bool as_data);

// On the worker. The modules are as gpu_program_new takes them.
void gpu_warm_up(const gpu_pipeline_key *key, const gpu_module *first, const gpu_module *fragment);
