#include "gpu/gl/draw.h"

#include "core/memory.h"
#include "core/ranges.h"
#include "gpu/gl/context.h"
#include "gpu/gl/image.h"
#include "gpu/gl/quirks.h"
#include "gpu/gl/stream.h"

enum { VERTEX_BINDING, RECORD_BINDING };

struct gpu_vertex_layout {
  GLuint array;
  GLsizei stride;
  uint64_t vertices, indices, records; // the serials of the buffers that are attached
  bool is_settled;
};

static const GLenum MODES[] = {GL_TRIANGLES,  GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINES,
                               GL_LINE_STRIP, GL_LINE_LOOP,      GL_POINTS};

static _Thread_local gl_stream views, streamed_records, indirect;

static _Thread_local struct {
  const gpu_buffer *buffer;
  GLintptr start;
} records;

// What the bound vertex array was last set up for. New records outdate it.
static _Thread_local const gpu_vertex_input *bound_input;
static _Thread_local bool bound_one_record;

static void enable(GLuint array, GLuint location, GLuint binding) {
  glVertexArrayAttribBinding(array, location, binding);
  glEnableVertexArrayAttrib(array, location);
}

gpu_vertex_layout *gpu_vertex_layout_new(const uint8_t attribute_sizes[MS_VERTEX_LOCATION_COUNT]) {
  GPU_TAKE_TURN;
  gpu_vertex_layout *layout = memory_zeroed(1, sizeof *layout);
  glCreateVertexArrays(1, &layout->array);
  for (GLuint row = 0; row < 3; row++) {
    glVertexArrayAttribFormat(layout->array, row, 4, GL_FLOAT, GL_FALSE, row * sizeof(float[4]));
    enable(layout->array, row, RECORD_BINDING);
  }
  glVertexArrayAttribIFormat(layout->array, 3, 4, GL_INT, offsetof(gpu_record, values));
  enable(layout->array, 3, RECORD_BINDING);
  for (GLuint location = MS_FIRST_VERTEX_LOCATION; location < MS_VERTEX_LOCATION_COUNT; location++) {
    GLint size = attribute_sizes[location];
    if (size > 0) {
      glVertexArrayAttribFormat(layout->array, location, size, GL_FLOAT, GL_FALSE, (GLuint)layout->stride);
      enable(layout->array, location, VERTEX_BINDING);
      layout->stride += size * (GLsizei)sizeof(float);
    }
  }
  return layout;
}

bool gpu_draw_set_view(const void *uniforms, size_t size) {
  if (!gl_stream_write(&views, uniforms, size)) {
    return false;
  }
  glBindBufferRange(GL_UNIFORM_BUFFER, 0, views.buffer.name, (GLintptr)views.start, (GLsizeiptr)size);
  return true;
}

void gpu_draw_use_records(const gpu_buffer *kept) {
  bound_input = NULL;
  records.buffer = kept;
  records.start = 0;
}

gpu_record *gpu_draw_begin_records(gpu_buffer *kept, size_t count) {
  gpu_draw_use_records(kept ? kept : &streamed_records.buffer);
  if (kept) {
    gpu_buffer_replace(kept, NULL, count * sizeof(gpu_record));
    return gl_succeeded(kept->desc.label) ? glMapNamedBuffer(kept->name, GL_WRITE_ONLY) : NULL;
  }
  gpu_record *first = gl_stream_begin(&streamed_records, count * sizeof(gpu_record));
  records.start = (GLintptr)streamed_records.start;
  return first;
}

void gpu_draw_finish_records(void) {
  glUnmapNamedBuffer(records.buffer->name);
}

// A deleted buffer stays attached, and another may have its name by now, so a different one is detached first.
static void attach(GLuint array, GLuint binding, uint64_t *attached, const gpu_buffer *buffer, GLintptr start,
                   GLsizei stride) {
  if (*attached != buffer->serial) {
    glVertexArrayVertexBuffer(array, binding, 0, 0, stride);
    *attached = buffer->serial;
  }
  glVertexArrayVertexBuffer(array, binding, buffer->name, start, stride);
}

static void settle(gpu_vertex_layout *layout) {
  enum { CHANGES = 6 };
  for (int i = 0; i < CHANGES; i++) {
    attach(layout->array, RECORD_BINDING, &layout->records, records.buffer, i % 2 ? 0 : 4, sizeof(gpu_record));
    glDrawArrays(GL_POINTS, 0, 0);
  }
  layout->is_settled = true;
}

static void bind_input(const gpu_vertex_input *input, bool one_record) {
  if (input == bound_input && one_record == bound_one_record) {
    return;
  }
  gpu_vertex_layout *layout = input->layout;
  glBindVertexArray(layout->array);
  if (input->vertices && (layout->vertices != input->vertices->serial || layout->indices != input->indices->serial)) {
    attach(layout->array, VERTEX_BINDING, &layout->vertices, input->vertices, 0, layout->stride);
    glVertexArrayElementBuffer(layout->array, input->indices->name);
    layout->indices = input->indices->serial;
  }
  if (quirks.settles_vertex_arrays && !layout->is_settled) {
    settle(layout);
  }
  attach(layout->array, RECORD_BINDING, &layout->records, records.buffer, records.start, sizeof(gpu_record));
  glVertexArrayBindingDivisor(layout->array, RECORD_BINDING, one_record ? RANGE_MAX_END : 1);
  bound_input = input;
  bound_one_record = one_record;
}

