// Reads glyphs' outlines, as quadratic curves that are monotonic along both axes.
#include "core/error.h"
#include "core/memory.h"
#include "text/font.h"

#include FT_OUTLINE_H
#include <complex.h>
#include <math.h>
#include <string.h>

typedef double complex point;

// How far a quadratic may stray from the cubic that it stands for: a fifth of a pixel, at 4,000 to the em.
static const double TOLERANCE = 5e-5;
enum { MAX_PIECES = 16, MAX_CURVES = 16384 };

static ARRAY(ms_glyph) glyphs;

typedef struct pen {
  double em;
  point at;
  bool is_lifted;
  ARRAY(ms_glyph_curve) curves;
} pen;

static point mix(point a, point b, double t) {
  return a + (b - a) * t;
}

static float between(double value, float a, float b) {
  return fminf(fmaxf((float)value, fminf(a, b)), fmaxf(a, b));
}

static void add_monotonic(pen *self, point control, point to) {
  ms_glyph_curve curve = {.from = {(float)creal(self->at), (float)cimag(self->at)},
                          .to = {(float)creal(to), (float)cimag(to)},
                          .starts_contour = self->is_lifted};
  if (curve.from[0] != curve.to[0] || curve.from[1] != curve.to[1]) {
    curve.control[0] = between(creal(control), curve.from[0], curve.to[0]);
    curve.control[1] = between(cimag(control), curve.from[1], curve.to[1]);
    ARRAY_PUSH(self->curves, curve);
    self->is_lifted = false;
  }
  self->at = to;
}

// Where a coordinate turns back, or 1.
static double turning(double from, double control, double to) {
  double t = (from - control) / (from - 2 * control + to);
  return t > 1e-6 && t < 1 - 1e-6 ? t : 1;
}

static void add_quadratic(pen *self, point control, point to) {
  for (int axis = 0; axis < 2; axis++) {
    double t =
        fmin(turning(creal(self->at), creal(control), creal(to)), turning(cimag(self->at), cimag(control), cimag(to)));
    if (t < 1) {
      point first = mix(self->at, control, t);
      control = mix(control, to, t);
      add_monotonic(self, first, mix(first, control, t));
    }
  }
  add_monotonic(self, control, to);
}

static point in_ems(const pen *self, const FT_Vector *vector) {
  return ((double)vector->x + (double)vector->y * I) * self->em;
}

static int move_to(const FT_Vector *to, void *user) {
  pen *self = user;
  self->at = in_ems(self, to);
  self->is_lifted = true;
  return 0;
}

static int line_to(const FT_Vector *to, void *user) {
  pen *self = user;
  add_monotonic(self, mix(self->at, in_ems(self, to), 0.5), in_ems(self, to));
  return self->curves.count > MAX_CURVES;
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *user) {
  pen *self = user;
  add_quadratic(self, in_ems(self, control), in_ems(self, to));
  return self->curves.count > MAX_CURVES;
}

// A quadratic is off by at most sqrt(3) / 36 of the cubic's third difference, which falls with the cube of the pieces.
static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *end, void *user) {
  pen *self = user;
  point a = in_ems(self, first);
  point b = in_ems(self, second);
  point to = in_ems(self, end);
  double error = cabs(to - 3 * b + 3 * a - self->at) * sqrt(3) / 36;
  for (int left = (int)fmin(fmax(ceil(cbrt(error / TOLERANCE)), 1), MAX_PIECES); left > 0; left--) {
    double t = 1.0 / left;
    point near = mix(self->at, a, t);
    point middle = mix(a, b, t);
    point far = mix(near, middle, t);
    b = mix(b, to, t);
    a = mix(middle, b, t);
    point cut = left == 1 ? to : mix(far, a, t);
    add_quadratic(self, (3 * (near + far) - self->at - cut) / 4, cut);
  }
  return self->curves.count > MAX_CURVES;
}

static ms_glyph glyph_of(const pen *drawn) {
  ms_glyph_curve *curves = memory_zeroed(drawn->curves.count + 1, sizeof *curves);
  ms_glyph glyph = {curves, (uint32_t)drawn->curves.count, {INFINITY, INFINITY, -INFINITY, -INFINITY}};
  for (size_t i = 0; i < drawn->curves.count; i++) {
    curves[i] = drawn->curves.items[i];
    for (int axis = 0; axis < 2; axis++) {
      glyph.bounds[axis] = fminf(glyph.bounds[axis], curves[i].to[axis]);
      glyph.bounds[axis + 2] = fmaxf(glyph.bounds[axis + 2], curves[i].to[axis]);
    }
  }
  return glyph;
}

uint32_t font_glyph(ms_font *font, uint32_t index) {
  static const FT_Outline_Funcs STROKES = {move_to, line_to, conic_to, cubic_to, 0, 0};
  static pen drawn;
  if (index < font->face->num_glyphs && font->glyphs[index]) {
    return font->glyphs[index];
  }
  drawn.em = font->em;
  drawn.curves.count = 0;
  if (index >= font->face->num_glyphs || FT_Load_Glyph(font->face, index, FT_LOAD_NO_SCALE) != 0 ||
      FT_Outline_Decompose(&font->face->glyph->outline, &STROKES, &drawn) != 0) {
    error_set("the font %s is damaged: its glyph %u cannot be read", font->path, index);
    return 0;
  }
  ARRAY_PUSH(glyphs, glyph_of(&drawn));
  font->glyphs[index] = (uint32_t)glyphs.count;
  return font->glyphs[index];
}

const ms_glyph *ms_text_glyph(uint32_t glyph) {
  return &glyphs.items[glyph - 1];
}
