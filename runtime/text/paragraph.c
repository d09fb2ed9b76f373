#include "text/paragraph.h"

#include "core/error.h"

#include <uchar.h>

enum { FIRST_RIGHT_TO_LEFT = 0x590, ZERO_WIDTH_SPACE = 0x200B };

static hb_unicode_general_category_t category_of(uint32_t character) {
  return hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
}

static bool is_mark(uint32_t character) {
  hb_unicode_general_category_t category = category_of(character);
  return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
         category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK || category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

// Joiners and marks stay with the letter before them, so that they are shaped with it.
static ms_font *font_for(uint32_t character, ms_font *chosen, ms_font *previous) {
  if (previous != chosen && (category_of(character) == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
                             (is_mark(character) && font_has(previous, character)))) {
    return previous;
  }
  if (font_has(chosen, character) || category_of(character) == HB_UNICODE_GENERAL_CATEGORY_FORMAT) {
    return chosen;
  }
  ms_font *other = font_fallback(character);
  return other ? other : chosen;
}

static bool find_levels(paragraph *self) {
  FriBidiStrIndex length = (FriBidiStrIndex)self->length;
  ARRAY_RESERVE(self->types, self->length);
  ARRAY_RESERVE(self->brackets, self->length);
  ARRAY_RESERVE(self->levels, self->length);
  fribidi_get_bidi_types(self->text, length, self->types.items);
  fribidi_get_bracket_types(self->text, length, self->types.items, self->brackets.items);
  return fribidi_get_par_embedding_levels_ex(self->types.items, self->brackets.items, length, &self->direction,
                                             self->levels.items) ||
         error_set("there is no memory left to lay the text out");
}

bool paragraph_analyse(paragraph *self, const uint32_t *text, uint32_t length, ms_font *font) {
  self->text = text;
  self->length = length;
  self->is_bidirectional = false;
  self->direction = FRIBIDI_PAR_ON;
  ARRAY_RESERVE(self->letters, length);
  letter *letters = self->letters.items;
  letter last = {.font = font, .script = HB_SCRIPT_COMMON};
  for (uint32_t i = 0; i < length; i++) {
    hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), text[i]);
    // Digits and punctuation take the script that comes before them, or else the first.
    if (script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED && script != HB_SCRIPT_UNKNOWN) {
      for (uint32_t j = 0; last.script == HB_SCRIPT_COMMON && j < i; j++) {
        letters[j].script = script;
      }
      last.script = script;
    }
    last.font = font_for(text[i], font, last.font);
    letters[i] = last;
    self->is_bidirectional = self->is_bidirectional || text[i] >= FIRST_RIGHT_TO_LEFT;
  }
  return !self->is_bidirectional || find_levels(self);
}

static bool is_among(uint32_t character, const char32_t *set) {
  while (*set && *set != character) {
    set++;
  }
  return *set != 0;
}

static bool is_space(uint32_t character) {
  return character == ' ' || character == ZERO_WIDTH_SPACE ||
         (category_of(character) == HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR &&
          !is_among(character, U"\u00A0\u2007\u202F"));
}

// Chinese and Japanese, with their punctuation.
static bool is_unspaced(uint32_t character) {
  return (character >= 0x2E80 && character <= 0x9FFF) || (character >= 0xF900 && character <= 0xFAFF) ||
         (character >= 0xFF00 && character <= 0xFF9F) || (character >= 0x20000 && character <= 0x3FFFF);
}

// The commonest cases of Unicode's annex 14, "Line Breaking Algorithm".
static bool may_break(uint32_t before, uint32_t after) {
  if (is_space(before)) {
    return true;
  }
  if (category_of(before) == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION ||
      category_of(after) == HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION ||
      is_among(after, U",.:;!?、。，．：；！？・ー々…”’ぁぃぅぇぉっゃゅょァィゥェォッャュョ")) {
    return false;
  }
  bool is_dash = is_among(before, U"-‐–—") && category_of(after) != HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER;
  return is_dash || is_unspaced(before) || is_unspaced(after);
}

uint32_t paragraph_break(const paragraph *self, uint32_t from, double width, uint32_t *shown) {
  const uint32_t *text = self->text;
  uint32_t chance = from;
  uint32_t end = from;
  for (double used = 0; end < self->length; end++) {
    const letter *next = &self->letters.items[end];
    used += next->advance;
    if (end > from && next->starts_cluster && !is_space(text[end])) {
      chance = may_break(text[end - 1], text[end]) ? end : chance;
      if (used > width) {
        end = chance > from ? chance : end; // a word that no line can hold is cut
        break;
      }
    }
  }
  for (*shown = end; *shown > from && is_space(text[*shown - 1]);) {
    --*shown;
  }
  return end;
}
