#include "gpu/dispatch.h"

#include "gpu/gl/context.h"
#include "gpu/gl/image.h"

enum { MAX_WORKGROUPS = 65535 }; // along one axis, which every driver allows

void gpu_dispatch_bind_buffer(uint32_t binding, gpu_image *buffer, bool is_written) {
  if (gpu_info.quirks.has_slow_storage_blocks) {
    gl_barrier_note_binding(&buffer->hazards, GL_USE_IMAGE_UNIT, is_written);
    glBindImageTexture(MS_FIRST_BUFFER_IMAGE + binding, buffer->name, 0, GL_FALSE, 0,
                       is_written ? GL_READ_WRITE : GL_READ_ONLY, GL_R32UI);
  } else {
    gl_barrier_note_binding(&buffer->hazards, GL_USE_STORAGE_BLOCK, is_written);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer->buffer);
  }
}

void gpu_dispatch_bind_image(uint32_t binding, gpu_image *image) {
  gl_barrier_note_binding(&image->hazards, GL_USE_IMAGE_UNIT, true);
  glBindImageTexture(binding, image->name, 0, image->desc.kind != MS_TEXTURE_2D, 0, GL_WRITE_ONLY,
                     gl_internal_format(image->desc.format));
}

static GLuint at_most(uint32_t count) {
  return count < MAX_WORKGROUPS ? count : MAX_WORKGROUPS;
}

void gpu_dispatch(const gpu_program *program, const uint32_t arguments[4], const uint32_t workgroups[3]) {
  gl_barrier_before_dispatch();
  gpu_program_use(program);
  glUniform4uiv(0, 1, arguments);
  for (uint32_t z = 0; z < workgroups[2]; z += MAX_WORKGROUPS) {
    for (uint32_t y = 0; y < workgroups[1]; y += MAX_WORKGROUPS) {
      for (uint32_t x = 0; x < workgroups[0]; x += MAX_WORKGROUPS) {
        glUniform3ui(1, x, y, z);
        glDispatchCompute(at_most(workgroups[0] - x), at_most(workgroups[1] - y), at_most(workgroups[2] - z));
      }
    }
  }
}
