#include "shader_support.h"

#include <float.h>
#include <math.h>

#define FLOAT MS_TYPE_FLOAT
#define INT MS_TYPE_INT
#define VEC2 MS_TYPE_VEC2
#define VEC3 MS_TYPE_VEC3

static ms_value integers(double left, const char *symbol, double right) {
  return typed(INT, integer(left), symbol, integer(right));
}

static void folds_operators_in_32_bits(void **state) {
  (void)state;
  begin(true);
  assert_prints("float", op(number(16777216), "+", number(1)), "16777216.0");
  assert_prints("float", op(number(1), "/", number(3)), "0.33333334");
  assert_prints("int", integers(2147483647, "+", 2), "-2147483647");
  assert_prints("int", integers(-7, "/", 2), "-3");
  assert_prints("int", integers(-8, ">>", 1), "-4");
  assert_prints("uint", typed(MS_TYPE_UINT, CONSTANT_OF(MS_TYPE_UINT, 4294967295.0), ">>", integer(28)), "15u");
  assert_prints("bool", less(integer(-1), integer(0)), "true");
  assert_prints("bool", typed(MS_TYPE_BOOL, CONSTANT_OF(VEC2, 1, 2), "!=", CONSTANT_OF(VEC2, 1, 3)), "true");
  assert_prints("vec2", typed(VEC2, number(2), "-", CONSTANT_OF(VEC2, 1, 5)), "vec2(1.0, -3.0)");
}

static void multiplies_constant_matrices_in_order(void **state) {
  (void)state;
  begin(true);
  assert_prints("vec2", typed(VEC2, CONSTANT_OF(MS_TYPE_MAT2, 1, 2, 3, 4), "*", CONSTANT_OF(VEC2, 1, 10)),
                "vec2(31.0, 42.0)");
  assert_prints("vec2", typed(VEC2, CONSTANT_OF(VEC2, 1, 10), "*", CONSTANT_OF(MS_TYPE_MAT2, 1, 2, 3, 4)),
                "vec2(21.0, 43.0)");
  assert_prints("mat2",
                typed(MS_TYPE_MAT2, CONSTANT_OF(MS_TYPE_MAT2, 1, 2, 3, 4), "*", CONSTANT_OF(MS_TYPE_MAT2, 0, 1, 1, 0)),
                "mat2(3.0, 4.0, 1.0, 2.0)");
}

static void folds_constructors_and_conversions(void **state) {
  (void)state;
  begin(true);
  assert_prints("int", CONSTRUCT(INT, number(-2.75)), "-2");
  assert_prints("uint", CONSTRUCT(MS_TYPE_UINT, integer(-1)), "4294967295u");
  assert_prints("vec3", CONSTRUCT(VEC3, CONSTANT_OF(MS_TYPE_BVEC2, 1, 0), integer(7)), "vec3(1.0, 0.0, 7.0)");
  assert_prints("mat3", CONSTRUCT(MS_TYPE_MAT3, number(2)), "mat3(2.0)");
  assert_prints("mat3", CONSTRUCT(MS_TYPE_MAT3, CONSTANT_OF(MS_TYPE_MAT2, 2, 3, 4, 5)),
                "mat3(2.0, 3.0, 0.0, 4.0, 5.0, 0.0, 0.0, 0.0, 1.0)");
  assert_prints("mat2", CONSTANT_OF(MS_TYPE_MAT2, 1, 1, 1, 1), "mat2(1.0, 1.0, 1.0, 1.0)");
}

