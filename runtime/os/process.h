// This process: its settings, its program's file and the libraries in it.
#pragma once

#include "os/api.h"

// Sets what only the program may set, and a library in a host must leave alone.
void process_prepare(void);

// The real path of what has that name beside the executable; NULL if there is nothing. Valid until the next call.
const char *process_find_beside_program(const char *name);

// Sets a variable of the environment, unless it has a value. This is not safe once there are threads.
void process_default_variable(const char *name, const char *value);

// A function of a library that is loaded already; NULL if it is not.
void *process_find_function(const char *library, const char *name);
