// Only the letters that are shown get drawn into the atlas, which keeps it small in any alphabet.
#include "overlay/look.h"

extern "C" {
#include "gpu/canvas.h"
#include "os/plugin.h"
#include "text/api.h"
}

#include <imgui_internal.h>

#include <bitset>
#include <cmath>

static const float TEXT_SIZE = 15;

static std::bitset<IM_UNICODE_CODEPOINT_MAX + 1> wanted;
static bool is_outdated;
static float drawn_scale;
static ImFont *monospace;

void fonts_note(const char *text, const char *end) {
  while (text < end) {
    unsigned letter = 0;
    text += ImMax(ImTextCharFromUtf8(&letter, text, end), 1);
    if (letter > '~' && letter < wanted.size() && !wanted[letter]) {
      wanted[letter] = true;
      is_outdated = true;
    }
  }
}

bool fonts_are_outdated() {
  return is_outdated;
}

ImFont *fonts_monospace() {
  return monospace;
}

// The atlas keeps the pointer.
static const ImWchar *wanted_ranges() {
  enum { ELLIPSIS = 0x2026 };
  static ImVector<ImWchar> ranges;
  ImFontGlyphRangesBuilder builder;
  for (unsigned letter = ' '; letter < wanted.size(); letter++) {
    if (letter <= '~' || letter == ELLIPSIS || letter == IM_UNICODE_CODEPOINT_INVALID || wanted[letter]) {
      builder.AddChar(letter);
    }
  }
  ranges.clear();
  builder.BuildRanges(&ranges);
  return ranges.Data;
}

// Without an installed font, ImGui's own serves. It has Latin-1, and is sharp at multiples of 13 pixels.
static ImFont *add_font(const char *family, float scale, const ImWchar *ranges) {
  auto find = reinterpret_cast<decltype(&ms_font_find)>(plugin_function("text", "ms_font_find"));
  auto file_of = reinterpret_cast<decltype(&ms_font_file)>(plugin_function("text", "ms_font_file"));
  const ms_font *font = find != nullptr && file_of != nullptr ? find(family) : nullptr;
  ImFontAtlas *atlas = ImGui::GetIO().Fonts;
  ImFontConfig config;
  size_t size = 0;
  if (const void *bytes = font != nullptr ? file_of(font, &size, &config.FontNo) : nullptr) {
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;
    return atlas->AddFontFromMemoryTTF(const_cast<void *>(bytes), int(size), std::round(TEXT_SIZE * scale), &config,
                                       ranges);
  }
  config.SizePixels = 13 * std::round(scale);
  return atlas->AddFontDefault(&config);
}

bool fonts_prepare(float scale) {
  if (!is_outdated && scale == drawn_scale) {
    return true;
  }
  ImFontAtlas *atlas = ImGui::GetIO().Fonts;
  atlas->Clear();
  atlas->Flags = ImFontAtlasFlags_NoMouseCursors;
  const ImWchar *ranges = wanted_ranges();
  add_font("sans-serif", scale, ranges);
  monospace = add_font("monospace", scale, ranges);
  unsigned char *texels = nullptr;
  int width = 0;
  int height = 0;
  atlas->GetTexDataAsAlpha8(&texels, &width, &height);
  drawn_scale = scale;
  is_outdated = !ms_canvas_set_mask(texels, width, height);
  return !is_outdated;
}
