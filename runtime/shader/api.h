// The shader compiler: a typed IR for a vertex and fragment pair or for a kernel, its optimiser and its GLSL emitter.
// It needs no GPU.
//
// Values are pure, shared when equal, and belong to no stage or block: the emitter places each where its uses need it.
// Statements exist only inside regions, and a finished region is a value like any other.
// The caller has checked all types, and operands are valid GLSL for their operation as given.
#pragma once

#include "core/api.h"

typedef struct ms_shader ms_shader;
typedef int32_t ms_value;       // 0 is no value
typedef int32_t ms_variable;    // 0 is no variable
typedef int32_t ms_declaration; // 0 is no declaration

typedef enum ms_type {
  MS_TYPE_VOID,
  MS_TYPE_FLOAT,
  MS_TYPE_VEC2,
  MS_TYPE_VEC3,
  MS_TYPE_VEC4,
  MS_TYPE_INT,
  MS_TYPE_IVEC2,
  MS_TYPE_IVEC3,
  MS_TYPE_IVEC4,
  MS_TYPE_UINT,
  MS_TYPE_UVEC2,
  MS_TYPE_UVEC3,
  MS_TYPE_UVEC4,
  MS_TYPE_BOOL,
  MS_TYPE_BVEC2,
  MS_TYPE_BVEC3,
  MS_TYPE_BVEC4,
  MS_TYPE_MAT2,
  MS_TYPE_MAT3,
  MS_TYPE_MAT4,
  MS_TYPE_OPAQUE, // a sampler, a table or a block: never copied
  // An array's type is its element's, plus this times its length. It can be constructed, indexed, selected and stored.
  MS_TYPE_ARRAY = 256,
} ms_type;

typedef enum ms_stage { MS_STAGE_VERTEX, MS_STAGE_FRAGMENT, MS_STAGE_COMPUTE, MS_STAGE_COUNT } ms_stage;

// What the pipeline itself gives a stage, or takes from it.
typedef enum ms_builtin {
  MS_BUILTIN_VERTEX_ID,
  MS_BUILTIN_INSTANCE_ID,
  MS_BUILTIN_POSITION,
  MS_BUILTIN_POINT_SIZE,
  MS_BUILTIN_FRAGMENT_COORDINATE,
  MS_BUILTIN_POINT_COORDINATE,
  MS_BUILTIN_FRONT_FACING,
  MS_BUILTIN_FRAGMENT_DEPTH,
  MS_BUILTIN_WORKGROUP_ID, // from here on, a kernel's
  MS_BUILTIN_LOCAL_ID,
} ms_builtin;

// What a program exchanges with the renderer. Each comment says what its slot is.
typedef enum ms_resource_kind {
  MS_RESOURCE_ATTRIBUTE,       // a location
  MS_RESOURCE_OUTPUT,          // a colour attachment
  MS_RESOURCE_BLOCK,           // a binding of uniform blocks
  MS_RESOURCE_UNIFORM,         // a location
  MS_RESOURCE_BUFFER,          // a binding of a kernel's buffers, each a row of uints
  MS_RESOURCE_WORKGROUP_ARRAY, // how many uints it has
  MS_RESOURCE_IMAGE_2D,        // for these three, an image unit
  MS_RESOURCE_IMAGE_2D_ARRAY,
  MS_RESOURCE_IMAGE_3D,
  MS_RESOURCE_TABLE, // from here on, a texture unit
  MS_RESOURCE_SAMPLER_2D,
  MS_RESOURCE_SAMPLER_2D_SHADOW,
  MS_RESOURCE_SAMPLER_2D_ARRAY,
  MS_RESOURCE_SAMPLER_3D,
  MS_RESOURCE_SAMPLER_CUBE,
  MS_RESOURCE_SAMPLER_BUFFER,
} ms_resource_kind;

// What a kernel does to memory.
typedef enum ms_access {
  MS_ACCESS_LOAD,
  MS_ACCESS_BARRIER,
  MS_ACCESS_STORE,
  MS_ACCESS_ADD, // from here on they are atomic, and give the word from before
  MS_ACCESS_MIN,
  MS_ACCESS_MAX,
  MS_ACCESS_AND,
  MS_ACCESS_OR,
  MS_ACCESS_XOR,
  MS_ACCESS_EXCHANGE,
  MS_ACCESS_SWAP_IF, // stores the second value if the word equals the first
} ms_access;

typedef struct ms_field {
  ms_type type;
  const char *name; // an identifier
} ms_field;

typedef enum ms_precision {
  MS_PRECISION_UNSTATED,
  MS_PRECISION_LOWP,
  MS_PRECISION_MEDIUMP,
  MS_PRECISION_HIGHP
} ms_precision;

// How a shader is printed. All zeros give plain GLSL for any driver.
typedef struct ms_emit_options {
  ms_precision precision;
  bool short_sines;      // main() gets a sine and a cosine of its own, which compile faster on some drivers
  bool tables_as_images; // in the fragment stage, the only one to which OpenGL promises images
  // Only the functions and what they need, to go above an author's GLSL. Every global name starts with "ms_", and the
  // linker places the varyings.
  bool is_library;
  uint16_t workgroup_size[3];  // with this, the shader is a kernel
  uint16_t first_buffer_image; // with this, a kernel's buffers are images from that unit, and not storage blocks
} ms_emit_options;

// With `optimise` off, nothing is folded or simplified; the result must draw the same picture.
ms_shader *ms_shader_new(bool optimise);
void ms_shader_free(ms_shader *shader);

// Functions that were written in GLSL, printed once in each stage that uses it, after the declarations it needs. Equal
// texts are one. Temporaries never take a name that occurs in a declaration.
ms_declaration ms_shader_declare(ms_shader *shader, const char *text, const ms_declaration *needs, int need_count);

