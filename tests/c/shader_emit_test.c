#include "shader_support.h"

static ms_value named(ms_value value, const char *name) {
  return ms_shader_name(shader, value, name);
}

static ms_value varying(ms_value value, const char *name) {
  return ms_shader_varying(shader, value, false, name);
}

static ms_value attachment(int location, ms_type type, const char *name) {
  return ms_shader_resource(shader, MS_RESOURCE_OUTPUT, location, type, name, 0);
}

static void prints_both_stages_whole(void **state) {
  (void)state;
  begin(true);
  ms_value position = ms_shader_resource(shader, MS_RESOURCE_ATTRIBUTE, 4, MS_TYPE_VEC3, "position", 0);
  ms_declaration gain = ms_shader_declare(shader, "uniform float gain;", NULL, 0);
  ms_declaration tone = ms_shader_declare(shader, "vec3 tone(vec3 c) {\n  return c * gain;\n}", &gain, 1);
  ms_shader_declare(shader, "uniform float unused;", NULL, 0);
  ms_value unit = CALL(MS_TYPE_VEC3, "normalize", position);
  place_vertex(CONSTRUCT(MS_TYPE_VEC4, unit, number(1)));
  varying(swizzle(unit, "x"), "unread");
  ms_value toned = ms_shader_call(shader, MS_TYPE_VEC3, "tone", VALUES(varying(unit, "normal")), false, tone);
  ms_shader_assign(shader, MS_STAGE_FRAGMENT, attachment(1, MS_TYPE_VEC3, "color"), toned);
  assert_string_equal(source(MS_STAGE_VERTEX), "#version 450 core\n\n"
                                               "layout(location = 4) in vec3 a_position;\n"
                                               "out gl_PerVertex { vec4 gl_Position; };\n\n"
                                               "layout(location = 0) out vec3 v_normal;\n\n"
                                               "void main() {\n"
                                               "  vec3 t0 = normalize(a_position);\n"
                                               "  gl_Position = vec4(t0, 1.0);\n"
                                               "  v_normal = t0;\n"
                                               "}\n");
  assert_string_equal(source(MS_STAGE_FRAGMENT), "#version 450 core\n\n"
                                                 "layout(location = 1) out vec3 color;\n\n"
                                                 "layout(location = 0) in vec3 v_normal;\n\n"
                                                 "uniform float gain;\n\n"
                                                 "vec3 tone(vec3 c) {\n  return c * gain;\n}\n\n"
                                                 "void main() {\n"
                                                 "  color = tone(v_normal);\n"
                                                 "}\n");
  assert_stages_link();
}

static void uses_only_the_parentheses_that_it_needs(void **state) {
  (void)state;
  begin(true);
  assert_prints("float", op(op(input("a"), "-", input("b")), "-", op(input("b"), "*", input("c"))), "a - b - b * c");
  assert_prints("float", op(input("a"), "+", op(input("b"), "+", input("c"))), "a + (b + c)");
  assert_prints("float", op(op(op(input("a"), "+", input("b")), "-", 0), "*", input("c")), "-(a + b) * c");
  assert_prints("float", swizzle(typed(MS_TYPE_VEC3, input("v"), "-", 0), "y"), "(-v).y");
  assert_prints("float", op(ms_shader_select(shader, input("p"), input("a"), input("b"), true), "/", input("c")),
                "(p ? a : b) / c");
}

static void varyings_of_every_type_cross_the_stages(void **state) {
  (void)state;
  begin(true);
  ms_value turned =
      typed(MS_TYPE_VEC3, varying(input("M"), "turn"), "*", varying(CONSTANT_OF(MS_TYPE_VEC3, 1, 2, 3), "fixed"));
  ms_value picked = ms_shader_index(shader, MS_TYPE_FLOAT, turned, varying(input("n"), NULL));
  ms_value other = ms_shader_varying(shader, varying(input("a"), "inner"), true, "turn");
  output("float", ms_shader_select(shader, varying(input("p"), "v_on"), picked, other, true));
  assert_has(MS_STAGE_FRAGMENT, "layout(location = 0) in mat3 v_turn;\n"
                                "layout(location = 3) flat in int v_value;\n"
                                "layout(location = 4) flat in float v_turn_2;\n"
                                "layout(location = 5) flat in int v_on;\n");
  assert_has(MS_STAGE_VERTEX, "  v_turn_2 = a;\n  v_on = int(p);\n");
  assert_body("o = bool(v_on) ? (v_turn * vec3(1.0, 2.0, 3.0))[v_value] : v_turn_2;");
  assert_stages_link();
}

static void reports_more_varyings_than_the_limit(void **state) {
  (void)state;
  for (int count = 32; count <= 33; count++) {
    begin(true);
    ms_value sum = input("b");
    for (int i = 0; i < count; i++) {
      sum = op(sum, "+", varying(op(input("a"), "*", number(i + 2)), NULL));
    }
    output("float", sum);
    assert_int_equal(ms_shader_source(shader, MS_STAGE_VERTEX, &options) != NULL, count == 32);
  }
  assert_message_has("33 varyings");
  assert_message_has("32");
}

static void a_name_shows_even_on_constants_and_symbols(void **state) {
  (void)state;
  begin(true);
  ms_value scaled = op(named(input("a"), "height"), "*", named(number(1), "scale"));
  output("float", named(op(scaled, "+", number(0)), "total"));
  assert_body("float height = a;\nconst float scale = 1.0;\nfloat total = height * scale;\no = total;");
}

