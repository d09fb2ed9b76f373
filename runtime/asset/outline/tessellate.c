// GLU's tessellator, which needs no OpenGL context.
#include "asset/outline/api.h"
#include "core/error.h"
#include "core/memory.h"

#include <GL/glu.h>
#include <float.h>
#include <math.h>
#include <setjmp.h>

// For each point GLU searches a list of the edges beside it, and it may walk round the whole outline wherever that
// crosses itself or turns back. A scribble would take hours, so each sort of step is limited.
static const double SEARCH_STEPS = 5e8;
static const double CROSSING_STEPS = 1e8;
static const double REVERSAL_STEPS = 2e10;
enum { MOST_CROSSINGS = 20000 };

typedef struct job {
  ARRAY(uint32_t) corners, ring_sizes;
  ARRAY(ms_crossing) crossings;
  size_t point_count, most_crossings;
  bool is_turned;
  GLenum error;
  jmp_buf escape;
} job;

// GLU carries a pointer for each corner, which may not be null.
static void *tag_of(size_t corner) {
  return (void *)(corner + 1); // NOLINT(performance-no-int-to-ptr)
}

static uint32_t corner_of(const void *tag) {
  return (uint32_t)((uintptr_t)tag - 1);
}

static void on_begin(GLenum primitive, job *work) {
  if (primitive == GL_LINE_LOOP) {
    ARRAY_PUSH(work->ring_sizes, 0);
  }
}

static void on_corner(void *tag, job *work) {
  ARRAY_PUSH(work->corners, corner_of(tag));
  if (work->ring_sizes.count > 0) {
    work->ring_sizes.items[work->ring_sizes.count - 1]++;
  }
}

// Asking for edge flags is what rules out fans and strips.
static void on_edge_flag(GLboolean is_border) {
  (void)is_border;
}

static void on_error(GLenum error, job *work) {
  work->error = error;
}

static void on_crossing(const GLdouble place[3], void *const around[4], const GLfloat weights[4], void **tag,
                        job *work) {
  (void)weights;
  if (!around[2]) { // two corners in one place
    *tag = around[0];
    return;
  }
  size_t count = work->crossings.count;
  if (count >= work->most_crossings) {
    longjmp(work->escape, 1); // GLU has no way to be stopped, so its mesh is lost
  }
  *tag = tag_of(work->point_count + count);
  ARRAY_PUSH(work->crossings,
             (ms_crossing){work->is_turned ? -place[1] : place[0], place[!work->is_turned], corner_of(around[0])});
}

// GLU sweeps along x, and searches a list of the edges that the sweep line cuts. This is that list's mean length.
static double edges_cut(const double *points, size_t count, size_t axis) {
  double low = INFINITY;
  double high = -INFINITY;
  double travel = 0;
  for (size_t i = 0; i < count; i++) {
    double here = points[2 * i + axis];
    low = fmin(low, here);
    high = fmax(high, here);
    travel += fabs(here - points[2 * ((i + 1) % count) + axis]);
  }
  return travel / (high - low);
}

// How often the outline turns back along an axis.
static double reversals(const double *points, size_t count, size_t axis) {
  double total = 0;
  bool was_rising = false;
  for (size_t i = 1; i < count; i++) {
    double step = points[2 * i + axis] - points[2 * i - 2 + axis];
    if (step != 0 && (step > 0) != was_rising) {
      was_rising = !was_rising;
      total++;
    }
  }
  return total;
}

// Chooses the way to sweep, and refuses what would take too long.
static bool plan(const double *points, job *work) {
  size_t count = work->point_count;
  for (size_t i = 0; i < 2 * count; i++) {
    if (!(fabs(points[i]) <= FLT_MAX)) {
      return error_set("an outline's points must be finite, and one has %g", points[i]);
    }
  }
  work->is_turned = edges_cut(points, count, 0) > edges_cut(points, count, 1);
  work->most_crossings = (size_t)fmin(MOST_CROSSINGS, CROSSING_STEPS / fmax((double)count, 1));
  double cut = edges_cut(points, count, work->is_turned);
  double turns = reversals(points, count, work->is_turned);
  if (cut * (double)count > SEARCH_STEPS) {
    return error_set("an outline of %zu points is too tangled: a line across it cuts %.0f edges, and the limit is %.0f",
                     count, cut, SEARCH_STEPS / (double)count);
  }
  return turns * (double)count <= REVERSAL_STEPS ||
         error_set("an outline of %zu points is too jagged: it turns back %.0f times, and the limit is %.0f", count,
                   turns, REVERSAL_STEPS / (double)count);
}

static bool sweep(GLUtesselator *tessellator, const ms_outline *outline, job *work) {
  if (setjmp(work->escape)) {
    return error_set("an outline of %zu points crosses itself more than %zu times", work->point_count,
                     work->most_crossings);
  }
  gluTessBeginPolygon(tessellator, work);
  for (size_t ring = 0, corner = 0; ring < outline->ring_count; ring++) {
    gluTessBeginContour(tessellator);
    for (size_t end = corner + outline->ring_sizes[ring]; corner < end; corner++) {
      const double *point = outline->points + 2 * corner;
      GLdouble place[3] = {point[work->is_turned], work->is_turned ? -point[0] : point[1], 0};
      gluTessVertex(tessellator, place, tag_of(corner));
    }
    gluTessEndContour(tessellator);
  }
  gluTessEndPolygon(tessellator);
  return !work->error || error_set("an outline cannot be filled: %s", (const char *)gluErrorString(work->error));
}

bool ms_outline_tessellate(const ms_outline *outline, ms_filling *filling) {
  job work = {0};
  for (size_t ring = 0; ring < outline->ring_count; ring++) {
    work.point_count += outline->ring_sizes[ring];
  }
  if (!plan(outline->points, &work)) {
    return false;
  }
  GLUtesselator *tessellator = gluNewTess();
  if (!tessellator) {
    return error_set("there is no memory to fill an outline");
  }
  gluTessNormal(tessellator, 0, 0, 1);
  gluTessProperty(tessellator, GLU_TESS_WINDING_RULE,
                  outline->rule == MS_OUTLINE_NONZERO ? GLU_TESS_WINDING_NONZERO : GLU_TESS_WINDING_NEGATIVE);
  gluTessProperty(tessellator, GLU_TESS_BOUNDARY_ONLY, outline->wants_border);
  gluTessCallback(tessellator, GLU_TESS_BEGIN_DATA, (_GLUfuncptr)on_begin);
  gluTessCallback(tessellator, GLU_TESS_VERTEX_DATA, (_GLUfuncptr)on_corner);
  gluTessCallback(tessellator, GLU_TESS_EDGE_FLAG, (_GLUfuncptr)on_edge_flag);
  gluTessCallback(tessellator, GLU_TESS_ERROR_DATA, (_GLUfuncptr)on_error);
  gluTessCallback(tessellator, GLU_TESS_COMBINE_DATA, (_GLUfuncptr)on_crossing);
  bool ok = sweep(tessellator, outline, &work);
  gluDeleteTess(tessellator);
  *filling = (ms_filling){work.corners.items, work.ring_sizes.items, work.crossings.items,
                          work.corners.count, work.ring_sizes.count, work.crossings.count};
  if (!ok) {
    ms_filling_free(filling);
  }
  return ok;
}
