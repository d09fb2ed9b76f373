#pragma once

#include "text/api.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>

struct ms_font {
  char *path;
  void *bytes;
  size_t size;
  int32_t index;
  FT_Face face;
  hb_font_t *shaper;
  double em;                        // of one font unit
  double ascent, descent, line_gap; // all positive
  uint32_t *glyphs;                 // by the font's own number; 0 until it is read
};

bool font_has(const ms_font *font, uint32_t character);
// The installed font to take a character from when the chosen one lacks it; NULL if none has it.
ms_font *font_fallback(uint32_t character);
// Reads the outline if need be. It gives 0, with a message, if that is damaged.
uint32_t font_glyph(ms_font *font, uint32_t index);
