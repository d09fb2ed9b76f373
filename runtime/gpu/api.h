// The GPU: textures, targets, geometry and pipeline state. It starts on first use.
#pragma once

#include "core/api.h"

// The first texture units hold the tables.
enum { MS_UNIT_VALUES, MS_UNIT_OBJECTS, MS_UNIT_LIGHTS, MS_FIRST_TEXTURE_UNIT };
// So do the first image units. A kernel's storage textures follow, up to the eight that every driver has.
enum { MS_FIRST_BUFFER_IMAGE = 8 };

// What the layers above do differently for some drivers. gl/quirks.c says for which, and why.
typedef struct ms_gpu_quirks {
  int32_t loop_turns; // after which a shader's loops end, counted together; 0 for no limit
  bool has_slow_sines;
  bool compiles_texture_state;
  bool has_slow_storage_blocks; // so a kernel's buffers are images, from MS_FIRST_BUFFER_IMAGE
} ms_gpu_quirks;

typedef struct ms_gpu_info {
  const char *driver;
  ms_gpu_quirks quirks;
  int32_t max_size; // of a texture or target, in pixels a side
  int32_t max_volume_size, max_layers, max_table_rows;
  int32_t max_samples;
  int32_t max_buffer_words;
  int32_t max_buffers, max_workgroup_words; // in one kernel
  int32_t max_textures;                     // that one material may sample
  int32_t textures, geometries, programs;   // alive now
} ms_gpu_info;

// Has the worker thread load the driver and start an offscreen context, while this one does something else.
void ms_gpu_start_early(void);
// Starts the GPU if need be.
const ms_gpu_info *ms_gpu_get_info(void);
// The driver's first complaint since the last call, or NULL. It is asked only under MOONSHADE_GL_DEBUG.
const char *ms_gpu_take_complaint(void);
// Has the driver begin on what has been drawn, which it may otherwise put off for many frames.
// It fails once the GPU has been reset.
bool ms_gpu_flush(void);
// Waits for the driver and the worker, which begins no other task. Programs are linked in the foreground from then on.

// A section is a stretch of the GPU's work, which debuggers show under its label. They do not nest.
uint32_t ms_gpu_begin_section(const char *label);
void ms_gpu_end_section(void);
// How long the GPU took over a section that has ended. It is negative for one of long ago, and without `waits` for one
// that is not finished.
double ms_gpu_section_seconds(uint32_t section, bool waits);

// How long the driver has taken so far to compile and link source, and for the draws that warm programs up.
double ms_gpu_compile_seconds(void);

// Takes in what the background compiler has finished, first waiting for something if asked to and if it is busy.
// Returns whether there was anything.
bool ms_gpu_worker_collect(bool waits);
bool ms_gpu_worker_is_busy(void);

typedef struct ms_texture ms_texture;

typedef enum ms_format {
  MS_FORMAT_RGBA8,
  MS_FORMAT_RGBA16,
  MS_FORMAT_RGBA16F,
  MS_FORMAT_RGBA32F,
  MS_FORMAT_R8,
  MS_FORMAT_R16F,
  MS_FORMAT_R32F,
  MS_FORMAT_RG16F,
  MS_FORMAT_RG32F,
  MS_FORMAT_DEPTH,
  MS_FORMAT_DEPTH_STENCIL,
  MS_FORMAT_R32UI
} ms_format;
typedef enum ms_wrap { MS_WRAP_CLAMP, MS_WRAP_REPEAT, MS_WRAP_MIRROR } ms_wrap;
typedef enum ms_filter { MS_FILTER_LINEAR, MS_FILTER_NEAREST } ms_filter;
// The filter within a level, and then between levels.
typedef enum ms_min_filter {
  MS_MIN_FILTER_UNSET,
  MS_MIN_FILTER_NEAREST,
  MS_MIN_FILTER_LINEAR,
  MS_MIN_FILTER_NEAREST_NEAREST,
  MS_MIN_FILTER_LINEAR_NEAREST,
  MS_MIN_FILTER_NEAREST_LINEAR,
  MS_MIN_FILTER_LINEAR_LINEAR
} ms_min_filter;
// An unset texture is sRGB, except where a shader reads it as data. Only RGBA8 and RGBA16 have the choice,
// and R8, which is linear unless it says.
typedef enum ms_color_space { MS_COLOR_SPACE_UNSET, MS_COLOR_SPACE_SRGB, MS_COLOR_SPACE_LINEAR } ms_color_space;

