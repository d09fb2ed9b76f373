#include "shader_support.h"

static ms_value square(ms_value x) {
  return op(x, "*", x);
}

static void add_to(ms_variable variable, ms_value value) {
  store(variable, op(load(variable), "+", value));
}

static ms_value discarding_region(ms_value condition, ms_value result) {
  ms_shader_region_begin(shader);
  ms_shader_if(shader, condition);
  ms_shader_discard(shader);
  ms_shader_end(shader);
  return ms_shader_region_end(shader, result);
}

static void a_value_sinks_to_the_branch_that_uses_it(void **state) {
  (void)state;
  begin(true);
  ms_value both = sine(input("a"));
  ms_value one = sine(input("b"));
  ms_variable x = region_with(number(0), "x");
  ms_shader_if(shader, input("p"));
  store(x, op(both, "+", square(one)));
  ms_shader_else(shader);
  store(x, both);
  ms_shader_end(shader);
  output("float", region_giving(x));
  assert_body("float x = 0.0;\n"
              "float t0 = sin(a);\n"
              "if (p) {\n"
              "  float t1 = sin(b);\n"
              "  x = t0 + t1 * t1;\n"
              "} else {\n"
              "  x = t0;\n"
              "}\n"
              "o = x;");
}

static void a_value_stays_out_of_loops_that_it_does_not_depend_on(void **state) {
  (void)state;
  begin(true);
  ms_variable x = region_with(number(0), "x");
  ms_value outer = ms_shader_loop(shader, integer(0), input("n"));
  ms_value inner = ms_shader_loop(shader, outer, integer(4));
  add_to(x, op(op(sine(input("a")), "*", CONSTRUCT(MS_TYPE_FLOAT, outer)), "/", CONSTRUCT(MS_TYPE_FLOAT, inner)));
  ms_shader_end(shader);
  ms_shader_end(shader);
  output("float", region_giving(x));
  assert_body("float x = 0.0;\n"
              "float t0 = sin(a);\n"
              "for (int i = 0; i < n; i++) {\n"
              "  float t1 = t0 * float(i);\n"
              "  for (int j = i; j < 4; j++) {\n"
              "    x += t1 / float(j);\n"
              "  }\n"
              "}\n"
              "o = x;");
}

static void a_derivative_leaves_its_branch_even_when_it_reads_a_variable(void **state) {
  (void)state;
  begin(true);
  ms_variable x = region_with(input("a"), "x");
  add_to(x, input("b"));
  ms_shader_if(shader, input("p"));
  store(x, sine(slope(square(load(x)))));
  ms_shader_end(shader);
  output("float", region_giving(x));
  assert_body("float x = a;\nx += b;\nfloat t0 = dFdx(x * x);\nif (p) {\n  x = sin(t0);\n}\no = x;");
}

static void a_region_that_takes_derivatives_leaves_its_branch(void **state) {
  (void)state;
  begin(true);
  ms_variable x = region_with(input("a"), "x");
  add_to(x, slope(load(x)));
  output("float", ms_shader_select(shader, input("p"), region_giving(x), input("b"), true));
  assert_body("float x = a;\nx += dFdx(x);\no = p ? x : b;");
}

static void a_derivative_is_never_short_circuited(void **state) {
  (void)state;
  begin(true);
  output("bool", typed(MS_TYPE_BOOL, input("p"), "&&", less(slope(input("a")), input("b"))));
  assert_body("bool t0 = dFdx(a) < b;\no = p && t0;");
}

static void a_select_branches_only_when_a_side_has_work(void **state) {
  (void)state;
  begin(true);
  assert_prints("float", ms_shader_select(shader, input("p"), sine(input("a")), input("b"), true), "p ? sin(a) : b");
  ms_value rest = ms_shader_select(shader, input("q"), square(sine(input("a"))), input("b"), true);
  output("float", ms_shader_select(shader, input("p"), input("c"), rest, true));
  assert_body("float t0;\n"
              "if (p) {\n"
              "  t0 = c;\n"
              "} else if (q) {\n"
              "  float t1 = sin(a);\n"
              "  t0 = t1 * t1;\n"
              "} else {\n"
              "  t0 = b;\n"
              "}\n"
              "o = t0;");
}

