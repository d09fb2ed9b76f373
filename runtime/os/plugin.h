// Plug-ins are shared libraries beside this one, loaded on first use, so that a run pays only for those it needs.
#pragma once

#include "os/api.h"

typedef void (*any_function)(void);

// A function of libmoonshade-NAME.so, to be cast to its real type; NULL with a message.
any_function plugin_function(const char *name, const char *function);
