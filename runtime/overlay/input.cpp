// Dear ImGui 1.86 reads the state of the keys and the mouse from fields, and later versions take events.
#include "overlay/input.h"

#include <cstring>

// What editing a field needs.
static const struct {
  const char *name;
  ImGuiKey key;
} KEYS[] = {
    {"tab", ImGuiKey_Tab},
    {"left", ImGuiKey_LeftArrow},
    {"right", ImGuiKey_RightArrow},
    {"home", ImGuiKey_Home},
    {"end", ImGuiKey_End},
    {"delete", ImGuiKey_Delete},
    {"backspace", ImGuiKey_Backspace},
    {"return", ImGuiKey_Enter},
#if IMGUI_VERSION_NUM < 18700
    {"kpenter", ImGuiKey_KeyPadEnter},
#else
    {"kpenter", ImGuiKey_KeypadEnter},
#endif
    {"escape", ImGuiKey_Escape},
    {"a", ImGuiKey_A},
    {"c", ImGuiKey_C},
    {"v", ImGuiKey_V},
    {"x", ImGuiKey_X},
    {"z", ImGuiKey_Z},
};

#if IMGUI_VERSION_NUM < 18700

void input_start(ImGuiIO &io) {
  for (const auto &entry : KEYS) {
    io.KeyMap[entry.key] = entry.key;
  }
}

static void set_modifiers(ImGuiIO &io, const ms_event &event) {
  io.KeyShift = event.shift;
  io.KeyCtrl = event.control;
  io.KeyAlt = event.alt;
}

static void set_key(ImGuiIO &io, ImGuiKey key, bool is_down) {
  io.KeysDown[key] = is_down;
}

static void set_button(ImGuiIO &io, int button, bool is_down) {
  io.MouseDown[button] = is_down;
}

static void move_mouse(ImGuiIO &io, float x, float y) {
  io.MousePos = {x, y};
}

static void turn_wheel(ImGuiIO &io, float steps) {
  io.MouseWheel += steps;
}

#else

void input_start(ImGuiIO &io) {
  // A layout follows each event, and has to show all of it.
  io.ConfigInputTrickleEventQueue = false;
}

static void set_modifiers(ImGuiIO &io, const ms_event &event) {
#if IMGUI_VERSION_NUM < 18900
  io.AddKeyEvent(ImGuiKey_ModShift, event.shift);
  io.AddKeyEvent(ImGuiKey_ModCtrl, event.control);
  io.AddKeyEvent(ImGuiKey_ModAlt, event.alt);
#else
  io.AddKeyEvent(ImGuiMod_Shift, event.shift);
  io.AddKeyEvent(ImGuiMod_Ctrl, event.control);
  io.AddKeyEvent(ImGuiMod_Alt, event.alt);
#endif
}

static void set_key(ImGuiIO &io, ImGuiKey key, bool is_down) {
  io.AddKeyEvent(key, is_down);
}

static void set_button(ImGuiIO &io, int button, bool is_down) {
  io.AddMouseButtonEvent(button, is_down);
}

static void move_mouse(ImGuiIO &io, float x, float y) {
  io.AddMousePosEvent(x, y);
}

static void turn_wheel(ImGuiIO &io, float steps) {
  io.AddMouseWheelEvent(0, steps);
}

#endif

void input_take(ImGuiIO &io, const ms_event &event) {
  set_modifiers(io, event);
  switch (event.kind) {
  case MS_EVENT_MOUSE_PRESSED:
  case MS_EVENT_MOUSE_RELEASED:
    move_mouse(io, float(event.x), float(event.y));
    if (event.button >= 1 && event.button <= ImGuiMouseButton_COUNT) {
      set_button(io, event.button - 1, event.kind == MS_EVENT_MOUSE_PRESSED);
    }
    break;
  case MS_EVENT_MOUSE_MOVED:
    move_mouse(io, float(event.x), float(event.y));
    break;
  case MS_EVENT_MOUSE_LEFT:
    if (!ImGui::IsAnyMouseDown()) {
      move_mouse(io, -FLT_MAX, -FLT_MAX);
    }
    break;
  case MS_EVENT_WHEEL_MOVED:
    turn_wheel(io, float(event.dy));
    break;
  case MS_EVENT_TEXT_TYPED:
    io.AddInputCharactersUTF8(event.key);
    break;
  case MS_EVENT_KEY_PRESSED:
  case MS_EVENT_KEY_RELEASED:
    for (const auto &entry : KEYS) {
      if (strcmp(entry.name, event.key) == 0) {
        set_key(io, entry.key, event.kind == MS_EVENT_KEY_PRESSED);
      }
    }
    break;
  default:
    break;
  }
}
