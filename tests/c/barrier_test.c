// Software drivers forgive a missing barrier, so random uses are checked against what the specification asks for.
#include "core/hash.h"
#include "gpu/gl/barrier.h"

#include "support.h"

#include <glad/gl.h>

enum { IMAGES = 5 };

static const GLbitfield NEEDED[GL_USE_COUNT] = {
    [GL_USE_SAMPLING] = GL_TEXTURE_FETCH_BARRIER_BIT,
    [GL_USE_STORAGE_BLOCK] = GL_SHADER_STORAGE_BARRIER_BIT,
    [GL_USE_IMAGE_UNIT] = GL_SHADER_IMAGE_ACCESS_BARRIER_BIT,
    [GL_USE_TRANSFER] = GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT,
};

// For each image, the bits that have been issued since it was last written by a kernel, and since it was last used.
static GLbitfield since_write[IMAGES], since_use[IMAGES];
static int barriers;

static void GLAD_API_PTR note_barrier(GLbitfield bits) {
  barriers++;
  for (int i = 0; i < IMAGES; i++) {
    since_write[i] |= bits;
    since_use[i] |= bits;
  }
}

static int start(void **state) {
  (void)state;
  glad_glMemoryBarrier = note_barrier;
  note_barrier(GL_ALL_BARRIER_BITS);
  barriers = 0;
  return 0;
}

static uint32_t below(uint64_t *seed, uint32_t bound) {
  return (uint32_t)((*seed = hash_bytes(seed, sizeof *seed, 0)) % bound);
}

static void check_use(int image, gl_use use, bool is_written) {
  assert_int_equal((is_written ? since_use : since_write)[image] & NEEDED[use], NEEDED[use]);
}

// It samples, reads, writes or leaves alone each image.
static void dispatch_at_random(uint64_t *seed, gl_hazards hazards[IMAGES]) {
  enum { SAMPLES, READS, WRITES, ROLES = 6 };
  uint32_t roles[IMAGES];
  gl_use uses[IMAGES];
  for (int i = 0; i < IMAGES; i++) {
    roles[i] = below(seed, ROLES);
    uses[i] = roles[i] == SAMPLES ? GL_USE_SAMPLING : i % 2 ? GL_USE_STORAGE_BLOCK : GL_USE_IMAGE_UNIT;
    if (roles[i] == SAMPLES) {
      gl_barrier_before(&hazards[i], uses[i]);
    } else if (roles[i] <= WRITES) {
      gl_barrier_note_binding(&hazards[i], uses[i], roles[i] == WRITES);
    }
  }
  gl_barrier_before_dispatch();
  for (int i = 0; i < IMAGES; i++) {
    if (roles[i] <= WRITES) {
      check_use(i, uses[i], roles[i] == WRITES);
      since_use[i] = 0;
      since_write[i] = roles[i] == WRITES ? 0 : since_write[i];
    }
  }
}

static void every_conflict_has_its_barrier(void **state) {
  (void)state;
  gl_hazards hazards[IMAGES] = {0};
  uint64_t seed = 1;
  for (int step = 0; step < 100000; step++) {
    if (below(&seed, 2)) {
      dispatch_at_random(&seed, hazards);
      continue;
    }
    int image = (int)below(&seed, IMAGES);
    gl_use use = below(&seed, 2) ? GL_USE_SAMPLING : GL_USE_TRANSFER;
    gl_barrier_before(&hazards[image], use);
    check_use(image, use, false);
    since_use[image] = 0;
  }
}

static void what_does_not_conflict_has_none(void **state) {
  (void)state;
  gl_hazards shared = {0};
  gl_hazards own[3] = {0};
  for (size_t i = 0; i < COUNT_OF(own); i++) {
    gl_barrier_before(&shared, GL_USE_SAMPLING);
    gl_barrier_note_binding(&shared, GL_USE_STORAGE_BLOCK, false);
    gl_barrier_note_binding(&own[i], GL_USE_STORAGE_BLOCK, true);
    gl_barrier_before_dispatch();
  }
  assert_int_equal(barriers, 0);
  for (size_t i = 0; i < COUNT_OF(own); i++) {
    gl_barrier_before(&own[i], GL_USE_SAMPLING);
  }
  assert_int_equal(barriers, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(every_conflict_has_its_barrier, start),
      cmocka_unit_test_setup(what_does_not_conflict_has_none, start),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
