// A sink has two bands: one is filled from the GPU while a thread writes the other.
#include "asset/encoder.h"
#include "core/error.h"
#include "core/memory.h"
#include "export/api.h"
#include "gpu/target.h"
#include "os/child.h"
#include "os/thread.h"

#include <errno.h>
#include <string.h>

// Rows from the bottom up, as OpenGL gives them.
typedef struct band {
  uint8_t *pixels;
  size_t capacity;
  int32_t height;
} band;

struct ms_sink {
  encoding output;
  const encoder *encoder; // NULL for raw frames
  int32_t rows_written;
  band filling, sent;
  os_thread thread;
  bool has_thread;
  char *failure; // the thread's message

  child program;
  char *program_name;
  draft *product; // what the program writes
};

static ms_sink *new_sink(const ms_sink_shape *shape, draft *file) {
  if (!file) {
    return NULL;
  }
  ms_sink *sink = memory_zeroed(1, sizeof *sink);
  sink->output = (encoding){file, shape->width, shape->height, shape->alpha, NULL};
  return sink;
}

ms_sink *ms_sink_open_picture(const ms_sink_shape *shape, const char *path) {
  const encoder *format = encoder_for(path);
  ms_sink *sink = format ? new_sink(shape, draft_open(path)) : NULL;
  if (!sink) {
    return NULL;
  }
  sink->encoder = format;
  if (!format->begin(&sink->output)) {
    ms_sink_abandon(sink);
    return NULL;
  }
  return sink;
}

ms_sink *ms_sink_open_stdout(const ms_sink_shape *shape) {
  return new_sink(shape, draft_open_stdout());
}

static bool blame_program(const draft *product, const char *name, const char *what) {
  error_set("%s %s: %s", name, what, ms_error_message());
  return draft_fail(product, ms_error_message());
}

ms_sink *ms_sink_open_program(const ms_sink_shape *shape, const char *path, const char *const *arguments) {
  draft *product = draft_open(path);
  if (!product) {
    return NULL;
  }
  child program = {0};
  int pipe = child_start(&program, arguments, draft_stream(product));
  if (pipe < 0) {
    blame_program(product, arguments[0], "cannot be started");
  }
  ms_sink *sink = pipe >= 0 ? new_sink(shape, draft_adopt(pipe, path)) : NULL;
  if (!sink) {
    child_kill(&program);
    draft_free(product);
    return NULL;
  }
  sink->program = program;
  sink->program_name = memory_copy_string(arguments[0]);
  sink->product = product;
  return sink;
}

static size_t pixel_size(const ms_sink *sink) {
  return sink->encoder && sink->encoder->takes_floats ? 4 * sizeof(float) : 4;
}

bool ms_sink_read(ms_sink *sink, ms_target *target, const int32_t area[4], int32_t column) {
  band *filling = &sink->filling;
  size_t size = pixel_size(sink) * sink->output.width * area[3];
  if (size > filling->capacity) {
    free(filling->pixels);
    filling->pixels = malloc(size);
    filling->capacity = filling->pixels ? size : 0;
  }
  if (!filling->pixels) {
    return error_set("there is no memory for %d rows of %d pixels", area[3], sink->output.width);
  }
  filling->height = area[3];
  return gpu_target_read_into(target, area, pixel_size(sink) > 4, sink->output.width,
                              filling->pixels + pixel_size(sink) * column);
}

static bool write_row(ms_sink *sink, uint8_t *row) {
  encoding *output = &sink->output;
  if (sink->encoder) {
    bool is_last = ++sink->rows_written == output->height;
    return sink->encoder->write_row(output, row) &&
           (!is_last || (sink->encoder->end(output) && draft_commit(output->file)));
  }
  for (int32_t x = 0; !output->alpha && x < output->width; x++) {
    row[x * 4 + 3] = UINT8_MAX;
  }
  return draft_write(output->file, row, (size_t)output->width * 4);
}

static void *write_band(void *self) {
  ms_sink *sink = self;
  bool is_written = true;
  for (int32_t y = sink->sent.height - 1; y >= 0 && is_written; y--) {
    is_written = write_row(sink, sink->sent.pixels + pixel_size(sink) * sink->output.width * y);
  }
  if (is_written && !sink->encoder && fflush(draft_stream(sink->output.file)) != 0) {
    is_written = draft_fail(sink->output.file, strerror(errno));
  }
  sink->failure = is_written ? NULL : memory_copy_string(ms_error_message());
  return NULL;
}

static void wait_for_thread(ms_sink *sink) {
  if (sink->has_thread) {
    thread_join(sink->thread);
    sink->has_thread = false;
  }
}

// Ends the program's input, and waits for it.
static bool end_program(ms_sink *sink) {
  draft_free(sink->output.file);
  sink->output.file = NULL;
  return child_wait(&sink->program) || blame_program(sink->product, sink->program_name, "failed");
}

// Whether all that was sent is written. A program that stopped reading knows best why.
static bool settle(ms_sink *sink) {
  wait_for_thread(sink);
  if (sink->failure && (!sink->program.id || end_program(sink))) {
    error_set("%s", sink->failure);
  }
  return !sink->failure;
}

bool ms_sink_send(ms_sink *sink) {
  if (!settle(sink)) {
    return false;
  }
  band spare = sink->sent;
  sink->sent = sink->filling;
  sink->filling = spare;
  int failure = thread_start(&sink->thread, write_band, sink);
  sink->has_thread = failure == 0;
  return sink->has_thread || error_set("cannot start a thread: %s", strerror(failure));
}

bool ms_sink_finish(ms_sink *sink) {
  bool is_written = settle(sink) && (!sink->product || (end_program(sink) && draft_commit(sink->product)));
  ms_sink_abandon(sink);
  return is_written;
}

void ms_sink_abandon(ms_sink *sink) {
  child_kill(&sink->program);
  wait_for_thread(sink);
  if (sink->encoder) {
    sink->encoder->free(&sink->output);
  }
  draft_free(sink->output.file);
  draft_free(sink->product);
  free(sink->filling.pixels);
  free(sink->sent.pixels);
  free(sink->failure);
  free(sink->program_name);
  free(sink);
}
