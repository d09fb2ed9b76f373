// Boxes of text and controls over the window, on Dear ImGui. They are laid out anew between each begin and end.
// Text is UTF-8, and is shown as it is: none of it is a format or an ImGui label, except where that is said.
#pragma once

#include "gpu/api.h"
#include "platform/api.h"

// Lays out for the open window. `scale` is in pixels for each unit of the design.
bool ms_overlay_begin(double scale);
// Whether the layout has settled. Boxes fit their contents a layout late, so repeat it until it has.
bool ms_overlay_end(void);
// Draws the last layout over the window.
bool ms_overlay_draw(void);

// The next layout acts on it. It sees only the state of keys and buttons, so lay out after each press and release.
void ms_overlay_take_event(const ms_event *event);
// As of the last layout: whether the mouse is over a box or dragging from one, and whether a field is being typed in.
bool ms_overlay_has_mouse(void);
bool ms_overlay_is_typing(void);

typedef enum ms_overlay_box {
  MS_BOX_PROBLEM,   // along the bottom
  MS_BOX_PANEL,     // at the top right, and above a problem that came before it
  MS_BOX_LEFT_PANE, // at the top of what is left; one of the two at a time
  MS_BOX_RIGHT_PANE,
  MS_BOX_NOTICE, // at the top left; the mouse works through this and a problem
} ms_overlay_box;

void ms_overlay_begin_box(ms_overlay_box box);
void ms_overlay_end_box(void);
void ms_overlay_scroll_to_top(void);

typedef enum ms_overlay_tone { MS_TONE_PLAIN, MS_TONE_DIM, MS_TONE_ACCENT, MS_TONE_ALARM } ms_overlay_tone;

// Wrapped to the box.
void ms_overlay_text(const char *text, ms_overlay_tone tone);
// One line, with `detail` at its right end. `text` is cut short where they would meet.
void ms_overlay_pair(const char *text, const char *detail, ms_overlay_tone tone);
// A numbered line of source.
void ms_overlay_source_line(int32_t number, const char *text, bool is_marked);
// Shown while the mouse rests on what came last.
void ms_overlay_hint(const char *text);
// Bars from 0 to `top`, starting with the one at `first` and wrapping round.
void ms_overlay_bars(const float *values, int32_t count, int32_t first, float top);

// These two take ImGui labels, so never a user's text.
// Whether the section is open.
bool ms_overlay_section(const char *label, const char *detail, bool starts_open);
// Whether it was clicked. Buttons share a row, in which this is at `place`, from 0, among `count`.
bool ms_overlay_button(const char *label, int32_t place, int32_t count);

// Across the box. Whether it was clicked.
bool ms_overlay_wide_button(int32_t id, const char *text);

// The name in front of a control. Whether it was clicked.
bool ms_overlay_name(const char *text, ms_overlay_tone tone);

// The controls. Each has an id of the caller's choosing, and returns whether the user changed its value.
typedef struct ms_overlay_range {
  double min, max;
  int32_t decimals; // -1 for four significant digits
  bool clamps;      // whether it also bounds a number that is typed in
} ms_overlay_range;

// Up to four in a row.
bool ms_overlay_sliders(int32_t id, double *values, int32_t count, const ms_overlay_range *range);
// Numbers with no range, which move by `speed` for each pixel that they are dragged.
bool ms_overlay_drags(int32_t id, double *values, int32_t count, float speed);
// `chosen` counts from 0, and is -1 for none.
bool ms_overlay_choice(int32_t id, int32_t *chosen, const char **labels, int32_t count);
bool ms_overlay_checkbox(int32_t id, bool *value);
// As displayed, from 0 to 1.
bool ms_overlay_color(int32_t id, float *rgb);

// A sheet is an area across the box, to draw in freely. Its measures are units of the design, from its top-left.
typedef struct ms_overlay_sheet {
  float width, mouse_x, mouse_y;
  bool is_visible, is_hovered, is_clicked;
} ms_overlay_sheet;

enum { MS_TEXT_MONOSPACE = 1, MS_TEXT_RIGHT = 2, MS_TEXT_CENTRED = 4 };

// What follows draws in this sheet. The result is valid until the next.
const ms_overlay_sheet *ms_overlay_add_sheet(float height);
// One line, cut short at `width`. Returns how much of that it took.
float ms_overlay_draw_text(float x, float y, float width, const char *text, ms_overlay_tone tone, int32_t style);
// `color` is 0xRRGGBB.
void ms_overlay_draw_box(float x, float y, float width, float height, uint32_t color, float alpha);
void ms_overlay_draw_arrow(float x, float y, bool is_open);
// A curve downwards that ends in a dot, and bulges to the right by `bend`.
void ms_overlay_draw_link(float x, float y, float to_x, float to_y, float bend, ms_overlay_tone tone);
void ms_overlay_draw_picture(float x, float y, float width, float height, int32_t picture);

// A ring round a pixel of the window, under all the boxes.
void ms_overlay_mark(float x, float y);

// Copies of textures, numbered from 1 to 255. gpu/canvas.h describes these three.
void ms_overlay_copy_picture(int32_t picture, ms_texture *texture, int32_t longest_side);
bool ms_overlay_read_picture(int32_t picture, int32_t x, int32_t y, float *texel);
void ms_overlay_forget_pictures(void);
