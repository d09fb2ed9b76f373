// Pipelines: all that a driver may compile into the code of a draw.
#pragma once

#include "gpu/device.h"
#include "gpu/program.h"

// A program, and the state that it draws with.
typedef struct gpu_pipeline {
  const gpu_program *program;
  const ms_state *state;
  ms_side side;  // in place of the state's own
  bool mirrored; // front faces wind clockwise
} gpu_pipeline;

// Sends only what differs from the last. Returns whether the program does.
bool gpu_pipeline_use(const gpu_pipeline *pipeline);

typedef struct gpu_target_formats {
  bool has[MS_MAX_COLOR_ATTACHMENTS + 1]; // depth comes last
  uint8_t formats[MS_MAX_COLOR_ATTACHMENTS + 1];
  uint8_t samples, unblended;
  bool encodes_srgb;
} gpu_target_formats;

typedef struct gpu_texture_format {
  ms_sampler sampler;
  uint8_t kind;   // ms_texture_kind
  uint8_t format; // ms_format
  uint8_t width, height, depth;
  bool is_srgb, has_levels;
} gpu_texture_format;

// What a program is drawn with, less its resources. It is hashed as bytes, so it starts as zeros.
typedef struct gpu_pipeline_key {
  ms_state state;
  gpu_target_formats target;
  gpu_texture_format textures[GPU_TEXTURE_UNIT_COUNT];
  uint8_t attribute_sizes[MS_VERTEX_LOCATION_COUNT];
  uint8_t texture_count;
  bool one_record;
  uint8_t padding;
} gpu_pipeline_key;
