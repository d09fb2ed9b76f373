// A directional light's maps. Each covers the casters that can shade the view up to some depth, and where that would
// be coarse, finer ones take over nearer the camera. Sizes go in steps and corners lie on whole texels, so that edges
// hold still as the camera moves (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).
#include "light/cascades.h"

#include "light/map.h"

enum {
  STEPS_AN_OCTAVE = 4,
  STEPS_ACROSS = 16, // the box around the casters is from this many to twice as many steps wide
  STEPS_ALONG = 4,
  MAX_HALVINGS = 24,
  CASCADE_RATIO = 3, // each is at least this much finer than the next
};

// In pixels: a texel that looks smaller needs no finer cascade. Blurred shadows bear larger ones.
static const double COARSE_TEXEL = 2;

typedef struct fitting {
  const view_lens *view;
  const ms_shadow_settings *shadow;
  frame space; // the light's
  box casters;
  double nearest; // the view depth at which anything starts
} fitting;

typedef struct cascade {
  box area;
  double last_depth;
} cascade;

static double side_of(box area) {
  return fmax(area.high.x - area.low.x, area.high.y - area.low.y);
}

static bool has_area(box area) {
  return area.low.x < area.high.x && area.low.y < area.high.y && isfinite(side_of(area));
}

// Around the view as far as a depth, in the light's frame.
static box view_area(const fitting *self, double last_depth) {
  const view_lens *view = self->view;
  box area = box_empty();
  for (unsigned corner = 0; corner < 8; corner++) {
    double depth = corner & 4U ? last_depth : self->nearest;
    double x = ((corner & 1U ? 1 : -1) - view->offset[0]) / view->scale[0] * view_divisor(view, depth);
    double y = ((corner & 2U ? 1 : -1) - view->offset[1]) / view->scale[1] * view_divisor(view, depth);
    box_include(&area, frame_point_in(&self->space, frame_point_out(&view->frame, (vector){x, y, -depth})),
                (vector){0});
  }
  return area;
}

static box with_casters(const fitting *self, box area) {
  area.low = (vector){fmax(area.low.x, self->casters.low.x), fmax(area.low.y, self->casters.low.y), 0};
  area.high = (vector){fmin(area.high.x, self->casters.high.x), fmin(area.high.y, self->casters.high.y), 0};
  return area;
}

// A square around the area, on a grid of texels that is fixed in the world.
static box steadied(const fitting *self, box area) {
  double side = step_up(side_of(area) * map_guard(self->shadow), STEPS_AN_OCTAVE);
  double texel = side / self->shadow->map_size;
  vector shift = frame_direction_in(&self->space, self->space.origin);
  vector middle = vector_add(vector_scale(vector_add(area.low, area.high), 0.5), shift);
  middle = vector_subtract((vector){round(middle.x / texel) * texel, round(middle.y / texel) * texel, 0}, shift);
  box square = box_empty();
  box_include(&square, middle, (vector){side / 2, side / 2, 0});
  return square;
}

// Fills them from the coarsest, and returns their number.
static int fit_cascades(const fitting *self, double farthest, cascade cascades[MAX_CASCADES]) {
  const view_lens *view = self->view;
  box whole = with_casters(self, view_area(self, farthest));
  if (!has_area(whole)) {
    return 0;
  }
  cascades[0] = (cascade){steadied(self, whole), INFINITY};
  int count = 1;
  for (int i = 0; i < MAX_HALVINGS && count < MAX_CASCADES && farthest > 0; i++) {
    double depth = exp2(floor(log2(farthest)) - i);
    double coarser = side_of(cascades[count - 1].area);
    double pixel = 2 * view_divisor(view, depth) / fabs(view->scale[1] * view->height);
    box seen = view_area(self, depth);
    box area = with_casters(self, seen);
    if (depth > self->nearest && has_area(area) && side_of(seen) * CASCADE_RATIO <= coarser &&
        coarser / self->shadow->map_size > pixel * COARSE_TEXEL * fmax(self->shadow->radius, 1)) {
      cascades[count++] = (cascade){steadied(self, area), depth};
    }
  }
  return count;
}

