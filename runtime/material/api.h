// Materials as the draw loop sees them, and the uniform fast path.
//
// Lua writes a value straight into a block. A variant says which values one program reads and where it wants them;
// when an object is drawn, those that changed are copied into the table of values on the GPU.
#pragma once

#include "gpu/api.h"
#include "program/api.h"

// Values are doubles, so that they read back as they were written. Whoever writes one raises `version`.
typedef struct ms_block {
  double *values;
  uint8_t *is_set; // by value; an instance's pass reads its parent's value where this is 0
  double version;  // which Lua can raise without a conversion, and which never wraps
  uint32_t size;
  int32_t layout; // Lua's number for how a pass's block is laid out; 0 for any other
} ms_block;

// A pass's first value is the address of its material's clipping planes.
enum { MS_VALUE_PLANES = 0 };

// The value or texture of a node, which any number of programs may read.
typedef struct ms_uniform ms_uniform;

ms_uniform *ms_uniform_new(uint32_t size);
// A texture that may differ from draw to draw at no cost. It has no transform, and is set only while it is drawn with.
ms_uniform *ms_uniform_new_slot(void);
ms_block *ms_uniform_block(ms_uniform *uniform);
void ms_uniform_set_texture(ms_uniform *uniform, ms_texture *texture);

typedef enum ms_scalar { MS_SCALAR_FLOAT, MS_SCALAR_INT } ms_scalar;

// One program, with where its values and textures come from. Passes that were built alike share it.
typedef struct ms_variant ms_variant;

// `row_count` rows of the table of values are set aside for each pass that uses it. A variant that `has_needs`
// needs something of the renderer, and is reported by its id.
ms_variant *ms_variant_new(ms_program *program, uint32_t id, uint32_t row_count, bool has_needs);
// Copies `count` values to consecutive words of one row, from the uniform or, if that is NULL, from the pass.
void ms_variant_add_values(ms_variant *variant, ms_uniform *uniform, uint32_t offset, uint32_t count, ms_scalar scalar,
                           uint32_t word);
// Fills the next texture unit, from the uniform or, if that is NULL, from the pass's texture at `index`.
// Unless `transform_word` is negative, two rows from there receive the texture's transform.
void ms_variant_add_texture(ms_variant *variant, ms_uniform *uniform, uint32_t index, bool as_data,
                            int32_t transform_word);

// What a plain uniform of hand-written GLSL receives. Those from MS_FEED_WORLD on are single matrices, and have the
// variant's objects drawn one by one.
typedef enum ms_feed { MS_FEED_PASS, MS_FEED_VIEW, MS_FEED_WORLD, MS_FEED_MODEL_VIEW, MS_FEED_NORMAL } ms_feed;

// Feeds the program's uniform at `index`: from the pass or the view block, `count` values and then zeros.
void ms_variant_add_plain(ms_variant *variant, uint32_t index, ms_feed feed, uint32_t offset, uint32_t count);

// A uniform's values in a buffer of `size` bytes, laid out as some programs' uniform block has them.
typedef struct ms_shared_block ms_shared_block;

ms_shared_block *ms_shared_block_new(ms_uniform *uniform, uint32_t size);
void ms_shared_block_place(ms_shared_block *block, uint32_t offset, ms_scalar scalar, uint32_t word);
void ms_variant_add_block(ms_variant *variant, uint32_t block_index, ms_shared_block *block);

// Its program is linked, and all that it reads has been added.
void ms_variant_finish(ms_variant *variant);
// Every pass that uses it will miss.
void ms_variant_outdate(ms_variant *variant);
// False once it is outdated, or its program evicted.
bool ms_variant_is_usable(const ms_variant *variant);

typedef struct ms_material ms_material;
typedef struct ms_pass ms_pass; // lives as long as its material

ms_material *ms_material_new(uint32_t id);
// An empty pass. An instance gives its parent, whose pass at the same place it then follows.
ms_pass *ms_material_add_pass(ms_material *material, ms_material *parent);
// Lets go of its programs and textures now. Drawing with the material then fails.
void ms_material_dispose(ms_material *material);

// Keeps what the pass holds. Sizes only grow, and an instance's never pass its parent's.
bool ms_pass_grow(ms_pass *pass, uint32_t value_count, uint32_t texture_count);
ms_block *ms_pass_block(ms_pass *pass);
// On an instance's pass, NULL follows the parent again.
void ms_pass_set_texture(ms_pass *pass, uint32_t index, ms_texture *texture);
// Stands in for the texture's own sampler; NULL stops that.
void ms_pass_set_sampler(ms_pass *pass, uint32_t index, const ms_sampler *sampler);
// The pass will miss wherever it is next drawn.
void ms_pass_outdate(ms_pass *pass);
bool ms_pass_holds(const ms_pass *pass, const ms_variant *variant);

// How a pass moves vertices, apart from what their object does. Each kind allows for those before it.
typedef enum ms_motion_kind { MS_MOTION_NONE, MS_MOTION_MAPPED, MS_MOTION_FREE, MS_MOTION_UNKNOWN } ms_motion_kind;

typedef struct ms_motion {
  ms_motion_kind kind;
  uint32_t map, scale, bias; // of a displacement map: its index, and the offsets of its two values
} ms_motion;

// It is unknown at first, and again once the pass is outdated.
void ms_pass_set_motion(ms_pass *pass, const ms_motion *motion);

// All that selects a program, besides the pass itself. Lua gives out the numbers; the draw loop only compares them.
typedef struct ms_selector {
  uint32_t mode;   // contexts, fog, output and the like
  uint16_t layout; // the geometry's attributes
  uint16_t traits; // the kind of object
} ms_selector;

// Answers a miss. With a NULL variant, the pass draws nothing under that selector.
// One that `waits` goes on drawing as it did, until a draw list finds the variant ready.
bool ms_pass_bind(ms_pass *pass, const ms_selector *selector, ms_variant *variant, const ms_state *state, bool waits);
