#include "overlay/look.h"

#include <imgui_internal.h>

#include <cstdio>
#include <cstring>

// The share of a row that its name takes.
static const float NAME_SHARE = 0.36F;
static const float HINT_WIDTH = 320;
static const float BARS_HEIGHT = 26;

// ImGui aborts on a piece of text that has more vertices than 16 bits can number.
static const size_t LONGEST_TEXT = 2000;

// Gives where the part that can be shown ends.
static const char *note_text(const char *text) {
  const char *end = text + strnlen(text, LONGEST_TEXT);
  fonts_note(text, end);
  return end;
}

static float free_width() {
  return ImMax(ImGui::GetContentRegionAvail().x, 1.0F);
}

void widgets_draw_cut(ImVec2 at, float width, const char *text, ms_overlay_tone tone) {
  const char *end = note_text(text);
  ImVec2 corner = {at.x + width, at.y + ImGui::GetTextLineHeight()};
  ImDrawList *list = ImGui::GetWindowDrawList();
  ImFont *font = ImGui::GetFont();
  ImU32 color = ImGui::GetColorU32(look_color(tone));
  // Not RenderTextEllipsis, which would stop at a "##".
  if (ImGui::CalcTextSize(text, end).x > width) {
    float room = ImMax(width - ImGui::CalcTextSize("...").x, 1.0F);
    float kept = font->CalcTextSizeA(ImGui::GetFontSize(), room, 0, text, end, &end).x;
    list->AddText({at.x + kept, at.y}, color, "...");
  }
  ImVec4 clip = {at.x, at.y - 1, corner.x + 1, corner.y};
  list->AddText(font, ImGui::GetFontSize(), at, color, text, end, 0, &clip);
}

// Returns how much of the width it took.
static float draw_at_right(ImVec2 at, float width, const char *text) {
  float own_width = ImMin(ImGui::CalcTextSize(text).x, width);
  widgets_draw_cut({at.x + width - own_width, at.y}, own_width, text, MS_TONE_DIM);
  return own_width;
}

void ms_overlay_text(const char *text, ms_overlay_tone tone) {
  ImGui::PushStyleColor(ImGuiCol_Text, look_color(tone));
  ImGui::TextUnformatted(text, note_text(text));
  ImGui::PopStyleColor();
}

void ms_overlay_pair(const char *text, const char *detail, ms_overlay_tone tone) {
  ImVec2 at = ImGui::GetCursorScreenPos();
  float width = free_width();
  float taken = draw_at_right(at, width, detail) + ImGui::GetStyle().ItemSpacing.x;
  widgets_draw_cut(at, width - taken, text, tone);
  ImGui::Dummy({width, ImGui::GetTextLineHeight()});
}

void ms_overlay_source_line(int32_t number, const char *text, bool is_marked) {
  ImGui::PushFont(fonts_monospace());
  ImVec2 at = ImGui::GetCursorScreenPos();
  ImVec2 size = {free_width(), ImGui::GetTextLineHeight()};
  float reach = look_pixels(2);
  if (is_marked) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        {at.x - reach, at.y - reach}, {at.x + size.x + reach, at.y + size.y + reach},
        ImGui::GetColorU32(ImGui::GetColorU32(look_color(MS_TONE_ALARM)) & 0x38FFFFFFU), reach);
  }
  char digits[16];
  snprintf(digits, sizeof digits, "%4d  ", number);
  float gutter = ImGui::CalcTextSize(digits).x;
  widgets_draw_cut(at, gutter, digits, is_marked ? MS_TONE_ALARM : MS_TONE_DIM);
  widgets_draw_cut({at.x + gutter, at.y}, size.x - gutter, text, is_marked ? MS_TONE_PLAIN : MS_TONE_DIM);
  ImGui::Dummy({size.x, size.y - reach});
  ImGui::PopFont();
}

void ms_overlay_hint(const char *text) {
  if (ImGui::IsItemHovered()) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(look_pixels(HINT_WIDTH));
    ms_overlay_text(text, MS_TONE_PLAIN);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
}

void ms_overlay_bars(const float *values, int32_t count, int32_t first, float top) {
  ImVec2 at = ImGui::GetCursorScreenPos();
  ImVec2 size = {free_width(), look_pixels(BARS_HEIGHT)};
  float step = size.x / float(count);
  float foot = at.y + size.y;
  for (int32_t i = 0; i < count; i++) {
    float height = ImMax(ImSaturate(values[(first + i) % count] / top) * size.y, look_pixels(1));
    float left = at.x + float(i) * step;
    ImGui::GetWindowDrawList()->AddRectFilled({left, foot - height}, {left + step - look_pixels(1), foot},
                                              ImGui::GetColorU32(ImGuiCol_PlotHistogram));
  }
  ImGui::Dummy(size);
}

