#include "shader_support.h"

static ms_value opaque(ms_resource_kind kind, int slot, const char *name) {
  return ms_shader_resource(shader, kind, slot, MS_TYPE_OPAQUE, name, 0);
}

static void write_color(int location, const char *name, ms_value color) {
  ms_value target = ms_shader_resource(shader, MS_RESOURCE_OUTPUT, location, MS_TYPE_VEC4, name, 0);
  ms_shader_assign(shader, MS_STAGE_FRAGMENT, target, color);
}

static ms_value view_member(int index) {
  static const ms_field fields[] = {{MS_TYPE_MAT4, "projection"}, {MS_TYPE_VEC4, "tint"}};
  ms_declaration layout = ms_shader_struct(shader, "View", fields, COUNT_OF(fields));
  return ms_shader_member(shader, ms_shader_resource(shader, MS_RESOURCE_BLOCK, 2, MS_TYPE_OPAQUE, "view", layout),
                          index);
}

static void samplers_of_every_kind_and_any_name_compile(void **state) {
  (void)state;
  begin(true);
  static const char *const names[] = {"same", "same", "*/ #error", "", "gl_FragCoord"};
  for (int i = 0; i < 5; i++) {
    ms_resource_kind kind = (ms_resource_kind)(MS_RESOURCE_SAMPLER_2D + i);
    ms_value at = kind == MS_RESOURCE_SAMPLER_2D ? swizzle(input("u"), "xy") : input("u");
    ms_type type = kind == MS_RESOURCE_SAMPLER_2D_SHADOW ? MS_TYPE_FLOAT : MS_TYPE_VEC4;
    write_color(i, names[i], CONSTRUCT(MS_TYPE_VEC4, CALL(type, "texture", opaque(kind, 3 + i, names[i]), at)));
  }
  assert_has(MS_STAGE_FRAGMENT, "layout(binding = 4) uniform sampler2DShadow ms_same_2;");
  assert_has(MS_STAGE_FRAGMENT, "layout(binding = 6) uniform sampler3D ");
  assert_has(MS_STAGE_FRAGMENT, "layout(location = 1) out vec4 same_2;");
  expect_valid();
}

static void a_stage_declares_only_what_it_uses(void **state) {
  (void)state;
  begin(true);
  opaque(MS_RESOURCE_SAMPLER_CUBE, 3, "unused");
  place_vertex(view_member(1));
  ms_shader_assign(shader, MS_STAGE_VERTEX, ms_shader_builtin(shader, MS_BUILTIN_POINT_SIZE), number(2));
  write_color(0, "color", ms_shader_builtin(shader, MS_BUILTIN_FRAGMENT_COORDINATE));
  assert_has(MS_STAGE_VERTEX,
             "layout(std140, binding = 2) uniform ms_View {\n  mat4 projection;\n  vec4 tint;\n} ms_view;");
  assert_has(MS_STAGE_VERTEX, "out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };");
  assert_has(MS_STAGE_VERTEX, "gl_Position = ms_view.tint;");
  assert_int_equal(occurrences(source(MS_STAGE_FRAGMENT), "uniform"), 0);
  assert_stages_link();
}

static void tables_are_images_only_on_request_and_only_for_pixels(void **state) {
  (void)state;
  begin(true);
  ms_value row = ms_shader_read(shader, MS_TYPE_VEC4, opaque(MS_RESOURCE_TABLE, 1, "rows"), integer(7));
  place_vertex(row);
  write_color(0, "color", row);
  assert_has(MS_STAGE_FRAGMENT, "uintBitsToFloat(texelFetch(ms_rows, 7))");
  assert_stages_link();
  options.tables_as_images = true;
  assert_has(MS_STAGE_FRAGMENT, "imageLoad(");
  assert_has(MS_STAGE_VERTEX, "texelFetch(");
  assert_stages_link();
}

