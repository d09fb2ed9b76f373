// Questions about an object's ancestors, in time that does not grow with the depth of its hierarchy.
//
// A long walk up to the root settles the objects that it passes: their world matrices are known to be current, so later
// walks stop at them. Changing a settled object unsettles all that are as deep, or deeper, in any hierarchy.
#include "scene/ancestry.h"

#include "core/memory.h"
#include "scene/transform.h"

// Shorter walks cost less than keeping track of them.
enum { LONGEST_PLAIN_WALK = 32 };

// An object is settled while its stamp is that of its depth.
static ARRAY(uint32_t) stamps_by_depth, stamps_by_id;

static bool is_settled(const ms_object *object) {
  uint32_t depth = object->transform.settled_depth;
  return depth > 0 && depth <= stamps_by_depth.count &&
         stamps_by_depth.items[depth - 1] == stamps_by_id.items[object->id];
}

static void settle(ms_object *object, uint32_t depth, uint32_t stamp) {
  if (depth > stamps_by_depth.count) {
    ARRAY_PUSH(stamps_by_depth, stamp);
  }
  ARRAY_RESERVE(stamps_by_id, (size_t)object->id + 1);
  stamps_by_id.items[object->id] = stamps_by_depth.items[depth - 1];
  object->transform.settled_depth = depth;
}

void ms_transform_unsettle(ms_transform *transform) {
  if (is_settled(object_of_transform(transform))) {
    stamps_by_depth.count = transform->settled_depth - 1;
  }
  transform->settled_depth = 0;
}

const double *ms_object_world(ms_object *object) {
  static ARRAY(ms_object *) chain;
  static uint32_t stamp;
  ms_object *link = object;
  for (; link && !is_settled(link); link = link->parent) {
    ARRAY_PUSH(chain, link);
  }
  bool settles = chain.count > LONGEST_PLAIN_WALK;
  stamp += settles;
  for (uint32_t depth = link ? link->transform.settled_depth + 1 : 1; chain.count > 0; depth++) {
    link = chain.items[--chain.count];
    transform_update(&link, 1);
    if (settles) {
      settle(link, depth, stamp);
    }
  }
  return object->world;
}

// Parents come before their children. NULL after the last.
static const ms_object *next_within(const ms_object *top, const ms_object *object) {
  if (object->first_child) {
    return object->first_child;
  }
  while (object != top && !object->next) {
    object = object->parent;
  }
  return object == top ? NULL : object->next;
}

// The way up to `top` has no more steps than there are objects below it, so the smaller of the two sets the cost.
bool object_is_within(const ms_object *object, const ms_object *top) {
  for (const ms_object *counted = top; object && counted; counted = next_within(top, counted)) {
    if (object == top) {
      return true;
    }
    object = object->parent;
  }
  return false;
}
