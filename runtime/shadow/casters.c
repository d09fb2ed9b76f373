#include "shadow/casters.h"

#include "core/hash.h"
#include "material/motion.h"
#include "scene/detail.h"
#include "scene/transform.h"

#include <math.h>
#include <string.h>

enum {
  RESTING_UPDATES = 8, // after which a mover that has not changed may count as still
  // Making them still draws all the still casters again, which waits until they cost this share of those.
  RESTING_SHARE = 32,
  PREFETCH_DISTANCE = 8,
};

// How far its materials may move a vertex, in the geometry's units.
static double reach_of(const ms_object *object) {
  double reach = 0;
  for (uint32_t i = 0; i < object->part_count; i++) {
    const ms_material *material = object_parts(object)[i].material;
    reach = material->motion == MS_MOTION_NONE ? reach : fmax(reach, material_reach(material));
  }
  return isinf(reach) && object->flags & MS_OBJECT_KEEPS_TO_BOUNDS ? 0 : reach;
}

static uint32_t member_of(const draw_item *item) {
  const object_detail *detail = item->object->detail;
  return detail && detail->is_batch ? (item->data - detail->matrices->address) / MS_MEMBER_ROWS : 0;
}

// The sphere that a draw list would cull it by.
static void measure(caster *self, const ms_draw_list *survey, const draw_item *item) {
  const ms_object *object = item->object;
  const object_detail *detail = object->detail;
  placed_sphere sphere = {.stretch = detail && detail->matrices ? detail->stretch : 1};
  if (detail && detail->is_batch) {
    sphere = detail_member_sphere(detail, member_of(item));
  } else {
    const ms_bounds *bounds = detail ? &detail->bounds : &object->geometry->bounds;
    memcpy(sphere.center, bounds->center, sizeof sphere.center);
    sphere.radius = bounds->radius;
  }
  transform_point(object_space(object), sphere.center, self->center);
  double reach = object->flags & MS_OBJECT_NEVER_CULLED ? INFINITY : reach_of(object);
  self->radius = isinf(reach) ? INFINITY : (sphere.radius + (float)reach * sphere.stretch) * object_space_scale(object);
  const draw_kind *kind = &survey->groups.items[item->group].kind;
  self->indices = (float)kind->index_count * (kind->flags & DRAW_REPEATED ? (float)item->repetitions : 1);
}

static void disturb(caster_history *self, const caster *at, bool changes_picture) {
  ARRAY_PUSH(self->disturbances, (disturbance){{at->center[0], at->center[1], at->center[2]},
                                               at->radius,
                                               at->is_moving ? MS_CASTERS_MOVING : MS_CASTERS_STILL,
                                               changes_picture});
}

static void remove_caster(caster_history *self, const caster *gone) {
  disturb(self, gone, true);
  self->still_indices -= gone->is_moving ? 0 : gone->indices;
}

static void add_caster(caster_history *self, caster *made, bool is_moving) {
  made->is_moving = is_moving;
  made->last_change = self->updates;
  self->still_indices += is_moving ? 0 : made->indices;
  disturb(self, made, true);
}

static void compare(caster_history *self, caster *known, const ms_draw_list *survey, const draw_item *item,
                    uint64_t of_object) {
  uint64_t look = looks_of(&self->looks, survey, item);
  if (of_object != known->of_object || look != known->look) {
    remove_caster(self, known);
    known->of_object = of_object;
    known->look = look;
    measure(known, survey, item);
    add_caster(self, known, true);
  }
}

// The survey has the items that it had.
static void revise_caster(caster_history *self, const ms_draw_list *survey, uint32_t index, bool may_have_moved) {
  caster *known = &self->casters.items[index];
  const draw_item *item = &survey->items.items[index];
  bool was_moving = known->is_moving;
  compare(self, known, survey, item, may_have_moved ? signature_of_object(item) : known->of_object);
  if (known->is_moving && !was_moving) {
    ARRAY_PUSH(self->movers, index);
  }
}

static void revise_all(caster_history *self, const ms_draw_list *survey, bool looks_differ) {
  bool many_moved = !records_has_few_outdated(survey);
  for (size_t i = 0; !many_moved && i < survey->outdated.count; i++) {
    revise_caster(self, survey, survey->outdated.items[i], true);
  }
  for (uint32_t i = 0; (many_moved || looks_differ) && i < self->casters.count; i++) {
    revise_caster(self, survey, i, many_moved);
  }
}

