// The `moonshade` program: finds the Lua modules, and hands the command line to moonshade.cli.
#include "gpu/api.h"
#include "os/console/interrupt.h"
#include "os/process.h"

#include <luajit-2.1/lauxlib.h>
#include <luajit-2.1/lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct launch {
  int argument_count;
  char **arguments;
  int status;
} launch;

// For the signal handler and the hook, which can be given nothing.
static lua_State *interruptible;
static const char *module_folder;

static bool is_runtime(const char *source) {
  size_t length = strlen(module_folder);
  return strcmp(source, "=[C]") == 0 ||
         (source[0] == '@' && strncmp(source + 1, module_folder, length) == 0 && source[length + 1] == '/');
}

// It raises only in a script's own code, so that the runtime is never left half way through a change.
static void raise_interrupt(lua_State *lua, lua_Debug *place) {
  lua_getinfo(lua, "Sl", place);
  if (ms_interrupt_peek() == MS_INTERRUPT_NONE) {
    lua_sethook(lua, NULL, 0, 0);
  } else if (!is_runtime(place->source) && ms_interrupt_claim()) {
    lua_pushfstring(lua, "%s:%d: interrupted", place->short_src, place->currentline);
    lua_error(lua);
  }
}

static void arm_interrupt(void) {
  lua_sethook(interruptible, raise_interrupt, LUA_MASKCOUNT, 1);
}

static void prepend_module_path(lua_State *lua, const char *folder) {
  lua_getglobal(lua, "package");
  lua_getfield(lua, -1, "path");
  lua_pushfstring(lua, "%s/?.lua;%s/?/init.lua;%s", folder, folder, lua_tostring(lua, -1));
  lua_setfield(lua, -3, "path");
  lua_pop(lua, 2);
}

static void push_arguments(lua_State *lua, const launch *self) {
  lua_createtable(lua, self->argument_count, 0);
  for (int i = 1; i < self->argument_count; i++) {
    lua_pushstring(lua, self->arguments[i]);
    lua_rawseti(lua, -2, i);
  }
}

static int run(lua_State *lua) {
  launch *self = lua_touserdata(lua, 1);
  module_folder = process_find_beside_program("lua");
  if (!module_folder) {
    return luaL_error(lua, "there is no `lua` folder beside the program (scripts/build links it)");
  }
  luaL_openlibs(lua);
  prepend_module_path(lua, module_folder);
  interruptible = lua;
  ms_interrupt_on_arm(arm_interrupt);
  lua_getglobal(lua, "require");
  lua_pushliteral(lua, "moonshade.cli");
  lua_call(lua, 1, 1);
  lua_getfield(lua, -1, "main");
  push_arguments(lua, self);
  lua_call(lua, 1, 1);
  self->status = (int)lua_tointeger(lua, -1);
  return 0;
}

int main(int argument_count, char **arguments) {
  process_prepare();
  // Lines reach a pipe as they are printed, and keep their order with stderr.
  setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
  launch self = {.argument_count = argument_count, .arguments = arguments, .status = EXIT_FAILURE};
  lua_State *lua = luaL_newstate();
  if (!lua) {
    fputs("moonshade: out of memory\n", stderr);
  } else if (lua_cpcall(lua, run, &self) != 0) {
    fprintf(stderr, "moonshade: %s\n", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "failed to start");
  }
  // Otherwise it is never closed: the system frees a large scene faster than its finalisers would.
  if (lua && getenv("MOONSHADE_LEAKS")) {
    ms_interrupt_on_arm(NULL);
    lua_close(lua);
  }
  return self.status;
}
