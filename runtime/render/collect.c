// One walk over the objects: moves them, culls them, and finds what each visible one draws with.
#include "core/error.h"
#include "core/hash.h"
#include "material/motion.h"
#include "material/values.h"
#include "render/list.h"
#include "scene/detail.h"
#include "scene/hand_runs.h"
#include "scene/transform.h"

#include <math.h>

_Static_assert(sizeof(draw_kind) == 32, "draw_kind must have no padding");

typedef struct collector {
  ms_draw_list *list;
  const ms_view *view;
  watcher_set watcher; // for the geometries and materials that it reads
  // What is in hand: an object, or one member of a batch.
  draw_item item;
  const ms_geometry *geometry;
  uint32_t rank;
  uint16_t traits;
  uint8_t flags;
  const object_hands *hands;  // if they are mixed
  const outline_entry *model; // the last entry, if it was a plain object that made one item
} collector;

static bool same_selector(ms_selector a, ms_selector b) {
  return a.mode == b.mode && a.layout == b.layout && a.traits == b.traits;
}

static void visit_variant(const collector *self, ms_variant *variant) {
  ms_draw_list *list = self->list;
  if (variant->visit == list->visit) {
    return;
  }
  variant_visit(variant, list->visit);
  if (variant->has_needs || self->view->finds_everything) {
    ARRAY_PUSH(list->variants, variant->id);
  }
}

static void visit_waiting(const collector *self, binding *found, const ms_pass *pass) {
  ms_draw_list *list = self->list;
  ARRAY_PUSH(list->waiting, (draw_group){{.geometry = self->geometry, .flags = self->flags}, pass, found, 0});
  list->findings.blends |= found->state.blend.enabled;
  visit_variant(self, found->variant);
  if (found->fallback && binding_has_its_textures(found->fallback, pass)) {
    found->fallback->visit = list->visit;
    visit_variant(self, found->fallback->variant);
    binding_refresh(found->fallback, pass);
  }
}

static void visit_binding(const collector *self, binding *found, const ms_pass *pass, uint32_t pass_index) {
  ms_draw_list *list = self->list;
  found->visit = list->visit;
  found->frame = material_frame;
  if (binding_misses(found) || (found->is_waiting && !self->view->is_async)) {
    ARRAY_PUSH(list->misses,
               (ms_miss){found->selector, self->item.object->id, pass->material->id, pass_index, false, 0});
  } else if (found->is_waiting) {
    visit_waiting(self, found, pass);
  } else {
    ARRAY_PUSH(list->sources, (draw_source){found, pass});
    if (found->variant) {
      visit_variant(self, found->variant);
      binding_refresh(found, pass);
    }
  }
}

bool list_revisit_bindings(ms_draw_list *list, const ms_view *view) {
  enum { NEAR = 4, FAR = 8 };
  const collector self = {.list = list, .view = view};
  const draw_source *sources = list->sources.items;
  for (size_t i = 0; i < list->sources.count; i++) {
    if (i + FAR < list->sources.count) {
      __builtin_prefetch(sources[i + FAR].binding);
      __builtin_prefetch(&sources[i + FAR].binding->outdated);
      __builtin_prefetch(sources[i + FAR].pass);
      __builtin_prefetch(sources[i + NEAR].pass->block.values);
    }
    binding *found = sources[i].binding;
    uint64_t setup = found->setup;
    if (binding_misses(found)) {
      return false;
    }
    found->visit = list->visit;
    found->frame = material_frame;
    if (found->variant) {
      visit_variant(&self, found->variant);
      binding_refresh(found, sources[i].pass);
    }
    if (found->setup != setup) {
      return false;
    }
  }
  return true;
}

// An object that is new since the last picture may come a little late, but an older one must not blink.
static const binding *fallback_for(const collector *self, const binding *waiting) {
  static const binding NOTHING;
  ms_draw_list *list = self->list;
  if (waiting->fallback && waiting->fallback->visit == list->visit) {
    return waiting->fallback;
  }
  list->findings.has_gaps |= !list->last_submitted || (int32_t)(self->item.object->birth - list->last_submitted) <= 0;
  return &NOTHING;
}

static const binding *find_binding(const collector *self, ms_pass *pass, uint32_t pass_index) {
  ms_selector selector = {self->view->mode, self->geometry->layout, self->traits};
  binding *found = pass->bindings.items;
  if (pass->bindings.count == 0 || !same_selector(found->selector, selector)) {
    found = pass_binding_for(pass, selector);
  }
  if (found->visit != self->list->visit) {
    visit_binding(self, found, pass, pass_index);
  }
  return found->is_waiting ? fallback_for(self, found) : found;
}

