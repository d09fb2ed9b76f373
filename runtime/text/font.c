// Opens font files, and finds installed ones through fontconfig.
#include "text/font.h"

#include "core/error.h"
#include "core/memory.h"
#include "os/file.h"

#include FT_TRUETYPE_TABLES_H
#include <fontconfig/fontconfig.h>
#include <hb-ft.h>
#include <string.h>

// The bits of a face's index above these choose a named instance of a variable font.
enum { FACE_BITS = 16 };

static ARRAY(ms_font *) fonts;

static bool open_face(ms_font *font, const char *path) {
  static FT_Library library;
  if (!library && FT_Init_FreeType(&library) != 0) {
    return error_set("cannot start FreeType to read %s", path);
  }
  FT_Error error = FT_New_Memory_Face(library, font->bytes, (FT_Long)font->size, font->index, &font->face);
  if (error) {
    return error_set("cannot read the font %s: it is damaged, or is no font (FreeType's error %d)", path, error);
  }
  if (!FT_IS_SFNT(font->face) || !FT_IS_SCALABLE(font->face) || font->face->units_per_EM == 0 || !font->face->charmap) {
    FT_Done_Face(font->face);
    return error_set("cannot read the font %s: it is damaged, or has no TrueType or OpenType outlines", path);
  }
  return true;
}

static void prepare_shaper(ms_font *font) {
  hb_face_t *face = hb_ft_face_create_referenced(font->face);
  font->shaper = hb_font_create(face);
  hb_face_destroy(face);
  if (font->index >> FACE_BITS) {
    hb_font_set_var_named_instance(font->shaper, (unsigned)(font->index >> FACE_BITS) - 1);
  }
  font->em = 1.0 / font->face->units_per_EM;
  font->ascent = font->face->ascender * font->em;
  font->descent = -font->face->descender * font->em;
  font->line_gap = font->face->height * font->em - font->ascent - font->descent;
}

// The file is copied and not mapped, since it may be saved again while it is in use.
ms_font *ms_font_open(const char *path, int32_t face) {
  ms_font opened = {.index = face};
  opened.bytes = file_read(path, &opened.size);
  if (!opened.bytes) {
    return NULL;
  }
  for (size_t i = 0; i < fonts.count; i++) {
    ms_font *known = fonts.items[i];
    if (known->index == face && known->size == opened.size && memcmp(known->bytes, opened.bytes, opened.size) == 0) {
      free(opened.bytes);
      return known;
    }
  }
  if (!open_face(&opened, path)) {
    free(opened.bytes);
    return NULL;
  }
  prepare_shaper(&opened);
  opened.path = memory_copy_string(path);
  opened.glyphs = memory_zeroed((size_t)opened.face->num_glyphs + 1, sizeof *opened.glyphs);
  ms_font *font = memory_zeroed(1, sizeof *font);
  *font = opened;
  ARRAY_PUSH(fonts, font);
  return font;
}

const void *ms_font_file(const ms_font *font, size_t *size, int32_t *face) {
  *size = font->size;
  *face = font->index & ((1 << FACE_BITS) - 1);
  FT_ULong length = 0;
  bool is_plain = memcmp(font->bytes, "wOF", 3) != 0 &&
                  FT_Load_Sfnt_Table(font->face, FT_MAKE_TAG('C', 'F', 'F', '2'), 0, NULL, &length) != 0;
  return is_plain ? font->bytes : NULL;
}

bool font_has(const ms_font *font, uint32_t character) {
  hb_codepoint_t glyph = 0;
  return hb_font_get_nominal_glyph(font->shaper, character, &glyph);
}

static ms_font *open_match(const FcPattern *match) {
  FcChar8 *path = NULL;
  int face = 0;
  FcPatternGetString(match, FC_FILE, 0, &path);
  FcPatternGetInteger(match, FC_INDEX, 0, &face);
  return ms_font_open(path ? (const char *)path : "", face);
}

static FcPattern *pattern_for(const char *name, const char *styles) {
  FcPattern *pattern = FcNameParse((const FcChar8 *)styles);
  if (pattern) {
    FcPatternAddString(pattern, FC_FAMILY, (const FcChar8 *)name);
    FcPatternAddBool(pattern, FC_OUTLINE, FcTrue);
    FcConfigSubstitute(NULL, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
  }
  return pattern;
}

// Fontconfig always offers something, which is only right for a generic family.
static bool is_generic(const char *name) {
  static const char *const GENERIC[] = {"sans-serif", "sans", "serif", "monospace", "mono"};
  bool found = false;
  for (size_t i = 0; i < COUNT_OF(GENERIC); i++) {
    found = found || FcStrCmpIgnoreCase((const FcChar8 *)GENERIC[i], (const FcChar8 *)name) == 0;
  }
  return found;
}

static bool is_named(const FcPattern *match, const char *property, const char *name) {
  bool found = false;
  FcChar8 *own = NULL;
  for (int i = 0; !found && FcPatternGetString(match, property, i, &own) == FcResultMatch; i++) {
    found = FcStrCmpIgnoreCase(own, (const FcChar8 *)name) == 0;
  }
  return found;
}

static FcPattern *match_family(const char *name, const char *styles) {
  FcPattern *pattern = pattern_for(name, styles);
  if (!pattern) {
    return NULL;
  }
  FcResult result = FcResultNoMatch;
  FcPattern *match = FcFontMatch(NULL, pattern, &result);
  FcPatternDestroy(pattern);
  if (match && !is_generic(name) && !is_named(match, FC_FAMILY, name)) {
    FcPatternDestroy(match);
    return NULL;
  }
  return match;
}

static FcPattern *match_full_name(const char *name) {
  const FcFontSet *all = FcConfigGetFonts(NULL, FcSetSystem);
  for (int i = 0; all && i < all->nfont; i++) {
    if (is_named(all->fonts[i], FC_FULLNAME, name)) {
      return FcPatternDuplicate(all->fonts[i]);
    }
  }
  return NULL;
}

ms_font *ms_font_find(const char *name) {
  size_t length = strcspn(name, ":");
  char *family = memory_copy_string(name);
  family[length] = '\0';
  FcPattern *match = match_family(family, name + length);
  match = match ? match : match_full_name(name);
  free(family);
  if (!match) {
    error_set("no font named '%s' is installed (fc-list shows those that are)", name);
    return NULL;
  }
  ms_font *font = open_match(match);
  FcPatternDestroy(match);
  return font;
}

typedef struct candidate {
  FcPattern *pattern;
  FcCharSet *characters; // NULL if the font is of no use
  ms_font *font;
} candidate;

static FcFontSet *installed;
static ARRAY(candidate) candidates;

static void list_candidates(void) {
  FcPattern *pattern = pattern_for("sans-serif", "");
  FcResult result = FcResultNoMatch;
  installed = FcFontSort(NULL, pattern, FcFalse, NULL, &result);
  FcPatternDestroy(pattern);
  for (int i = 0; installed && i < installed->nfont; i++) {
    candidate next = {.pattern = installed->fonts[i]};
    FcPatternGetCharSet(next.pattern, FC_CHARSET, 0, &next.characters);
    ARRAY_PUSH(candidates, next);
  }
}

ms_font *font_fallback(uint32_t character) {
  if (!installed) {
    list_candidates();
  }
  for (size_t i = 0; i < candidates.count; i++) {
    candidate *next = &candidates.items[i];
    if (next->characters && FcCharSetHasChar(next->characters, character)) {
      next->font = next->font ? next->font : open_match(next->pattern);
      if (next->font) {
        return next->font;
      }
      next->characters = NULL;
    }
  }
  return NULL;
}
