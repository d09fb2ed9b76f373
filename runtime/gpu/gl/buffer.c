#include "core/memory.h"
#include "gpu/gl/context.h"
#include "gpu/gl/quirks.h"
#include "gpu/gl/stream.h"
#include "gpu/target.h"

#include <stdatomic.h>

// A driver may decide where a buffer lives, and whether to track the draws that read it, by what it is bound to when it
// gets its storage. llvmpipe does: it lets a write overtake the draws that read a table made without a binding.
static const GLenum TARGETS[] = {GL_ARRAY_BUFFER, GL_TEXTURE_BUFFER, GL_UNIFORM_BUFFER};

static GLuint new_name(const gpu_buffer_desc *desc) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  gl_label(GL_BUFFER, name, desc->label);
  return name;
}

static void specify(const gpu_buffer_desc *desc, GLuint name, const void *bytes, size_t size) {
  GLenum target = TARGETS[desc->usage];
  glBindBuffer(target, name);
  glBufferData(target, (GLsizeiptr)size, bytes, desc->usage == GPU_BUFFER_VERTICES ? GL_STATIC_DRAW : GL_DYNAMIC_DRAW);
}

// A vertex array keeps a deleted buffer for as long as it is attached, so its memory is given back first.
static void delete_name(GLuint name) {
  glNamedBufferData(name, 0, NULL, GL_STATIC_DRAW);
  glDeleteBuffers(1, &name);
}

static uint64_t next_serial(void) {
  static atomic_uint_fast64_t last;
  return ++last;
}

gpu_buffer *gpu_buffer_new(const gpu_buffer_desc *desc) {
  GPU_TAKE_TURN;
  gpu_buffer *buffer = memory_zeroed(1, sizeof *buffer);
  *buffer = (gpu_buffer){.desc = *desc, .name = new_name(desc), .serial = next_serial()};
  return buffer;
}

void gpu_buffer_free(gpu_buffer *buffer) {
  if (buffer) {
    GPU_TAKE_TURN;
    glDeleteTextures(1, &buffer->table);
    delete_name(buffer->name);
    free(buffer);
  }
}

bool gpu_buffer_resize(gpu_buffer *buffer, size_t size, size_t kept) {
  GPU_TAKE_TURN;
  GLuint name = new_name(&buffer->desc);
  specify(&buffer->desc, name, NULL, size);
  if (!gl_succeeded(buffer->desc.label)) {
    glDeleteBuffers(1, &name);
    return false;
  }
  if (kept > 0) {
    glCopyNamedBufferSubData(buffer->name, name, 0, 0, (GLsizeiptr)kept);
  }
  delete_name(buffer->name);
  buffer->name = name;
  buffer->size = size;
  buffer->serial = next_serial();
  return true;
}

void gpu_buffer_write(gpu_buffer *buffer, size_t offset, const void *bytes, size_t size) {
  GPU_TAKE_TURN;
  if (quirks.finishes_before_writes && !gpu_render_pass_target()) {
    glFinish();
  }
  gl_stream_upload(buffer->name, offset, bytes, size);
}

void gpu_buffer_replace(gpu_buffer *buffer, const void *bytes, size_t size) {
  GPU_TAKE_TURN;
  specify(&buffer->desc, buffer->name, bytes, size);
  buffer->size = size;
}

void gpu_buffer_bind_table(gpu_buffer *buffer, uint32_t unit) {
  GPU_TAKE_TURN;
  if (!buffer->table) {
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &buffer->table);
  }
  glTextureBuffer(buffer->table, GL_RGBA32UI, buffer->name);
  glBindTextureUnit(unit, buffer->table);
  glBindImageTexture(unit, buffer->table, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA32UI);
}

void gpu_buffer_bind_uniforms(const gpu_buffer *buffer, uint32_t binding) {
  static _Thread_local uint64_t bound[32];
  if (binding < COUNT_OF(bound)) {
    if (bound[binding] == buffer->serial) {
      return;
    }
    bound[binding] = buffer->serial;
  }
  glBindBufferBase(GL_UNIFORM_BUFFER, binding, buffer->name);
}
