// Signatures: hashes of all that shapes a caster's shadow. One part is its object's, and the other, its look, comes
// from what it is drawn with.
#pragma once

#include "render/list.h"
#include "shadow/api.h"

// Of one survey. All zeros, and the members, are an empty one.
typedef struct caster_looks {
  ARRAY(ms_view_member) members;
  ARRAY(uint64_t) by_group;
  map by_values; // from the address of a binding's rows
  uint64_t whole;
} caster_looks;

// Returns whether any is other than it was.
bool looks_update(caster_looks *self, const ms_draw_list *survey, const ms_view *view);
void looks_free(caster_looks *self);
uint64_t looks_of(const caster_looks *self, const ms_draw_list *survey, const draw_item *item);

uint64_t signature_of_object(const draw_item *item);