typedef struct ms_sampler {
  uint8_t wrap_s, wrap_t, wrap_r; // ms_wrap
  uint8_t filter;                 // ms_filter
  uint8_t min_filter;             // ms_min_filter; unset, it follows `filter` and `mipmaps`
  uint8_t anisotropy;
  bool mipmaps;
  bool compares; // a depth texture, read as a shadow map
} ms_sampler;

// A buffer is one row of R32UI words, which start as zeros.
typedef enum ms_texture_kind {
  MS_TEXTURE_2D,
  MS_TEXTURE_CUBE,
  MS_TEXTURE_3D,
  MS_TEXTURE_ARRAY,
  MS_TEXTURE_BUFFER
} ms_texture_kind;

typedef struct ms_texture_desc {
  const char *label; // for debuggers; may be NULL
  ms_texture_kind kind;
  int32_t width, height;
  int32_t depth; // of a 3D texture, or an array's layers
  ms_format format;
  int32_t levels; // 0 is a full chain
} ms_texture_desc;

// A box of texels. The faces of a cube, and the layers of an array, lie along z.
typedef struct ms_region {
  int32_t x, y, z, width, height, depth;
} ms_region;

typedef struct ms_texture_settings {
  ms_sampler sampler;
  ms_color_space color_space;
  double transform[6]; // the two rows of the affine map of its own coordinates
} ms_texture_settings;

ms_texture *ms_texture_new(void);
// Replaces the texture's storage; whatever holds the texture sees the new one. A failure leaves it as it was.
bool ms_texture_allocate(ms_texture *texture, const ms_texture_desc *desc);
// Makes it show the storage of `source`, which must not change any more, until it is given storage of its own.
void ms_texture_share(ms_texture *texture, ms_texture *source);
// Rows from v = 0, which need not be in the texture's own format: bytes for 8 bits, 16-bit integers for RGBA16, and
// else floats. The smaller levels follow when they are first needed.
void ms_texture_write(ms_texture *texture, const ms_region *region, ms_format format, const void *pixels);
// All of level 0, laid out in the same way.
void ms_texture_read(ms_texture *texture, ms_format format, void *pixels, size_t size);
// Copies level 0 between textures of one kind, size and format.
void ms_texture_copy(ms_texture *from, ms_texture *to);
// Marks the smaller levels as outdated, after level 0 was drawn into.
void ms_texture_touch(ms_texture *texture);
// Changes whenever what a shader would read from it does.
uint32_t ms_texture_version(const ms_texture *texture);
void ms_texture_configure(ms_texture *texture, const ms_texture_settings *settings);
// Frees the storage now. Drawing with the texture then fails.
void ms_texture_dispose(ms_texture *texture);

// Both count words, and see all that kernels have written. Reading waits for those, and fails if the GPU was reset.
void ms_buffer_write(ms_texture *buffer, int32_t first, int32_t count, const void *words);
bool ms_buffer_read(ms_texture *buffer, int32_t first, int32_t count, void *words);

typedef struct ms_target ms_target;

enum { MS_MAX_COLOR_ATTACHMENTS = 8 };

// The textures all have one size, and keep their storage while the target is in use.
typedef struct ms_target_desc {
  ms_texture *colors[MS_MAX_COLOR_ATTACHMENTS]; // entries may be NULL
  ms_texture *depth;                            // may be NULL
  int32_t samples;
  int32_t level, layer; // a face of a cube is a layer
  uint8_t unblended;    // a bit for each colour texture that draws replace, whatever their blending
  bool resolves_depth;  // with several samples, whether the depth texture receives anything
  bool encodes_srgb;    // the first colour texture, if it is RGBA8, stores linear colours as sRGB
} ms_target_desc;

