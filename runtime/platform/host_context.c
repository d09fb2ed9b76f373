#include "platform/host_context.h"

#include <EGL/egl.h>
#include <dlfcn.h>

// EGL and GLX make a context current with the same four arguments.
typedef struct binding {
  unsigned (*make_current)(void *display, void *draw, void *read, void *context);
  void *display, *draw, *read, *context;
} binding;

static binding suspended;

static void *ask(void *library, const char *name) {
  void *(*get)(void) = dlsym(library, name);
  return get();
}

// A host that has not loaded GLX has no context of it.
static binding find_glx(void) {
  void *glx = dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD);
  if (!glx) {
    return (binding){0};
  }
  binding found = {dlsym(glx, "glXMakeContextCurrent"), ask(glx, "glXGetCurrentDisplay"),
                   ask(glx, "glXGetCurrentDrawable"), ask(glx, "glXGetCurrentReadDrawable"),
                   ask(glx, "glXGetCurrentContext")};
  dlclose(glx);
  return found;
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
