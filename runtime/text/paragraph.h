// A paragraph's characters, with what decides how each is shaped and where a line may end.
#pragma once

#include "core/memory.h"
#include "text/font.h"

#include <fribidi.h>

typedef struct letter {
  ms_font *font;
  hb_script_t script;
  float advance;       // of the cluster that it starts
  bool starts_cluster; // as it was last shaped
} letter;

typedef struct paragraph {
  const uint32_t *text;
  uint32_t length;
  ARRAY(letter) letters;
  bool is_bidirectional; // the rest is only set if so
  FriBidiParType direction;
  ARRAY(FriBidiCharType) types;
  ARRAY(FriBidiBracketType) brackets;
  ARRAY(FriBidiLevel) levels;
} paragraph;

bool paragraph_analyse(paragraph *self, const uint32_t *text, uint32_t length, ms_font *font);
// Where the next line starts, for one that starts at `from`. `shown` receives its end without the spaces there.
uint32_t paragraph_break(const paragraph *self, uint32_t from, double width, uint32_t *shown);
