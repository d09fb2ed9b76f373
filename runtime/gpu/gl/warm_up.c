#include "gpu/warm_up.h"

#include "core/hash.h"
#include "core/map.h"
#include "core/memory.h"
#include "gpu/gl/compile_clock.h"
#include "gpu/gl/draw.h"
#include "gpu/gl/quirks.h"
#include "gpu/texture.h"
#include "os/driver_threads.h"

#include <string.h>

_Static_assert(sizeof(gpu_pipeline_key) == sizeof(ms_state) + sizeof(gpu_target_formats) +
                                               sizeof(gpu_texture_format[GPU_TEXTURE_UNIT_COUNT]) +
                                               MS_VERTEX_LOCATION_COUNT + 3,
               "gpu_pipeline_key must have no padding but its own");

enum { ZEROS_SIZE = 65536, BLOCK_BINDINGS = 32 };

void gpu_key_set_state(gpu_pipeline_key *key, const ms_state *state) {
  ms_state *kept = &key->state;
  *kept = *state;
  memset(kept->blend.color, 0, sizeof kept->blend.color);
  kept->offset_factor = kept->offset_units = state->offset_factor != 0 || state->offset_units != 0 ? 1 : 0;
  kept->stencil_front.reference = kept->stencil_back.reference = 0;
}

static uint8_t side_like(int32_t side) {
  bool is_power_of_two = ((uint32_t)side & ((uint32_t)side - 1)) == 0;
  return is_power_of_two || !gpu_info.quirks.compiles_texture_state ? 2 : 3;
}

void gpu_key_add_texture(gpu_pipeline_key *key, const ms_texture *texture, ms_sampler sampler, bool as_data) {
  static const ms_texture NONE;
  const ms_texture_desc *storage = &(texture ? texture : &NONE)->storage;
  key->textures[key->texture_count++] = (gpu_texture_format){
      .sampler = sampler,
      .kind = (uint8_t)storage->kind,
      .format = (uint8_t)storage->format,
      .width = side_like(storage->width),
      .height = side_like(storage->height),
      .depth = side_like(storage->depth),
      .is_srgb = texture && gpu_texture_is_srgb(texture, as_data),
      .has_levels = storage->levels > 1,
  };
}

// One buffer of zeros stands for every table, block, vertex and index.
static gpu_buffer *zeros(void) {
  static gpu_buffer *buffer;
  if (buffer) {
    return buffer;
  }
  buffer = gpu_buffer_new(&(gpu_buffer_desc){"a warm-up", GPU_BUFFER_TABLE});
  void *bytes = memory_zeroed(ZEROS_SIZE, 1);
  gpu_buffer_replace(buffer, bytes, ZEROS_SIZE);
  free(bytes);
  for (uint32_t binding = 0; binding < BLOCK_BINDINGS; binding++) {
    gpu_buffer_bind_uniforms(buffer, binding);
  }
  for (uint32_t unit = 0; unit < MS_FIRST_TEXTURE_UNIT; unit++) {
    gpu_buffer_bind_table(buffer, unit);
  }
  return buffer;
}

static const gpu_vertex_input *input_like(const gpu_pipeline_key *key) {
  static map inputs;
  uint64_t hash = hash_bytes(key->attribute_sizes, sizeof key->attribute_sizes, 0);
  gpu_vertex_input *input = map_get_pointer(&inputs, hash);
  if (!input) {
    input = memory_zeroed(1, sizeof *input);
    *input = (gpu_vertex_input){gpu_vertex_layout_new(key->attribute_sizes), zeros(), zeros()};
    map_set_pointer(&inputs, hash, input);
  }
  return input;
}

static ms_texture *texture_like(const gpu_texture_format *like) {
  ms_texture *texture = ms_texture_new();
  ms_texture_allocate(texture, &(ms_texture_desc){.kind = like->kind,
                                                  .width = like->width,
                                                  .height = like->height,
                                                  .depth = like->depth,
                                                  .format = like->format,
                                                  .levels = like->has_levels ? 2 : 1});
  return texture;
}

// NULL if the driver cannot make it.
static ms_target *target_like(const gpu_target_formats *like) {
  ms_target_desc desc = {.samples = like->samples, .unblended = like->unblended, .encodes_srgb = like->encodes_srgb};
  ms_texture *textures[MS_MAX_COLOR_ATTACHMENTS + 1] = {0};
  for (int i = 0; i <= MS_MAX_COLOR_ATTACHMENTS; i++) {
    if (like->has[i]) {
      textures[i] = texture_like(&(gpu_texture_format){.format = like->formats[i], .width = 1, .height = 1});
    }
    *(i < MS_MAX_COLOR_ATTACHMENTS ? &desc.colors[i] : &desc.depth) = textures[i];
  }
  ms_target *target = ms_target_new(&desc);
  for (int i = 0; i <= MS_MAX_COLOR_ATTACHMENTS; i++) {
    resource_release(textures[i]);
  }
  return target;
}

// No shader may run here: with zeros for its uniforms, a sound one can loop for ever.
static void draw_nothing(const gpu_pipeline_key *key, const gpu_program *program, ms_target *target) {
  const gpu_vertex_input *input = input_like(key);
  gpu_record *record = gpu_draw_begin_records(NULL, 1);
  if (!record) {
    return;
  }
  *record = (gpu_record){0};
  gpu_draw_finish_records();
  ms_render_pass_begin(&(ms_render_pass){.target = target, .viewport = {0, 0, 1, 1}});
  gpu_pipeline_use(&(gpu_pipeline){program, &key->state, key->state.side, false});
  double start = ms_clock();
  if (quirks.warms_up_by_drawing) {
    gpu_draw(input, key->state.primitive, &(gpu_command){.index_count = 3, .instance_count = 1}, 1, key->one_record);
  } else {
    gl_draw_nothing(input, key->state.primitive, key->one_record);
  }
  gpu_compile_clock_add(start);
  ms_render_pass_end();
}

void gpu_warm_up(const gpu_pipeline_key *key, const gpu_module *first, const gpu_module *fragment) {
  static bool is_favoured;
  if (quirks.shares_code_through_disk && !is_favoured) {
    is_favoured = true;
    driver_threads_favour_compiler();
  }
  ms_texture *textures[GPU_TEXTURE_UNIT_COUNT] = {0};
  for (uint32_t i = 0; i < key->texture_count; i++) {
    const gpu_texture_format *like = &key->textures[i];
    textures[i] = texture_like(like);
    gpu_texture_bind(MS_FIRST_TEXTURE_UNIT + i, textures[i], like->sampler, !like->is_srgb);
  }
  gpu_program *program = gpu_program_new(first, fragment);
  ms_target *target = target_like(&key->target);
  if (target) {
    draw_nothing(key, program, target);
  }
  gpu_program_free(program);
  resource_release(target);
  for (uint32_t i = 0; i < key->texture_count; i++) {
    resource_release(textures[i]);
  }
  if (quirks.shares_code_through_disk) {
    driver_threads_await_cache();
  }
}
