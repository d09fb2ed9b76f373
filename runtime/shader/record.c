// The public interface. It only records calls: most shaders are found in a cache by their key, and never compiled.
#include "core/hash.h"
#include "shader/divergence.h"
#include "shader/emit.h"

#include <math.h>
#include <string.h>

struct ms_shader {
  ir recorded;
  bool optimise;
  uint16_t function_count;
  ARRAY(uint16_t) open_functions;
  char *sources[MS_STAGE_COUNT];
  uint64_t sources_key; // of what was recorded when they were emitted
};

ms_shader *ms_shader_new(bool optimise) {
  ms_shader *shader = memory_zeroed(1, sizeof *shader);
  ir_init(&shader->recorded);
  shader->optimise = optimise;
  return shader;
}

static void forget_sources(ms_shader *shader) {
  for (size_t i = 0; i < COUNT_OF(shader->sources); i++) {
    free(shader->sources[i]);
    shader->sources[i] = NULL;
  }
}

void ms_shader_free(ms_shader *shader) {
  if (shader) {
    forget_sources(shader);
    ir_free(&shader->recorded);
    ARRAY_FREE(shader->open_functions);
    free(shader);
  }
}

ms_declaration ms_shader_declare(ms_shader *shader, const char *text, const ms_declaration *needs, int need_count) {
  ir_node node = {.kind = IR_DECLARATION, .count = need_count, .detail = ir_intern(&shader->recorded, text)};
  return ir_share(&shader->recorded, node, needs);
}

ms_declaration ms_shader_struct(ms_shader *shader, const char *name, const ms_field *fields, int count) {
  ir_id *members = memory_zeroed((size_t)count, sizeof *members);
  for (int i = 0; i < count; i++) {
    ir_node field = {.kind = IR_FIELD, .type = fields[i].type, .detail = ir_intern(&shader->recorded, fields[i].name)};
    members[i] = ir_share(&shader->recorded, field, NULL);
  }
  ir_node node = {.kind = IR_STRUCT, .count = count, .detail = ir_intern(&shader->recorded, name)};
  ir_id id = ir_share(&shader->recorded, node, members);
  free(members);
  return id;
}

ms_value ms_shader_resource(ms_shader *shader, ms_resource_kind kind, int slot, ms_type type, const char *name,
                            ms_declaration layout) {
  ir_node node = {.kind = IR_RESOURCE, .type = type, .form = kind, .slot = (uint16_t)slot, .reference = layout};
  node.detail = ir_intern(&shader->recorded, name);
  return ir_share(&shader->recorded, node, NULL);
}

ms_value ms_shader_builtin(ms_shader *shader, ms_builtin builtin) {
  ir_node node = {.kind = IR_BUILTIN, .type = ir_builtins[builtin].type, .detail = (int32_t)builtin};
  return ir_share(&shader->recorded, node, NULL);
}

ms_value ms_shader_member(ms_shader *shader, ms_value block, int index) {
  ir *graph = &shader->recorded;
  const ir_node *field = ir_at(graph, ir_operands(graph, ir_at(graph, block)->reference)[index]);
  return ir_share(graph, (ir_node){.kind = IR_MEMBER, .type = field->type, .count = 1, .detail = field->detail},
                  &block);
}

ms_value ms_shader_read(ms_shader *shader, ms_type type, ms_value table, ms_value row) {
  return ir_share(&shader->recorded, (ir_node){.kind = IR_READ, .type = type, .count = 2}, (ir_id[]){table, row});
}

// Integers wrap, as they do between int and uint in GLSL.
static ir_scalar scalar_from(ms_type scalar, double number) {
  if (scalar == MS_TYPE_FLOAT) {
    return (ir_scalar){.f = isnan(number) ? NAN : (float)number};
  }
  if (scalar == MS_TYPE_BOOL) {
    return (ir_scalar){.u = number != 0};
  }
  return (ir_scalar){.u = fabs(number) < 0x1p63 ? (uint32_t)(int64_t)number : 0};
}

ms_value ms_shader_constant(ms_shader *shader, ms_type type, const double *components) {
  ir_constant constant = {.type = type};
  for (int i = 0; i < type_size(type); i++) {
    constant.at[i] = scalar_from(type_scalar(type), components[i]);
  }
  return ir_share_constant(&shader->recorded, &constant);
}

ms_value ms_shader_symbol(ms_shader *shader, ms_type type, const char *name, ms_declaration declaration) {
  ir_node node = {.kind = IR_SYMBOL, .type = type, .reference = declaration};
  node.detail = ir_intern(&shader->recorded, name);
  return ir_share(&shader->recorded, node, NULL);
}