// Casters mostly keep their order, so the one after the last that was found is tried first.
static caster *find_earlier(caster_history *self, uint64_t key, size_t *next) {
  const caster_array *earlier = &self->earlier;
  size_t place = *next;
  if (place >= earlier->count || earlier->items[place].key != key) {
    for (size_t i = self->earlier_places.count == 0 ? 0 : earlier->count; i < earlier->count; i++) {
      if (!earlier->items[i].is_found_again) {
        map_set_number(&self->earlier_places, earlier->items[i].key, i + 1);
      }
    }
    place = map_get_number(&self->earlier_places, key) - 1;
  }
  if (place == SIZE_MAX || earlier->items[place].is_found_again) {
    return NULL;
  }
  *next = place + 1;
  return &earlier->items[place];
}

static void match_all(caster_history *self, const ms_draw_list *survey) {
  caster_array spare = self->earlier;
  self->earlier = self->casters;
  self->casters = spare;
  ARRAY_RESERVE(self->casters, survey->items.count);
  self->casters.count = survey->items.count;
  self->movers.count = 0;
  map_clear(&self->earlier_places);
  size_t next = 0;
  size_t found = 0;
  uint64_t owner = 0;
  uint64_t ordinal = 0; // among the items of one object or member
  for (uint32_t i = 0; i < survey->items.count; i++) {
    const draw_item *item = &survey->items.items[i];
    if (i + PREFETCH_DISTANCE < survey->items.count) {
      object_prefetch(item[PREFETCH_DISTANCE].object);
    }
    uint64_t previous = owner;
    owner = (uint64_t)item->object->birth << 32U | member_of(item);
    ordinal = owner == previous ? ordinal + 1 : 0;
    uint64_t key = hash_mix(owner, ordinal);
    caster *made = &self->casters.items[i];
    caster *known = found < self->earlier.count ? find_earlier(self, key, &next) : NULL;
    if (known) {
      *made = *known;
      known->is_found_again = true;
      found++;
      compare(self, made, survey, item, signature_of_object(item));
    } else {
      *made =
          (caster){.key = key, .of_object = signature_of_object(item), .look = looks_of(&self->looks, survey, item)};
      measure(made, survey, item);
      // What joins a scene may soon leave it again, as a bullet does.
      add_caster(self, made, self->earlier.count > 0);
    }
    if (made->is_moving) {
      ARRAY_PUSH(self->movers, i);
    }
  }
  for (size_t i = 0; found < self->earlier.count && i < self->earlier.count; i++) {
    if (!self->earlier.items[i].is_found_again) {
      remove_caster(self, &self->earlier.items[i]);
    }
  }
}

static bool is_resting(const caster_history *self, const caster *mover) {
  return self->updates - mover->last_change >= RESTING_UPDATES;
}

static void settle_movers(caster_history *self) {
  double resting = 0;
  for (size_t i = 0; i < self->movers.count; i++) {
    const caster *mover = &self->casters.items[self->movers.items[i]];
    resting += is_resting(self, mover) ? mover->indices : 0;
  }
  if (resting * RESTING_SHARE <= self->still_indices) {
    return;
  }
  size_t kept = 0;
  for (size_t i = 0; i < self->movers.count; i++) {
    caster *mover = &self->casters.items[self->movers.items[i]];
    if (is_resting(self, mover)) {
      mover->is_moving = false;
      self->still_indices += mover->indices;
      disturb(self, mover, false);
    } else {
      self->movers.items[kept++] = self->movers.items[i];
    }
  }
  self->movers.count = kept;
}

void casters_update(caster_history *self, ms_draw_list *survey, const ms_view *view) {
  self->updates++;
  self->disturbances.count = 0;
  bool looks_differ = looks_update(&self->looks, survey, view);
  if (self->collection == survey->collection) {
    revise_all(self, survey, looks_differ);
  } else {
    match_all(self, survey);
  }
  self->collection = survey->collection;
  // As submitting it would.
  survey->outdated.count = 0;
  survey->last_submitted = object_births;
  settle_movers(self);
}

void casters_free(caster_history *self) {
  ARRAY_FREE(self->casters);
  ARRAY_FREE(self->earlier);
  ARRAY_FREE(self->movers);
  ARRAY_FREE(self->disturbances);
  looks_free(&self->looks);
  map_free(&self->earlier_places);
}
