#include "shader/emit_resource.h"

#include <stdio.h>

typedef struct resource_spelling {
  const char *prefix, *library_prefix; // of its name
  const char *slot;                    // the layout qualifier that takes its slot
  const char *storage;
} resource_spelling;

// A library's resources are named apart from a whole shader's, so that one can go above the other.
static const resource_spelling spellings[] = {
    [MS_RESOURCE_ATTRIBUTE] = {"a_", "ms_in_", "location", "in"},
    [MS_RESOURCE_OUTPUT] = {"", "ms_out_", "location", "out"},
    [MS_RESOURCE_BLOCK] = {"ms_", "ms_u_", "std140, binding", "uniform"},
    [MS_RESOURCE_UNIFORM] = {"ms_", "ms_u_", "location", "uniform"},
    [MS_RESOURCE_BUFFER] = {.prefix = "ms_"},
    [MS_RESOURCE_WORKGROUP_ARRAY] = {.prefix = "ms_"},
    [MS_RESOURCE_IMAGE_2D] = {"ms_", "ms_u_", "binding", "writeonly uniform image2D"},
    [MS_RESOURCE_IMAGE_2D_ARRAY] = {"ms_", "ms_u_", "binding", "writeonly uniform image2DArray"},
    [MS_RESOURCE_IMAGE_3D] = {"ms_", "ms_u_", "binding", "writeonly uniform image3D"},
    [MS_RESOURCE_TABLE] = {"ms_", "ms_u_", "binding", "uniform usamplerBuffer"},
    [MS_RESOURCE_SAMPLER_2D] = {"ms_", "ms_u_", "binding", "uniform sampler2D"},
    [MS_RESOURCE_SAMPLER_2D_SHADOW] = {"ms_", "ms_u_", "binding", "uniform sampler2DShadow"},
    [MS_RESOURCE_SAMPLER_2D_ARRAY] = {"ms_", "ms_u_", "binding", "uniform sampler2DArray"},
    [MS_RESOURCE_SAMPLER_3D] = {"ms_", "ms_u_", "binding", "uniform sampler3D"},
    [MS_RESOURCE_SAMPLER_CUBE] = {"ms_", "ms_u_", "binding", "uniform samplerCube"},
    [MS_RESOURCE_SAMPLER_BUFFER] = {"ms_", "ms_u_", "binding", "uniform usamplerBuffer"},
};

static const resource_spelling varying_spelling = {.prefix = "v_", .library_prefix = "ms_v_"};
static const resource_spelling table_image = {.slot = "rgba32ui, binding", .storage = "readonly uniform uimageBuffer"};

static const char *prefix_of(const printer *self, const ir_node *node) {
  const resource_spelling *spelling = node->kind == IR_VARYING ? &varying_spelling : &spellings[node->form];
  return self->options->is_library ? spelling->library_prefix : spelling->prefix;
}

identifier emit_claim_global(printer *first, printer *last, ir_id id) {
  const ir_node *node = ir_at(first->graph, id);
  const char *wish = ir_string(first->graph, node->kind == IR_VARYING ? node->name : node->detail);
  identifier name;
  do {
    name = names_claim(&first->names, prefix_of(first, node), wish);
  } while (last != first && !names_take(&last->names, name.text));
  return name;
}

bool emit_is_image(const printer *self, ir_id id) {
  return ir_at(self->graph, id)->form == MS_RESOURCE_TABLE && self->options->tables_as_images &&
         self->stage == MS_STAGE_FRAGMENT;
}

// The two stages of a program cannot give one name two types.
void emit_resource_name(printer *self, ir_id id) {
  emit_name(self, id);
  emit_text(self, emit_is_image(self, id) ? "Image" : "");
}

static void emit_layout(printer *self, const char *qualifier, int slot) {
  char layout[64];
  (void)snprintf(layout, sizeof layout, "layout(%s = %d) ", qualifier, slot);
  emit_text(self, layout);
}

static void emit_member(printer *self, ms_type type, const char *name) {
  emit_text(self, "  ");
  emit_type(self, type);
  emit_text(self, " ");
  emit_text(self, name);
  emit_text(self, ";\n");
}