bool ms_overlay_section(const char *label, const char *detail, bool starts_open) {
  ImGui::Separator();
  ImVec2 at = ImGui::GetCursorScreenPos();
  float width = free_width();
  bool is_open = ImGui::CollapsingHeader(label, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  draw_at_right({at.x, at.y + ImGui::GetStyle().FramePadding.y}, width, detail);
  return is_open;
}

bool ms_overlay_button(const char *label, int32_t place, int32_t count) {
  if (place > 0) {
    ImGui::SameLine();
  }
  auto left = float(count - place);
  float width = (free_width() - ImGui::GetStyle().ItemSpacing.x * (left - 1)) / left;
  return ImGui::Button(label, {ImMax(ImFloor(width), 1.0F), 0});
}

bool ms_overlay_wide_button(int32_t id, const char *text) {
  ImVec2 at = ImGui::GetCursorScreenPos();
  float width = free_width();
  float text_width = ImMin(ImGui::CalcTextSize(text).x, width);
  ImGui::PushID(id);
  bool is_clicked = ImGui::Button("##wide", {width, 0});
  ImGui::PopID();
  widgets_draw_cut({at.x + ImFloor((width - text_width) / 2), at.y + ImGui::GetStyle().FramePadding.y}, text_width,
                   text, MS_TONE_PLAIN);
  return is_clicked;
}

bool ms_overlay_name(const char *text, ms_overlay_tone tone) {
  ImVec2 at = ImGui::GetCursorScreenPos();
  float width = ImFloor(free_width() * NAME_SHARE);
  widgets_draw_cut({at.x, at.y + ImGui::GetStyle().FramePadding.y}, width, text, tone);
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  return ImGui::IsItemClicked();
}

static void begin_control(int32_t id) {
  ImGui::SameLine();
  ImGui::PushID(id);
  ImGui::SetNextItemWidth(free_width());
}

static bool end_control(bool changed) {
  ImGui::PopID();
  return changed;
}

bool ms_overlay_sliders(int32_t id, double *values, int32_t count, const ms_overlay_range *range) {
  char format[16] = "%.4g";
  if (range->decimals >= 0) {
    snprintf(format, sizeof format, "%%.%df", range->decimals);
  }
  begin_control(id);
  return end_control(ImGui::SliderScalarN("", ImGuiDataType_Double, values, count, &range->min, &range->max, format,
                                          range->clamps ? ImGuiSliderFlags_AlwaysClamp : 0));
}

bool ms_overlay_drags(int32_t id, double *values, int32_t count, float speed) {
  begin_control(id);
  return end_control(ImGui::DragScalarN("", ImGuiDataType_Double, values, count, speed, nullptr, nullptr, "%.4g"));
}

bool ms_overlay_choice(int32_t id, int32_t *chosen, const char **labels, int32_t count) {
  begin_control(id);
  ImVec2 at = ImGui::GetCursorScreenPos();
  ImVec2 padding = ImGui::GetStyle().FramePadding;
  float width = free_width() - ImGui::GetFrameHeight() - padding.x;
  int32_t before = *chosen;
  if (ImGui::BeginCombo("##choice", nullptr)) {
    for (int32_t i = 0; i < count; i++) {
      ImVec2 row = ImGui::GetCursorScreenPos();
      ImGui::PushID(i);
      *chosen = ImGui::Selectable("##row") ? i : *chosen;
      ImGui::PopID();
      widgets_draw_cut(row, free_width(), labels[i], i == before ? MS_TONE_ACCENT : MS_TONE_PLAIN);
    }
    ImGui::EndCombo();
  }
  widgets_draw_cut({at.x + padding.x, at.y + padding.y}, width, *chosen >= 0 ? labels[*chosen] : "", MS_TONE_PLAIN);
  return end_control(*chosen != before);
}

bool ms_overlay_checkbox(int32_t id, bool *value) {
  begin_control(id);
  return end_control(ImGui::Checkbox("##box", value));
}

bool ms_overlay_color(int32_t id, float *rgb) {
  begin_control(id);
  return end_control(ImGui::ColorEdit3("##color", rgb,
                                       ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions |
                                           ImGuiColorEditFlags_NoDragDrop | ImGuiColorEditFlags_NoTooltip));
}
