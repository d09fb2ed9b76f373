#include "scene/rays/api.h"

#include "core/error.h"
#include "core/memory.h"

#include <math.h>

// Below DEEPEST_BY_PLACE, elements are halved by number, which ends within 32 more levels.
enum { LEAF_SIZE = 4, DEEPEST_BY_PLACE = MS_RAY_TREE_DEPTH - 34 };

typedef struct box {
  float low[3], high[3];
} box;

typedef struct node {
  box box;
  uint32_t first, count; // of a leaf's elements; a branch has a count of 0, and its two children at `first`
} node;

struct ms_ray_tree {
  node *nodes;
  uint32_t *order;
  uint32_t node_count;
};

typedef struct item {
  float center[3];
  uint32_t element;
} item;

typedef struct builder {
  const ms_elements *elements;
  ms_ray_tree *tree;
  item *items;
} builder;

static const box EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static inline void include(box *self, const float point[3]) {
  for (int axis = 0; axis < 3; axis++) {
    self->low[axis] = point[axis] < self->low[axis] ? point[axis] : self->low[axis];
    self->high[axis] = point[axis] > self->high[axis] ? point[axis] : self->high[axis];
  }
}

static void include_element(box *self, const ms_elements *elements, size_t element) {
  for (size_t corner = 0; corner < elements->corners; corner++) {
    size_t place = elements->first + element * elements->stride + corner;
    if (place > elements->last || (elements->is_fan && corner == 0)) {
      place = elements->first;
    }
    include(self, elements->positions + 3 * (elements->indices ? elements->indices[place] : place));
  }
}

// Parts the items at the middle of their widest extent, and returns how many come first.
static uint32_t split(item *items, uint32_t count) {
  box around = EMPTY;
  for (uint32_t i = 0; i < count; i++) {
    include(&around, items[i].center);
  }
  int widest = 0;
  for (int axis = 1; axis < 3; axis++) {
    widest = around.high[axis] - around.low[axis] > around.high[widest] - around.low[widest] ? axis : widest;
  }
  float middle = around.low[widest] / 2 + around.high[widest] / 2;
  uint32_t before = 0;
  for (uint32_t i = 0; i < count; i++) {
    item moved = items[i];
    items[i] = items[before];
    items[before] = moved;
    before += moved.center[widest] < middle;
  }
  return before > 0 && before < count ? before : count / 2;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MS_RAY_TREE_DEPTH
static void build(const builder *self, node *at, uint32_t first, uint32_t count, int depth) {
  ms_ray_tree *tree = self->tree;
  if (count <= LEAF_SIZE) {
    *at = (node){EMPTY, first, count};
    for (uint32_t i = first; i < first + count; i++) {
      tree->order[i] = self->items[i].element;
      include_element(&at->box, self->elements, tree->order[i]);
    }
    return;
  }
  uint32_t before = depth < DEEPEST_BY_PLACE ? split(self->items + first, count) : count / 2;
  uint32_t place = tree->node_count;
  node *children = tree->nodes + place;
  tree->node_count += 2;
  build(self, children, first, before, depth + 1);
  build(self, children + 1, first + before, count - before, depth + 1);
  *at = (node){children[0].box, place, 0};
  include(&at->box, children[1].box.low);
  include(&at->box, children[1].box.high);
}

ms_ray_tree *ms_ray_tree_new(const ms_elements *elements) {
  size_t count = elements->count;
  ms_ray_tree *tree = memory_zeroed(1, sizeof *tree);
  *tree = (ms_ray_tree){malloc(2 * count * sizeof(node)), malloc(count * sizeof(uint32_t)), 1};
  builder self = {elements, tree, calloc(count, sizeof(item))};
  if (!tree->nodes || !tree->order || !self.items) {
    free(self.items);
    ms_ray_tree_free(tree);
    error_set("there is no memory to pick among %zu triangles, segments or points", count);
    return NULL;
  }
  for (uint32_t i = 0; i < count; i++) {
    box around = EMPTY;
    include_element(&around, elements, i);
    for (int axis = 0; axis < 3; axis++) {
      self.items[i].center[axis] = around.low[axis] / 2 + around.high[axis] / 2;
    }
    self.items[i].element = i;
  }
  build(&self, tree->nodes, 0, elements->count, 0);
  free(self.items);
  node *trimmed = realloc(tree->nodes, tree->node_count * sizeof(node));
  tree->nodes = trimmed ? trimmed : tree->nodes;
  memory_note_growth(tree->node_count * sizeof(node) + count * sizeof(uint32_t));
  return tree;
}

void ms_ray_tree_free(ms_ray_tree *tree) {
  free(tree->nodes);
  free(tree->order);
  free(tree);
}

static inline double larger(double a, double b) {
  return a > b ? a : b;
}

static inline double smaller(double a, double b) {
  return a < b ? a : b;
}

// How far along the ray it enters a node's box, or infinity. Kay and Kajiya, "Ray Tracing Complex Scenes", 1986.
static double entry_of(const ms_ray_walk *walk, uint32_t index) {
  const box *around = &walk->tree->nodes[index].box;
  double farthest = 0;
  for (int axis = 0; axis < 3 && walk->slope > 0; axis++) {
    farthest +=
        walk->gradient[axis] * ((walk->gradient[axis] > 0 ? around->high : around->low)[axis] - walk->origin[axis]);
  }
  double reach = walk->margin + walk->slope * larger(farthest, 0);
  double entry = walk->near;
  double leaving = INFINITY;
  for (int axis = 0; axis < 3; axis++) {
    double pad = walk->slack + reach * walk->spread[axis];
    double a = (around->low[axis] - pad - walk->origin[axis]) * walk->reciprocal[axis];
    double b = (around->high[axis] + pad - walk->origin[axis]) * walk->reciprocal[axis];
    entry = larger(entry, smaller(a, b));
    leaving = smaller(leaving, larger(a, b));
  }
  return entry <= leaving ? entry : INFINITY;
}

static void put_off(ms_ray_walk *walk, uint32_t index, double entry) {
  if (entry < INFINITY) {
    walk->pending[walk->pending_count] = index;
    walk->entries[walk->pending_count++] = entry;
  }
}

void ms_ray_walk_start(ms_ray_walk *walk, const ms_ray_tree *tree) {
  const box *all = &tree->nodes[0].box;
  walk->tree = tree;
  walk->next = walk->end = walk->pending_count = 0;
  walk->slack = 0; // lest rounding lose a ray that runs along a box's side
  for (int axis = 0; axis < 3; axis++) {
    walk->reciprocal[axis] = smaller(larger(1 / walk->direction[axis], -1e200), 1e200);
    walk->slack += 1e-9 * (fabs((double)all->low[axis]) + fabs((double)all->high[axis]) + fabs(walk->origin[axis]));
  }
  put_off(walk, 0, entry_of(walk, 0));
}

double ms_ray_walk_next(ms_ray_walk *walk, double far) {
  while (walk->next == walk->end) {
    if (walk->pending_count == 0) {
      return -1;
    }
    const node *at = &walk->tree->nodes[walk->pending[--walk->pending_count]];
    if (walk->entries[walk->pending_count] > far) {
      continue;
    }
    if (at->count > 0) {
      walk->next = at->first;
      walk->end = at->first + at->count;
    } else {
      double entries[2] = {entry_of(walk, at->first), entry_of(walk, at->first + 1)};
      uint32_t nearer = entries[1] < entries[0];
      put_off(walk, at->first + 1 - nearer, entries[1 - nearer]);
      put_off(walk, at->first + nearer, entries[nearer]);
    }
  }
  return walk->tree->order[walk->next++];
}
