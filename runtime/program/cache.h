#pragma once

#include "core/map.h"
#include "core/memory.h"
#include "core/resource.h"
#include "gpu/uniforms.h"
#include "gpu/warm_up.h"
#include "program/api.h"
#include "program/linked.h"

struct ms_program {
  resource resource;
  ms_program_info info;
  gpu_program *on_gpu;        // once it is linked
  linked *parts[2];           // the whole program, or its two stages
  ARRAY(uint64_t) structures; // the structural keys that lead to it
  ms_program *older, *newer;  // while unused
  gpu_uniforms uniforms;      // found when they are first asked for
  map warmth;                 // by the hash of a pipeline
};

// A use keeps the program from being evicted.
void program_begin_use(ms_program *program);
void program_end_use(ms_program *program);

// Whether a linked program can draw in this pipeline without a wait. If not, the worker sees to it.
bool program_warm_up(ms_program *program, const gpu_pipeline_key *key);
void program_note_draw(ms_program *program, const gpu_pipeline_key *key);
