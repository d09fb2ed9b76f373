// The overlay's letters, colours and measures.
#pragma once

extern "C" {
#include "overlay/api.h"
}

#include <imgui.h>

// Call between layouts.
void look_set_style(float scale);
// Units of the design as whole pixels.
float look_pixels(float units);
float look_scale();
ImVec4 look_color(ms_overlay_tone tone);
// From 0xRRGGBB.
ImVec4 look_unpack(unsigned color, float alpha);

// One line, which ends in dots if it is too wide.
void widgets_draw_cut(ImVec2 at, float width, const char *text, ms_overlay_tone tone);

// Call between layouts. It draws the letters anew if the scale has changed, or text has needed more of them.
bool fonts_prepare(float scale);
bool fonts_are_outdated();
// Tells of text that is about to be shown.
void fonts_note(const char *text, const char *end);
ImFont *fonts_monospace();
