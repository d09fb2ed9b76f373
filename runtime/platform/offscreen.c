// SDL has an offscreen driver too, but it can neither choose a device nor have a reset of the GPU reported.
#include "platform/offscreen.h"

#include "core/error.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DEVICES = 32, RENDERER_NAME = 0x1F01 };

static EGLDisplay display;
static EGLConfig config;
static bool reports_resets;

static EGLContext create(EGLContext shared, bool is_debugged) {
  const EGLint attributes[][2] = {
      {EGL_CONTEXT_MAJOR_VERSION, 4},
      {EGL_CONTEXT_MINOR_VERSION, 5},
      {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
      {EGL_CONTEXT_FLAGS_KHR, is_debugged ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0},
      {reports_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE, EGL_LOSE_CONTEXT_ON_RESET},
      {EGL_NONE},
  };
  EGLenum hosts_api = eglQueryAPI();
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(display, config, shared, attributes[0]);
  eglBindAPI(hosts_api);
  return context;
}

static EGLContext start_on(EGLDeviceEXT device, bool is_debugged) {
  static const EGLint NEEDS[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
  EGLint count = 0;
  display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
  if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, NEEDS, &config, 1, &count) || count == 0) {
    return NULL;
  }
  reports_resets = true;
  EGLContext context = create(EGL_NO_CONTEXT, is_debugged);
  if (!context) {
    reports_resets = false;
    context = create(EGL_NO_CONTEXT, is_debugged);
  }
  return context && offscreen_make_current(context) ? context : NULL;
}

void *offscreen_start(const char *wanted_name, bool is_debugged) {
  PFNEGLQUERYDEVICESEXTPROC list_devices = offscreen_function("eglQueryDevicesEXT");
  const char *(*get_string)(unsigned name) = offscreen_function("glGetString");
  EGLDeviceEXT devices[MAX_DEVICES];
  EGLint count = 0;
  if (!list_devices || !list_devices(MAX_DEVICES, devices, &count)) {
    count = 0;
  }
  char others[1024] = "";
  for (EGLint i = 0; i < count; i++) {
    EGLContext context = start_on(devices[i], is_debugged);
    if (!context) {
      continue;
    }
    const char *name = get_string(RENDERER_NAME);
    if (!wanted_name || strcasestr(name, wanted_name)) {
      return context;
    }
    size_t length = strlen(others);
    snprintf(others + length, sizeof others - length, "\n  %s", name);
    offscreen_make_current(NULL);
    eglDestroyContext(display, context);
  }
  if (others[0]) {
    error_set("no GPU has \"%s\" in its name, as MOONSHADE_GPU asks. There are:%s", wanted_name, others);
  } else {
    error_set("none of EGL's %d devices has it", count);
  }
  return NULL;
}

void *offscreen_share(void *first, bool is_debugged) {
  return create(first, is_debugged);
}

bool offscreen_make_current(void *context) {
  return eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

bool offscreen_is_current(void *context) {
  return eglGetCurrentContext() == context;
}

void *offscreen_function(const char *name) {
  return (void *)eglGetProcAddress(name);
}