static void any_text_becomes_a_legal_unused_name(void **state) {
  (void)state;
  static const char *const wishes[][2] = {
      {"base colour", "base_colour"},
      {"base-colour!", "base_colour_2"},
      {"__x__y__", "x_y"},
      {"2nd", "n_2nd"},
      {"gl_Position", "n_gl_Position"},
      {"gl", "n_gl"},
      {"GL_core_profile", "n_GL_core_profile"},
      {"ms_time", "n_ms_time"},
      {"\xE8\x89\xB2", "value"},
      {"%s\n*/ }", "s"},
      {"float", "float_2"},
      {"sample", "sample_2"},
      {"dmat2x3", "dmat2x3_2"},
      {"usamplerCube", "usamplerCube_2"},
      {"textureColor", "textureColor"},
      {"mix", "mix_2"},
      {"main", "main_2"},
      {"b", "b_2"},
      {"a_name_that_goes_on_and_on_and_on_and_on_and_on", "a_name_that_goes_on_and_on_and_on_and_on"},
  };
  begin(true);
  ms_value x = input("a");
  for (size_t i = 0; i < COUNT_OF(wishes); i++) {
    x = named(sine(x), wishes[i][0]);
  }
  output("float", x);
  for (size_t i = 0; i < COUNT_OF(wishes); i++) {
    char declaration[80];
    snprintf(declaration, sizeof declaration, "  float %s = ", wishes[i][1]);
    assert_has(MS_STAGE_FRAGMENT, declaration);
  }
  expect_valid();
}

static void temporaries_avoid_the_words_of_declarations(void **state) {
  (void)state;
  begin(true);
  ms_value i =
      ms_shader_symbol(shader, MS_TYPE_INT, "i", ms_shader_declare(shader, "#define t0 8\nuniform int i;", NULL, 0));
  ms_variable sum = region_with(i, NULL);
  store(sum, ms_shader_loop(shader, integer(0), i));
  ms_shader_end(shader);
  output("int", region_giving(sum));
  assert_body("int t1 = i;\nfor (int i_2 = 0; i_2 < i; i_2++) {\n  t1 = i_2;\n}\no = t1;");
}

static void equal_values_are_one_unless_order_matters(void **state) {
  (void)state;
  begin(true);
  assert_int_equal(op(input("a"), "*", input("b")), op(input("b"), "*", input("a")));
  assert_int_not_equal(op(input("a"), "-", input("b")), op(input("b"), "-", input("a")));
  assert_int_not_equal(typed(MS_TYPE_MAT3, input("M"), "*", input("N")),
                       typed(MS_TYPE_MAT3, input("N"), "*", input("M")));
  assert_int_not_equal(typed(MS_TYPE_VEC3, input("M"), "*", input("v")),
                       typed(MS_TYPE_VEC3, input("v"), "*", input("M")));
  assert_int_not_equal(number(0), integer(0));
}

// Each `change` but 0 alters one thing that shapes the text.
static uint64_t key_of(int change, int repeats) {
  begin(change != 1);
  for (int i = 0; i < repeats; i++) {
    ms_declaration declared = ms_shader_declare(shader, change == 2 ? "in float x;" : "uniform float x;", NULL, 0);
    ms_value x =
        op(ms_shader_symbol(shader, MS_TYPE_FLOAT, "x", declared), change == 3 ? "+" : "*", number(change == 4));
    x = ms_shader_varying(shader, x, change == 5, change == 6 ? "other" : "x");
    x = ms_shader_call(shader, MS_TYPE_FLOAT, change == 7 ? "cos" : "sin", &x, 1, change == 8, 0);
    x = ms_shader_select(shader, input("p"), named(x, change == 9 ? "other" : "wave"), input("a"), change == 10);
    ms_value target = attachment(change == 13, MS_TYPE_FLOAT, change == 12 ? "o2" : "o");
    ms_shader_assign(shader, change == 11 ? MS_STAGE_VERTEX : MS_STAGE_FRAGMENT, target, x);
  }
  options = (ms_emit_options){.precision = change == 14 ? MS_PRECISION_LOWP : MS_PRECISION_UNSTATED,
                              .short_sines = change == 15,
                              .tables_as_images = change == 16,
                              .is_library = change == 17};
  return ms_shader_key(shader, &options);
}

static void the_key_follows_the_calls_but_not_their_repeats(void **state) {
  (void)state;
  uint64_t key = key_of(0, 1);
  assert_int_equal(key_of(0, 3), key);
  source(MS_STAGE_FRAGMENT);
  assert_int_equal(ms_shader_key(shader, &options), key);
  for (int change = 1; change <= 17; change++) {
    assert_int_not_equal(key_of(change, 1), key);
  }
}

static void the_source_follows_later_calls(void **state) {
  (void)state;
  begin(true);
  ms_value wave = sine(input("a"));
  output("float", wave);
  assert_body("o = sin(a);");
  output("float", named(wave, "wave"));
  assert_body("float t0 = sin(a);\no = t0;\nfloat wave = t0;\no = wave;");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shader_test(prints_both_stages_whole),
      shader_test(uses_only_the_parentheses_that_it_needs),
      shader_test(varyings_of_every_type_cross_the_stages),
      shader_test(reports_more_varyings_than_the_limit),
      shader_test(a_name_shows_even_on_constants_and_symbols),
      shader_test(any_text_becomes_a_legal_unused_name),
      shader_test(temporaries_avoid_the_words_of_declarations),
      shader_test(equal_values_are_one_unless_order_matters),
      shader_test(the_key_follows_the_calls_but_not_their_repeats),
      shader_test(the_source_follows_later_calls),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
