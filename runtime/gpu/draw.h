// Draw calls, and the data that lasts for one view. They go into the render pass that is open.
#pragma once

#include "gpu/api.h"
#include "gpu/buffer.h"
#include "gpu/image.h"

// What a shader knows of the object that it draws: vertex attributes 0 to 3, which advance once an instance.
typedef struct gpu_record {
  float world[3][4];     // rows
  uint32_t values;       // address of its material's values
  uint32_t data;         // address of its own data, such as instances or bones
  uint32_t first_vertex; // gl_VertexID counts from the start of the shared buffer
  uint32_t clipping;     // address of its clipping planes
} gpu_record;

// How a vertex's floats are laid out. It belongs to one thread, and lasts as long as the process.
typedef struct gpu_vertex_layout gpu_vertex_layout;

// Takes the components of each location, which follow one another in a vertex.
gpu_vertex_layout *gpu_vertex_layout_new(const uint8_t attribute_sizes[MS_VERTEX_LOCATION_COUNT]);

typedef struct gpu_vertex_input {
  gpu_vertex_layout *layout;
  gpu_buffer *vertices, *indices;
} gpu_vertex_input;

// The layout that drivers read indirect draws in. A wide primitive has no indices, and counts vertices in their place.
typedef struct gpu_command {
  uint32_t index_count, instance_count, first_index, first_vertex, first_record;
} gpu_command;

// Fills uniform block 0.
bool gpu_draw_set_view(const void *uniforms, size_t size);

// Room for the records of the draws to come, to be finished before the first of them; NULL without memory.
// They replace the contents of `kept`, or if that is NULL are drawn only once.
gpu_record *gpu_draw_begin_records(gpu_buffer *kept, size_t count);
void gpu_draw_finish_records(void);
void gpu_draw_use_records(const gpu_buffer *kept);

// One call for all the commands. With `one_record`, a command's instances all share its first record.
bool gpu_draw(const gpu_vertex_input *input, ms_primitive primitive, const gpu_command *commands, size_t count,
              bool one_record);
// One command with one record, whose number of instances is the first word of the buffer `counter`.
bool gpu_draw_counted(const gpu_vertex_input *input, ms_primitive primitive, const gpu_command *command,
                      gpu_image *counter);