static void emit_block(printer *self, const ir_node *block) {
  const ir_node *layout = ir_at(self->graph, block->reference);
  emit_text(self, prefix_of(self, block));
  emit_text(self, ir_string(self->graph, layout->detail));
  emit_text(self, " {\n");
  for (int i = 0; i < layout->count; i++) {
    const ir_node *field = ir_at(self->graph, ir_operands(self->graph, block->reference)[i]);
    emit_member(self, field->type, ir_string(self->graph, field->detail));
  }
  emit_text(self, "} ");
}

// Whether the kernel has a barrier, or else whether it writes this memory.
static bool has_access(const printer *self, ir_id memory) {
  for (ir_id id = 1; id < ir_count(self->graph); id++) {
    const ir_node *node = ir_at(self->graph, id);
    if (node->kind == IR_ACCESS && self->used[id] && node->form != MS_ACCESS_LOAD &&
        (node->count ? ir_operands(self->graph, id)[0] : 0) == memory) {
      return true;
    }
  }
  return false;
}

static void emit_memory(printer *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  const char *sharing = !has_access(self, id) ? "readonly " : has_access(self, 0) ? "coherent " : "";
  char before[128];
  char after[32] = ";\n";
  if (node->form == MS_RESOURCE_WORKGROUP_ARRAY) {
    (void)snprintf(before, sizeof before, "shared uint ");
    (void)snprintf(after, sizeof after, "[%d];\n", node->slot);
  } else if (self->options->first_buffer_image) {
    (void)snprintf(before, sizeof before, "layout(r32ui, binding = %d) %suniform uimageBuffer ",
                   self->options->first_buffer_image + node->slot, sharing);
  } else {
    (void)snprintf(before, sizeof before, "layout(std430, binding = %d) %sbuffer ms_Buffer%d { uint ", node->slot,
                   sharing, node->slot);
    (void)snprintf(after, sizeof after, "[]; };\n");
  }
  emit_text(self, before);
  emit_name(self, id);
  emit_text(self, after);
}

static void emit_resource(printer *self, ir_id id) {
  const ir_node *node = ir_at(self->graph, id);
  const resource_spelling *spelling = emit_is_image(self, id) ? &table_image : &spellings[node->form];
  if (!spelling->storage) {
    emit_memory(self, id);
    return;
  }
  emit_layout(self, spelling->slot, node->slot);
  emit_text(self, spelling->storage);
  emit_text(self, " ");
  if (node->form == MS_RESOURCE_BLOCK) {
    emit_block(self, node);
  } else if (type_is_storable(node->type)) {
    emit_type(self, node->type);
    emit_text(self, " ");
  }
  emit_resource_name(self, id);
  emit_text(self, ";\n");
}

// A vertex stage that is linked by itself must declare the built-ins that it writes.
static void emit_vertex_builtins(printer *self) {
  bool writes[] = {[MS_BUILTIN_POSITION] = false, [MS_BUILTIN_POINT_SIZE] = false};
  for (ir_id id = 1; id < ir_count(self->graph); id++) {
    const ir_node *node = ir_at(self->graph, id);
    if (node->kind == IR_BUILTIN && self->used[id] && node->detail <= MS_BUILTIN_POINT_SIZE) {
      writes[node->detail] = true;
    }
  }
  if (writes[MS_BUILTIN_POSITION]) {
    emit_text(self, "out gl_PerVertex { vec4 gl_Position; ");
    emit_text(self, writes[MS_BUILTIN_POINT_SIZE] ? "float gl_PointSize; };\n" : "};\n");
  }
}

void emit_resources(printer *self) {
  emit_text(self, self->options->is_library ? "" : "\n");
  for (ir_id id = 1; id < ir_count(self->graph); id++) {
    if (ir_at(self->graph, id)->kind == IR_RESOURCE && self->used[id]) {
      emit_resource(self, id);
    }
  }
  if (self->stage == MS_STAGE_VERTEX && !self->options->is_library) {
    emit_vertex_builtins(self);
  }
}

void emit_varying(printer *self, ir_id id, ir_id named, int location) {
  if (!self->options->is_library) {
    emit_layout(self, "location", location);
  }
  emit_text(self, ir_has(self->graph, id, IR_FLAT) ? "flat " : "");
  emit_text(self, self->stage == MS_STAGE_VERTEX ? "out " : "in ");
  emit_type(self, ir_type(self->graph, id));
  emit_text(self, " ");
  emit_name(self, named);
  emit_text(self, ";\n");
}
