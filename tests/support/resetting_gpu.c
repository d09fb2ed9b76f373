// Preloaded, it makes the GPU report a reset once READS_BEFORE_RESET pictures have been read back. Like a driver, it
// reports that only once.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { GUILTY_CONTEXT_RESET = 0x8253 };

static void (*read_pixels)(int, int, int, int, unsigned, unsigned, void *);
static long reads;
static unsigned status;

static void count_read(int x, int y, int width, int height, unsigned format, unsigned type, void *pixels) {
  const char *allowed = getenv("READS_BEFORE_RESET");
  if (allowed && reads++ == strtol(allowed, NULL, 10)) {
    status = GUILTY_CONTEXT_RESET;
  }
  read_pixels(x, y, width, height, format, type, pixels);
}

static unsigned take_status(void) {
  unsigned taken = status;
  status = 0;
  return taken;
}

void *eglGetProcAddress(const char *name) { // NOLINT(readability-identifier-naming): EGL's name
  void *(*find)(const char *) = dlsym(RTLD_NEXT, "eglGetProcAddress");
  if (strcmp(name, "glReadPixels") == 0) {
    read_pixels = find(name);
    return count_read;
  }
  return strcmp(name, "glGetGraphicsResetStatus") == 0 ? (void *)take_status : find(name);
}
