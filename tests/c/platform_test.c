#include "os/console/api.h"
#include "platform/context.h"
#include "platform/window.h"

#include "support.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void waiting_takes_the_time_asked_for_unless_woken(void **state) {
  (void)state;
  double start = ms_clock();
  ms_wait(-1);
  ms_wait(NAN);
  ms_wait(0.02);
  assert_in_range((ms_clock() - start) * 1000, 20, 20000);
  ms_wake();
  ms_wait(60);
  assert_in_range((ms_clock() - start) * 1000, 20, 20000);
}

static void keys_have_the_names_that_love_uses(void **state) {
  (void)state;
  const char *expected[] = {"a", "0", "space", "return", "left", "lshift", "rctrl", "kp7", "kpenter", "f12", "pageup"};
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    int32_t index = 0;
    while (ms_key_name(index) && strcmp(ms_key_name(index), expected[i]) != 0) {
      index++;
    }
    assert_non_null(ms_key_name(index));
  }
}

static bool closing_quits(SDL_Window *window) {
  SDL_WindowEvent closing = {.type = SDL_WINDOWEVENT, .windowID = SDL_GetWindowID(window)};
  closing.event = SDL_WINDOWEVENT_CLOSE;
  SDL_PushEvent(&(SDL_Event){.window = closing});
  bool quits = false;
  for (ms_event event; ms_window_poll(&event);) {
    quits = quits || event.kind == MS_EVENT_QUIT;
  }
  return quits;
}

// A process starts its context only once, so this has one of its own.
static void only_the_open_window_gives_events(void **state) {
  (void)state;
  pid_t child = fork();
  if (child == 0) {
    setenv("DISPLAY", "not a display", true);
    setenv("SDL_VIDEODRIVER", "offscreen", true);
    void *shared = ms_window_open("test", 8, 8) ? platform_context_share() : NULL;
    bool has_second = shared && platform_context_adopt(shared);
    _exit(has_second && !closing_quits(SDL_GL_GetCurrentWindow()) && closing_quits(window_get()) ? 0 : 1);
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

static void a_dead_display_fails_the_window_but_not_the_context(void **state) {
  (void)state;
  unsetenv("WAYLAND_DISPLAY");
  unsetenv("DISPLAY");
  assert_false(ms_window_open("test", 8, 8));
  assert_message_has("no display");
  setenv("DISPLAY", "not a display", true);
  assert_false(ms_window_open("test", 8, 8));
  assert_message_has("cannot open a window");
  assert_int_equal(ms_window_width(), 0);
  assert_false(ms_window_poll(&(ms_event){0}));

  assert_true(platform_context_start());
  assert_true(platform_context_start());
  assert_non_null(platform_gl_function("glCreateBuffers"));
}

static void the_context_leaves_interrupts_alone(void **state) {
  (void)state;
  assert_true(platform_context_start());
  assert_true(signal(SIGINT, SIG_DFL) == SIG_DFL);
}

// A busy machine may not run a process for several of the timer's ticks. Blocking its signals does the same.
static void a_second_interrupt_is_not_lost_behind_a_tick(void **state) {
  (void)state;
  pid_t child = fork();
  if (child == 0) {
    sigset_t all, usual;
    sigfillset(&all);
    ms_interrupt_watch();
    raise(SIGINT);
    sigprocmask(SIG_BLOCK, &all, &usual);
    usleep(200 * 1000);
    kill(getpid(), SIGINT);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    _exit(0);
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
}

int main(void) {
  signal(SIGINT, SIG_DFL);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(waiting_takes_the_time_asked_for_unless_woken),
      cmocka_unit_test(a_second_interrupt_is_not_lost_behind_a_tick),
      cmocka_unit_test(keys_have_the_names_that_love_uses),
      cmocka_unit_test(only_the_open_window_gives_events),
      cmocka_unit_test(a_dead_display_fails_the_window_but_not_the_context),
      cmocka_unit_test(the_context_leaves_interrupts_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
