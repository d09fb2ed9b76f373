// From UTF-8 to placed glyphs: paragraphs are cut into lines, and lines into runs that HarfBuzz shapes.
#include "core/error.h"
#include "text/paragraph.h"

#include <math.h>

enum { TAB_SPACES = 4, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029, DELETE = 0x7F };

// So that a text fits in its own measured width, whatever the rounding.
static const double SLACK = 1 + 1e-6;

typedef struct line {
  size_t glyph_end;
  double width;
  bool is_right_to_left;
} line;

static hb_buffer_t *buffer;
static ARRAY(uint32_t) characters;
static ARRAY(ms_placed_glyph) placed;
static ARRAY(line) lines;

// HarfBuzz puts U+FFFD in place of bad UTF-8.
static void decode(const char *utf8, uint32_t size) {
  hb_buffer_clear_contents(buffer);
  hb_buffer_add_utf8(buffer, utf8, (int)size, 0, (int)size);
  unsigned count = 0;
  const hb_glyph_info_t *decoded = hb_buffer_get_glyph_infos(buffer, &count);
  characters.count = 0;
  for (unsigned i = 0; i < count; i++) {
    uint32_t character = decoded[i].codepoint;
    bool is_lone_return = character == '\r' && (i + 1 == count || decoded[i + 1].codepoint != '\n');
    if (character == '\n' || is_lone_return || character == LINE_SEPARATOR || character == PARAGRAPH_SEPARATOR) {
      ARRAY_PUSH(characters, '\n');
    } else if (character >= ' ' && character != DELETE) {
      ARRAY_PUSH(characters, character);
    }
    for (int space = 0; character == '\t' && space < TAB_SPACES; space++) {
      ARRAY_PUSH(characters, ' ');
    }
  }
  ARRAY_PUSH(characters, '\n');
}

static int level_at(const paragraph *text, uint32_t index) {
  return text->is_bidirectional ? text->levels.items[index] : 0;
}

static bool share_a_run(const paragraph *text, uint32_t a, uint32_t b) {
  const letter *letters = text->letters.items;
  return (a + 1 == b || b + 1 == a) && letters[a].font == letters[b].font && letters[a].script == letters[b].script &&
         level_at(text, a) == level_at(text, b);
}