ms_value ms_shader_call(ms_shader *shader, ms_type type, const char *name, const ms_value *arguments, int count,
                        bool takes_derivatives, ms_declaration declaration) {
  ir_node node = {.kind = IR_CALL, .type = type, .count = count, .reference = declaration};
  node.flags = takes_derivatives ? IR_DERIVATIVE : 0;
  node.detail = ir_intern(&shader->recorded, name);
  return ir_share(&shader->recorded, node, arguments);
}

ms_value ms_shader_operator(ms_shader *shader, ms_type type, const char *symbol, ms_value left, ms_value right) {
  for (int op = right ? IR_MULTIPLY : IR_NEGATE; op < IR_OPERATOR_COUNT; op++) {
    if (ir_operators[op].symbol[0] == symbol[0] && strcmp(ir_operators[op].symbol, symbol) == 0) {
      ir_node node = {.kind = IR_OPERATOR, .type = type, .count = op < IR_MULTIPLY ? 1 : 2, .detail = op};
      return ir_share(&shader->recorded, node, (ir_id[]){left, right});
    }
  }
  return 0;
}

ms_value ms_shader_construct(ms_shader *shader, ms_type type, const ms_value *parts, int count) {
  return ir_share(&shader->recorded, (ir_node){.kind = IR_CONSTRUCT, .type = type, .count = count}, parts);
}

static int32_t parse_swizzle(const char *components) {
  int32_t swizzle = 0;
  for (int i = 0; components && i < 4 && components[i]; i++) {
    swizzle = swizzle_append(swizzle, (components[i] - 'x') & 3); // 'w' comes just before 'x'
  }
  return swizzle;
}

ms_value ms_shader_swizzle(ms_shader *shader, ms_value vector, const char *components) {
  ir_node node = {.kind = IR_SWIZZLE, .count = 1, .detail = parse_swizzle(components)};
  node.type = type_vector(ir_type(&shader->recorded, vector), swizzle_size(node.detail));
  return ir_share(&shader->recorded, node, &vector);
}

ms_value ms_shader_index(ms_shader *shader, ms_type type, ms_value whole, ms_value index) {
  return ir_share(&shader->recorded, (ir_node){.kind = IR_INDEX, .type = type, .count = 2}, (ir_id[]){whole, index});
}

ms_value ms_shader_select(ms_shader *shader, ms_value condition, ms_value when_true, ms_value when_false,
                          bool branches) {
  ir_node node = {.kind = IR_SELECT, .type = ir_type(&shader->recorded, when_true), .count = 3};
  node.flags = branches && ir_type(&shader->recorded, condition) == MS_TYPE_BOOL ? IR_BRANCHES : 0;
  return ir_share(&shader->recorded, node, (ir_id[]){condition, when_true, when_false});
}

ms_value ms_shader_varying(ms_shader *shader, ms_value value, bool flat, const char *name) {
  ir_node node = {.kind = IR_VARYING, .type = ir_type(&shader->recorded, value), .count = 1};
  node.flags = flat || type_scalar(node.type) != MS_TYPE_FLOAT ? IR_FLAT : 0;
  node.detail = ir_intern(&shader->recorded, name);
  return ir_share(&shader->recorded, node, &value);
}

ms_value ms_shader_name(ms_shader *shader, ms_value value, const char *name) {
  ir_node node = {.kind = IR_COPY, .type = ir_type(&shader->recorded, value), .count = 1};
  node.detail = ir_intern(&shader->recorded, name);
  return value && node.detail ? ir_share(&shader->recorded, node, &value) : value;
}

static void record_marker(ms_shader *shader, ir_kind kind) {
  ir_append(&shader->recorded, (ir_node){.kind = kind}, NULL);
}

void ms_shader_region_begin(ms_shader *shader) {
  record_marker(shader, IR_BEGIN);
}

ms_value ms_shader_region_end(ms_shader *shader, ms_value result) {
  ir_node node = {.kind = IR_REGION, .type = ir_type(&shader->recorded, result), .count = result != 0};
  return ir_append(&shader->recorded, node, &result);
}

ms_value ms_shader_result(ms_shader *shader, ms_value region, ms_value value) {
  ir_node node = {.kind = IR_RESULT, .type = ir_type(&shader->recorded, value), .count = 2};
  return ir_share(&shader->recorded, node, (ir_id[]){region, value});
}

ms_variable ms_shader_variable(ms_shader *shader, ms_value initial, const char *name) {
  ir_node node = {.kind = IR_VARIABLE, .type = ir_type(&shader->recorded, initial), .count = 1};
  node.name = ir_intern(&shader->recorded, name);
  return ir_append(&shader->recorded, node, &initial);
}