static bool same_kind(const draw_kind *a, const draw_kind *b) {
  return a->setup == b->setup && a->geometry == b->geometry && a->first_index == b->first_index &&
         a->index_count == b->index_count && a->rank == b->rank && a->pass_index == b->pass_index &&
         a->queue == b->queue && a->side == b->side && a->flags == b->flags;
}

static uint32_t find_group(ms_draw_list *list, draw_group group) {
  uint64_t hash = hash_bytes(&group.kind, sizeof group.kind, 0);
  uintptr_t number = map_get_number(&list->group_indices, hash);
  if (!number) {
    ARRAY_PUSH(list->groups, group);
    number = list->groups.count;
    map_set_number(&list->group_indices, hash, number);
  }
  return (uint32_t)number - 1;
}

static inline void add_item(const collector *self, draw_kind kind, const ms_pass *pass, const binding *bound) {
  ms_draw_list *list = self->list;
  uint32_t group = list->items.count > 0 ? list->items.items[list->items.count - 1].group : 0;
  if (list->items.count == 0 || !same_kind(&list->groups.items[group].kind, &kind)) {
    group = find_group(list, (draw_group){.kind = kind, .pass = pass, .binding = bound});
  }
  draw_item item = self->item;
  item.values = bound->address;
  item.group = group;
  ARRAY_PUSH(list->items, item);
}

static void add_runs(const collector *self, draw_kind kind, const ms_pass *pass, const binding *bound) {
  const hand_runs *runs = kind.queue == QUEUE_FREE ? &self->hands->fewest : &self->hands->in_order;
  collector each = *self;
  for (size_t i = 0; i < runs->count; i++) {
    each.item.data = runs->items[i].address;
    each.item.repetitions = runs->items[i].count;
    kind.flags = self->flags ^ (runs->items[i].mirrored ? DRAW_MIRRORED : 0U);
    add_item(&each, kind, pass, bound);
  }
}

static inline void add_side(const collector *self, draw_kind kind, const ms_pass *pass, const binding *bound) {
  if (self->hands) {
    add_runs(self, kind, pass, bound);
  } else {
    add_item(self, kind, pass, bound);
  }
}

// A later pass follows the earlier ones wherever they are drawn, so only a stencil makes its order matter.
static draw_queue queue_of(const ms_state *state, uint32_t pass_index, draw_queue earlier) {
  if (state->transparent || earlier == QUEUE_TRANSPARENT) {
    return QUEUE_TRANSPARENT;
  }
  bool nearest_wins = state->depth_test && state->depth_write &&
                      (state->depth_comparison == MS_COMPARE_LESS_EQUAL || state->depth_comparison == MS_COMPARE_LESS);
  bool covers = !state->blend.enabled && state->blend.color_mask == 0xF;
  return state->stencil_test || (pass_index == 0 && !(nearest_wins && covers)) ? QUEUE_ORDERED : QUEUE_FREE;
}

// Only one side of a flat shape can face the camera, so it needs no second draw.
static bool is_flat(const ms_bounds *bounds) {
  return bounds->min[0] == bounds->max[0] || bounds->min[1] == bounds->max[1] || bounds->min[2] == bounds->max[2];
}

static void add_part(const collector *self, const ms_part *part, const ms_material *material) {
  const ms_geometry *geometry = self->geometry;
  uint32_t available = part->first_index < geometry->index_count ? geometry->index_count - part->first_index : 0;
  draw_kind kind = {
      .geometry = geometry,
      .first_index = part->first_index,
      .index_count = part->index_count < available ? part->index_count : available,
      .rank = self->rank,
      .flags = self->flags,
  };
  for (uint32_t i = 0; i < material->passes.count; i++) {
    ms_pass *pass = material->passes.items[i];
    const binding *bound = find_binding(self, pass, i);
    uint8_t primitive = bound->variant ? bound->state.primitive : 0;
    if (primitive >= MS_PRIMITIVE_WIDE_LINES && !ms_geometry_has_strokes(geometry, primitive)) {
      ARRAY_PUSH(self->list->misses, (ms_miss){{0}, self->item.object->id, material->id, i, false, primitive});
    }
    // After a miss the list is only searched for more of them.
    if (self->list->misses.count > 0 || !bound->variant || kind.index_count == 0) {
      continue;
    }
    kind.setup = bound->setup;
    kind.pass_index = (uint8_t)i;
    kind.queue = queue_of(&bound->state, i, kind.queue);
    kind.side = bound->state.side;
    if (bound->state.back_side_first && !is_flat(&geometry->bounds)) {
      kind.side = MS_SIDE_BACK;
      add_side(self, kind, pass, bound);
      kind.side = MS_SIDE_FRONT;
    }
    add_side(self, kind, pass, bound);
  }
}

