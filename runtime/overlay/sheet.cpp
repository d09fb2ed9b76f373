// Areas that Lua draws in by itself.
#include "overlay/look.h"

extern "C" {
#include "gpu/canvas.h"
}

#include <imgui_internal.h>

static const float ROUNDING = 3;

static ImVec2 origin;

static ImVec2 point(float x, float y) {
  return {origin.x + look_pixels(x), origin.y + look_pixels(y)};
}

const ms_overlay_sheet *ms_overlay_add_sheet(float height) {
  static ms_overlay_sheet sheet;
  origin = ImGui::GetCursorScreenPos();
  float width = ImMax(ImGui::GetContentRegionAvail().x, 1.0F);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ImGui::Dummy({width, look_pixels(height)});
  ImGui::PopStyleVar();
  ImVec2 mouse = ImGui::GetMousePos();
  float scale = look_scale();
  sheet.width = width / scale;
  sheet.mouse_x = (mouse.x - origin.x) / scale;
  sheet.mouse_y = (mouse.y - origin.y) / scale;
  sheet.is_visible = ImGui::IsItemVisible();
  sheet.is_hovered = ImGui::IsItemHovered();
  sheet.is_clicked = ImGui::IsItemClicked();
  return &sheet;
}

float ms_overlay_draw_text(float x, float y, float width, const char *text, ms_overlay_tone tone, int32_t style) {
  ImGui::PushFont((style & MS_TEXT_MONOSPACE) != 0 ? fonts_monospace() : ImGui::GetFont());
  ImVec2 at = point(x, y);
  float room = ImMax(look_pixels(width), 1.0F);
  float taken = ImMin(ImCeil(ImGui::CalcTextSize(text).x), room);
  at.x += (style & MS_TEXT_RIGHT) != 0     ? room - taken
          : (style & MS_TEXT_CENTRED) != 0 ? ImFloor((room - taken) / 2)
                                           : 0;
  widgets_draw_cut(at, taken, text, tone);
  ImGui::PopFont();
  return taken / look_scale();
}

void ms_overlay_draw_box(float x, float y, float width, float height, uint32_t color, float alpha) {
  ImGui::GetWindowDrawList()->AddRectFilled(point(x, y), point(x + width, y + height),
                                            ImGui::GetColorU32(look_unpack(color, alpha)), look_pixels(ROUNDING));
}

void ms_overlay_draw_arrow(float x, float y, bool is_open) {
  ImGui::RenderArrow(ImGui::GetWindowDrawList(), point(x, y + 2), ImGui::GetColorU32(look_color(MS_TONE_DIM)),
                     is_open ? ImGuiDir_Down : ImGuiDir_Right, 0.7F);
}

void ms_overlay_draw_link(float x, float y, float to_x, float to_y, float bend, ms_overlay_tone tone) {
  float middle = (y + to_y) / 2;
  ImU32 color = ImGui::GetColorU32(look_color(tone));
  ImDrawList *list = ImGui::GetWindowDrawList();
  list->AddBezierCubic(point(x, y), point(x + bend, middle), point(to_x + bend, middle), point(to_x, to_y), color,
                       1.3F * look_scale());
  list->AddCircleFilled(point(to_x, to_y), look_pixels(3), color);
}

// ImGui's ways of naming a texture differ from version to version, and its callbacks do not.
static void choose_picture(ImDrawList *list, intptr_t picture) {
  list->AddCallback([](const ImDrawList *, const ImDrawCmd *) {}, reinterpret_cast<void *>(picture));
}

void ms_overlay_draw_picture(float x, float y, float width, float height, int32_t picture) {
  ImDrawList *list = ImGui::GetWindowDrawList();
  choose_picture(list, picture);
  list->PrimReserve(6, 4);
  list->PrimRectUV(point(x, y), point(x + width, y + height), {0, 1}, {1, 0}, IM_COL32_WHITE);
  choose_picture(list, 0);
}

void ms_overlay_mark(float x, float y) {
  ImDrawList *list = ImGui::GetBackgroundDrawList();
  ImVec2 centre = {x + 0.5F, y + 0.5F};
  list->AddCircle(centre, look_pixels(8), IM_COL32(0, 0, 0, 200), 32, look_pixels(4));
  list->AddCircle(centre, look_pixels(8), IM_COL32_WHITE, 32, look_pixels(2));
}

void ms_overlay_copy_picture(int32_t picture, ms_texture *texture, int32_t longest_side) {
  ms_canvas_copy(picture, texture, longest_side);
}

bool ms_overlay_read_picture(int32_t picture, int32_t x, int32_t y, float *texel) {
  return ms_canvas_read(picture, x, y, texel);
}

void ms_overlay_forget_pictures(void) {
  ms_canvas_forget();
}