static void a_select_without_branches_evaluates_both_sides(void **state) {
  (void)state;
  begin(true);
  assert_prints("vec3", ms_shader_select(shader, input("p"), input("u"), input("v"), false), "mix(v, u, bvec3(p))");
  ms_value each = CALL(MS_TYPE_BVEC3, "lessThan", input("u"), input("v"));
  assert_prints("vec3", ms_shader_select(shader, each, input("u"), input("v"), true), "mix(v, u, lessThan(u, v))");
  output("mat3", ms_shader_select(shader, input("p"), CALL(MS_TYPE_MAT3, "inverse", input("M")), input("N"), false));
  assert_body("mat3 t0 = inverse(M);\no = p ? t0 : N;");
}

static void a_load_is_copied_when_a_store_comes_before_its_use(void **state) {
  (void)state;
  begin(true);
  ms_variable x = region_with(input("a"), "x");
  ms_value before = sine(load(x));
  store(x, input("b"));
  output("float", ms_shader_region_end(shader, op(before, "-", load(x))));
  assert_body("float x = a;\nfloat t0 = x;\nx = b;\no = sin(t0) - x;");
}

static void a_loop_cannot_change_its_bound_or_an_earlier_load(void **state) {
  (void)state;
  begin(true);
  ms_variable x = region_with(input("n"), "x");
  ms_shader_loop(shader, integer(0), load(x));
  store(x, typed(MS_TYPE_INT, integer(1), "+", load(x)));
  ms_shader_end(shader);
  ms_value before = load(x);
  store(x, typed(MS_TYPE_INT, before, "^", ms_shader_loop(shader, integer(0), integer(3))));
  ms_shader_end(shader);
  output("int", region_giving(x));
  assert_body("int x = n;\n"
              "int t0 = x;\n"
              "for (int i = 0; i < t0; i++) {\n"
              "  x += 1;\n"
              "}\n"
              "int t1 = x;\n"
              "for (int i = 0; i < 3; i++) {\n"
              "  x = t1 ^ i;\n"
              "}\n"
              "o = x;");
}

static void stores_to_parts_are_compound_where_they_can_be(void **state) {
  (void)state;
  begin(true);
  ms_variable x = region_with(input("v"), "x");
  ms_shader_store(shader, x, 0, "zx", typed(MS_TYPE_VEC2, swizzle(load(x), "zx"), "*", input("a")));
  ms_shader_store(shader, x, 0, "y", op(swizzle(load(x), "x"), "+", input("a")));
  ms_shader_store(shader, x, input("n"), NULL,
                  op(ms_shader_index(shader, MS_TYPE_FLOAT, load(x), input("n")), "-", input("a")));
  ms_shader_store(shader, x, integer(5), NULL, input("b"));
  store(x, typed(MS_TYPE_VEC3, input("M"), "*", load(x)));
  output("vec3", region_giving(x));
  assert_body("vec3 x = v;\nx.zx *= a;\nx.y = x.x + a;\nx[n] -= a;\nx[2] = b;\nx = M * x;\no = x;");
}

static void a_variable_that_is_never_stored_to_folds_like_its_value(void **state) {
  (void)state;
  begin(true);
  ms_variable two = region_with(number(2), "two");
  ms_variable wave = ms_shader_variable(shader, sine(input("a")), "wave");
  output("float", ms_shader_region_end(shader, op(square(load(two)), "+", load(wave))));
  assert_body("float wave = sin(a);\no = 4.0 + wave;");
}

