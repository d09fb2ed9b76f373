// Flat triangles drawn over the window, after the frame was copied there. They never touch the frame itself.
// These are exported for the overlay's library, and not for Lua.
#pragma once

#include "gpu/api.h"

typedef struct ms_canvas_vertex {
  float x, y; // pixels from the top-left
  float u, v;
  uint8_t color[4]; // as displayed; the mask multiplies its alpha
} ms_canvas_vertex;

typedef struct ms_canvas_range {
  float left, top, right, bottom; // nothing is drawn outside these
  uint32_t first_index, index_count, first_vertex;
  int32_t picture; // which takes the place of the mask and the colours; 0 for none
} ms_canvas_range;

// Replaces the one texture, of a byte a texel.
bool ms_canvas_set_mask(const uint8_t *texels, int32_t width, int32_t height);

// Pictures are numbered from 1, and below this.
enum { MS_CANVAS_PICTURES = 256 };

// Makes a picture of what a 2D texture holds at this point in the frame, shrunk to fit. Call it between render passes.
void ms_canvas_copy(int32_t picture, ms_texture *texture, int32_t longest_side);
// Up to four floats, at a place from the top-left. It waits for the GPU. False outside the picture.
bool ms_canvas_read(int32_t picture, int32_t x, int32_t y, float *texel);
// Frees all the pictures.
void ms_canvas_forget(void);

// The rest may be called only after this has succeeded, and before anything else is drawn.
bool ms_canvas_begin(int32_t width, int32_t height);
bool ms_canvas_load(const ms_canvas_vertex *vertices, size_t vertex_count, const uint16_t *indices, size_t index_count);
void ms_canvas_draw(const ms_canvas_range *range);
