// The bound on the size of the folder of program binaries.
#include "os/file.h"

#include "scratch.h"

#include <fcntl.h>
#include <sys/stat.h>

static void store(const char *name, time_t used) {
  const struct timespec times[2] = {{.tv_sec = used}, {.tv_sec = used}};
  assert_true(file_write(name, "0123456789", 10));
  assert_int_equal(utimensat(AT_FDCWD, name, times, 0), 0);
}

static void deletes_the_least_recently_used_until_the_rest_fit(void **state) {
  (void)state;
  store("a", 200);
  store("b", 300);
  store("c", 100);
  folder_trim(".", 30);
  assert_int_equal(scratch_count_files(), 3);
  folder_trim(".", 29);
  assert_int_equal(scratch_count_files(), 2);
  assert_int_not_equal(access("c", F_OK), 0);
  folder_trim(".", 10);
  assert_int_equal(scratch_count_files(), 1);
  assert_int_equal(access("b", F_OK), 0);
}

static void deletes_nothing_beyond_its_own_folder(void **state) {
  (void)state;
  assert_true(file_make_directory("cache/inner"));
  store("outside", 100);
  store("cache/inner/entry", 100);
  assert_int_equal(symlink("../outside", "cache/link"), 0);
  folder_trim("cache", 0);
  folder_trim("missing", 0);
  assert_int_equal(access("cache/link", F_OK), 0);
  assert_int_equal(access("cache/inner/entry", F_OK), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      scratch_test(deletes_the_least_recently_used_until_the_rest_fit),
      scratch_test(deletes_nothing_beyond_its_own_folder),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