static void folds_glsl_functions_but_not_a_users_own(void **state) {
  (void)state;
  begin(true);
  assert_prints("float", CALL(FLOAT, "pow", number(2), number(10)), "1024.0");
  assert_prints("float", CALL(FLOAT, "mod", number(-1), number(3)), "2.0");
  assert_prints("vec2", CALL(VEC2, "clamp", CONSTANT_OF(VEC2, -1, 2), number(0), number(1)), "vec2(0.0, 1.0)");
  assert_prints("vec2", CALL(VEC2, "normalize", CONSTANT_OF(VEC2, 3, 4)), "vec2(0.6, 0.8)");
  assert_prints("vec3", CALL(VEC3, "cross", CONSTANT_OF(VEC3, 1, 0, 0), CONSTANT_OF(VEC3, 0, 1, 0)),
                "vec3(0.0, 0.0, 1.0)");
  assert_prints("int", CALL(INT, "max", integer(-3), integer(2)), "2");
  assert_prints("bvec2", CALL(MS_TYPE_BVEC2, "lessThan", CONSTANT_OF(VEC2, 1, 3), CONSTANT_OF(VEC2, 2, 2)),
                "bvec2(true, false)");
  ms_declaration own = ms_shader_declare(shader, "float dot(float x) { return x; }", NULL, 0);
  assert_prints("float", ms_shader_call(shader, FLOAT, "dot", VALUES(number(3)), false, own), "dot(3.0)");
}

static void leaves_undefined_and_infinite_results_to_the_gpu(void **state) {
  (void)state;
  begin(true);
  assert_prints("float", op(number(1), "/", number(0)), "1.0 / 0.0");
  assert_prints("float", op(number(1e30), "*", number(1e30)), "1e30 * 1e30");
  assert_prints("float", CALL(FLOAT, "sqrt", number(-1)), "sqrt(-1.0)");
  assert_prints("float", CALL(FLOAT, "pow", number(-2), number(2)), "pow(-2.0, 2.0)");
  assert_prints("vec2", CALL(VEC2, "normalize", CONSTANT_OF(VEC2, 0, 0)), "normalize(vec2(0.0))");
  assert_prints("int", integers(1, "<<", 32), "1 << 32");
  assert_prints("int", integers(-7, "%", 2), "-7 % 2");
  assert_prints("int", integers(-2147483648.0, "/", -1), "(-2147483647 - 1) / -1");
  assert_prints("int", CONSTRUCT(INT, number(3e9)), "int(3e9)");
  assert_prints("float", op(input("a"), "*", number(0)), "a * 0.0");
}

static void integer_division_by_zero_still_compiles(void **state) {
  (void)state;
  begin(true);
  output("int", integers(1, "/", 0));
  assert_body("int t0 = 0;\no = 1 / t0;");
}

static void drops_neutral_operands_and_keeps_the_type(void **state) {
  (void)state;
  begin(true);
  assert_prints("float", op(op(op(number(1), "*", input("a")), "+", number(0)), "/", number(1)), "a");
  assert_prints("float", op(number(0), "-", input("a")), "0.0 - a");
  assert_prints("float", op(op(input("a"), "-", 0), "-", 0), "a");
  assert_prints("vec3", typed(VEC3, input("a"), "*", CONSTANT_OF(VEC3, 1, 1, 1)), "vec3(a)");
  assert_prints("vec3", typed(VEC3, input("M"), "*", CONSTANT_OF(VEC3, 1, 1, 1)), "M * vec3(1.0)");
  assert_prints("vec3", CALL(VEC3, "mix", input("u"), input("v"), number(1)), "v");
  assert_prints("vec3", CALL(VEC3, "mix", input("u"), input("v"), number(0)), "u");
  assert_prints("bool", typed(MS_TYPE_BOOL, input("p"), "&&", CONSTANT_OF(MS_TYPE_BOOL, 0)), "false");
  assert_prints("float", ms_shader_select(shader, less(number(2), number(1)), input("a"), input("b"), true), "b");
}

