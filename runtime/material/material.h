#pragma once

#include "core/changes.h"
#include "gpu/table.h"
#include "material/variant.h"

// What a pass draws with under one selector.
typedef struct binding {
  ms_selector selector;
  ms_variant *variant;    // NULL draws nothing
  uint64_t visit;         // the last list that used it
  uint64_t setup;         // a hash of program, state and textures: bindings that agree in it can share a draw
  uint64_t textures_seen; // these two tell when it must be refreshed
  double values_seen;
  uint32_t address; // of its rows in the table of values
  uint32_t frame;   // the last frame that used it
  bool outdated;    // also while a miss is unanswered
  bool is_waiting;  // for its program to be ready
  ms_state state;
  struct binding *fallback; // what draws meanwhile, if anything
} binding;

typedef struct pass_texture {
  ms_texture *texture;
  ms_sampler sampler;
  bool has_sampler;
} pass_texture;

struct ms_pass {
  ms_block block;
  ARRAY(binding) bindings;
  const ms_pass *parent;
  ms_material *material;
  pass_texture *textures;
  uint32_t texture_count;
  uint32_t textures_version;
  ms_motion motion;
};

struct ms_material {
  resource resource;
  ms_motion_kind motion; // the most of its passes'
  watcher_set watchers;  // who hear when a pass gains, loses or moves a binding, or changes its motion
  uint64_t visit;        // the last list that asked for it
  ARRAY(ms_pass *) passes;
  ARRAY(ms_program *) programs; // those of its bindings, each once
  ms_material *parent;
  uint32_t id;
  bool disposed;
};

// Each binding has rows in it.
extern gpu_table material_values;

// Counts the renders that scripts ask for, so that bindings can tell how long they have gone unused.
extern uint32_t material_frame;

static inline void material_watch(ms_material *material, watcher_set watcher) {
  material->watchers |= watcher;
  if (material->parent) {
    material->parent->watchers |= watcher;
  }
}

static inline void material_note_change(ms_material *material) {
  changes_note(&content_changes, &material->watchers);
}

static inline bool binding_misses(const binding *self) {
  return self->outdated || (self->variant && self->variant->outdated);
}

// Adds an outdated binding if there is none, which moves the pass's other bindings.
binding *pass_binding_for(ms_pass *pass, ms_selector selector);
void pass_end_waiting(ms_pass *pass, binding *ready);
