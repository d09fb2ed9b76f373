#include "os/editor/line.h"

#include "core/memory.h"
#include "os/editor/terminal.h"

#include <string.h>
#include <unistd.h>

enum { TAB_STOP = 8 };

static const wchar_t PASTE_END[] = L"\033[201~";
static const char INDENT[] = "  ";

// Keys that today's terminals send, and that libedit leaves unbound or binds as old editors did.
static const char *const KEYS[][2] = {
    {"^I", "complete"},
    {"^R", "em-inc-search-prev"},
    {"^W", "ed-delete-prev-word"},
    {"\\e[200~", "paste"},
    {"\\e[A", "go-up"},
    {"\\eOA", "go-up"},
    {"\\e[B", "go-down"},
    {"\\eOB", "go-down"},
    {"\\e^P", "ed-prev-line"},
    {"\\e^N", "ed-next-line"},
    {"\\e^J", "break-line"},
    {"\\e^M", "break-line"},
    {"\\e[3~", "ed-delete-next-char"},
    {"\\e[1~", "ed-move-to-beg"},
    {"\\e[4~", "ed-move-to-end"},
    {"\\e[1;5C", "em-next-word"},
    {"\\e[1;5D", "ed-prev-word"},
    {"\\e[1;3C", "em-next-word"},
    {"\\e[1;3D", "ed-prev-word"},
};

static EditLine *editor;
static FILE *screen;
static line_hooks hooks;
static const char *prompt;
static bool is_shown, is_over;

// Once a line is over, libedit may go on drawing where it believes the line to be.
static ssize_t draw(void *unused, const char *bytes, size_t size) {
  (void)unused;
  if (!is_over) {
    terminal_write_bytes(bytes, size);
  }
  return (ssize_t)size;
}

static const char *give_prompt(EditLine *unused) {
  (void)unused;
  return prompt;
}

// Bytes that are no UTF-8 are dropped.
static int read_character(EditLine *unused, wchar_t *out) {
  (void)unused;
  mbstate_t state = {0};
  for (char byte = 0; hooks.read_byte(&byte);) {
    size_t used = mbrtowc(out, &byte, 1, &state);
    if (used <= 1) {
      return 1;
    }
    if (used == (size_t)-1) {
      state = (mbstate_t){0};
    }
  }
  is_over = true;
  *out = L'\0';
  return 0;
}

static char *copy_until(bool is_whole) {
  const LineInfo *line = el_line(editor);
  size_t size = (is_whole ? line->lastchar : line->cursor) - line->buffer;
  char *copy = memory_zeroed(size + 1, 1);
  memcpy(copy, line->buffer, strnlen(line->buffer, size));
  return copy;
}

char *line_copy(void) {
  return copy_until(true);
}

static unsigned char complete(EditLine *unused, int key) {
  (void)unused, (void)key;
  char *before = copy_until(false);
  const char *row = strrchr(before, '\n') ? strrchr(before, '\n') + 1 : before;
  if (row[strspn(row, " ")] == '\0') {
    el_insertstr(editor, INDENT);
  } else {
    hooks.complete(before);
  }
  free(before);
  return CC_REFRESH;
}

// The terminal marks a paste's ends, so its tabs complete nothing and its line ends run nothing.
static unsigned char paste(EditLine *unused, int key) {
  (void)unused, (void)key;
  size_t matched = 0;
  for (wchar_t typed[2] = {0}; PASTE_END[matched] && el_wgetc(editor, typed) == 1;) {
    matched = typed[0] == PASTE_END[matched] ? matched + 1 : 0;
    if (typed[0] == L'\t') {
      el_insertstr(editor, INDENT);
    } else if (matched == 0) {
      el_winsertstr(editor, typed[0] == L'\r' ? L"\n" : typed);
    }
  }
  return CC_REFRESH;
}

static unsigned char break_line(EditLine *unused, int key) {
  (void)unused, (void)key;
  el_insertstr(editor, "\n");
  return CC_REFRESH;
}