static inline ms_material *material_of(const collector *self, const ms_part *part) {
  ms_material *material = self->view->override_material ? self->view->override_material : part->material;
  material_watch(material, self->watcher);
  return material;
}

static bool is_disposed(const ms_material *material) {
  return material->disposed || (material->parent && material->parent->disposed);
}

static void ask_for_motion(const collector *self, ms_material *material) {
  ms_draw_list *list = self->list;
  for (uint32_t i = 0; material->visit != list->visit && i < material->passes.count; i++) {
    if (material->passes.items[i]->motion.kind == MS_MOTION_UNKNOWN) {
      ARRAY_PUSH(list->misses, (ms_miss){{0}, self->item.object->id, material->id, i, true, 0});
    }
  }
  material->visit = list->visit;
}

// Whether a material may move vertices into view from a sphere outside it. `stretch` is from the geometry to the world.
static bool strays_into_view(const collector *self, ms_material *material, const float from_eye[3], float radius,
                             float stretch) {
  if (is_disposed(material)) {
    return false;
  }
  if (material->motion == MS_MOTION_UNKNOWN) {
    ask_for_motion(self, material);
    return false;
  }
  double reach = material_reach(material);
  if (isinf(reach)) {
    return !(self->item.object->flags & MS_OBJECT_KEEPS_TO_BOUNDS);
  }
  bool touches = frustum_touches(&self->list->frustum, from_eye, radius + (float)reach * stretch);
  self->list->findings.culls_by_values |= !touches;
  return touches;
}

// Takes a sphere in the object's space, and also finds its depth. One with a NaN or an infinity is never in view.
// `stretch` is what the matrix of an instance or a member has done to it.
INLINE bool is_in_view(collector *self, const float center[3], float radius, float stretch) {
  const ms_object *object = self->item.object;
  const frustum *seen = &self->list->frustum;
  double world[3];
  transform_point(object_space(object), center, world);
  float from_eye[3] = {(float)(world[0] - seen->eye[0]), (float)(world[1] - seen->eye[1]),
                       (float)(world[2] - seen->eye[2])};
  self->item.depth = from_eye[0] * seen->forward[0] + from_eye[1] * seen->forward[1] + from_eye[2] * seen->forward[2];
  float scale = object_space_scale(object);
  bool is_culled = !(object->flags & MS_OBJECT_NEVER_CULLED) && !frustum_touches(seen, from_eye, radius * scale);
  for (uint32_t i = 0; is_culled && i < object->part_count; i++) {
    ms_material *material = material_of(self, &object_parts(object)[i]);
    is_culled = material->motion == MS_MOTION_NONE ||
                !strays_into_view(self, material, from_eye, radius * scale, stretch * scale);
  }
  return self->view->finds_everything || (isfinite(self->item.depth) && !is_culled);
}

static inline bool add_parts(const collector *self) {
  const ms_object *object = self->item.object;
  if (!self->geometry->arena) {
    return error_set("its geometry was disposed");
  }
  for (uint32_t i = 0; i < object->part_count; i++) {
    const ms_part *part = &object_parts(object)[i];
    const ms_material *material = material_of(self, part);
    if (is_disposed(material)) {
      return error_set("its material was disposed");
    }
    add_part(self, part, material);
  }
  return true;
}

static bool add_members(collector *self, const object_detail *detail) {
  for (uint32_t i = 0; i < detail->members.count; i++) {
    self->geometry = detail->members.items[i];
    if (!self->geometry) {
      continue;
    }
    detail->members.items[i]->watchers |= self->watcher;
    placed_sphere sphere = detail_member_sphere(detail, i);
    self->item.data = detail->matrices->address + i * MS_MEMBER_ROWS;
    self->flags = sphere.mirrored != self->item.object->mirrored ? DRAW_MIRRORED : 0;
    if (is_in_view(self, sphere.center, sphere.radius, sphere.stretch) && !add_parts(self)) {
      return false;
    }
  }
  return true;
}

static bool add_detailed(collector *self, ms_object *object) {
  const object_detail *detail = object->detail;
  if (detail->is_repeated && detail->count == 0 && !self->view->finds_everything) {
    return true;
  }
  self->item.data = detail->header ? detail->header->address : 0;
  self->item.repetitions = detail->count;
  const ms_bounds *bounds = object_bounds(object);
  if (!is_in_view(self, bounds->center, bounds->radius, detail->matrices ? detail->stretch : 1)) {
    return true;
  }
  self->flags = detail->has_own_space ? DRAW_OWN_SPACE : self->flags;
  self->flags |= detail->is_repeated ? DRAW_REPEATED : 0;
  if (!hands_are_mixed(&detail->hands)) {
    self->flags ^= hands_mirror(&detail->hands) ? DRAW_MIRRORED : 0U;
    return add_parts(self);
  }
  self->hands = &detail->hands;
  self->traits |= MS_TRAIT_TWO_HANDED;
  return hands_find_runs(object) && add_parts(self);
}