// OpenGL takes offsets into buffers as pointers.
static const void *at_offset(size_t offset) {
  return (const void *)offset;
}

static void draw_one(GLenum mode, gpu_command command) {
  glDrawElementsInstancedBaseVertexBaseInstance(
      mode, (GLsizei)command.index_count, GL_UNSIGNED_INT, at_offset(command.first_index * sizeof(uint32_t)),
      (GLsizei)command.instance_count, (GLint)command.first_vertex, command.first_record);
}

// Both layouts have the number of instances in the same place, which a `counter` fills for the first command.
static bool write_commands(const void *commands, size_t size, gpu_image *counter) {
  if (!gl_stream_write(&indirect, commands, size)) {
    return false;
  }
  if (counter) {
    gl_barrier_before(&counter->hazards, GL_USE_TRANSFER);
    glCopyNamedBufferSubData(counter->buffer, indirect.buffer.name, 0,
                             (GLintptr)(indirect.start + offsetof(gpu_command, instance_count)), sizeof(uint32_t));
  }
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, indirect.buffer.name);
  return true;
}

static bool draw_indirectly(GLenum mode, const gpu_command *commands, size_t count) {
  if (!write_commands(commands, count * sizeof *commands, NULL)) {
    return false;
  }
  glMultiDrawElementsIndirect(mode, GL_UNSIGNED_INT, at_offset(indirect.start), (GLsizei)count, 0);
  return true;
}

static void draw_in_slices(GLenum mode, gpu_command whole, bool one_record) {
  enum { SLICE_INDICES = 24576 };
  static _Thread_local uint64_t unflushed;
  // A shader tells the instances of one record apart by their numbers, which would start again.
  uint32_t step = one_record ? whole.instance_count : SLICE_INDICES / whole.index_count + 1;
  gpu_command slice = whole;
  for (uint32_t done = 0; done < whole.instance_count; done += step, slice.first_record += step) {
    slice.instance_count = whole.instance_count - done < step ? whole.instance_count - done : step;
    draw_one(mode, slice);
    unflushed += (uint64_t)slice.instance_count * slice.index_count;
    if (unflushed >= SLICE_INDICES) {
      glFlush();
      unflushed = 0;
    }
  }
}

// The layout that drivers read an indirect draw with no indices in.
typedef struct strip_command {
  uint32_t vertex_count, instance_count, first_vertex, first_record;
} strip_command;

// With a `counter`, there is one command, whose number of instances is its first word.
static bool draw_strips(const gpu_command *commands, size_t count, bool one_record, gpu_image *counter) {
  static _Thread_local gpu_vertex_input records_only;
  if (!records_only.layout) {
    records_only.layout = gpu_vertex_layout_new((uint8_t[MS_VERTEX_LOCATION_COUNT]){0});
  }
  bind_input(&records_only, one_record);
  strip_command *strips = memory_zeroed(count, sizeof *strips);
  for (size_t i = 0; i < count; i++) {
    const gpu_command *given = &commands[i];
    strips[i] = (strip_command){given->index_count, given->instance_count, given->first_index, given->first_record};
  }
  bool is_written = write_commands(strips, count * sizeof *strips, counter);
  free(strips);
  if (is_written) {
    glMultiDrawArraysIndirect(GL_TRIANGLE_STRIP, at_offset(indirect.start), (GLsizei)count, 0);
  }
  return is_written;
}

bool gpu_draw(const gpu_vertex_input *input, ms_primitive primitive, const gpu_command *commands, size_t count,
              bool one_record) {
  if (primitive >= MS_PRIMITIVE_WIDE_LINES) {
    return draw_strips(commands, count, one_record, NULL);
  }
  bind_input(input, one_record);
  if (quirks.slices_draws) {
    for (size_t i = 0; i < count; i++) {
      draw_in_slices(MODES[primitive], commands[i], one_record);
    }
  } else if (count == 1) {
    draw_one(MODES[primitive], *commands);
  } else {
    return draw_indirectly(MODES[primitive], commands, count);
  }
  return true;
}

bool gpu_draw_counted(const gpu_vertex_input *input, ms_primitive primitive, const gpu_command *command,
                      gpu_image *counter) {
  if (primitive >= MS_PRIMITIVE_WIDE_LINES) {
    return draw_strips(command, 1, true, counter);
  }
  bind_input(input, true);
  if (!write_commands(command, sizeof *command, counter)) {
    return false;
  }
  glDrawElementsIndirect(MODES[primitive], GL_UNSIGNED_INT, at_offset(indirect.start));
  return true;
}

void gl_draw_nothing(const gpu_vertex_input *input, ms_primitive primitive, bool one_record) {
  if (primitive >= MS_PRIMITIVE_WIDE_LINES) {
    draw_strips(&(gpu_command){0}, 1, one_record, NULL);
    return;
  }
  bind_input(input, one_record);
  draw_indirectly(MODES[primitive], &(gpu_command){0}, 1);
}
