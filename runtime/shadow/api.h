// Keeps a view's shadow maps from frame to frame, and says what of each must be drawn again.
//
// Casters that changed lately are movers, and the rest are still. Where a mover reaches a map, its still casters are
// kept in a second atlas, and are copied from there under the movers.
#pragma once

#include "light/api.h"
#include "render/api.h"

typedef struct ms_kept_maps ms_kept_maps;

// A member of the view block, such as the time. It shapes the shadows of the programs whose source has its spelling.
typedef struct ms_view_member {
  char spelling[48];
  uint32_t offset, size; // in bytes
} ms_view_member;

enum { MS_MAX_VIEW_MEMBERS = 64 };

// All calls give the same members.
ms_kept_maps *ms_kept_maps_new(const ms_view_member *members, uint32_t count);
// For when the atlas has lost its contents.
void ms_kept_maps_forget(ms_kept_maps *kept);
// Finds what has changed. `survey` has just been prepared, with no misses, through a view that culls nothing and is
// the same in every frame. It is never submitted. The set's shadows have been placed.
void ms_kept_maps_update(ms_kept_maps *kept, ms_draw_list *survey, const ms_view *view, const ms_light_set *set);
bool ms_kept_maps_is_current(const ms_kept_maps *kept, uint32_t index);

typedef enum ms_map_plan {
  MS_MAP_DRAW_ALL,    // clear it, and draw every caster
  MS_MAP_DRAW_STILL,  // draw the still casters into the second atlas, and go on as below
  MS_MAP_DRAW_MOVERS, // copy it from the second atlas, and draw the movers
} ms_map_plan;

typedef enum ms_caster_choice { MS_CASTERS_STILL = 1, MS_CASTERS_MOVING = 2, MS_CASTERS_ALL = 3 } ms_caster_choice;

// For a map that is not current. The view is aimed at it; the camera's part of its block is filled.
ms_map_plan ms_kept_maps_plan(ms_kept_maps *kept, uint32_t index, const ms_view *view);
// Fills a list, ready to be submitted, with those of the survey's casters that reach a planned map.
void ms_kept_maps_select(ms_kept_maps *kept, uint32_t index, ms_caster_choice choice, const ms_draw_list *survey,
                         ms_draw_list *list);
// The plan has been carried out.
void ms_kept_maps_finish(ms_kept_maps *kept, uint32_t index, ms_map_plan plan);