static void sees_through_swizzles_and_constructors(void **state) {
  (void)state;
  begin(true);
  assert_prints("vec2", swizzle(CONSTANT_OF(VEC3, 1, 2, 3), "zx"), "vec2(3.0, 1.0)");
  assert_prints("vec2", swizzle(swizzle(input("w"), "wzy"), "zx"), "w.yw");
  assert_prints("vec3", swizzle(swizzle(input("v"), "zyx"), "zyx"), "v");
  assert_prints("vec3", swizzle(CONSTRUCT(MS_TYPE_VEC4, input("v"), number(1)), "xyz"), "v");
  assert_prints("vec3", swizzle(CONSTRUCT(MS_TYPE_VEC4, input("v"), input("a")), "wzx"), "vec3(a, v.zx)");
  assert_prints("vec3", CONSTRUCT(VEC3, swizzle(input("w"), "w"), swizzle(input("w"), "xy")), "w.wxy");
  assert_prints("vec3", CONSTRUCT(VEC3, input("a"), input("a"), input("a")), "vec3(a)");
  assert_prints("float", swizzle(CONSTRUCT(VEC2, input("n"), input("a")), "x"), "vec2(n, a).x");
  assert_prints("vec2", swizzle(input("a"), "xx"), "vec2(a)");
  assert_prints("vec3",
                ms_shader_index(shader, VEC3, CONSTRUCT(MS_TYPE_MAT3, input("u"), input("v"), input("u")), integer(1)),
                "v");
}

static void constant_indices_out_of_range_still_compile(void **state) {
  (void)state;
  begin(true);
  assert_prints("float", ms_shader_index(shader, FLOAT, input("v"), integer(7)), "v.z");
  assert_prints("vec3", ms_shader_index(shader, VEC3, input("M"), integer(-1)), "M[0]");

  begin(false);
  region_with(number(0), NULL);
  assert_prints("float", ms_shader_index(shader, FLOAT, input("v"), ms_shader_region_end(shader, integers(3, "+", 4))),
                "v[clamp(3 + 4, 0, 2)]");
}

static void folds_nothing_with_the_optimiser_off(void **state) {
  (void)state;
  begin(false);
  assert_prints("float", op(op(sine(number(0)), "*", number(1)), "+", swizzle(swizzle(input("v"), "zy"), "x")),
                "sin(0.0) * 1.0 + v.zy.x");
}

static void prints_the_shortest_literals(void **state) {
  (void)state;
  begin(true);
  assert_prints("vec4", CONSTANT_OF(MS_TYPE_VEC4, 0.1, 1200, 0.00025, -0.0), "vec4(0.1, 1200.0, 0.00025, -0.0)");
  assert_prints("vec3", CONSTANT_OF(VEC3, 1e-7, FLT_MAX, M_PI), "vec3(1e-7, 3.4028235e38, 3.1415927)");
  assert_prints("vec2", CONSTANT_OF(VEC2, -INFINITY, NAN),
                "vec2(uintBitsToFloat(0xFF800000u), uintBitsToFloat(0x7FC00000u))");
  begin(false);
  assert_prints("float", op(op(number(-2), "-", 0), "-", number(-1)), "-(-2.0) - -1.0");
}

static void every_literal_reads_back_exactly(void **state) {
  (void)state;
  for (uint32_t bits = 1; bits < 0x7F800000U; bits += 1000003) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    begin(true);
    output("float", number(value));
    const char *literal = strstr(source(MS_STAGE_FRAGMENT), "o = ") + strlen("o = ");
    assert_true(strtof(literal, NULL) == value);
    assert_non_null(strpbrk(literal, ".e"));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shader_test(folds_operators_in_32_bits),
      shader_test(multiplies_constant_matrices_in_order),
      shader_test(folds_constructors_and_conversions),
      shader_test(folds_glsl_functions_but_not_a_users_own),
      shader_test(leaves_undefined_and_infinite_results_to_the_gpu),
      shader_test(integer_division_by_zero_still_compiles),
      shader_test(drops_neutral_operands_and_keeps_the_type),
      shader_test(sees_through_swizzles_and_constructors),
      shader_test(constant_indices_out_of_range_still_compile),
      shader_test(folds_nothing_with_the_optimiser_off),
      shader_test(prints_the_shortest_literals),
      shader_test(every_literal_reads_back_exactly),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
