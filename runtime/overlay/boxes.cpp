// Where each box goes.
#include "overlay/look.h"

#include <imgui_internal.h>

static const float MARGIN = 10;
static const float PANEL_WIDTH = 280;
static const float PANE_WIDTH = 540;

static const ImGuiWindowFlags PINNED = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                       ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                                       ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav;
static const ImGuiWindowFlags INERT = PINNED | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar;

// What the boxes so far have left free, in the layout with this number.
static ImRect room;
static int room_layout = -1;

static void place(ImVec2 corner, ImVec2 pivot, float least_width, float most_width) {
  float least = ImGui::GetFrameHeight();
  ImGui::SetNextWindowPos(corner, ImGuiCond_Always, pivot);
  ImGui::SetNextWindowSizeConstraints({least_width, 0}, {ImMax(most_width, least), ImMax(room.GetHeight(), least)});
}

void ms_overlay_begin_box(ms_overlay_box box) {
  float margin = look_pixels(MARGIN);
  if (room_layout != ImGui::GetFrameCount()) {
    room_layout = ImGui::GetFrameCount();
    room = {{0, 0}, ImGui::GetIO().DisplaySize};
    room.Expand(-margin);
  }
  float width = ImMax(room.GetWidth(), margin);
  if (box == MS_BOX_PROBLEM) {
    place(room.GetBL(), {0, 1}, width, width);
    ImGui::PushStyleColor(ImGuiCol_Border, look_color(MS_TONE_ALARM));
    ImGui::Begin("problem", nullptr, INERT);
    ImGui::PopStyleColor();
    room.Max.y = ImGui::GetWindowPos().y - margin;
  } else if (box == MS_BOX_PANEL) {
    width = ImMin(width, look_pixels(PANEL_WIDTH));
    place(room.GetTR(), {1, 0}, width, width);
    ImGui::Begin("panel", nullptr, PINNED | ImGuiWindowFlags_NoBringToFrontOnFocus);
    // A notice goes beside the panel where there is space, and otherwise over it.
    room.Max.x -= room.GetWidth() > 1.5F * width ? width + margin : 0;
  } else if (box != MS_BOX_NOTICE) {
    bool is_left = box == MS_BOX_LEFT_PANE;
    width = ImMin(width, look_pixels(PANE_WIDTH));
    place(is_left ? room.GetTL() : room.GetTR(), {is_left ? 0.0F : 1.0F, 0}, width, width);
    ImGui::Begin("pane", nullptr, PINNED);
    room.Min.x += is_left && room.GetWidth() > 1.3F * width ? width + margin : 0;
  } else {
    place(room.GetTL(), {0, 0}, 0, width);
    ImGui::Begin("notice", nullptr, INERT);
  }
  // A notice is as wide as its text, which therefore cannot wrap at the box's own edge.
  ImGui::PushTextWrapPos(box == MS_BOX_NOTICE ? width - ImGui::GetStyle().WindowPadding.x : 0);
}

void ms_overlay_end_box(void) {
  ImGui::PopTextWrapPos();
  ImGui::End();
}

void ms_overlay_scroll_to_top(void) {
  ImGui::SetScrollY(0);
}
