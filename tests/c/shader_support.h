// Shorthand for building one shader at a time, and assertions on its text.
#pragma once

#include "core/memory.h"
#include "os/file.h"
#include "shader/api.h"

#include "scratch.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#define VALUES(...) (ms_value[]){__VA_ARGS__}, COUNT_OF(((ms_value[]){__VA_ARGS__}))
#define CALL(type, name, ...) ms_shader_call(shader, type, name, VALUES(__VA_ARGS__), false, 0)
#define CONSTRUCT(type, ...) ms_shader_construct(shader, type, VALUES(__VA_ARGS__))
#define CONSTANT_OF(type, ...) ms_shader_constant(shader, type, (double[]){__VA_ARGS__})

static ms_shader *shader;
static ms_emit_options options;

static inline void begin(bool optimise) {
  ms_shader_free(shader);
  shader = ms_shader_new(optimise);
  options = (ms_emit_options){0};
}

static inline ms_value number(double value) {
  return ms_shader_constant(shader, MS_TYPE_FLOAT, &value);
}

static inline ms_value integer(double value) {
  return ms_shader_constant(shader, MS_TYPE_INT, &value);
}

// A uniform, whose name gives its type.
static inline ms_value input(const char *name) {
  static const struct {
    const char *names;
    ms_type type;
  } kinds[] = {{"abc", MS_TYPE_FLOAT}, {"n", MS_TYPE_INT},  {"pq", MS_TYPE_BOOL},
               {"uv", MS_TYPE_VEC3},   {"w", MS_TYPE_VEC4}, {"MN", MS_TYPE_MAT3}};
  const char *text = "uniform float a, b, c; uniform int n; uniform bool p, q;\n"
                     "uniform vec3 u, v; uniform vec4 w; uniform mat3 M, N;";
  size_t kind = 0;
  while (!strchr(kinds[kind].names, name[0])) {
    kind++;
  }
  return ms_shader_symbol(shader, kinds[kind].type, name, ms_shader_declare(shader, text, NULL, 0));
}

static inline ms_value typed(ms_type type, ms_value left, const char *symbol, ms_value right) {
  return ms_shader_operator(shader, type, symbol, left, right);
}

// An operator whose result is a float.
static inline ms_value op(ms_value left, const char *symbol, ms_value right) {
  return typed(MS_TYPE_FLOAT, left, symbol, right);
}

static inline ms_value less(ms_value left, ms_value right) {
  return typed(MS_TYPE_BOOL, left, "<", right);
}

static inline ms_value swizzle(ms_value vector, const char *components) {
  return ms_shader_swizzle(shader, vector, components);
}

static inline ms_value sine(ms_value x) {
  return CALL(MS_TYPE_FLOAT, "sin", x);
}

static inline ms_value slope(ms_value x) {
  return ms_shader_call(shader, MS_TYPE_FLOAT, "dFdx", &x, 1, true, 0);
}

static inline ms_value load(ms_variable variable) {
  return ms_shader_load(shader, variable);
}

static inline void store(ms_variable variable, ms_value value) {
  ms_shader_store(shader, variable, 0, NULL, value);
}

// Begins a region with one variable.
static inline ms_variable region_with(ms_value initial, const char *name) {
  ms_shader_region_begin(shader);
  return ms_shader_variable(shader, initial, name);
}

static inline ms_value region_giving(ms_variable variable) {
  return ms_shader_region_end(shader, load(variable));
}

// Assigns the value to `o`, a fragment-stage global of the GLSL type.
static inline void output(const char *type, ms_value value) {
  char text[32];
  snprintf(text, sizeof text, "%s o;", type);
  ms_value target = ms_shader_symbol(shader, MS_TYPE_VOID, "o", ms_shader_declare(shader, text, NULL, 0));
  ms_shader_assign(shader, MS_STAGE_FRAGMENT, target, value);
}

static inline void place_vertex(ms_value position) {
  ms_shader_assign(shader, MS_STAGE_VERTEX, ms_shader_builtin(shader, MS_BUILTIN_POSITION), position);
}

static inline const char *source(ms_stage stage) {
  const char *text = ms_shader_source(shader, stage, &options);
  if (!text) {
    assert_string_equal(ms_error_message(), "");
  }
  return text ? text : "";
}

// Whether the program ran and succeeded. What it prints goes to the file `log`.
static inline bool run_program(const char *const *words) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  int status = 0;
  bool started = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  return started && waitpid(child, &status, 0) == child && status == 0;
}

// A test's fragment stages are saved as files and validated together, since glslangValidator is slow to start.
static int unchecked_count;

static inline void save_for_validation(ms_stage stage, char name[32]) {
  snprintf(name, 32, "%d.%s", unchecked_count, stage == MS_STAGE_VERTEX ? "vert" : "frag");
  assert_true(file_write(name, source(stage), strlen(source(stage))));
}

static inline bool validate(const char *const *words) {
  bool valid = run_program(words);
  char *log = valid ? NULL : file_read("log", NULL);
  if (!valid) {
    print_error("glslangValidator failed: %s\n", log ? log : "");
  }
  free(log);
  return valid;
}

static inline void assert_stages_link(void) {
  char names[2][32];
  save_for_validation(MS_STAGE_VERTEX, names[0]);
  save_for_validation(MS_STAGE_FRAGMENT, names[1]);
  assert_true(validate((const char *[]){"glslangValidator", "-l", names[0], names[1], NULL}));
}

// The test fails at its end unless this fragment stage is valid GLSL.
static inline void expect_valid(void) {
  char name[32];
  save_for_validation(MS_STAGE_FRAGMENT, name);
  unchecked_count++;
}

static inline int validate_and_leave(void **state) {
  enum { MAX_FILES = 128 };
  static char names[MAX_FILES][32];
  const char *words[MAX_FILES + 2] = {"glslangValidator"};
  for (int i = 0; i < unchecked_count && i < MAX_FILES; i++) {
    snprintf(names[i], sizeof names[i], "%d.frag", i);
    words[i + 1] = names[i];
  }
  bool valid = !unchecked_count || (unchecked_count <= MAX_FILES && validate(words));
  unchecked_count = 0;
  return scratch_leave(state) || !valid;
}

#define shader_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, validate_and_leave)

// `expected` is the lines of main(), each without the indentation of main's own block.
static inline void assert_body(const char *expected) {
  const char *opening = "void main() {\n";
  char *body = memory_copy_string(strstr(source(MS_STAGE_FRAGMENT), opening) + strlen(opening));
  char *end = body;
  for (const char *at = body; *at != '}';) {
    assert_memory_equal(at, "  ", 2);
    size_t length = strcspn(at + 2, "\n") + 1;
    memmove(end, at + 2, length);
    end += length;
    at += length + 2;
  }
  *(end > body ? end - 1 : end) = '\0';
  assert_string_equal(body, expected);
  free(body);
  expect_valid();
}

// Checks the text of one expression, and begins the next shader.
static inline void assert_prints(const char *type, ms_value value, const char *expected) {
  char line[256];
  snprintf(line, sizeof line, "o = %s;", expected);
  output(type, value);
  assert_body(line);
  begin(true);
}

static inline int occurrences(const char *text, const char *part) {
  int count = 0;
  for (size_t length = strlen(part); *text; text++) {
    count += *text == *part && strncmp(text, part, length) == 0;
  }
  return count;
}

static inline void assert_has(ms_stage stage, const char *part) {
  if (!strstr(source(stage), part)) {
    assert_string_equal(source(stage), part);
  }
}
