#include "compute/api.h"

#include "core/error.h"
#include "core/hash.h"
#include "gpu/dispatch.h"
#include "gpu/draw.h"
#include "gpu/texture.h"
#include "material/values.h"
#include "program/cache.h"
#include "render/camera.h"

typedef struct storage {
  ms_texture *texture;
  ms_texture *snapshot; // of a texture that is sampled too
  bool is_written;
} storage;

// Its values reach the GPU as a material's do, so it has a pass with one binding.
struct ms_kernel {
  resource resource;
  ms_material *material;
  ms_pass *pass;
  uint32_t workgroup_size[3];
  ARRAY(storage) storages;
  uint64_t inputs_seen;
};

static void destroy(void *self) {
  ms_kernel *kernel = self;
  for (size_t i = 0; i < kernel->storages.count; i++) {
    resource_release(kernel->storages.items[i].texture);
    resource_release(kernel->storages.items[i].snapshot);
  }
  ARRAY_FREE(kernel->storages);
  resource_release(kernel->material);
  free(kernel);
}

ms_kernel *ms_kernel_new(ms_variant *variant, uint32_t size_x, uint32_t size_y, uint32_t size_z) {
  ms_kernel *kernel = resource_new("kernel", sizeof *kernel, destroy);
  kernel->material = ms_material_new(0);
  kernel->pass = ms_material_add_pass(kernel->material, NULL);
  kernel->workgroup_size[0] = size_x;
  kernel->workgroup_size[1] = size_y;
  kernel->workgroup_size[2] = size_z;
  if (!ms_pass_bind(kernel->pass, &(ms_selector){0}, variant, &(ms_state){0}, false)) {
    resource_release(kernel);
    return NULL;
  }
  return kernel;
}

void ms_kernel_add_storage(ms_kernel *kernel, ms_texture *texture, bool is_written) {
  ARRAY_PUSH(kernel->storages, (storage){.texture = resource_retain(texture), .is_written = is_written});
}

bool ms_kernel_has_new_inputs(ms_kernel *kernel) {
  const binding *bound = kernel->pass->bindings.items;
  variant_visit(bound->variant, 0);
  uint64_t hash = binding_hash_textures(bound, kernel->pass, hash_mix(1, (uint64_t)bound->variant->uniforms_version));
  for (size_t i = 0; i < kernel->storages.count; i++) {
    hash = hash_mix(hash, kernel->storages.items[i].is_written ? 0 : kernel->storages.items[i].texture->version);
  }
  bool is_new = hash != kernel->inputs_seen;
  kernel->inputs_seen = hash;
  return is_new;
}

static bool is_alike(const ms_texture_desc *a, const ms_texture_desc *b) {
  return a->width == b->width && a->height == b->height && a->depth == b->depth && a->format == b->format;
}

static bool take_snapshot(storage *written) {
  ms_texture *texture = written->texture;
  written->snapshot = written->snapshot ? written->snapshot : ms_texture_new();
  if (!is_alike(&written->snapshot->storage, &texture->storage) &&
      !ms_texture_allocate(written->snapshot, &texture->storage)) {
    return false;
  }
  written->snapshot->settings = texture->settings;
  ms_texture_copy(texture, written->snapshot);
  return true;
}

// Sampling what a dispatch writes is undefined, so it samples a copy from before it.
static bool sample_snapshot(const binding *bound, storage *written) {
  bool is_taken = false;
  for (uint32_t i = 0; i < bound->variant->textures.count; i++) {
    const texture_source *source = &bound->variant->textures.items[i];
    if (source->uniform->texture != written->texture) {
      continue;
    }
    is_taken = is_taken || take_snapshot(written);
    if (!is_taken || !gpu_texture_bind(MS_FIRST_TEXTURE_UNIT + i, written->snapshot, written->texture->settings.sampler,
                                       source->as_data)) {
      return false;
    }
  }
  return true;
}

static bool prepare_storages(ms_kernel *kernel, const binding *bound) {
  for (size_t i = 0; i < kernel->storages.count; i++) {
    storage *each = &kernel->storages.items[i];
    if (!each->texture->image) {
      return error_set("a %s that it uses was disposed",
                       each->texture->storage.kind == MS_TEXTURE_BUFFER ? "buffer" : "texture");
    }
    if (!sample_snapshot(bound, each)) {
      return false;
    }
  }
  return true;
}

static void bind_storages(const ms_kernel *kernel) {
  uint32_t buffers = 0;
  uint32_t images = MS_FIRST_TEXTURE_UNIT;
  for (size_t i = 0; i < kernel->storages.count; i++) {
    const storage *each = &kernel->storages.items[i];
    if (each->texture->storage.kind == MS_TEXTURE_BUFFER) {
      gpu_dispatch_bind_buffer(buffers++, each->texture->image, each->is_written);
    } else {
      gpu_dispatch_bind_image(images++, each->texture->image);
    }
    if (each->is_written) {
      ms_texture_touch(each->texture);
    }
  }
}

static bool send_view(const ms_view *view) {
  frustum unused;
  if (view->viewpoint) {
    camera_prepare(view, &unused);
  }
  return gpu_draw_set_view(view->uniforms, view->uniforms_size);
}

bool ms_kernel_dispatch(ms_kernel *kernel, uint32_t x, uint32_t y, uint32_t z, const ms_view *view) {
  GPU_TAKE_TURN;
  binding *bound = kernel->pass->bindings.items;
  variant_visit(bound->variant, 0);
  binding_refresh(bound, kernel->pass);
  gpu_table_upload(&material_values);
  if ((view && !send_view(view)) || !binding_bind_textures(bound, kernel->pass) || !prepare_storages(kernel, bound)) {
    return false;
  }
  bind_storages(kernel);
  const uint32_t arguments[] = {x, y, z, bound->address};
  uint32_t workgroups[3];
  for (size_t axis = 0; axis < 3; axis++) {
    workgroups[axis] = (arguments[axis] + kernel->workgroup_size[axis] - 1) / kernel->workgroup_size[axis];
  }
  gpu_dispatch(bound->variant->program->on_gpu, arguments, workgroups);
  return true;
}

// Taking the context's turn costs more than the dispatch does, so one turn serves all three calls.
uint32_t ms_kernel_dispatch_timed(ms_kernel *kernel, uint32_t x, uint32_t y, uint32_t z, const ms_view *view,
                                  const char *label) {
  GPU_TAKE_TURN;
  uint32_t section = ms_gpu_begin_section(label);
  bool has_run = ms_kernel_dispatch(kernel, x, y, z, view);
  ms_gpu_end_section();
  return has_run ? section : 0;
}
