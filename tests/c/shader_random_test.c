// Random programs of ints, whose GLSL is also C. Each is evaluated directly, and compared with its compiled text.
#include "shader_support.h"

#include <dlfcn.h>

enum { PROGRAMS = 200, MAX_TERMS = 4096, MAX_COST = 3000, MAX_LEVEL = 6, RUNS = 6, DISCARDED = 123456789 };

typedef enum kind {
  CONSTANT,
  INPUT,
  BINARY,
  NEGATE,
  DERIVATIVE,
  SELECT,
  REGION,
  COUNTER,
  LOAD,
  VARIABLE,
  STORE,
  IF,
  LOOP,
  BREAK,
  CONTINUE,
  DISCARD,
} kind;

// A value or a statement.
typedef struct term {
  kind kind;
  int32_t number; // a constant, an input or an operator
  struct term *a, *b, *c, *body, *otherwise, *next;
  int32_t id;
  unsigned levels; // a bit for each open block whose loads or counter it needs
  int cost;
  int32_t held; // by a variable, load or counter, while it is evaluated
} term;

typedef struct term_list {
  term *items[MAX_TERMS];
  int count;
} term_list;

typedef struct place {
  int level;
  int first_variable; // of the open region
  bool in_loop, may_discard;
} place;

static const char *const operators[] = {"+", "-", "*", "^", "&", "|", "<", "==", "&&", "||"};
enum { ADD, MULTIPLY = 2, BIT_AND = 4, LESS = 6, EQUAL, AND, OR };

static struct {
  uint64_t state;
  term terms[MAX_TERMS];
  int count;
  term_list values, variables;
  int32_t inputs[3];
} world;

static int pick(int below) {
  world.state = world.state * 6364136223846793005U + 1442695040888963407U;
  return (int)((world.state >> 33U) % (unsigned)below);
}

static term *add(term made) {
  assert_true(world.count < MAX_TERMS);
  const term *needs[] = {made.a, made.b, made.c};
  made.cost++;
  for (size_t i = 0; i < COUNT_OF(needs); i++) {
    made.levels |= needs[i] ? needs[i]->levels : 0;
    made.cost += needs[i] && needs[i]->kind < COUNTER ? needs[i]->cost : 0;
  }
  world.terms[world.count] = made;
  return &world.terms[world.count++];
}

static term *offer(term *value) {
  if (value->cost < MAX_COST) {
    world.values.items[world.values.count++] = value;
  }
  return value;
}

static term *make_constant(int number) {
  return add((term){CONSTANT, number, .id = integer(number)});
}

static term *make_binary(int op, term *a, term *b) {
  ms_value id = ms_shader_operator(shader, op < LESS ? MS_TYPE_INT : MS_TYPE_BOOL, operators[op], a->id, b->id);
  return add((term){BINARY, op, a, b, .id = id});
}

static term *make_value(place at, int depth);
static term *make_block(place at, term *owner);

static term *make_condition(place at, int depth) {
  bool is_logical = pick(6) == 0;
  term *a = is_logical ? make_condition(at, 0) : make_value(at, depth);
  term *b = is_logical ? make_condition(at, 0) : make_value(at, 0);
  return make_binary((is_logical ? AND : LESS) + (pick(3) == 0), a, b);
}

// Forgets what cannot be used once the block at this level has ended.
static void close_level(int level) {
  term_list *lists[] = {&world.values, &world.variables};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    int kept = 0;
    for (int k = 0; k < lists[i]->count; k++) {
      if (!(lists[i]->items[k]->levels >> level)) {
        lists[i]->items[kept++] = lists[i]->items[k];
      }
    }
    lists[i]->count = kept;
  }
}

static term *make_load(place at, term *variable) {
  term *load = add((term){LOAD, .body = variable, .levels = 1U << at.level});
  load->id = ms_shader_load(shader, variable->id);
  return offer(load);
}

// Depends on every bit of both values.
static term *blend(term *a, term *b) {
  return make_binary(ADD, make_binary(MULTIPLY, a, make_constant(31)), b);
}

static term *make_region(place at, bool may_discard) {
  place inside = {at.level + 1, world.variables.count, false, may_discard};
  term region = {.kind = REGION};
  ms_shader_region_begin(shader);
  region.body = make_block(inside, &region);
  region.a = make_value(inside, 1);
  // The result takes in every variable, so that no wrong store goes unseen.
  term **end = &region.body;
  for (int i = inside.first_variable; i < world.variables.count; i++) {
    while (*end) {
      end = &(*end)->next;
    }
    *end = make_load(inside, world.variables.items[i]);
    region.a = blend(region.a, *end);
  }
  region.id = ms_shader_region_end(shader, region.a->id);
  close_level(inside.level);
  term *made = add(region);
  made->levels &= (1U << inside.level) - 1;
  return made;
}