static void short_sines_are_declared_for_the_types_in_use(void **state) {
  (void)state;
  begin(true);
  output("vec3", CALL(MS_TYPE_VEC3, "cos", input("u")));
  assert_int_equal(occurrences(source(MS_STAGE_FRAGMENT), "ms_wave"), 0);
  options.short_sines = true;
  assert_has(MS_STAGE_FRAGMENT, "vec3 ms_cosine(vec3 x)");
  assert_int_equal(occurrences(source(MS_STAGE_FRAGMENT), "ms_cosine("), 1);
  assert_body("o = cos(u);");

  begin(false);
  options.short_sines = true;
  output("float", ms_shader_name(shader, sine(number(1)), "fixed_wave"));
  assert_body("const float fixed_wave = sin(1.0);\no = fixed_wave;");
}

static void a_library_has_functions_that_share_their_resources(void **state) {
  (void)state;
  begin(true);
  options.is_library = true;
  ms_value given = ms_shader_symbol(shader, MS_TYPE_VEC4, "given", 0);
  ms_value tinted = ms_shader_name(shader, typed(MS_TYPE_VEC4, given, "*", view_member(1)), "given");
  ms_shader_function_begin(shader);
  write_color(0, "color", typed(MS_TYPE_VEC4, tinted, "+", ms_shader_varying(shader, given, false, "clip")));
  ms_shader_function_begin(shader);
  ms_shader_function_end(shader, MS_STAGE_FRAGMENT, "ms_tinted", &given, 1, tinted, true);
  ms_shader_function_end(shader, MS_STAGE_FRAGMENT, "ms_write", &given, 1, 0, true);
  ms_shader_function_begin(shader);
  ms_shader_function_end(shader, MS_STAGE_VERTEX, "ms_send", &given, 1, 0, true);
  assert_string_equal(source(MS_STAGE_VERTEX),
                      "\nout vec4 ms_v_clip;\n\nvoid ms_send(vec4 given) {\n  ms_v_clip = given;\n}\n");
  assert_int_equal(occurrences(source(MS_STAGE_FRAGMENT), "uniform"), 1);
  assert_has(MS_STAGE_FRAGMENT,
             "vec4 ms_tinted(vec4 given) {\n  vec4 given_2 = given * ms_u_view.tint;\n  return given_2;\n}");
  assert_has(MS_STAGE_FRAGMENT, "  ms_out_color = given_3 + ms_v_clip;\n}");
}

static ms_value call_private(const char *name, ms_value body, ms_value argument) {
  ms_value x = ms_shader_symbol(shader, MS_TYPE_FLOAT, "x", 0);
  ms_shader_function_begin(shader);
  ms_declaration callee = ms_shader_function_end(shader, MS_STAGE_FRAGMENT, name, &x, 1, body, false);
  return ms_shader_call(shader, MS_TYPE_FLOAT, name, &argument, 1, false, callee);
}

static void a_private_function_is_printed_only_if_it_is_called(void **state) {
  (void)state;
  begin(true);
  ms_value x = ms_shader_symbol(shader, MS_TYPE_FLOAT, "x", 0);
  call_private("ms_dead", call_private("ms_deader", x, x), number(1));
  output("float", call_private("ms_outer", call_private("ms_inner", op(x, "*", x), x), number(2)));
  assert_has(MS_STAGE_FRAGMENT, "float ms_inner(float x) {\n  return x * x;\n}\n\nfloat ms_outer(float x) {");
  assert_int_equal(occurrences(source(MS_STAGE_FRAGMENT), "ms_dead"), 0);
  assert_body("o = ms_outer(2.0);");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shader_test(samplers_of_every_kind_and_any_name_compile),
      shader_test(a_stage_declares_only_what_it_uses),
      shader_test(tables_are_images_only_on_request_and_only_for_pixels),
      shader_test(short_sines_are_declared_for_the_types_in_use),
      shader_test(a_library_has_functions_that_share_their_resources),
      shader_test(a_private_function_is_printed_only_if_it_is_called),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
