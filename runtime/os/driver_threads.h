// Mesa's own threads, which matter to a background compile on llvmpipe. OpenGL has no word for them, so they are found
// by name; where there are none, these do nothing.
#pragma once

// Keeps the threads that shade pixels from taking the compiler's core whenever they wake. Their share stays the same.
void driver_threads_favour_compiler(void);

// Waits, for some tenths of a second at most, until Mesa has written its disk cache. Another context that looked for a
// program's machine code any sooner would compile it again.
void driver_threads_await_cache(void);
