// Tells ImGui of the keys and the mouse.
#pragma once

extern "C" {
#include "platform/api.h"
}

#include <imgui.h>

void input_start(ImGuiIO &io);
void input_take(ImGuiIO &io, const ms_event &event);