ms_target *ms_target_new(const ms_target_desc *desc);
// Makes its colours transparent black, and its depth the farthest.
void ms_target_clear(ms_target *target);
void ms_target_clear_depth(ms_target *target);
// Both have a depth texture of one format, and `to` has one sample or as many as `from`. The area is given as a
// viewport is.
void ms_target_copy_depth(ms_target *from, ms_target *to, const int32_t area[4]);
// RGBA rows from the bottom, of the first colour texture: floats or bytes. It fails if a draw ran out of memory.
bool ms_target_read(ms_target *target, int32_t x, int32_t y, int32_t width, int32_t height, bool as_floats,
                    void *pixels);
// Stretches the first colour texture over the window.
void ms_target_present(ms_target *target, int32_t window_width, int32_t window_height);

// A run of draws into one target.
typedef struct ms_render_pass {
  ms_target *target;
  int32_t viewport[4];  // x, y, width and height, from the bottom-left; drawing and clearing stay within it
  float clear_color[4]; // of the first colour texture; any others take zeros
  float line_width;     // in pixels, of the rasteriser's own lines and wireframes; at least 1 is used
  bool clears_color, clears_depth;
  bool resolves;     // nothing more will be drawn before the target's textures are read
  bool is_one_pixel; // drawing and clearing touch only this one
  int32_t pixel_x, pixel_y;
} ms_render_pass;

// They do not nest. Ending none does nothing.
void ms_render_pass_begin(const ms_render_pass *pass);
void ms_render_pass_end(void);

// The debugger's log is a storage block of rows, each of four words. Before them come four numbers for shaders, a row
// that starts with a counter, and a row for what is not to be kept.
enum { MS_LOG_ROWS = 1 << 20, MS_SAMPLE_QUERIES = 32 };

// Binds it, and zeroes the counter.
bool ms_log_begin(uint32_t binding, const uint32_t numbers[4]);
void ms_log_clear(uint32_t first, uint32_t count);
// It waits for the GPU.
void ms_log_read(uint32_t first, uint32_t count, uint32_t *words);

// Whether any sample of the draws between a begin and its end passed every test. Asking waits for the GPU.
void ms_samples_begin(uint32_t query);
void ms_samples_end(void);
bool ms_samples_passed(uint32_t query);

typedef struct ms_geometry ms_geometry;

// Locations below the first belong to the object being drawn.
enum { MS_FIRST_VERTEX_LOCATION = 4, MS_VERTEX_LOCATION_COUNT = 16 };

typedef struct ms_attribute {
  const float *values;
  int32_t size; // components a vertex; 0 leaves the location unused
} ms_attribute;

typedef struct ms_geometry_data {
  ms_attribute attributes[MS_VERTEX_LOCATION_COUNT]; // by location; the first vertex location holds positions
  uint32_t vertex_count;
  const uint32_t *indices; // NULL draws the vertices in order
  uint32_t index_count;
  uint16_t layout; // names the set of attributes: geometries with one layout share buffers and programs
} ms_geometry_data;

typedef struct ms_bounds {
  float min[3], max[3];
  float center[3], radius;
} ms_bounds;

ms_geometry *ms_geometry_new(void);
// Replaces the contents. The caller has checked the indices. A failure leaves the geometry as it was.
bool ms_geometry_upload(ms_geometry *geometry, const ms_geometry_data *data);
// Makes it draw the contents of `source`, which must not change any more, until it is given contents of its own.
void ms_geometry_share(ms_geometry *geometry, ms_geometry *source);
ms_bounds *ms_geometry_bounds(ms_geometry *geometry);
// Frees the contents now. Drawing the geometry then fails.
void ms_geometry_dispose(ms_geometry *geometry);

