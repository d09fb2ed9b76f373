// Image files, in and out, and the bulk data of models.
#pragma once

#include "core/api.h"

// A larger image is refused before any of it is decoded.
enum { MS_IMAGE_MAX_SIDE = 32768, MS_IMAGE_MAX_PIXELS = 16384 * 16384 };

// Always RGBA with straight alpha, in rows from the top down.
typedef struct ms_image {
  int32_t width, height;
  bool is_float; // four floats a pixel, instead of four bytes
  void *pixels;
  bool is_16_bit; // four uint16_t a pixel; such an image cannot be saved
} ms_image;

// Reads PNG, JPEG (turned upright by its EXIF orientation), WebP, Radiance HDR, TGA or BMP, judging by content.
// Only HDR gives floats, and only PNG 16 bits. A failure's message names the file, and leaves `out` empty.
bool ms_image_load(const char *path, ms_image *out);
bool ms_image_decode(const void *bytes, size_t size, const char *name, ms_image *out);

// How many pixels a file has, judging by some of its first bytes. 0 if they do not tell, or give too many to decode.
double ms_image_count_pixels(const void *start, size_t size);

typedef struct ms_image_job {
  const uint8_t *bytes;
  size_t size;
  ms_image *out;
} ms_image_job;

// Decodes several images on as many cores. One that fails is left empty; ms_image_decode can then say why.
void ms_image_decode_all(const ms_image_job *jobs, size_t count);

// The largest number in an image of floats.
float ms_image_brightest(const ms_image *image);

// Reverses the order of the rows.
void ms_image_flip(ms_image *image);

// Frees decoded pixels and empties the image. Freeing an empty image does nothing.
void ms_image_free(ms_image *image);

// Writes a whole .png, .jpg, .jpeg or .hdr file, or nothing. Only PNG has alpha; with `alpha`, the others get the image
// over black. For HDR, bytes are decoded from sRGB;
// for the others, floats are clamped to 0..1.
bool ms_image_save(const char *path, const ms_image *image, bool alpha);

// Where some bytes start: in memory, or else in a file. With neither, they are zeros.
typedef struct ms_span {
  const uint8_t *bytes;
  const char *path;
  uint64_t offset;
} ms_span;

bool ms_span_read(const ms_span *span, size_t size, void *out);

// Writes at most 3 bytes for each 4 letters, and gives their number; -1 for text that is not base 64.
double ms_base64_decode(const char *text, size_t length, uint8_t *out);

// Numbered as in glTF and OpenGL.
typedef enum ms_component {
  MS_COMPONENT_INT8 = 5120,
  MS_COMPONENT_UINT8,
  MS_COMPONENT_INT16,
  MS_COMPONENT_UINT16,
  MS_COMPONENT_UINT32 = 5125,
  MS_COMPONENT_FLOAT
} ms_component;

// Elements of `columns` columns, each of `rows` little-endian numbers. The caller has checked that they are there.
typedef struct ms_accessor {
  ms_span span;
  uint32_t count, stride; // the stride is in bytes, at most 256
  uint32_t rows, columns, column_stride;
  ms_component component;
} ms_accessor;

// Whole numbers keep their values.
bool ms_accessor_read_floats(const ms_accessor *accessor, float *out);
// Of unsigned scalars.
bool ms_accessor_read_indices(const ms_accessor *accessor, uint32_t *out);

// Each vertex gets the mean normal of the triangles around it, weighted by their areas. NULL indices count up.
bool ms_normals_compute(const float *positions, size_t vertex_count, const uint32_t *indices, size_t index_count,
                        float *out);

// At least one whole triangle. NULL indices count up.
typedef struct ms_triangles {
  const float *positions, *normals, *uvs;
  const uint32_t *indices;
  uint32_t vertex_count, corner_count;
  double uv_matrix[4]; // by rows: takes coordinates to ones that grow rightwards and upwards in the map
} ms_triangles;

// Finds the corners that share a tangent in MikkTSpace, and gives each corner its group's number.
bool ms_tangents_group(const ms_triangles *mesh, uint32_t *groups, uint32_t *group_count);
// Writes a unit tangent and the bitangent's sign for each group. The vertices may have moved since they were grouped.
void ms_tangents_compute(const ms_triangles *mesh, const uint32_t *groups, uint32_t group_count, float *out);
