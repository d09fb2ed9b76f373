// What lies behind the interface's handles.
#pragma once

#include "gpu/buffer.h"
#include "gpu/program.h"

#include <glad/gl.h>

struct gpu_buffer {
  gpu_buffer_desc desc;
  GLuint name;
  GLuint table; // a buffer texture, once it has been bound as a table
  size_t size;
  uint64_t serial; // the driver uses names again, but no two storages have one serial
};

struct gpu_module {
  GLuint name;
};

struct gpu_program {
  GLuint whole, pipeline; // one of them is 0
};
