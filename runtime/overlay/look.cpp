#include "overlay/look.h"

#include <cmath>

enum : unsigned {
  NIGHT = 0x14161d,
  SLATE = 0x2a2e3b,
  LIT_SLATE = 0x383e50,
  MOON = 0xe4e7f0,
  MIST = 0x939bb0,
  VIOLET = 0x5f58c4,
  LIT_VIOLET = 0x7d75ee,
  LILAC = 0xb4afff,
  CORAL = 0xff8a80,
};

static const struct {
  ImGuiCol part;
  unsigned color;
  float alpha;
} COLORS[] = {
    {ImGuiCol_Text, MOON, 1},
    {ImGuiCol_TextDisabled, MIST, 1},
    {ImGuiCol_TextSelectedBg, VIOLET, 0.8F},
    {ImGuiCol_WindowBg, NIGHT, 0.94F},
    {ImGuiCol_PopupBg, NIGHT, 0.98F},
    {ImGuiCol_Border, MOON, 0.14F},
    {ImGuiCol_Separator, MOON, 0.1F},
    {ImGuiCol_FrameBg, SLATE, 1},
    {ImGuiCol_FrameBgHovered, LIT_SLATE, 1},
    {ImGuiCol_FrameBgActive, LIT_SLATE, 1},
    {ImGuiCol_Button, SLATE, 1},
    {ImGuiCol_ButtonHovered, LIT_SLATE, 1},
    {ImGuiCol_ButtonActive, VIOLET, 1},
    {ImGuiCol_Header, SLATE, 0},
    {ImGuiCol_HeaderHovered, SLATE, 1},
    {ImGuiCol_HeaderActive, LIT_SLATE, 1},
    {ImGuiCol_SliderGrab, VIOLET, 1},
    {ImGuiCol_SliderGrabActive, LIT_VIOLET, 1},
    {ImGuiCol_CheckMark, LILAC, 1},
    {ImGuiCol_PlotHistogram, VIOLET, 1},
    {ImGuiCol_PlotHistogramHovered, LIT_VIOLET, 1},
    {ImGuiCol_ScrollbarBg, NIGHT, 0},
    {ImGuiCol_ScrollbarGrab, LIT_SLATE, 1},
};

static float style_scale;

ImVec4 look_unpack(unsigned color, float alpha) {
  return ImColor(int(color >> 16U), int(color >> 8U & 0xFFU), int(color & 0xFFU), int(alpha * 255));
}

ImVec4 look_color(ms_overlay_tone tone) {
  static const unsigned BY_TONE[] = {MOON, MIST, LILAC, CORAL};
  return look_unpack(BY_TONE[tone], 1);
}

float look_scale() {
  return style_scale;
}

float look_pixels(float units) {
  return std::round(units * style_scale);
}

void look_set_style(float scale) {
  if (scale == style_scale) {
    return;
  }
  style_scale = scale;
  ImGuiStyle style;
  for (const auto &entry : COLORS) {
    style.Colors[entry.part] = look_unpack(entry.color, entry.alpha);
  }
  style.WindowPadding = {12, 10};
  style.WindowMinSize = {8, 8};
  style.FramePadding = {6, 3};
  style.ItemSpacing = {6, 5};
  style.WindowRounding = style.PopupRounding = 7;
  style.FrameRounding = 4;
  style.GrabRounding = 3;
  style.GrabMinSize = 8;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(scale);
  ImGui::GetStyle() = style;
}
