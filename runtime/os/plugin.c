#include "os/plugin.h"

#include "core/error.h"
#include "core/memory.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Each folder's plugin.conf.
static const struct {
  const char *name, *feature, *module, *package;
} PLUGINS[] = {
#include <plugins.inc>
};

static char folder[PATH_MAX];

// At load time, because the loader may know this library by a relative path, and a script may change directory.
__attribute__((constructor)) static void find_folder(void) {
  Dl_info self;
  if (dladdr(folder, &self) && realpath(self.dli_fname, folder)) {
    strrchr(folder, '/')[1] = '\0';
  } else {
    folder[0] = '\0';
  }
}

static _Thread_local char path[PATH_MAX + NAME_MAX];

static void *load(const char *name) {
  snprintf(path, sizeof path, "%slibmoonshade-%s.so", folder, name);
  void *library = dlopen(path, RTLD_LAZY);
  if (library) {
    return library;
  }
  for (size_t i = 0; i < COUNT_OF(PLUGINS); i++) {
    if (strcmp(PLUGINS[i].name, name) == 0) {
      error_set("%s needs the library %s (Debian's %s): %s", PLUGINS[i].feature, PLUGINS[i].module, PLUGINS[i].package,
                access(path, F_OK) == 0 ? dlerror() : "install it, and build moonshade again");
      return NULL;
    }
  }
  error_set("moonshade has no plug-in named %s", name);
  return NULL;
}

const char *ms_plugin_load(const char *name) {
  return load(name) ? path : NULL;
}

any_function plugin_function(const char *name, const char *function) {
  void *library = load(name);
  void *found = library ? dlsym(library, function) : NULL;
  if (library && !found) {
    error_set("%s", dlerror());
  }
  return (any_function)found;
}
