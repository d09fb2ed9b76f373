// ImGui's context: what goes into a layout, and what comes out of it.
#include "overlay/input.h"
#include "overlay/look.h"

extern "C" {
#include "gpu/canvas.h"
}

#include <imgui_internal.h>

static_assert(sizeof(ImDrawVert) == sizeof(ms_canvas_vertex) && sizeof(ImDrawIdx) == sizeof(uint16_t),
              "ImGui's lists go to the canvas as they are");

static ImGuiIO &started() {
  if (ImGui::GetCurrentContext() == nullptr) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags = ImGuiBackendFlags_RendererHasVtxOffset;
    input_start(io);
  }
  return ImGui::GetIO();
}

// The first of ImGui's windows is one of its own.
static bool is_in_box() {
  return ImGui::GetCurrentContext()->CurrentWindowStack.Size > 1;
}

bool ms_overlay_begin(double scale) {
  static double last_time;
  ImGuiIO &io = started();
  // An error in Lua may have cut the last layout short.
  if (ImGui::GetCurrentContext()->WithinFrameScope) {
    if (is_in_box()) {
      ms_overlay_end_box();
    }
    ImGui::EndFrame();
  }
  if (!fonts_prepare(float(scale))) {
    return false;
  }
  look_set_style(float(scale));
  double now = ms_clock();
  io.DeltaTime = ImClamp(float(now - last_time), 1e-6F, 1.0F);
  last_time = now;
  io.DisplaySize = {float(ms_window_width()), float(ms_window_height())};
  ImGui::NewFrame();
  return true;
}

static ImGuiID hash_of_boxes() {
  ImGuiID hash = 0;
  for (const ImGuiWindow *box : ImGui::GetCurrentContext()->Windows) {
    if (box->Active) {
      const float facts[] = {box->Pos.x,    box->Pos.y,          box->Size.x,       box->Size.y, box->DC.CursorMaxPos.y,
                             box->Scroll.y, box->ScrollTarget.y, float(box->Hidden)};
      hash = ImHashData(facts, sizeof facts, hash);
    }
  }
  return hash;
}

bool ms_overlay_is_typing(void) {
  const ImGuiContext *context = ImGui::GetCurrentContext();
  return context != nullptr && context->ActiveId != 0 && context->InputTextState.ID == context->ActiveId;
}

bool ms_overlay_has_mouse(void) {
  return started().WantCaptureMouse;
}

bool ms_overlay_end(void) {
  static ImGuiID last_hash;
  ImGui::Render();
  ms_window_set_typing(ms_overlay_is_typing());
  ImGuiID hash = hash_of_boxes();
  bool has_settled = hash == last_hash && !fonts_are_outdated();
  last_hash = hash;
  return has_settled;
}

static bool draw_list(const ImDrawList &list) {
  const auto *vertices = reinterpret_cast<const ms_canvas_vertex *>(list.VtxBuffer.Data);
  if (!ms_canvas_load(vertices, list.VtxBuffer.Size, list.IdxBuffer.Data, list.IdxBuffer.Size)) {
    return false;
  }
  int32_t picture = 0;
  for (const ImDrawCmd &command : list.CmdBuffer) {
    if (command.UserCallback != nullptr) {
      picture = int32_t(reinterpret_cast<intptr_t>(command.UserCallbackData));
      continue;
    }
    const ImVec4 &clip = command.ClipRect;
    ms_canvas_range range = {clip.x, clip.y, clip.z, clip.w, command.IdxOffset, command.ElemCount, command.VtxOffset,
                             picture};
    ms_canvas_draw(&range);
  }
  return true;
}

bool ms_overlay_draw(void) {
  const ImDrawData *data = ImGui::GetDrawData();
  if (data == nullptr || data->TotalIdxCount == 0) {
    return true;
  }
  bool drawn = ms_canvas_begin(int32_t(data->DisplaySize.x), int32_t(data->DisplaySize.y));
  for (int i = 0; drawn && i < data->CmdListsCount; i++) {
    drawn = data->CmdLists[i]->IdxBuffer.empty() || draw_list(*data->CmdLists[i]);
  }
  return drawn;
}

void ms_overlay_take_event(const ms_event *event) {
  input_take(started(), *event);
}
