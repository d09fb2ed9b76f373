#include "platform/host_context.h"

#include "os/process.h"

#include <EGL/egl.h>

// EGL and GLX make a context current with the same four arguments.
typedef struct binding {
  unsigned (*make_current)(void *display, void *draw, void *read, void *context);
  void *display, *draw, *read, *context;
} binding;

static binding suspended;

static const char GLX[] = "libGLX.so.0";

static void *ask_glx(const char *name) {
  void *(*get)(void) = process_find_function(GLX, name);
  return get();
}

// A host that has not loaded GLX has no context of it.
static binding find_glx(void) {
  void *make_current = process_find_function(GLX, "glXMakeContextCurrent");
  if (!make_current) {
    return (binding){0};
  }
  return (binding){make_current, ask_glx("glXGetCurrentDisplay"), ask_glx("glXGetCurrentDrawable"),
                   ask_glx("glXGetCurrentReadDrawable"), ask_glx("glXGetCurrentContext")};
}

bool host_context_suspend(void) {
  suspended = (binding){eglMakeCurrent, eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                        eglGetCurrentSurface(EGL_READ), eglGetCurrentContext()};
  if (!suspended.context) {
    suspended = find_glx();
  }
  return suspended.context && suspended.make_current(suspended.display, NULL, NULL, NULL);
}

void host_context_resume(void) {
  suspended.make_current(suspended.display, suspended.draw, suspended.read, suspended.context);
}