// The members of a block, in their order.
ms_declaration ms_shader_struct(ms_shader *shader, const char *name, const ms_field *fields, int count);

// `name` is any text, as a hint. An attribute or an output has a type, and the others are opaque. A block has a
// `layout`, from ms_shader_struct.
ms_value ms_shader_resource(ms_shader *shader, ms_resource_kind kind, int slot, ms_type type, const char *name,
                            ms_declaration layout);
ms_value ms_shader_builtin(ms_shader *shader, ms_builtin builtin);
// `index` counts a block's fields from 0.
ms_value ms_shader_member(ms_shader *shader, ms_value block, int index);
// The bits of a table's row, as a vec4 or an ivec4.
ms_value ms_shader_read(ms_shader *shader, ms_type type, ms_value table, ms_value row);

// Matrices are given column by column.
ms_value ms_shader_constant(ms_shader *shader, ms_type type, const double *components);
// A function's parameter, or something that a declaration names.
ms_value ms_shader_symbol(ms_shader *shader, ms_type type, const char *name, ms_declaration declaration);
// A GLSL function, or the one in `declaration`. One that takes derivatives is kept out of branches where it can be.
ms_value ms_shader_call(ms_shader *shader, ms_type type, const char *name, const ms_value *arguments, int count,
                        bool takes_derivatives, ms_declaration declaration);
// A GLSL operator such as "+", "<<" or "&&"; `right` is 0 for "-", "!" and "~" in front of one operand.
ms_value ms_shader_operator(ms_shader *shader, ms_type type, const char *symbol, ms_value left, ms_value right);
// A GLSL constructor: joins, splats, truncates or converts.
ms_value ms_shader_construct(ms_shader *shader, ms_type type, const ms_value *parts, int count);
// `components` is one to four of "xyzw"; `vector` may be a scalar.
ms_value ms_shader_swizzle(ms_shader *shader, ms_value vector, const char *components);
// vector[index], matrix[index] or array[index].
ms_value ms_shader_index(ms_shader *shader, ms_type type, ms_value whole, ms_value index);
// With `branches`, work that only one side needs runs only when that side is chosen; without, both sides are
// evaluated first. A vector condition chooses each component, and never branches.
ms_value ms_shader_select(ms_shader *shader, ms_value condition, ms_value when_true, ms_value when_false,
                          bool branches);
// The fragment stage's view of a value computed in the vertex stage. Integers and booleans are always flat.
// `name` is a hint, and may be NULL.
ms_value ms_shader_varying(ms_shader *shader, ms_value value, bool flat, const char *name);
// The same value in a temporary of its own, named after any text: it is made a legal, unused identifier.
ms_value ms_shader_name(ms_shader *shader, ms_value value, const char *name);

// Regions may be begun while another is open, and are independent of it unless they use its loads or counters.
// `result` may be 0. A region never stores to another's variables, and never breaks out of another's loop.
void ms_shader_region_begin(ms_shader *shader);
ms_value ms_shader_region_end(ms_shader *shader, ms_value result);
// One of several results: a value that was made before `region` ended, which has no result of its own.
ms_value ms_shader_result(ms_shader *shader, ms_value region, ms_value value);

// Statements, appended to the innermost open block of the innermost open region.
ms_variable ms_shader_variable(ms_shader *shader, ms_value initial, const char *name);
// What the variable holds at this point, whatever is stored to it later.
ms_value ms_shader_load(ms_shader *shader, ms_variable variable);
// variable[index].components = value; `index` may be 0 and `components` NULL.
void ms_shader_store(ms_shader *shader, ms_variable variable, ms_value index, const char *components, ms_value value);
void ms_shader_if(ms_shader *shader, ms_value condition);
void ms_shader_else(ms_shader *shader);
// Returns the int counter, which runs from `from` while it is less than `below`.
ms_value ms_shader_loop(ms_shader *shader, ms_value from, ms_value below);
// Closes the innermost if or loop.
void ms_shader_end(ms_shader *shader);
void ms_shader_break(ms_shader *shader);
void ms_shader_continue(ms_shader *shader);
// In a kernel, it ends the invocation.
void ms_shader_discard(ms_shader *shader);
// Accesses happen in the order of their statements. The caller has checked the int `index`, unless it is a texel's.
// Operands that an access does not take are 0.
ms_value ms_shader_access(ms_shader *shader, ms_access access, ms_value memory, ms_value index, ms_value first,
                          ms_value second);
// The first barrier that only some of a workgroup's invocations may reach, or 0.
ms_value ms_shader_divergent_barrier(const ms_shader *shader);

// What a stage does: it runs its effects (regions that discard, or any in a kernel) unconditionally, and then its
// assignments, whose targets are outputs and built-ins.
void ms_shader_effect(ms_shader *shader, ms_stage stage, ms_value region);
void ms_shader_assign(ms_shader *shader, ms_stage stage, ms_value target, ms_value value);

// Between these two, effects and assignments belong to a function, and not to main(). One may be begun while another
// is open. `result` may be 0. A public one is for hand-written GLSL to call; any other is printed only if a call has
// it as its declaration. In a library, the last function of the vertex stage is public, and writes the varyings.
void ms_shader_function_begin(ms_shader *shader);
ms_declaration ms_shader_function_end(ms_shader *shader, ms_stage stage, const char *name, const ms_value *parameters,
                                      int count, ms_value result, bool is_public);

// Equal for shaders that were built alike and print alike, and far cheaper than emitting them.
uint64_t ms_shader_key(const ms_shader *shader, const ms_emit_options *options);
// GLSL 4.50 for one stage, owned by the shader. NULL, with a message, past a limit such as the number of varyings.
const char *ms_shader_source(ms_shader *shader, ms_stage stage, const ms_emit_options *options);
