// Only the letters that are shown get drawn into the atlas, which keeps it small in any alphabet.
#include "overlay/look.h"

extern "C" {
#include "gpu/canvas.h"
#include "os/file.h"
}

#include <imgui_internal.h>

#include <bitset>
#include <cmath>
#include <string>

static const float TEXT_SIZE = 15;

// Where Debian, Arch, Fedora and openSUSE keep DejaVu.
static const char *const FOLDERS[] = {
    "/usr/share/fonts/truetype/dejavu/",        "/usr/share/fonts/TTF/",      "/usr/share/fonts/dejavu-sans-fonts/",
    "/usr/share/fonts/dejavu-sans-mono-fonts/", "/usr/share/fonts/truetype/",
};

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

// Without DejaVu, ImGui's own font serves. It has Latin-1, and is sharp at multiples of 13 pixels.
static ImFont *add_font(const char *name, float scale, const ImWchar *ranges) {
  ImFontAtlas *atlas = ImGui::GetIO().Fonts;
  ImFontConfig config;
  for (const char *folder : FOLDERS) {
    std::string path = std::string(folder) + name;
    if (file_is_readable(path.c_str())) {
      config.OversampleH = 2;
      config.RasterizerMultiply = 1.15F;
      return atlas->AddFontFromFileTTF(path.c_str(), std::round(TEXT_SIZE * scale), &config, ranges);
    }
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
  add_font("DejaVuSans.ttf", scale, ranges);
  monospace = add_font("DejaVuSansMono.ttf", scale, ranges);
  unsigned char *texels = nullptr;
  int width = 0;
  int height = 0;
  atlas->GetTexDataAsAlpha8(&texels, &width, &height);
  drawn_scale = scale;
  is_outdated = !ms_canvas_set_mask(texels, width, height);
  return !is_outdated;
}
