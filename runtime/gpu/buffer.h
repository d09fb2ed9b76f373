// Buffers: bytes on the GPU.
#pragma once

#include "core/api.h"

typedef struct gpu_buffer gpu_buffer;

typedef enum gpu_buffer_usage {
  GPU_BUFFER_VERTICES, // or indices, or records
  GPU_BUFFER_TABLE,    // rows of four words, which shaders read by index
  GPU_BUFFER_UNIFORMS,
} gpu_buffer_usage;

typedef struct gpu_buffer_desc {
  const char *label; // a literal, for messages and debuggers
  gpu_buffer_usage usage;
} gpu_buffer_desc;

// It starts with no bytes.
gpu_buffer *gpu_buffer_new(const gpu_buffer_desc *desc);
// Accepts NULL.
void gpu_buffer_free(gpu_buffer *buffer);

// Its first `kept` bytes stay. A failure leaves it as it was.
bool gpu_buffer_resize(gpu_buffer *buffer, size_t size, size_t kept);
// Draws that came before see what was there before.
void gpu_buffer_write(gpu_buffer *buffer, size_t offset, const void *bytes, size_t size);
// Replaces all of it, and its size.
void gpu_buffer_replace(gpu_buffer *buffer, const void *bytes, size_t size);

// Each stays bound until the buffer is resized.
void gpu_buffer_bind_table(gpu_buffer *buffer, uint32_t unit);
void gpu_buffer_bind_uniforms(const gpu_buffer *buffer, uint32_t binding);
