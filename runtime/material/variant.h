#pragma once

#include "core/memory.h"
#include "core/resource.h"
#include "gpu/uniforms.h"
#include "material/api.h"

struct ms_uniform {
  resource resource;
  ms_block block;
  ms_texture *texture;
  bool is_slot;
};

typedef struct value_source {
  ms_uniform *uniform;
  uint32_t offset, count, word;
  ms_scalar scalar;
} value_source;

// A row that holds nothing but a pass's floats, as most do.
typedef struct row_source {
  uint32_t row;
  uint32_t offsets[4];
} row_source;

typedef struct texture_source {
  ms_uniform *uniform;
  uint32_t index;
  int32_t transform_word;
  bool as_data;
} texture_source;

typedef struct plain_source {
  gpu_uniform *uniform; // the program's
  ms_feed feed;
  uint32_t offset, count;
} plain_source;

typedef struct block_source {
  ms_shared_block *block;
  uint32_t index;
} block_source;

struct ms_variant {
  resource resource;
  ms_program *program;
  ARRAY(row_source) rows;
  ARRAY(value_source) values; // of the other rows
  ARRAY(texture_source) textures;
  ARRAY(plain_source) plain;
  ARRAY(block_source) blocks;
  uint32_t id, row_count;
  bool has_needs, is_described, outdated;
  bool reads_pass_plainly, draws_singly;
  uint64_t visit;          // the last list that used it
  double uniforms_version; // the sum of its uniforms' versions, as of that list
  // What its program reads, once a shadow has asked.
  bool knows_its_reads, reads_instance_colors;
  uint64_t view_members; // a bit for each member of the view block
};

// False, with a message, if there is no memory for it.
bool block_grow(ms_block *block, uint32_t size);
// Brings `uniforms_version` up to date, once for each list.
void variant_visit(ms_variant *variant, uint64_t visit);
