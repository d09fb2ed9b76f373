// A bundle's program. It needs only the C library, and starts the launcher with the bundle's libraries and fonts.
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[PATH_MAX];

static const char *inside(const char *name) {
  static char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%s/bundled/%s", folder, name);
  return path;
}

// The driver and the desktop load these libraries too, and may need newer ones, so the system's own come first.
static void add_missing_spares(FILE *search) {
  DIR *spares = opendir(inside("runtime/spare"));
  if (!spares) {
    return;
  }
  for (const struct dirent *entry = readdir(spares); entry; entry = readdir(spares)) {
    if (entry->d_name[0] != '.' && !dlopen(entry->d_name, RTLD_LAZY)) {
      fprintf(search, ":$ORIGIN/../../bundled/runtime/spare/%s", entry->d_name);
    }
  }
  closedir(spares);
}

// From $ORIGIN, so that the bundle's path may hold a colon, and a program that the script starts finds nothing there.
static void set_library_path(void) {
  char *text = NULL;
  size_t size = 0;
  FILE *search = open_memstream(&text, &size);
  if (!search) {
    return;
  }
  fputs("$ORIGIN/../../bundled/runtime", search);
  add_missing_spares(search);
  const char *usual = getenv("LD_LIBRARY_PATH");
  if (usual && usual[0]) {
    fprintf(search, ":%s", usual);
  }
  fclose(search);
  setenv("LD_LIBRARY_PATH", text, 1);
  free(text);
}

int main(int count, char **arguments) {
  if (count < 1 || !realpath("/proc/self/exe", folder)) {
    perror("cannot find this program's folder through /proc");
    return EXIT_FAILURE;
  }
  char *name = strrchr(folder, '/');
  *name++ = '\0';
  set_library_path();
  if (access(inside("fonts/fonts.conf"), R_OK) == 0) {
    setenv("FONTCONFIG_FILE", inside("fonts/fonts.conf"), 1);
  }
  char **words = calloc((size_t)count + 4, sizeof *words);
  const char *launcher = inside("runtime/moonshade");
  if (words) {
    memcpy(words, (char *[]){name, "--bundled", folder, name}, 4 * sizeof *words);
    memcpy(words + 4, arguments + 1, (size_t)(count - 1) * sizeof *words);
    execv(launcher, words);
  }
  fprintf(stderr, "%s: cannot start %s: %s (keep this program in its folder)\n", name, launcher, strerror(errno));
  free(words);
  return EXIT_FAILURE;
}