// Crowds of objects that differ only in where they are make up most large scenes.
INLINE bool is_like(const outline_entry *entry, const outline_entry *model) {
  const ms_object *a = entry->object;
  const ms_object *b = model->object;
  return a->geometry == b->geometry && a->part_count == 1 && a->only_part.material == b->only_part.material &&
         a->only_part.first_index == b->only_part.first_index && a->only_part.index_count == b->only_part.index_count &&
         !a->detail && a->traits == b->traits && a->mirrored == b->mirrored && entry->rank == model->rank &&
         entry->clipping == model->clipping;
}

INLINE void add_like_last(collector *self, const ms_object *object) {
  ms_draw_list *list = self->list;
  self->item.object = object;
  if (is_in_view(self, object->geometry->bounds.center, object->geometry->bounds.radius, 1)) {
    const draw_item *last = &list->items.items[list->items.count - 1];
    draw_item item = {object, last->values, last->data, last->clipping, last->group, self->item.depth, 0};
    ARRAY_PUSH(list->items, item);
  }
}

static bool add_object(collector *self, const outline_entry *entry) {
  ms_object *object = entry->object;
  self->item = (draw_item){.object = object, .clipping = entry->clipping ? entry->clipping->address : UINT32_MAX};
  self->geometry = object->geometry;
  self->rank = entry->rank;
  self->traits = object->traits | (entry->clipping ? MS_TRAIT_CLIPPED : 0);
  self->flags = object->mirrored ? DRAW_MIRRORED : 0;
  self->hands = NULL;
  self->model = NULL;
  if (object->detail && object->detail->is_batch) {
    return add_members(self, object->detail);
  }
  object->geometry->watchers |= self->watcher;
  if (object->detail) {
    return add_detailed(self, object);
  }
  size_t before = self->list->items.count;
  if (is_in_view(self, object->geometry->bounds.center, object->geometry->bounds.radius, 1) && !add_parts(self)) {
    return false;
  }
  self->model = object->part_count == 1 && self->list->items.count == before + 1 ? entry : NULL;
  return true;
}

INLINE bool add_entry(collector *self, const outline_entry *entry) {
  const ms_object *object = entry->object;
  const ms_view *view = self->view;
  if (object->detail && object->detail->clipping) {
    ms_rows_set_integer(object->detail->clipping, 3, entry->clipping ? (int32_t)entry->clipping->address : -1);
  }
  bool is_on_a_layer = object->layers & view->viewpoint->layers || view->finds_everything;
  if (object->part_count == 0 || !is_on_a_layer || (object->flags & view->required_flags) != view->required_flags) {
    return true;
  }
  if (view->singled && (object == view->singled) == view->omits_singled) {
    return true;
  }
  if (self->model && is_like(entry, self->model)) {
    add_like_last(self, object);
    return true;
  }
  return add_object(self, entry);
}

bool list_collect_entry(ms_draw_list *list, const ms_view *view, size_t index) {
  collector self = {.list = list, .view = view, .watcher = outline_watcher(list->outline)};
  const outline_entry *entry = &list->outline->entries.items[index];
  transform_update(&entry->object, 1);
  return add_entry(&self, entry);
}

// A block at a time is moved and then culled, while it is in the cache and the next is on its way there.
WIDE bool list_collect(ms_draw_list *list, const ms_view *view) {
  collector self = {.list = list, .view = view, .watcher = outline_watcher(list->outline)};
  const outline_entry *entries = list->outline->entries.items;
  size_t total = list->outline->entries.count;
  ms_object_world(view->root);
  for (size_t first = 0; first < total; first += TRANSFORM_BLOCK) {
    size_t count = total - first < TRANSFORM_BLOCK ? total - first : TRANSFORM_BLOCK;
    ms_object *objects[TRANSFORM_BLOCK];
    for (size_t i = 0; i < count; i++) {
      objects[i] = entries[first + i].object;
    }
    transform_update(objects, count);
    for (size_t i = first; i < first + count; i++) {
      if (i + TRANSFORM_BLOCK < total) {
        object_prefetch(entries[i + TRANSFORM_BLOCK].object);
      }
      if (!add_entry(&self, &entries[i])) {
        list->findings.culprit = entries[i].object->id;
        return false;
      }
    }
  }
  return true;
}
