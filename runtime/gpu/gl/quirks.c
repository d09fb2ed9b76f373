// Every workaround for a driver: which driver gets it, and why. MOONSHADE_GENERIC_DRIVER turns off those that are only
// for speed, so that the tests can make a GPU's calls on llvmpipe.
#include "gpu/gl/quirks.h"

#include <stdlib.h>
#include <string.h>

gl_quirks quirks;

// 0 for another maker's driver.
static long mesa_release(const char *version) {
  const char *mesa = strstr(version, "Mesa ");
  return mesa ? strtol(mesa + strlen("Mesa "), NULL, 10) : 0;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static void mend_faults(const char *renderer, long mesa, ms_gpu_quirks *shared) {
  // zink (Mesa 22 and 25) lets a write to a table overtake the draws that read it, even after a flush. Waiting within
  // a render pass would lose its scissored clear, so for the writes that precede a pass's draws it waits at the start.
  quirks.finishes_before_writes = starts_with(renderer, "zink");

  // Mesa 22's zink may lose a clear that starts right of the left edge. Mesa does a clear of some channels as a draw.
  quirks.clears_parts_by_channel = starts_with(renderer, "zink");

  // Under GALLIUM_NOOP, Mesa's own staging of a large write overruns its heap (Mesa 22 and 25).
  quirks.stages_buffer_writes = starts_with(renderer, "NOOP");

  // Before Mesa 25, its code generator for processors, which zink on lavapipe uses too, ends a shader's loops early.
  shared->loop_turns = strstr(renderer, "llvmpipe") && mesa < 25 ? 65535 : 0;
}

static void tune_for_llvmpipe(ms_gpu_quirks *shared) {
  // It shades vertices on the calling thread, and its other threads start on the pixels only at a flush. Handing it a
  // long draw in slices, with a flush after each, lets the two overlap.
  quirks.slices_draws = true;

  // It reads an indirect draw on the processor, and compiles nothing for an empty one. A real draw with zeros for
  // uniforms is safe only where every loop ends.
  quirks.warms_up_by_drawing = shared->loop_turns != 0;

  // Its contexts share machine code only through Mesa's disk cache, which is written in the background. So a warm-up
  // waits for that write, and keeps the threads that shade pixels from interrupting it.
  quirks.shares_code_through_disk = true;

  // It writes out the series of both a sine and a cosine at each call of either, and then spends most of a graph's
  // compile time on them.
  shared->has_slow_sines = true;

  // It compiles a shader again when the state of a texture that it samples changes: for a table, with whatever sampler
  // an earlier draw left in its slot, and for any texture, when a side becomes a power of two or stops being one.
  shared->compiles_texture_state = true;

  // It reads a storage block one invocation at a time, and an image for all that run together, three times as fast.
  shared->has_slow_storage_blocks = true;
}

void quirks_find(const char *renderer, const char *version, ms_gpu_quirks *shared) {
  long mesa = mesa_release(version);
  mend_faults(renderer, mesa, shared);
  if (getenv("MOONSHADE_GENERIC_DRIVER")) {
    return;
  }
  // Mesa lays a vertex array out anew once its buffers have changed five times, and a driver that compiles shaders for
  // their layout then compiles them all again. Draws of nothing get that over with before the first real one.
  quirks.settles_vertex_arrays = mesa > 0;
  if (starts_with(renderer, "llvmpipe")) {
    tune_for_llvmpipe(shared);
  }
}