// Up and Down move within an entry of several lines, and from its ends through the history.
static unsigned char go_up(EditLine *unused, int key) {
  (void)unused, (void)key;
  const LineInfoW *line = el_wline(editor);
  el_push(editor, wmemchr(line->buffer, L'\n', line->cursor - line->buffer) ? "\033\020" : "\020");
  return CC_NORM;
}

static unsigned char go_down(EditLine *unused, int key) {
  (void)unused, (void)key;
  const LineInfoW *line = el_wline(editor);
  el_push(editor, wmemchr(line->cursor, L'\n', line->lastchar - line->cursor) ? "\033\016" : "\016");
  return CC_NORM;
}

void line_start(History *entries, line_hooks given) {
  hooks = given;
  screen = fopencookie(NULL, "w", (cookie_io_functions_t){.write = draw});
  editor = el_init_fd("moonshade", stdin, screen, screen, STDIN_FILENO, terminal_descriptor(), terminal_descriptor());
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_PROMPT, give_prompt);
  el_set(editor, EL_HIST, history, entries);
  el_wset(editor, EL_GETCFN, read_character);
  // The wide forms keep these names as they are, where the narrow ones would allocate copies.
  el_wset(editor, EL_ADDFN, L"complete", L"Complete a name", complete);
  el_wset(editor, EL_ADDFN, L"paste", L"Insert pasted text as it is", paste);
  el_wset(editor, EL_ADDFN, L"break-line", L"Start a new line without running the entry", break_line);
  el_wset(editor, EL_ADDFN, L"go-up", L"Go up a line, or back in the history", go_up);
  el_wset(editor, EL_ADDFN, L"go-down", L"Go down a line, or on in the history", go_down);
  for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
    el_set(editor, EL_BIND, KEYS[i][0], KEYS[i][1], NULL);
  }
  el_source(editor, NULL);
}

const char *line_read(const char *heading) {
  prompt = heading;
  // Before the prompt appears, so that the terminal does not echo a quick answer itself.
  el_set(editor, EL_PREP_TERM, 1);
  is_shown = true;
  int size = 0;
  const char *text = el_gets(editor, &size);
  fflush(screen);
  is_shown = is_over = false;
  return size > 0 ? text : NULL;
}

void line_replace(int count, const char *text) {
  el_deletestr(editor, count);
  el_insertstr(editor, text);
}

// Control characters are shown as ^X.
static int width_of(wchar_t character, int column) {
  if (character == L'\t') {
    return TAB_STOP - column % TAB_STOP;
  }
  return wcwidth(character) >= 0 ? wcwidth(character) : 2;
}

static int rows_above_cursor(void) {
  const LineInfoW *line = el_wline(editor);
  int columns = terminal_measure(), rows = 0, column = (int)strlen(prompt);
  for (const wchar_t *at = line->buffer; at < line->cursor; at++) {
    int width = *at == L'\n' ? columns - column : width_of(*at, column);
    column += width;
    if (column >= columns) {
      rows++;
      // A wide character that does not fit goes whole to the next row.
      column = column > columns ? width : 0;
    }
  }
  return rows;
}

bool line_is_shown(void) {
  return is_shown;
}

void line_hide(void) {
  if (is_shown) {
    int rows = rows_above_cursor();
    if (rows > 0) {
      fprintf(screen, "\033[%dA", rows);
    }
    fputs("\r\033[J", screen);
    fflush(screen);
    is_shown = false;
  }
}

void line_show(void) {
  if (!is_shown) {
    el_set(editor, EL_REFRESH);
    is_shown = true;
  }
}

void line_leave(const char *mark) {
  if (is_shown) {
    line_hide();
    char *text = line_copy();
    fprintf(screen, "%s%s%s\n", prompt, text, mark);
    fflush(screen);
    free(text);
  }
}

void line_resize(void) {
  line_hide();
  el_resize(editor);
}

void line_resume(void) {
  el_set(editor, EL_PREP_TERM, 0);
  el_set(editor, EL_PREP_TERM, 1);
  el_resize(editor);
}
