// An object's instances, members, bones and morph weights as they were in the last frame.
#pragma once

#include "scene/object.h"

typedef struct past_detail past_detail;

// Makes `*self` if it is NULL. The object has a detail, and its bones are up to date.
bool past_detail_feed(past_detail **self, const ms_object *object, bool begins_frame);
// What takes the place of an item's `data`, to reach the same things as they were.
uint32_t past_detail_address(const past_detail *self, const ms_object *object, uint32_t data);
// `self` may be NULL.
void past_detail_free(past_detail *self);
