#include "text/api.h"

bool ms_text_write(const ms_text_layout *layout, ms_rows *rows, const ms_sent_glyph *sent, uint32_t sent_count) {
  for (uint32_t i = 0; i < layout->glyph_count; i++) {
    const ms_placed_glyph *placed = &layout->glyphs[i];
    if (placed->glyph >= sent_count || sent[placed->glyph].group_count == 0) {
      return false;
    }
    ms_rows_set(rows, i * 4, placed->x);
    ms_rows_set(rows, i * 4 + 1, placed->y);
    ms_rows_set_integer(rows, i * 4 + 2, sent[placed->glyph].address);
    ms_rows_set_integer(rows, i * 4 + 3, sent[placed->glyph].group_count);
  }
  return true;
}
