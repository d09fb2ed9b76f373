// The editor's thread. Only it touches libedit and the terminal; the main thread and signal handlers send it orders
// down one pipe, and its events come back up another.
#include "core/error.h"
#include "core/memory.h"
#include "os/api.h"
#include "os/console/background.h"
#include "os/console/interrupt.h"
#include "os/editor/api.h"
#include "os/editor/history.h"
#include "os/editor/line.h"
#include "os/editor/terminal.h"
#include "os/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <string.h>

// Half a line of output waits this long for its other half, and is then printed as a whole one.
static const double PARTIAL_LINE_SECONDS = 0.1;

typedef enum order_kind { ASK, CANCEL, COMPLETE, REMEMBER, SUSPEND, RESUME, RESIZE, CLOSE } order_kind;

// The receiver frees the strings.
typedef struct order {
  order_kind kind;
  int count;
  char *text, *listing;
} order;

enum { READ_END, WRITE_END };

static int orders[2], events[2];
static pthread_t thread;
static char *history_path;

// The thread's own.
static char *asked_with; // the prompt, while a line is wanted
static bool is_editing, has_terminal, is_cancelled, is_closing, awaits_completion;
static double last_output;

static void send_order(order sent) {
  int error = errno;
  (void)!write(orders[WRITE_END], &sent, sizeof sent);
  errno = error;
}

// Takes the text over.
static void post(ms_console_event_kind kind, char *text) {
  ms_console_event event = {0};
  event.kind = kind;
  event.text = text;
  event.size = text ? strlen(text) : 0;
  (void)!write(events[WRITE_END], &event, sizeof event);
  ms_wake();
}

static void give_terminal_up(void) {
  terminal_release();
  has_terminal = false;
}

static void on_signal(int number) {
  order_kind kind = number == SIGTSTP ? SUSPEND : RESIZE;
  send_order((order){.kind = number == SIGCONT ? RESUME : kind});
}

static void handle(int number, void (*handler)(int)) {
  sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

// Stops the process by the signal's own default, so that the shell reports it as usual.
static void suspend(void) {
  line_leave("^Z");
  terminal_pass_all();
  give_terminal_up();
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTSTP);
  handle(SIGTSTP, SIG_DFL);
  raise(SIGTSTP);
  pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
  pthread_sigmask(SIG_BLOCK, &stop, NULL);
  handle(SIGTSTP, on_signal);
}

static void finish_completion(const order *answer) {
  if (awaits_completion && !is_cancelled) {
    line_hide();
    terminal_write(answer->listing);
    line_replace(answer->count, answer->text);
  }
  awaits_completion = false;
}

static void obey(void) {
  order given;
  if (read(orders[READ_END], &given, sizeof given) != sizeof given) {
    return;
  }
  switch (given.kind) {
  case ASK:
    asked_with = asked_with ? asked_with : memory_copy_string(given.text);
    break;
  case CANCEL:
    is_cancelled = asked_with != NULL;
    break;
  case COMPLETE:
    finish_completion(&given);
    break;
  case REMEMBER:
    history_keep(given.text);
    break;
  case SUSPEND:
    suspend();
    break;
  case RESUME:
    // SIGSTOP gives no warning, and the shell has set its own modes since.
    has_terminal = false;
    break;
  case RESIZE:
    terminal_measure();
    if (line_is_shown() && !is_in_background()) {
      line_resize();
    }
    break;
  case CLOSE:
    is_closing = true;
    break;
  }
  free(given.text);
  free(given.listing);
}

static void pass_output(void) {
  if (terminal_gather()) {
    last_output = ms_clock();
  }
  if (!is_editing || !has_terminal) {
    terminal_pass_all();
  } else if (terminal_has_lines()) {
    line_hide();
    terminal_pass_lines();
  } else if (terminal_has_output() && ms_clock() - last_output >= PARTIAL_LINE_SECONDS) {
    line_hide();
    terminal_pass_all();
  }
}

static void show_line(void) {
  if (!has_terminal && !is_in_background()) {
    terminal_acquire();
    line_resume();
    has_terminal = true;
  }
  if (has_terminal) {
    terminal_end_row();
    line_show();
  }
}

static int longest_wait(void) {
  if (terminal_has_output()) {
    return (int)(PARTIAL_LINE_SECONDS * 1000);
  }
  return asked_with && !has_terminal ? BACKGROUND_MILLISECONDS : -1;
}

// Waits for one thing to happen and deals with it. True if that thing is a key.
static bool serve(bool wants_key) {
  struct pollfd watched[] = {
      {.fd = orders[READ_END], .events = POLLIN},
      {.fd = terminal_relay_descriptor(), .events = POLLIN},
      {.fd = wants_key && has_terminal ? STDIN_FILENO : -1, .events = POLLIN},
  };
  poll(watched, COUNT_OF(watched), longest_wait());
  pass_output();
  if (watched[0].revents) {
    obey();
  }
  if (is_editing) {
    show_line();
  }
  return watched[2].revents && !watched[0].revents;
}