static void what_nothing_reaches_is_left_out(void **state) {
  (void)state;
  begin(true);
  ms_variable x = region_with(input("a"), "x");
  ms_variable unread = ms_shader_variable(shader, input("b"), "unread");
  ms_shader_loop(shader, integer(0), input("n"));
  ms_shader_if(shader, input("p"));
  add_to(unread, load(x));
  ms_shader_break(shader);
  store(x, input("b"));
  ms_shader_end(shader);
  ms_shader_end(shader);
  ms_shader_if(shader, less(number(1), number(0)));
  store(x, input("b"));
  ms_shader_else(shader);
  add_to(x, input("c"));
  ms_shader_end(shader);
  output("float", region_giving(x));
  assert_body("float x = a;\nx += c;\no = x;");
}

static void else_if_chains_are_flat(void **state) {
  (void)state;
  begin(true);
  ms_variable x = region_with(input("a"), "x");
  ms_shader_if(shader, input("p"));
  store(x, number(1));
  ms_shader_else(shader);
  ms_shader_if(shader, less(load(x), input("b")));
  store(x, number(2));
  ms_shader_else(shader);
  ms_shader_if(shader, less(input("b"), input("c")));
  ms_shader_else(shader);
  store(x, number(3));
  for (int i = 0; i < 3; i++) {
    ms_shader_end(shader);
  }
  output("float", region_giving(x));
  assert_body("float x = a;\n"
              "if (p) {\n"
              "  x = 1.0;\n"
              "} else if (x < b) {\n"
              "  x = 2.0;\n"
              "} else if (!(b < c)) {\n"
              "  x = 3.0;\n"
              "}\n"
              "o = x;");
}

static void a_region_runs_where_the_outer_variable_that_it_reads_allows(void **state) {
  (void)state;
  begin(true);
  ms_variable x = region_with(input("a"), "x");
  ms_shader_loop(shader, integer(0), input("n"));
  ms_variable y = region_with(input("b"), "y");
  add_to(y, load(x));
  ms_value inner = region_giving(y);
  store(x, input("c"));
  add_to(x, inner);
  ms_shader_end(shader);
  output("float", region_giving(x));
  assert_body("float x = a;\n"
              "for (int i = 0; i < n; i++) {\n"
              "  float t0 = x;\n"
              "  x = c;\n"
              "  float y = b;\n"
              "  y += t0;\n"
              "  x += y;\n"
              "}\n"
              "o = x;");
}

static void an_effect_runs_once_and_unconditionally(void **state) {
  (void)state;
  begin(true);
  ms_value used = discarding_region(input("p"), input("a"));
  output("float", ms_shader_select(shader, input("q"), used, input("b"), true));
  ms_shader_effect(shader, MS_STAGE_FRAGMENT, used);
  ms_shader_effect(shader, MS_STAGE_FRAGMENT, discarding_region(input("q"), square(sine(input("c")))));
  assert_body("if (p) {\n  discard;\n}\nif (q) {\n  discard;\n}\no = q ? a : b;");
}

static void simplifying_never_loses_a_discard(void **state) {
  (void)state;
  begin(true);
  ms_value blended = CALL(MS_TYPE_FLOAT, "mix", input("a"), discarding_region(input("p"), number(1)), number(0));
  ms_value joined = CONSTRUCT(MS_TYPE_VEC2, input("b"), discarding_region(input("q"), number(2)));
  output("float", op(blended, "+", swizzle(joined, "x")));
  assert_int_equal(occurrences(source(MS_STAGE_FRAGMENT), "discard;"), 2);
  expect_valid();
}

static void reports_a_discard_in_the_vertex_stage(void **state) {
  (void)state;
  begin(true);
  place_vertex(discarding_region(input("p"), input("w")));
  assert_null(ms_shader_source(shader, MS_STAGE_VERTEX, &options));
  assert_message_has("vertex stage");
}