// One map, with the edges that the script gave.
static int fit_given(const fitting *self, cascade *only) {
  const ms_shadow_camera *given = &self->shadow->camera;
  box fitted = has_area(self->casters) ? steadied(self, self->casters) : self->casters;
  only->area.low = (vector){given_or(given->left, fitted.low.x), given_or(given->bottom, fitted.low.y), 0};
  only->area.high = (vector){given_or(given->right, fitted.high.x), given_or(given->top, fitted.high.y), 0};
  return has_area(only->area);
}

static void add_cascade(ms_light_set *set, lamp *light, const fitting *self, box area) {
  const ms_shadow_camera *given = &self->shadow->camera;
  double padding = side_of(area) / 16;
  double near = given_or(given->near, -self->casters.high.z - padding);
  double far = given_or(given->far, -self->casters.low.z + padding);
  far = far > near ? far : near + padding;
  shadow_map map = {self->space, .range = {0, far - near}, .ends_at_far = !isnan(given->far)};
  vector middle = vector_scale(vector_add(area.low, area.high), 0.5);
  map.frame.origin = frame_point_out(&self->space, (vector){middle.x, middle.y, -near});
  map.texel = side_of(area) / self->shadow->map_size;
  map.projection[0] = 2 / (area.high.x - area.low.x);
  map.projection[5] = 2 / (area.high.y - area.low.y);
  map.projection[10] = 2 / (near - far);
  map.projection[14] = -1;
  map.projection[15] = 1;
  map_add(set, light, map);
}

static void widen_to_steps(double *low, double *high, double step, double shift) {
  if (step > 0) {
    *low = floor((*low + shift) / step) * step - shift;
    *high = ceil((*high + shift) / step) * step - shift;
  }
}

// Widens a box to a grid that is fixed in the world. Its depth costs no sharpness, so that takes longer steps.
static box stepped(box area, const frame *space) {
  vector shift = frame_direction_in(space, space->origin);
  double across = step_down(side_of(area) / STEPS_ACROSS, 1);
  double along = step_down(fmax(side_of(area), area.high.z - area.low.z) / STEPS_ALONG, 1);
  widen_to_steps(&area.low.x, &area.high.x, across, shift.x);
  widen_to_steps(&area.low.y, &area.high.y, across, shift.y);
  widen_to_steps(&area.low.z, &area.high.z, along, shift.z);
  return area;
}

// A depth that no object in view is nearer than.
static double nearest_depth(ms_light_set *set, box seen) {
  const view_lens *view = &set->view;
  double depth = fmax(-seen.high.z, view->near);
  if (view->is_orthographic) {
    return depth;
  }
  // The ground passes under the camera at a depth of 0, but is never nearer than its distance allows.
  vector corner = {(1 + fabs(view->offset[0])) / view->scale[0], (1 + fabs(view->offset[1])) / view->scale[1], 1};
  return fmax(depth, step_down(solids_distance(&set->solids, view->frame.origin, false) / vector_length(corner), 1));
}

static int fit_to_view(ms_light_set *set, fitting *self, cascade cascades[MAX_CASCADES]) {
  box seen = stepped(solids_box(&set->solids, &set->view.frame, false), &set->view.frame);
  self->nearest = nearest_depth(set, seen);
  return fit_cascades(self, fmin(-seen.low.z, set->view.far), cascades);
}

void cascades_place(ms_light_set *set, lamp *light) {
  fitting self = {&set->view, &light->light->settings.shadow, .space = map_frame(light->position, light->axis)};
  self.casters = stepped(solids_box(&set->solids, &self.space, true), &self.space);
  if (self.casters.low.z > self.casters.high.z) {
    return;
  }
  const ms_shadow_camera *given = &self.shadow->camera;
  bool is_fitted = isnan(given->left) && isnan(given->right) && isnan(given->bottom) && isnan(given->top);
  cascade cascades[MAX_CASCADES] = {0};
  int count = is_fitted ? fit_to_view(set, &self, cascades) : fit_given(&self, cascades);
  for (int i = count - 1; i >= 0; i--) {
    if (i > 0) {
      light->splits[light->map_count] = cascades[i].last_depth;
    }
    add_cascade(set, light, &self, cascades[i].area);
  }
}