// Places the run from `first` to `last` at the end of the line.
static bool add_run(paragraph *text, uint32_t first, uint32_t last, line *onto) {
  letter *letters = text->letters.items;
  ms_font *font = letters[first].font;
  hb_buffer_clear_contents(buffer);
  hb_buffer_add_codepoints(buffer, text->text, (int)text->length, first, (int)(last - first + 1));
  hb_buffer_set_direction(buffer, level_at(text, first) % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
  hb_buffer_set_script(buffer, letters[first].script);
  hb_shape(font->shaper, buffer, NULL, 0);
  unsigned count = 0;
  const hb_glyph_info_t *shaped = hb_buffer_get_glyph_infos(buffer, &count);
  const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
  for (uint32_t i = first; i <= last; i++) {
    letters[i].advance = 0;
    letters[i].starts_cluster = false;
  }
  for (unsigned i = 0; i < count; i++) {
    uint32_t glyph = font_glyph(font, shaped[i].codepoint);
    if (!glyph) {
      return false;
    }
    if (ms_text_glyph(glyph)->curve_count > 0) {
      ARRAY_PUSH(placed, (ms_placed_glyph){(float)(onto->width + positions[i].x_offset * font->em),
                                           (float)(positions[i].y_offset * font->em), glyph});
    }
    onto->width += positions[i].x_advance * font->em;
    letters[shaped[i].cluster].advance += (float)(positions[i].x_advance * font->em);
    letters[shaped[i].cluster].starts_cluster = true;
  }
  return true;
}

static bool add_line(paragraph *text, uint32_t from, uint32_t end) {
  static ARRAY(FriBidiStrIndex) order;
  order.count = 0;
  for (uint32_t i = from; i < end; i++) {
    ARRAY_PUSH(order, (FriBidiStrIndex)i);
  }
  if (text->is_bidirectional && end > from &&
      !fribidi_reorder_line(0, text->types.items + from, (FriBidiStrIndex)order.count, 0, text->direction,
                            text->levels.items + from, NULL, order.items)) {
    return error_set("there is no memory left to lay the text out");
  }
  line added = {.is_right_to_left = text->direction == FRIBIDI_PAR_RTL};
  for (size_t i = 0; i < order.count;) {
    uint32_t left = (uint32_t)order.items[i];
    uint32_t right = left;
    for (i++; i < order.count && share_a_run(text, right, (uint32_t)order.items[i]); i++) {
      right = (uint32_t)order.items[i];
    }
    if (!add_run(text, left < right ? left : right, left < right ? right : left, &added)) {
      return false;
    }
  }
  added.glyph_end = placed.count;
  ARRAY_PUSH(lines, added);
  return true;
}

// It is first shaped as one line, which is all that most need, and which measures its letters for the others.
static bool add_paragraph(const uint32_t *start, uint32_t length, const ms_text_style *style) {
  static paragraph text;
  size_t glyphs_before = placed.count;
  if (!paragraph_analyse(&text, start, length, style->font) || !add_line(&text, 0, length)) {
    return false;
  }
  if (lines.items[lines.count - 1].width <= style->max_width * SLACK) {
    return true;
  }
  lines.count--;
  placed.count = glyphs_before;
  for (uint32_t from = 0, shown = 0, next = 0; from < length; from = next) {
    next = paragraph_break(&text, from, style->max_width * SLACK, &shown);
    if (!add_line(&text, from, shown)) {
      return false;
    }
  }
  return true;
}

static void move_glyph(ms_placed_glyph *glyph, double x, double y, float ink[4]) {
  glyph->x += (float)x;
  glyph->y += (float)y;
  const float *bounds = ms_text_glyph(glyph->glyph)->bounds;
  ink[0] = fminf(ink[0], glyph->x + bounds[0]);
  ink[1] = fminf(ink[1], glyph->y + bounds[1]);
  ink[2] = fmaxf(ink[2], glyph->x + bounds[2]);
  ink[3] = fmaxf(ink[3], glyph->y + bounds[3]);
}

// As in CSS, a line's spare height is shared between its top and its bottom.
static ms_text_layout arrange(const ms_text_style *style) {
  const ms_font *font = style->font;
  double pitch = style->line_height > 0 ? style->line_height : font->ascent + font->descent + font->line_gap;
  ms_text_layout layout = {.glyphs = placed.items,
                           .glyph_count = (uint32_t)placed.count,
                           .line_count = (uint32_t)lines.count,
                           .height = pitch * (double)lines.count};
  for (size_t i = 0; i < lines.count; i++) {
    layout.width = fmax(layout.width, lines.items[i].width);
  }
  layout.left = -style->anchor[0] * layout.width;
  layout.top = style->anchor[1] * layout.height;
  double baseline = layout.top - (pitch + font->ascent - font->descent) / 2;
  for (size_t i = 0, glyph = 0; i < lines.count; i++) {
    const line *next = &lines.items[i];
    double share = style->align < 0 ? next->is_right_to_left : style->align;
    for (; glyph < next->glyph_end; glyph++) {
      move_glyph(&placed.items[glyph], layout.left + (layout.width - next->width) * share, baseline - pitch * (double)i,
                 layout.ink);
    }
  }
  return layout;
}

const ms_text_layout *ms_text_lay_out(const char *utf8, uint32_t size, const ms_text_style *style) {
  static ms_text_layout layout;
  buffer = buffer ? buffer : hb_buffer_create();
  decode(utf8, size);
  placed.count = lines.count = 0;
  for (uint32_t start = 0, end = 0; end < characters.count; end++) {
    if (characters.items[end] == '\n') {
      if (!add_paragraph(characters.items + start, end - start, style)) {
        return NULL;
      }
      start = end + 1;
    }
  }
  layout = arrange(style);
  return &layout;
}
