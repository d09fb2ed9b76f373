// Drawing a scene through a camera: culling, sorting, batching and submission.
//
// A view is drawn in two steps. Preparing it finds what is visible, and lists the passes that have no program for
// it; Lua answers those misses and prepares again. Nothing here calls back into Lua.
#pragma once

#include "scene/api.h"

// The start of the shaders' view block, in std140. Matrices are column by column.
typedef struct ms_camera_uniforms {
  float view[16], projection[16], world[16], projection_inverse[16];
  float position[4];
} ms_camera_uniforms;

typedef struct ms_view {
  ms_object *root;
  const ms_viewpoint *viewpoint;
  ms_material *override_material; // may be NULL
  uint32_t mode;                  // that of each ms_selector
  uint8_t required_flags;         // ms_object_flag
  bool finds_everything;          // hidden and culled objects too: for compiling, not for drawing
  bool is_async;                  // a binding that waits is left to its fallback, and is no miss
  bool notes_draws;               // so that a later, asynchronous view knows which programs are ready
  bool camera_relative;           // world matrices are sent less the camera's position, which keeps their precision
  bool is_flat;                   // an overlay's, which is a mirror image, and neither culls nor sorts by depth
  bool counts;                    // as a scene's objects, in ms_frame_counts
  bool keeps_past;                // shaders are told what each item was drawn with in the last frame
  bool keeps_past_values;         // and what its material's values were
  bool begins_frame;              // what the list last drew becomes its past
  bool omits_singled;             // all but that object is drawn
  const ms_object *singled;       // only this is drawn; may be NULL
  const ms_texture *left_out;     // what samples this is not drawn; may be NULL
  uint32_t first_item, end_item;  // only these are drawn, counted in drawing order; an end of 0 is the list's

  ms_camera_uniforms *uniforms; // the view block; its start is filled here, and the rest by Lua
  uint32_t uniforms_size;
} ms_view;

// Added to an object's traits in a selector: when something above it clips, and when only some of its instances or
// bones mirror it.
enum { MS_TRAIT_CLIPPED = 0x8000, MS_TRAIT_TWO_HANDED = 0x4000 };

typedef struct ms_miss {
  ms_selector selector;
  uint32_t object, material; // ids
  uint32_t pass;             // from 0
  bool wants_motion;         // and no program: its object is out of view, unless the pass moves it
  uint8_t wants_strokes;     // likewise, unless 0: the wide ms_primitive that a geometry of its object lacks
} ms_miss;

// Valid until the list is prepared again.
typedef struct ms_findings {
  const ms_miss *misses;
  uint32_t miss_count;
  uint32_t variant_count; // of those with needs, or of all if the view finds everything
  uint32_t waiting_count; // of bindings
  bool has_gaps;          // something that the last picture may have shown has nothing to draw with yet
  bool blends;            // something visible mixes with what is behind it
  bool culls_by_values;   // something is out of view only while its displacement stays as it is
  uint32_t culprit;       // after a failure, the id of the object at fault, or UINT32_MAX
} ms_findings;

typedef struct ms_frame_counts {
  double draw_calls, triangles, program_switches; // of the views that count
  double material_bytes, all_draw_calls, all_triangles;
} ms_frame_counts;

typedef struct ms_draw_list ms_draw_list;

// Starts a render that a script asked for: frees what was dropped, and zeroes the counts.
void ms_frame_begin(void);
const ms_frame_counts *ms_frame_get_counts(void);

ms_draw_list *ms_draw_list_new(void);
const ms_findings *ms_draw_list_findings(const ms_draw_list *list);
// The id of one of the variants that the findings count. Reading a pointer to them from Lua would allocate.
uint32_t ms_draw_list_variant(const ms_draw_list *list, uint32_t index);
bool ms_draw_list_prepare(ms_draw_list *list, const ms_view *view);
// Whether anything that it found samples the texture.
bool ms_draw_list_samples(const ms_draw_list *list, const ms_texture *texture);
uint32_t ms_draw_list_waiting_variant(const ms_draw_list *list, uint32_t index);
// Has the waiting bindings' programs made ready for the target. If some are, it returns true, and the list
// must be prepared again.
bool ms_draw_list_warm_up(ms_draw_list *list, const ms_target *target);
// A list may be drawn in phases, so that glass can sample a copy of what was drawn before it.
typedef enum ms_phase {
  MS_PHASE_OPAQUE = 1,
  MS_PHASE_FAR_WALLS = 2, // the back faces of double-sided objects that are drawn late but not blended
  MS_PHASE_TRANSPARENT = 4,
  MS_PHASE_ALL = 7,
} ms_phase;

// A layer begins with each transparent item that samples the texture, unless the one before is opaque or has its
// material. Writes where the last layers begin, from the last back, and returns their number.
uint32_t ms_draw_list_find_layers(ms_draw_list *list, const ms_texture *texture, uint32_t *starts, uint32_t most);

// Into the open render pass, after a preparation that had no misses, with no pass bound and no object changed since.
bool ms_draw_list_submit(ms_draw_list *list, const ms_view *view, ms_phase phases);

typedef struct ms_item_info {
  uint32_t object, material, variant; // ids
  uint32_t key;                       // tells it from its object's other items, in any list
  bool blends, writes_color;
} ms_item_info;

uint32_t ms_draw_list_count(const ms_draw_list *list);
// `place` counts its items in drawing order, from 0. The list is as for submitting.
void ms_draw_list_describe(ms_draw_list *list, uint32_t place, ms_item_info *info);

// For when Lua's state is closing. At exit, whatever nobody owns any more and yet is alive is listed by type, and fails
// the process.
void ms_report_leaks_at_exit(void);
