#include "os/file.h"

#include "scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static void assert_content(const char *path, const char *expected) {
  size_t size = 0;
  char *text = file_read(path, &size);
  assert_non_null(text);
  assert_string_equal(text, expected);
  assert_int_equal(size, strlen(expected));
  free(text);
}

static void reads_back_what_was_written(void **state) {
  (void)state;
  assert_true(file_write("note", "first", 5));
  assert_true(file_write("note", "2nd", 3));
  assert_content("note", "2nd");
  assert_true(file_write("note", "", 0));
  assert_content("note", "");
  assert_int_equal(scratch_count_files(), 1);
}

static void names_what_cannot_be_read(void **state) {
  (void)state;
  size_t size = 0;
  assert_null(file_read("gone", &size));
  assert_message_has("cannot read gone: No such file");
  assert_null(file_read(".", &size));
  assert_message_has("Is a directory");
}

static void refuses_a_huge_file_without_reading_it(void **state) {
  (void)state;
  assert_true(file_write("huge", "", 0));
  assert_int_equal(truncate("huge", (off_t)3 << 30U), 0);
  assert_null(file_read("huge", NULL));
  assert_message_has("limit of 2 GiB");
}

static void refuses_to_write_over_a_folder_or_into_a_missing_one(void **state) {
  (void)state;
  assert_true(file_make_directory("folder"));
  assert_false(file_write("folder", "x", 1));
  assert_message_has("cannot write folder: Is a directory");
  assert_false(file_write("gone/note", "x", 1));
  assert_message_has("cannot write gone/note: No such file");
  assert_int_equal(scratch_count_files(), 1);
}

static void a_failed_write_leaves_the_old_file_and_nothing_else(void **state) {
  (void)state;
  assert_true(file_write("note", "old", 3));
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 4, .rlim_max = usual.rlim_max});
  bool written = file_write("note", "far too long", 12);
  setrlimit(RLIMIT_FSIZE, &usual);
  assert_false(written);
  assert_content("note", "old");
  assert_int_equal(scratch_count_files(), 1);
}

static void keeps_the_permissions_of_the_file_it_replaces(void **state) {
  (void)state;
  assert_true(file_write("note", "old", 3));
  chmod("note", 0640);
  assert_true(file_write("note", "new", 3));
  struct stat status;
  stat("note", &status);
  assert_int_equal(status.st_mode & ACCESSPERMS, 0640);
}

static void writes_through_links(void **state) {
  (void)state;
  assert_true(file_make_directory("folder"));
  assert_int_equal(symlink("real", "folder/link"), 0);
  assert_true(file_write("folder/link", "made", 4));
  assert_content("folder/real", "made");
  assert_true(file_write("folder/link", "replaced", 8));
  assert_content("folder/real", "replaced");
  assert_int_equal(symlink("loop", "loop"), 0);
  assert_false(file_write("loop", "x", 1));
}

static void writes_into_a_pipe_without_replacing_it(void **state) {
  (void)state;
  assert_int_equal(mkfifo("pipe", 0600), 0);
  int reader = open("pipe", O_RDONLY | O_NONBLOCK);
  assert_true(file_write("pipe", "flow", 4));
  char text[8] = "";
  assert_int_equal(read(reader, text, sizeof text), 4);
  assert_string_equal(text, "flow");
  close(reader);
}

static void appends_to_a_redirected_standard_output(void **state) {
  (void)state;
  int usual = dup(STDOUT_FILENO);
  int log = open("log", O_WRONLY | O_CREAT, 0600);
  dup2(log, STDOUT_FILENO);
  bool written = file_write("/dev/stdout", "one ", 4) && file_write("/dev/stdout", "two", 3);
  dup2(usual, STDOUT_FILENO);
  close(usual);
  close(log);
  assert_true(written);
  assert_content("log", "one two");
}

static void makes_missing_parents(void **state) {
  (void)state;
  assert_true(file_make_directory("a/b//c/"));
  assert_true(file_make_directory("a/b"));
  assert_true(file_write("a/b/c/note", "x", 1));
  assert_false(file_make_directory("a/b/c/note/d"));
  assert_message_has("a/b/c/note/d: Not a directory");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      scratch_test(reads_back_what_was_written),
      scratch_test(names_what_cannot_be_read),
      scratch_test(refuses_a_huge_file_without_reading_it),
      scratch_test(refuses_to_write_over_a_folder_or_into_a_missing_one),
      scratch_test(a_failed_write_leaves_the_old_file_and_nothing_else),
      scratch_test(keeps_the_permissions_of_the_file_it_replaces),
      scratch_test(writes_through_links),
      scratch_test(writes_into_a_pipe_without_replacing_it),
      scratch_test(appends_to_a_redirected_standard_output),
      scratch_test(makes_missing_parents),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
