// Links the stages through their varyings, and prints the parts of each in their order.
#include "shader/emit.h"

#include "core/error.h"
#include "shader/emit_function.h"
#include "shader/emit_resource.h"
#include "shader/emit_sines.h"
#include "shader/scheduler.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LOCATIONS = 32 };

typedef struct function {
  ir_id node; // 0 for main()
  schedule schedule;
} function;

typedef struct varying {
  ir_id reader; // the fragment stage's value
  ir_id writer; // the vertex stage's export
} varying;

typedef struct linker {
  lowered_shader *lowered;
  const ms_emit_options *options;
  ms_stage first_stage;
  int stage_count;
  ARRAY(function) functions[MS_STAGE_COUNT]; // by stage, in the order they are printed
  ARRAY(varying) varyings;
} linker;

static void find_functions(linker *self) {
  const ir *graph = &self->lowered->graph;
  for (ir_id id = 1; id < ir_count(graph); id++) {
    if (ir_at(graph, id)->kind == IR_FUNCTION) {
      ARRAY_PUSH(self->functions[ir_at(graph, id)->stage], (function){.node = id});
    }
  }
  for (int i = 0; i < self->stage_count && !self->options->is_library; i++) {
    ARRAY_PUSH(self->functions[self->first_stage + i], (function){0});
  }
}

static bool is_used(const linker *self, ms_stage stage, ir_id id) {
  for (size_t i = 0; i < self->functions[stage].count; i++) {
    const schedule *each = &self->functions[stage].items[i].schedule;
    if (id < each->count && each->nodes[id].live) {
      return true;
    }
  }
  return false;
}

// Callers come after what they call. A function that nothing needs keeps an empty schedule.
static bool schedule_stage(linker *self, ms_stage stage) {
  for (size_t i = self->functions[stage].count; i-- > 0;) {
    function *each = &self->functions[stage].items[i];
    const ir_node *node = ir_at(&self->lowered->graph, each->node);
    bool is_needed = !each->node || node->form || is_used(self, stage, each->node);
    if (is_needed && !schedule_function(&each->schedule, self->lowered, stage, node->slot)) {
      return false;
    }
  }
  return true;
}

// Makes the vertex stage's last function write each varying that the fragment stage reads.
static bool export_varyings(linker *self) {
  ir *graph = &self->lowered->graph;
  size_t writers = self->functions[MS_STAGE_VERTEX].count;
  ir_node export = {.kind = IR_EXPORT, .stage = MS_STAGE_VERTEX, .count = 1};
  export.slot = writers ? ir_at(graph, self->functions[MS_STAGE_VERTEX].items[writers - 1].node)->slot : 0;
  int locations = 0;
  for (ir_id id = 1, count = ir_count(graph); id < count; id++) {
    if (ir_at(graph, id)->kind == IR_VARYING && is_used(self, MS_STAGE_FRAGMENT, id)) {
      ir_id value = ir_operands(graph, id)[0];
      ir_id writer = ir_append(graph, export, &value);
      ARRAY_PUSH(self->varyings, (varying){id, writer});
      locations += type_columns(ir_type(graph, id));
    }
  }
  return locations <= MAX_LOCATIONS ||
         error_set(
             "the shader passes %d varyings to the fragment stage, and the limit is %d (a matrix counts one a column)",
             locations, MAX_LOCATIONS);
}

static printer new_printer(const linker *self, ms_stage stage) {
  const ir *graph = &self->lowered->graph;
  printer made = {.options = self->options, .graph = graph, .stage = stage};
  made.identifier_of = memory_zeroed((size_t)ir_count(graph), sizeof *made.identifier_of);
  made.used = memory_zeroed((size_t)ir_count(graph), sizeof *made.used);
  for (ir_id id = 1; id < ir_count(graph); id++) {
    const ir_node *node = ir_at(graph, id);
    // Every dispatch sets the uniforms, so they must be declared.
    made.used[id] = is_used(self, stage, id) || (node->kind == IR_RESOURCE && node->form == MS_RESOURCE_UNIFORM);
    // A symbol may be a parameter, which has its name even if nothing reads it.
    if (node->kind == IR_SYMBOL || (made.used[id] && (node->kind == IR_DECLARATION || node->kind == IR_CALL))) {
      names_reserve(&made.names, ir_string(graph, node->detail));
    }
  }
  return made;
}

