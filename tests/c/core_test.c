// The hash table, the range allocator and reference counts.
#include "core/hash.h"
#include "core/map.h"
#include "core/ranges.h"
#include "core/resource.h"

#include "support.h"

#include <pthread.h>

static uint32_t next_random(uint64_t *seed) {
  return (uint32_t)(*seed = hash_bytes(seed, sizeof *seed, 0));
}

static void an_empty_map_has_nothing_to_read_or_remove(void **state) {
  (void)state;
  map table = {0};
  assert_int_equal(map_get_number(&table, 0), 0);
  assert_null(map_get_pointer(&table, 7));
  map_remove(&table, 7);
  map_clear(&table);
  map_set_pointer(&table, 0, &table);
  assert_ptr_equal(map_get_pointer(&table, 0), &table);
  map_clear(&table);
  assert_null(map_get_pointer(&table, 0));
  map_free(&table);
}

static void a_map_agrees_with_an_array_through_random_edits(void **state) {
  (void)state;
  enum { KEYS = 300 };
  uintptr_t model[KEYS] = {0};
  uint64_t seed = 1;
  map table = {0};
  for (uintptr_t step = 1; step <= 20000; step++) {
    uint32_t index = next_random(&seed) % KEYS;
    model[index] = next_random(&seed) % 2 ? step : 0;
    if (model[index]) {
      map_set_number(&table, hash_bytes(&index, sizeof index, 0), step);
    } else {
      map_remove(&table, hash_bytes(&index, sizeof index, 0));
    }
    size_t count = 0;
    for (uint32_t i = 0; i < KEYS; i++) {
      assert_int_equal(map_get_number(&table, hash_bytes(&i, sizeof i, 0)), model[i]);
      count += model[i] != 0;
    }
    assert_int_equal(table.count, count);
  }
  map_free(&table);
}

static void ranges_never_overlap_and_are_used_again(void **state) {
  (void)state;
  enum { HELD = 32, LONGEST = 200 };
  uint32_t starts[HELD] = {0};
  uint32_t lengths[HELD] = {0};
  uint64_t seed = 2;
  ranges space = {0};
  for (int step = 0; step < 20000; step++) {
    uint32_t slot = next_random(&seed) % HELD;
    ranges_give_back(&space, starts[slot], lengths[slot]);
    lengths[slot] = next_random(&seed) % LONGEST;
    assert_true(ranges_take(&space, lengths[slot], RANGE_MAX_END, &starts[slot]));
    uint32_t end = starts[slot] + lengths[slot];
    assert_true(end <= space.end);
    for (uint32_t other = 0; other < HELD; other++) {
      assert_true(other == slot || end <= starts[other] || starts[other] + lengths[other] <= starts[slot]);
    }
  }
  assert_true(space.end < HELD * LONGEST);
  for (uint32_t slot = 0; slot < HELD; slot++) {
    ranges_give_back(&space, starts[slot], lengths[slot]);
  }
  assert_int_equal(space.end, 0);
  map_free(&space.by_edge);
}

static void a_range_that_keeps_growing_uses_the_room_that_it_left(void **state) {
  (void)state;
  ranges space = {0};
  uint32_t start = 0;
  for (uint32_t length = 100; length <= 100000; length += 100) {
    uint32_t old_start = start;
    assert_true(ranges_take(&space, length, RANGE_MAX_END, &start));
    assert_true(space.end <= 4 * length);
    ranges_give_back(&space, old_start, length - 100);
  }
  ranges_give_back(&space, start, 100000);
  map_free(&space.by_edge);
}

static void a_range_wastes_at_most_an_eighth(void **state) {
  (void)state;
  for (uint32_t length = 1; length <= RANGE_MAX_END; length += length / 7 + 1) {
    ranges space = {0};
    uint32_t start = 1;
    assert_true(ranges_take(&space, length, RANGE_MAX_END, &start));
    assert_int_equal(start, 0);
    assert_in_range(space.end, length, length + length / 8);
  }
}

static void a_range_past_the_limit_is_refused_and_costs_nothing(void **state) {
  (void)state;
  ranges space = {0};
  uint32_t start = 0;
  assert_false(ranges_take(&space, UINT32_MAX, RANGE_MAX_END, &start));
  assert_true(ranges_take(&space, 10, 16, &start));
  assert_false(ranges_take(&space, 7, 16, &start));
  assert_true(ranges_take(&space, 6, 16, &start));
  assert_int_equal(start, 10);
}

static int destroyed;

static void count_destruction(void *self) {
  destroyed++;
  free(self);
}

static void a_dropped_resource_lasts_until_it_is_collected(void **state) {
  (void)state;
  void *shared = resource_new("test", sizeof(resource), count_destruction);
  void *holder = NULL;
  RESOURCE_ASSIGN(holder, shared);
  ms_resource_drop(shared);
  ms_resource_collect();
  RESOURCE_ASSIGN(holder, holder);
  ms_resource_drop(holder);
  assert_int_equal(destroyed, 0);
  ms_resource_collect();
  assert_int_equal(destroyed, 1);
}

static void *make_and_release(void *type) {
  for (int i = 0; i < 500000; i++) {
    resource_release(resource_new(type, sizeof(resource), free));
  }
  return NULL;
}

// The GPU's worker makes textures and targets of its own while the main thread does.
static void the_census_adds_up_across_threads(void **state) {
  (void)state;
  static char type[] = "shared";
  pthread_t other;
  assert_int_equal(pthread_create(&other, NULL, make_and_release, type), 0);
  void *kept = resource_new(type, sizeof(resource), free);
  make_and_release(type);
  pthread_join(other, NULL);
  const resource_count *count = resource_census(((resource *)kept)->type);
  assert_ptr_equal(count->type, type);
  assert_int_equal(count->alive, 1);
  resource_release(kept);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_empty_map_has_nothing_to_read_or_remove),
      cmocka_unit_test(a_map_agrees_with_an_array_through_random_edits),
      cmocka_unit_test(ranges_never_overlap_and_are_used_again),
      cmocka_unit_test(a_range_that_keeps_growing_uses_the_room_that_it_left),
      cmocka_unit_test(a_range_wastes_at_most_an_eighth),
      cmocka_unit_test(a_range_past_the_limit_is_refused_and_costs_nothing),
      cmocka_unit_test(a_dropped_resource_lasts_until_it_is_collected),
      cmocka_unit_test(the_census_adds_up_across_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