ms_value ms_shader_load(ms_shader *shader, ms_variable variable) {
  ir_node node = {.kind = IR_LOAD, .type = ir_type(&shader->recorded, variable), .reference = variable};
  return ir_append(&shader->recorded, node, NULL);
}

void ms_shader_store(ms_shader *shader, ms_variable variable, ms_value index, const char *components, ms_value value) {
  ir_node node = {.kind = IR_STORE, .count = index ? 2 : 1, .detail = parse_swizzle(components), .reference = variable};
  ir_append(&shader->recorded, node, (ir_id[]){value, index});
}

void ms_shader_if(ms_shader *shader, ms_value condition) {
  ir_append(&shader->recorded, (ir_node){.kind = IR_IF, .count = 1}, &condition);
}

void ms_shader_else(ms_shader *shader) {
  record_marker(shader, IR_ELSE);
}

ms_value ms_shader_loop(ms_shader *shader, ms_value from, ms_value below) {
  ir_node node = {.kind = IR_LOOP, .type = MS_TYPE_INT, .count = 2};
  return ir_append(&shader->recorded, node, (ir_id[]){from, below});
}

void ms_shader_end(ms_shader *shader) {
  record_marker(shader, IR_END);
}

void ms_shader_break(ms_shader *shader) {
  record_marker(shader, IR_BREAK);
}

void ms_shader_continue(ms_shader *shader) {
  record_marker(shader, IR_CONTINUE);
}

void ms_shader_discard(ms_shader *shader) {
  record_marker(shader, IR_DISCARD);
}

ms_value ms_shader_access(ms_shader *shader, ms_access access, ms_value memory, ms_value index, ms_value first,
                          ms_value second) {
  bool has_result = access != MS_ACCESS_BARRIER && access != MS_ACCESS_STORE;
  ir_node node = {.kind = IR_ACCESS, .type = has_result ? MS_TYPE_UINT : MS_TYPE_VOID, .form = access};
  node.count = second ? 4 : first ? 3 : memory ? 2 : 0;
  return ir_append(&shader->recorded, node, (ir_id[]){memory, index, first, second});
}

ms_value ms_shader_divergent_barrier(const ms_shader *shader) {
  return divergence_find_barrier(&shader->recorded);
}

static ir_node root(const ms_shader *shader, ir_kind kind, ms_stage stage, int count) {
  size_t depth = shader->open_functions.count;
  return (ir_node){
      .kind = kind, .stage = stage, .slot = depth ? shader->open_functions.items[depth - 1] : 0, .count = count};
}

void ms_shader_effect(ms_shader *shader, ms_stage stage, ms_value region) {
  ir_share(&shader->recorded, root(shader, IR_EFFECT, stage, 1), &region);
}

void ms_shader_assign(ms_shader *shader, ms_stage stage, ms_value target, ms_value value) {
  ir_share(&shader->recorded, root(shader, IR_ASSIGN, stage, 2), (ir_id[]){value, target});
}

void ms_shader_function_begin(ms_shader *shader) {
  ARRAY_PUSH(shader->open_functions, ++shader->function_count);
}

ms_declaration ms_shader_function_end(ms_shader *shader, ms_stage stage, const char *name, const ms_value *parameters,
                                      int count, ms_value result, bool is_public) {
  if (result) {
    ir_append(&shader->recorded, root(shader, IR_RETURN, stage, 1), &result);
  }
  ir_node node = root(shader, IR_FUNCTION, stage, count);
  node.type = ir_type(&shader->recorded, result);
  node.detail = ir_intern(&shader->recorded, name);
  node.form = is_public;
  shader->open_functions.count--;
  return ir_append(&shader->recorded, node, parameters);
}

uint64_t ms_shader_key(const ms_shader *shader, const ms_emit_options *options) {
  const uint16_t *size = options->workgroup_size;
  uint16_t settings[] = {shader->optimise,
                         (uint16_t)options->precision,
                         options->short_sines,
                         options->tables_as_images,
                         options->is_library,
                         options->first_buffer_image,
                         size[0],
                         size[1],
                         size[2]};
  return ir_hash(&shader->recorded, hash_bytes(settings, sizeof settings, 0));
}

// Both stages are compiled together, since the fragment stage decides which varyings the vertex stage writes.
const char *ms_shader_source(ms_shader *shader, ms_stage stage, const ms_emit_options *options) {
  uint64_t key = ms_shader_key(shader, options);
  if (!shader->sources[stage] || shader->sources_key != key) {
    forget_sources(shader);
    shader->sources_key = key;
    lowered_shader lowered;
    if (lower_shader(&lowered, &shader->recorded, shader->optimise)) {
      emit_stages(&lowered, options, shader->sources);
    }
    lowered_shader_free(&lowered);
  }
  return shader->sources[stage];
}