static void reports_a_load_that_is_used_outside_its_block(void **state) {
  (void)state;
  for (int loads_late = 0; loads_late < 2; loads_late++) {
    begin(true);
    ms_shader_region_begin(shader);
    ms_shader_if(shader, input("p"));
    ms_variable x = ms_shader_variable(shader, input("a"), "x");
    add_to(x, input("b"));
    ms_value inside = load(x);
    ms_shader_end(shader);
    output("float", ms_shader_region_end(shader, loads_late ? load(x) : inside));
    assert_null(ms_shader_source(shader, MS_STAGE_FRAGMENT, &options));
    assert_message_has("outside the block");
  }
}

// Checks that the text grows in step with the graph, and neither nests nor stretches without bound.
static void assert_compact(int steps, size_t most_a_step) {
  const char *text = source(MS_STAGE_FRAGMENT);
  assert_in_range(strlen(text), steps, most_a_step * (size_t)steps);
  int depth = 0;
  for (int column = 0; *text; text++) {
    column = *text == '\n' ? 0 : column + 1;
    depth += (*text == '{') - (*text == '}');
    assert_true(column < 200 && depth < 36);
  }
}

static void long_chains_compile(void **state) {
  (void)state;
  begin(true);
  ms_value x = input("a");
  for (int i = 0; i < 100000; i++) {
    x = i % 2 ? sine(x) : op(input("b"), "-", x);
  }
  output("float", x);
  assert_compact(100000, 10);
  assert_int_equal(occurrences(source(MS_STAGE_FRAGMENT), "sin("), 50000);
}

static void long_chains_of_selects_and_regions_compile(void **state) {
  (void)state;
  begin(true);
  ms_value x = input("a");
  for (int i = 0; i < 10000; i++) {
    x = ms_shader_select(shader, less(input("b"), number(i)), sine(x), input("c"), true);
  }
  for (int i = 0; i < 10000; i++) {
    ms_variable y = region_with(input("b"), "y");
    ms_shader_if(shader, input("p"));
    add_to(y, x);
    ms_shader_end(shader);
    x = region_giving(y);
  }
  output("float", x);
  assert_compact(20000, 400);
  assert_int_equal(occurrences(source(MS_STAGE_FRAGMENT), "if (p)"), 10000);
}

static void a_deep_diamond_is_one_line_a_level(void **state) {
  (void)state;
  begin(true);
  ms_value x = input("a");
  for (int i = 0; i < 60; i++) {
    x = op(sine(x), "+", square(x));
  }
  output("float", x);
  assert_int_equal(occurrences(source(MS_STAGE_FRAGMENT), "sin("), 60);
  expect_valid();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shader_test(a_value_sinks_to_the_branch_that_uses_it),
      shader_test(a_value_stays_out_of_loops_that_it_does_not_depend_on),
      shader_test(a_derivative_leaves_its_branch_even_when_it_reads_a_variable),
      shader_test(a_region_that_takes_derivatives_leaves_its_branch),
      shader_test(a_derivative_is_never_short_circuited),
      shader_test(a_select_branches_only_when_a_side_has_work),
      shader_test(a_select_without_branches_evaluates_both_sides),
      shader_test(a_load_is_copied_when_a_store_comes_before_its_use),
      shader_test(a_loop_cannot_change_its_bound_or_an_earlier_load),
      shader_test(stores_to_parts_are_compound_where_they_can_be),
      shader_test(a_variable_that_is_never_stored_to_folds_like_its_value),
      shader_test(what_nothing_reaches_is_left_out),
      shader_test(else_if_chains_are_flat),
      shader_test(a_region_runs_where_the_outer_variable_that_it_reads_allows),
      shader_test(an_effect_runs_once_and_unconditionally),
      shader_test(simplifying_never_loses_a_discard),
      shader_test(reports_a_discard_in_the_vertex_stage),
      shader_test(reports_a_load_that_is_used_outside_its_block),
      shader_test(long_chains_compile),
      shader_test(long_chains_of_selects_and_regions_compile),
      shader_test(a_deep_diamond_is_one_line_a_level),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