static term *make_leaf(void) {
  if (world.values.count && pick(6)) {
    int recent = world.values.count < 5 || pick(3) == 0 ? world.values.count : 5;
    return world.values.items[world.values.count - 1 - pick(recent)];
  }
  static const char *const names[] = {"in0", "in1", "in2"};
  int input = pick(5);
  return input < 3 ? add((term){INPUT, input, .id = ms_shader_symbol(shader, MS_TYPE_INT, names[input], 0)})
                   : make_constant(pick(6) - 2);
}

static term *make_value(place at, int depth) {
  int choice = pick(12);
  if (depth == 0 || choice == 0) {
    return make_leaf();
  }
  if (choice == 1 && at.level < MAX_LEVEL && world.count < 200) {
    return offer(make_region(at, false));
  }
  term *a = choice < 4 ? make_condition(at, depth - 1) : make_value(at, depth - 1);
  if (choice == 4) {
    return offer(add((term){NEGATE, .a = a, .id = ms_shader_operator(shader, MS_TYPE_INT, "-", a->id, 0)}));
  }
  if (choice == 5) {
    ms_value id = ms_shader_call(shader, MS_TYPE_INT, "slope", &a->id, 1, true, 0);
    return offer(add((term){DERIVATIVE, .a = a, .id = id}));
  }
  term *b = make_value(at, depth - 1);
  if (choice < 4) {
    term *c = make_value(at, depth - 1);
    return offer(add((term){SELECT, 0, a, b, c, .id = ms_shader_select(shader, a->id, b->id, c->id, pick(4))}));
  }
  term *made = offer(make_binary(pick(2) ? pick(3) : pick(LESS), a, b));
  if (pick(12) == 0) {
    made->id = ms_shader_name(shader, made->id, "named");
  }
  return made;
}

static term *make_nested(place at, term *owner) {
  at.level++;
  term *body = make_block(at, owner);
  close_level(at.level);
  return body;
}

static term *make_if(place at) {
  term *made = add((term){IF, .a = make_condition(at, 1)});
  ms_shader_if(shader, made->a->id);
  made->body = make_nested(at, made);
  if (pick(2)) {
    ms_shader_else(shader);
    made->otherwise = make_nested(at, made);
  }
  ms_shader_end(shader);
  return made;
}

static term *make_loop(place at) {
  term *from = make_constant(pick(3) - 2);
  term *limit = make_value(at, 1);
  term *made = add((term){LOOP, .a = from, .b = make_binary(BIT_AND, limit, make_constant(3))});
  made->id = ms_shader_loop(shader, from->id, made->b->id);
  offer(add((term){COUNTER, .body = made, .id = made->id, .levels = 2U << at.level}));
  at.in_loop = true;
  made->body = make_nested(at, made);
  made->cost *= 5;
  ms_shader_end(shader);
  return made;
}

static term *make_jump(place at) {
  if (at.in_loop) {
    bool breaks = pick(2);
    (breaks ? ms_shader_break : ms_shader_continue)(shader);
    return add((term){.kind = breaks ? BREAK : CONTINUE});
  }
  ms_shader_discard(shader);
  return add((term){.kind = DISCARD});
}

// Mostly a load and then a store that keeps a trace of it.
static term *make_store(place at, term *variable) {
  term *value = make_value(at, pick(3));
  term *before = pick(5) ? make_load(at, variable) : NULL;
  term *made = add((term){STORE, .a = before ? blend(value, before) : value, .body = variable});
  store(variable->id, made->a->id);
  if (before) {
    before->next = made;
  }
  return before ? before : made;
}

static term *make_statement(place at, bool is_last) {
  int own = world.variables.count - at.first_variable;
  int choice = pick(12);
  if (!own || choice == 0) {
    term *made = add((term){VARIABLE, .a = make_value(at, 1), .levels = 1U << at.level});
    made->id = ms_shader_variable(shader, made->a->id, pick(2) ? "x" : NULL);
    return world.variables.items[world.variables.count++] = made;
  }
  if (choice < 5 && at.level < MAX_LEVEL && world.count < 300) {
    return choice < 3 ? make_if(at) : make_loop(at);
  }
  if (choice == 5 && (at.in_loop || at.may_discard) && (is_last || pick(4) == 0)) {
    return make_jump(at);
  }
  term *variable = world.variables.items[at.first_variable + pick(own)];
  return choice < 7 ? make_load(at, variable) : make_store(at, variable);
}

static term *make_block(place at, term *owner) {
  term *first = NULL;
  term **link = &first;
  int count = owner->kind == REGION ? 3 + pick(6) : pick(6);
  for (int i = 0; i < count; i++) {
    *link = make_statement(at, i == count - 1);
    for (; *link; link = &(*link)->next) {
      owner->levels |= (*link)->levels;
      owner->cost += (*link)->cost;
    }
  }
  return first;
}

static int32_t evaluate(const term *value);