typedef enum ms_blend_factor {
  MS_FACTOR_ZERO,
  MS_FACTOR_ONE,
  MS_FACTOR_SRC_COLOR,
  MS_FACTOR_ONE_MINUS_SRC_COLOR,
  MS_FACTOR_DST_COLOR,
  MS_FACTOR_ONE_MINUS_DST_COLOR,
  MS_FACTOR_SRC_ALPHA,
  MS_FACTOR_ONE_MINUS_SRC_ALPHA,
  MS_FACTOR_DST_ALPHA,
  MS_FACTOR_ONE_MINUS_DST_ALPHA,
  MS_FACTOR_SRC_ALPHA_SATURATE,
  MS_FACTOR_CONSTANT_COLOR,
  MS_FACTOR_ONE_MINUS_CONSTANT_COLOR,
  MS_FACTOR_CONSTANT_ALPHA,
  MS_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
} ms_blend_factor;
typedef enum ms_blend_equation {
  MS_EQUATION_ADD,
  MS_EQUATION_SUBTRACT,
  MS_EQUATION_REVERSE_SUBTRACT,
  MS_EQUATION_MIN,
  MS_EQUATION_MAX
} ms_blend_equation;
typedef enum ms_comparison {
  MS_COMPARE_NEVER,
  MS_COMPARE_LESS,
  MS_COMPARE_EQUAL,
  MS_COMPARE_LESS_EQUAL,
  MS_COMPARE_GREATER,
  MS_COMPARE_NOT_EQUAL,
  MS_COMPARE_GREATER_EQUAL,
  MS_COMPARE_ALWAYS,
} ms_comparison;
typedef enum ms_stencil_action {
  MS_STENCIL_KEEP,
  MS_STENCIL_ZERO,
  MS_STENCIL_REPLACE,
  MS_STENCIL_INCREMENT,
  MS_STENCIL_DECREMENT,
  MS_STENCIL_INVERT,
  MS_STENCIL_INCREMENT_WRAP,
  MS_STENCIL_DECREMENT_WRAP,
} ms_stencil_action;
typedef enum ms_side { MS_SIDE_FRONT, MS_SIDE_BACK, MS_SIDE_DOUBLE } ms_side;
typedef enum ms_primitive {
  MS_PRIMITIVE_TRIANGLES,
  MS_PRIMITIVE_TRIANGLE_STRIP,
  MS_PRIMITIVE_TRIANGLE_FAN,
  MS_PRIMITIVE_LINES,
  MS_PRIMITIVE_LINE_STRIP,
  MS_PRIMITIVE_LINE_LOOP,
  MS_PRIMITIVE_POINTS,
  // Triangle strips with no attributes, whose shader finds its vertices for itself.
  MS_PRIMITIVE_WIDE_LINES,
  MS_PRIMITIVE_WIDE_LINE_STRIP,
  MS_PRIMITIVE_WIDE_LINE_LOOP,
} ms_primitive;

typedef struct ms_blend {
  float color[4];
  bool enabled;
  uint8_t src, dst, src_alpha, dst_alpha; // ms_blend_factor
  uint8_t equation, equation_alpha;       // ms_blend_equation
  uint8_t color_mask;                     // bit 0 is red
} ms_blend;

typedef struct ms_stencil_face {
  uint8_t comparison; // ms_comparison
  uint8_t reference, read_mask, write_mask;
  uint8_t fail, depth_fail, pass; // ms_stencil_action
} ms_stencil_face;

// States are hashed and compared as bytes, so this struct has no padding.
typedef struct ms_state {
  ms_blend blend;
  float offset_factor, offset_units;
  ms_stencil_face stencil_front, stencil_back;
  bool stencil_test;
  bool depth_test, depth_write;
  uint8_t depth_comparison; // ms_comparison
  uint8_t side;             // ms_side
  uint8_t primitive;        // ms_primitive
  bool wireframe;
  bool transparent;     // drawn after the opaque objects, far to near
  bool back_side_first; // a double-sided object is drawn twice
  bool alpha_to_coverage;
} ms_state;
