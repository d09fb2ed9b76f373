// Fonts, the layout of text, and the outlines of glyphs. Lengths are in ems, with y up.
#pragma once

#include "scene/api.h"

// A font lasts as long as the process. The same bytes give the same font.
typedef struct ms_font ms_font;

// A failure's message names the file.
ms_font *ms_font_open(const char *path, int32_t face);
// An installed font, by its family or its full name. Fontconfig's styles may follow, as in "serif:bold".
ms_font *ms_font_find(const char *name);
// For simpler readers: the bytes of the file, and which of its faces the font is. NULL if they are compressed, or if
// the outlines are in a CFF2 table.
const void *ms_font_file(const ms_font *font, size_t *size, int32_t *face);

typedef struct ms_text_style {
  ms_font *font;
  double max_width;   // may be infinite
  double line_height; // 0 for the font's own
  double align;       // the share of a line's spare room that is on its left; if negative, that of its direction
  double anchor[2];   // the fraction of the box, from its top-left, that is at the origin
} ms_text_style;

typedef struct ms_placed_glyph {
  float x, y;
  uint32_t glyph; // numbers the glyphs of all fonts, from 1
} ms_placed_glyph;

typedef struct ms_text_layout {
  const ms_placed_glyph *glyphs; // those that have ink, line by line and from the left
  uint32_t glyph_count, line_count;
  double left, top, width, height;
  float ink[4]; // the least x and y of the glyphs and the origin, and the greatest
} ms_text_layout;

// The result lasts until the next call. It is NULL, with a message, if a font turns out to be damaged.
const ms_text_layout *ms_text_lay_out(const char *utf8, uint32_t size, const ms_text_style *style);

// Where shaders find a glyph's curves. It is all zeros until they are there.
typedef struct ms_sent_glyph {
  int32_t address, group_count;
} ms_sent_glyph;

// Writes a row for each glyph: its place, and its entry in `sent`. Returns false if one has none.
bool ms_text_write(const ms_text_layout *layout, ms_rows *rows, const ms_sent_glyph *sent, uint32_t sent_count);

// A quadratic Bézier curve that turns back along neither axis.
typedef struct ms_glyph_curve {
  float from[2], to[2], control[2];
  bool starts_contour;
} ms_glyph_curve;

// Closed contours. The ink is where their winding number is not zero.
typedef struct ms_glyph {
  const ms_glyph_curve *curves;
  uint32_t curve_count;
  float bounds[4];
} ms_glyph;

// It lasts until the next layout.
const ms_glyph *ms_text_glyph(uint32_t glyph);