static bool is_line_over(void) {
  return is_cancelled || is_closing;
}

static bool read_byte(char *out) {
  while (!is_line_over()) {
    if (!serve(true)) {
      continue;
    }
    ssize_t count = read(STDIN_FILENO, out, 1);
    if (count < 0 && is_in_background()) {
      has_terminal = false;
    } else if (count >= 0 || (errno != EAGAIN && errno != EINTR)) {
      return count > 0;
    }
  }
  if (is_closing) {
    line_hide();
  } else {
    line_leave("^C");
  }
  return false;
}

static void complete(const char *before_cursor) {
  awaits_completion = true;
  post(MS_CONSOLE_TAB, memory_copy_string(before_cursor));
  while (awaits_completion && !is_line_over()) {
    serve(false);
  }
}

static void edit_line(void) {
  terminal_pass_all();
  terminal_end_row();
  terminal_acquire();
  is_editing = has_terminal = true;
  const char *typed = line_read(asked_with);
  is_editing = false;
  give_terminal_up();
  if (is_cancelled) {
    post(MS_CONSOLE_CANCELLED, line_copy());
  } else if (typed) {
    char *text = memory_copy_string(typed);
    size_t size = strlen(text);
    text[size - (text[size - 1] == '\n')] = '\0';
    post(MS_CONSOLE_LINE, text);
  } else if (!is_closing) {
    terminal_write("\n");
    post(MS_CONSOLE_END, NULL);
  }
  free(asked_with);
  asked_with = NULL;
  is_cancelled = false;
}

static void *run(void *unused) {
  // Scripts are UTF-8 whatever LANG says. Only this thread's locale changes, so numbers elsewhere keep their points.
  locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  uselocale(unicode ? unicode : newlocale(LC_CTYPE_MASK, "", (locale_t)0));
  History *entries = history_open(history_path);
  bool is_started = false;
  while (!is_closing) {
    serve(false);
    if (asked_with && !is_closing && !is_in_background()) {
      if (!is_started) {
        terminal_acquire();
        line_start(entries, (line_hooks){.read_byte = read_byte, .complete = complete});
        is_started = true;
      }
      edit_line();
    }
  }
  return unused;
}

static void close_editor(void) {
  fflush(stdout);
  send_order((order){.kind = CLOSE});
  pthread_join(thread, NULL);
  terminal_close();
}

static void on_fatal_signal(int number) {
  terminal_abandon();
  handle(number, SIG_DFL);
  raise(number);
}

// A signal that is ignored, as under nohup, or that has a handler already, is left so.
static void handle_if_free(int number, void (*handler)(int)) {
  struct sigaction before;
  if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL) {
    handle(number, handler);
  }
}

static void guard_exits(void) {
  static const int FATAL[] = {SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2,
                              SIGXCPU, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};
  for (size_t i = 0; i < COUNT_OF(FATAL); i++) {
    handle_if_free(FATAL[i], on_fatal_signal);
  }
  handle_if_free(SIGTSTP, on_signal);
  handle_if_free(SIGCONT, on_signal);
  handle_if_free(SIGWINCH, on_signal);
  ms_interrupt_on_exit(terminal_abandon);
  atexit(close_editor);
}

bool ms_editor_open(const char *path) {
  if (pipe2(orders, O_CLOEXEC) != 0 || pipe2(events, O_CLOEXEC | O_NONBLOCK) != 0) {
    return error_set("cannot edit lines: %s", strerror(errno));
  }
  history_path = memory_copy_string(path);
  fflush(stdout);
  if (!terminal_open()) {
    return false;
  }
  if (thread_start(&thread, run, NULL) != 0) {
    terminal_close();
    return error_set("cannot start a thread to edit lines");
  }
  guard_exits();
  return true;
}

void ms_editor_ask(const char *prompt) {
  fflush(stdout);
  send_order((order){.kind = ASK, .text = memory_copy_string(prompt)});
}

bool ms_editor_poll(ms_console_event *out) {
  static ms_console_event latest;
  free(latest.text);
  latest.text = NULL;
  if (read(events[READ_END], &latest, sizeof latest) != sizeof latest) {
    return false;
  }
  *out = latest;
  return true;
}

void ms_editor_cancel(void) {
  send_order((order){.kind = CANCEL});
}

void ms_editor_complete(int32_t replaced, const char *text, const char *listing) {
  send_order((order){COMPLETE, replaced, memory_copy_string(text), memory_copy_string(listing)});
}

void ms_editor_remember(const char *entry) {
  send_order((order){.kind = REMEMBER, .text = memory_copy_string(entry)});
}