static int32_t evaluate_binary(const term *value) {
  uint32_t a = (uint32_t)evaluate(value->a);
  uint32_t b = (uint32_t)evaluate(value->b);
  uint32_t results[] = {a + b, a - b, a * b, a ^ b, a & b, a | b, (int32_t)a < (int32_t)b, a == b, a && b, a || b};
  return (int32_t)results[value->number];
}

// Returns the jump that ended the statements, or CONSTANT for none.
static kind run(term *statement) {
  kind jump = CONSTANT;
  for (; statement && !jump; statement = statement->next) {
    if (statement->kind >= BREAK) {
      jump = statement->kind;
    } else if (statement->kind == IF) {
      jump = run(evaluate(statement->a) ? statement->body : statement->otherwise);
    } else if (statement->kind == LOOP) {
      int32_t below = evaluate(statement->b);
      for (statement->held = evaluate(statement->a); statement->held < below && !jump; statement->held++) {
        jump = run(statement->body);
        jump = jump == CONTINUE ? CONSTANT : jump;
      }
      jump = jump == BREAK ? CONSTANT : jump;
    } else if (statement->kind == LOAD) {
      statement->held = statement->body->held;
    } else {
      (statement->kind == STORE ? statement->body : statement)->held = evaluate(statement->a);
    }
  }
  return jump;
}

static int32_t evaluate(const term *value) {
  switch (value->kind) {
  case CONSTANT:
    return value->number;
  case INPUT:
    return world.inputs[value->number];
  case BINARY:
    return evaluate_binary(value);
  case NEGATE:
    return (int32_t)(0 - (uint32_t)evaluate(value->a));
  case DERIVATIVE:
    return evaluate(value->a) ^ 5;
  case SELECT:
    return evaluate(evaluate(value->a) ? value->b : value->c);
  case REGION:
    run(value->body);
    return evaluate(value->a);
  case COUNTER:
    return value->body->held;
  default:
    return value->held;
  }
}

static void set_inputs(int run_index) {
  for (int i = 0; i < 3; i++) {
    world.inputs[i] = (run_index * (2 * i + 3) + i * i) % 7 - 2;
  }
}

// Writes the program as a C function, and gives what it should return for each set of inputs.
static void write_program(FILE *file, int index, int32_t expected[RUNS]) {
  memset(&world, 0, sizeof world);
  world.state = (uint64_t)(index / 2) * 0x9E3779B97F4A7C15U + 1;
  begin(index % 2);
  term *effect = pick(3) ? NULL : make_region((place){0}, true);
  if (effect) {
    ms_shader_effect(shader, MS_STAGE_FRAGMENT, effect->id);
  }
  term *first = offer(make_region((place){0}, false));
  term *result = make_binary(ADD, first, make_value((place){0}, 3));
  ms_shader_assign(shader, MS_STAGE_FRAGMENT, ms_shader_symbol(shader, MS_TYPE_INT, "*result", 0), result->id);
  fprintf(file, "void program%d(int in0, int in1, int in2, int *result) %s", index,
          strchr(source(MS_STAGE_FRAGMENT), '{'));
  for (int i = 0; i < RUNS; i++) {
    set_inputs(i);
    expected[i] = effect && run(effect->body) == DISCARD ? DISCARDED : evaluate(result);
  }
}

static void check_program(void *library, int index, const int32_t expected[RUNS]) {
  char name[32];
  snprintf(name, sizeof name, "program%d", index);
  void (*function)(int, int, int, int *) = NULL;
  *(void **)&function = dlsym(library, name);
  for (int i = 0; i < RUNS; i++) {
    int result = DISCARDED;
    set_inputs(i);
    function(world.inputs[0], world.inputs[1], world.inputs[2], &result);
    if (result != expected[i]) {
      fail_msg("program %d gives %d, not %d, in run %d", index, result, expected[i], i);
    }
  }
}

static void emitted_text_computes_what_was_built(void **state) {
  (void)state;
  static int32_t expected[2 * PROGRAMS][RUNS];
  FILE *file = fopen("programs.c", "w");
  assert_non_null(file);
  fputs("#include <stdbool.h>\n#define discard return\n#define slope(x) ((x) ^ 5)\n"
        "static int mix(int a, int b, bool c) { return c ? b : a; }\n",
        file);
  for (int i = 0; i < 2 * PROGRAMS; i++) {
    write_program(file, i, expected[i]);
  }
  assert_int_equal(fclose(file), 0);
  assert_true(run_program(
      (const char *[]){"cc", "-fwrapv", "-w", "-shared", "-fPIC", "programs.c", "-o", "programs.so", NULL}));
  void *library = dlopen("./programs.so", RTLD_NOW);
  assert_non_null(library);
  for (int i = 0; i < 2 * PROGRAMS; i++) {
    check_program(library, i, expected[i]);
  }
  dlclose(library);
}

int main(void) {
  const struct CMUnitTest tests[] = {scratch_test(emitted_text_computes_what_was_built)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