static void name_globals(const linker *self, printer *stages) {
  printer *last = &stages[self->stage_count - 1];
  for (ir_id id = 1; id < ir_count(stages->graph); id++) {
    if (ir_at(stages->graph, id)->kind == IR_RESOURCE && (stages[0].used[id] || last->used[id])) {
      identifier name = emit_claim_global(stages, last, id);
      emit_set_name(&stages[0], id, name);
      emit_set_name(last, id, name);
    }
  }
  for (size_t i = 0; i < self->varyings.count; i++) {
    identifier name = emit_claim_global(stages, last, self->varyings.items[i].reader);
    emit_set_name(&stages[MS_STAGE_VERTEX], self->varyings.items[i].writer, name);
    emit_set_name(&stages[MS_STAGE_FRAGMENT], self->varyings.items[i].reader, name);
  }
}

static void emit_header(printer *out) {
  static const char *const precisions[] = {"", "precision lowp float;\n", "precision mediump float;\n",
                                           "precision highp float;\n"};
  emit_text(out, out->options->is_library ? "" : "#version 450 core\n");
  emit_text(out, precisions[out->options->precision]);
  if (out->stage == MS_STAGE_COMPUTE) {
    const uint16_t *size = out->options->workgroup_size;
    char layout[96];
    (void)snprintf(layout, sizeof layout, "layout(local_size_x = %d, local_size_y = %d, local_size_z = %d) in;\n",
                   size[0], size[1], size[2]);
    emit_text(out, layout);
  }
}

static void emit_varyings(const linker *self, printer *out) {
  int location = 0;
  emit_text(out, self->varyings.count ? "\n" : "");
  for (size_t i = 0; i < self->varyings.count; i++) {
    varying each = self->varyings.items[i];
    emit_varying(out, each.reader, out->stage == MS_STAGE_VERTEX ? each.writer : each.reader, location);
    location += type_columns(ir_type(out->graph, each.reader));
  }
}

static void emit_declarations(printer *out, ir_id from, ir_id below) {
  for (ir_id id = from; id < below; id++) {
    const ir_node *node = ir_at(out->graph, id);
    if (node->kind == IR_DECLARATION && node->detail && out->used[id]) {
      const char *text = ir_string(out->graph, node->detail);
      emit_text(out, "\n");
      emit_text(out, text);
      emit_text(out, text[strlen(text) - 1] == '\n' ? "" : "\n");
    }
  }
}

// Declarations and functions go in the order they were finished, so that each follows whatever it calls.
static void emit_code(const linker *self, printer *out) {
  ir_id printed = 1;
  for (size_t i = 0; i < self->functions[out->stage].count; i++) {
    const function *each = &self->functions[out->stage].items[i];
    emit_declarations(out, printed, each->node ? each->node : ir_count(out->graph));
    printed = each->node;
    out->schedule = &each->schedule;
    if (!each->node && self->options->short_sines) {
      emit_short_sines(out);
    }
    if (each->schedule.count) {
      emit_function(out, each->node);
    }
  }
}

static void print_stages(const linker *self, char *sources[MS_STAGE_COUNT]) {
  printer stages[2] = {0};
  stages[0] = new_printer(self, self->first_stage);
  if (self->stage_count == 2) {
    stages[1] = new_printer(self, MS_STAGE_FRAGMENT);
  }
  name_globals(self, stages);
  for (printer *out = stages; out < stages + self->stage_count; out++) {
    emit_header(out);
    emit_resources(out);
    emit_varyings(self, out);
    emit_code(self, out);
    sources[out->stage] = out->text.items;
    names_free(&out->names);
    ARRAY_FREE(out->identifiers);
    free(out->identifier_of);
    free(out->used);
  }
}

bool emit_stages(lowered_shader *lowered, const ms_emit_options *options, char *sources[MS_STAGE_COUNT]) {
  bool is_kernel = options->workgroup_size[0] > 0;
  linker self = {.lowered = lowered,
                 .options = options,
                 .first_stage = is_kernel ? MS_STAGE_COMPUTE : MS_STAGE_VERTEX,
                 .stage_count = is_kernel ? 1 : 2};
  find_functions(&self);
  bool ok = is_kernel ? schedule_stage(&self, MS_STAGE_COMPUTE)
                      : schedule_stage(&self, MS_STAGE_FRAGMENT) && export_varyings(&self) &&
                            schedule_stage(&self, MS_STAGE_VERTEX);
  if (ok) {
    print_stages(&self, sources);
  }
  for (int stage = 0; stage < MS_STAGE_COUNT; stage++) {
    for (size_t i = 0; i < self.functions[stage].count; i++) {
      schedule_free(&self.functions[stage].items[i].schedule);
    }
    ARRAY_FREE(self.functions[stage]);
  }
  ARRAY_FREE(self.varyings);
  return ok;
}
