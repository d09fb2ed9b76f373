// Tangents in MikkTSpace, with its default settings (Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited").
#include "asset/api.h"
#include "core/error.h"
#include "core/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const uint32_t NONE = UINT32_MAX;

typedef struct direction {
  double x, y, z;
} direction;

static direction direction_at(const float *vectors, size_t index) {
  return (direction){vectors[index * 3], vectors[index * 3 + 1], vectors[index * 3 + 2]};
}

static direction combine(direction a, double of_a, direction b, double of_b) {
  return (direction){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b};
}

static double dot(direction a, direction b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Zero stays zero.
static direction unit(direction a) {
  double square = dot(a, a);
  return square > 0 && isfinite(square) ? combine(a, 1 / sqrt(square), a, 0) : (direction){0};
}

static direction unit_in_plane(direction a, direction normal) {
  return unit(combine(a, 1, normal, -dot(a, normal)));
}

static uint32_t vertex_of(const ms_triangles *mesh, size_t corner) {
  return mesh->indices ? mesh->indices[corner] : (uint32_t)corner;
}

// The corner that comes `steps` later in the same triangle.
static size_t corner_after(size_t corner, size_t steps) {
  return corner - corner % 3 + (corner + steps) % 3;
}

static direction edge_from(const ms_triangles *mesh, size_t corner, size_t steps) {
  return combine(direction_at(mesh->positions, vertex_of(mesh, corner_after(corner, steps))), 1,
                 direction_at(mesh->positions, vertex_of(mesh, corner)), -1);
}

typedef struct face {
  direction along_u;
  int8_t sign; // -1 if the map lies mirrored on it, and 0 if it has no frame
} face;

static face face_of(const ms_triangles *mesh, size_t first) {
  double du[2], dv[2];
  for (size_t i = 0; i < 2; i++) {
    const float *from = mesh->uvs + (size_t)vertex_of(mesh, first) * 2;
    const float *to = mesh->uvs + (size_t)vertex_of(mesh, first + 1 + i) * 2;
    double u = (double)to[0] - from[0];
    double v = (double)to[1] - from[1];
    du[i] = mesh->uv_matrix[0] * u + mesh->uv_matrix[1] * v;
    dv[i] = mesh->uv_matrix[2] * u + mesh->uv_matrix[3] * v;
  }
  direction a = edge_from(mesh, first, 1);
  direction b = edge_from(mesh, first, 2);
  direction c = combine(a, 1, b, -1);
  double area = du[0] * dv[1] - du[1] * dv[0];
  int8_t sign = area < 0 ? -1 : 1;
  direction along_u = unit(combine(a, dv[1] * sign, b, -dv[0] * sign));
  bool has_frame = area != 0 && dot(a, a) > 0 && dot(b, b) > 0 && dot(c, c) > 0 && dot(along_u, along_u) > 0;
  return has_frame ? (face){along_u, sign} : (face){0};
}

typedef struct grouping {
  const ms_triangles *mesh;
  int8_t *signs;        // by triangle
  uint32_t *welded;     // by vertex: the first that has the same position, normal and coordinates
  uint32_t *last;       // by welded vertex: the end of the chain of its corners that have a frame
  uint32_t *earlier;    // by corner: the one before it in that chain
  uint32_t *arrivals;   // by welded vertex and sign: the corner in hand whose triangle has an edge coming from there
  uint32_t *parents;    // by corner: a forest, with a tree for each group
  uint32_t *weld_table; // open addressing, by hash
  size_t weld_size;
} grouping;

enum { KEY_NUMBERS = 8 };

static void key_of(const ms_triangles *mesh, size_t vertex, uint32_t key[KEY_NUMBERS]) {
  for (size_t i = 0; i < KEY_NUMBERS; i++) {
    const float *number = i < 3   ? &mesh->positions[vertex * 3 + i]
                          : i < 6 ? &mesh->normals[vertex * 3 + i - 3]
                                  : &mesh->uvs[vertex * 2 + i - 6];
    float value = *number + 0.0F; // -0 and 0 are one number
    memcpy(&key[i], &value, sizeof value);
  }
}

// The result must not depend on how a file happens to share its vertices.
static void weld(const grouping *self) {
  for (uint32_t vertex = 0; vertex < self->mesh->vertex_count; vertex++) {
    uint32_t key[KEY_NUMBERS], other[KEY_NUMBERS];
    key_of(self->mesh, vertex, key);
    size_t slot = hash_bytes(key, sizeof key, 0) % self->weld_size;
    for (; self->weld_table[slot] != NONE; slot = (slot + 1) % self->weld_size) {
      key_of(self->mesh, self->weld_table[slot], other);
      if (memcmp(key, other, sizeof key) == 0) {
        break;
      }
    }
    self->weld_table[slot] = self->weld_table[slot] == NONE ? vertex : self->weld_table[slot];
    self->welded[vertex] = self->weld_table[slot];
  }
}

static uint32_t welded_at(const grouping *self, size_t corner) {
  return self->welded[vertex_of(self->mesh, corner)];
}

static uint32_t root_of(uint32_t *parents, uint32_t corner) {
  while (parents[corner] != corner) {
    corner = parents[corner] = parents[parents[corner]];
  }
  return corner;
}

// A root is always its tree's first corner.
static void join(uint32_t *parents, uint32_t a, uint32_t b) {
  a = root_of(parents, a);
  b = root_of(parents, b);
  parents[a > b ? a : b] = a > b ? b : a;
}

static uint32_t *arrival_for(const grouping *self, uint32_t corner, size_t steps) {
  return &self->arrivals[(size_t)welded_at(self, corner_after(corner, steps)) * 2 + (self->signs[corner / 3] < 0)];
}

// Corners at one vertex are a group if their triangles share an edge there, and the map is mirrored on both or neither.
static void join_around(const grouping *self, uint32_t vertex) {
  for (uint32_t corner = self->last[vertex]; corner != NONE; corner = self->earlier[corner]) {
    *arrival_for(self, corner, 2) = corner;
  }
  for (uint32_t corner = self->last[vertex]; corner != NONE; corner = self->earlier[corner]) {
    uint32_t neighbour = *arrival_for(self, corner, 1);
    if (neighbour != NONE && welded_at(self, neighbour) == vertex) {
      join(self->parents, corner, neighbour);
    }
  }
}

static uint32_t find_groups(const grouping *self, uint32_t *groups) {
  const ms_triangles *mesh = self->mesh;
  weld(self);
  for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
    if (corner % 3 == 0) {
      self->signs[corner / 3] = face_of(mesh, corner).sign;
    }
    self->parents[corner] = corner;
    if (self->signs[corner / 3]) {
      self->earlier[corner] = self->last[welded_at(self, corner)];
      self->last[welded_at(self, corner)] = corner;
    }
  }
  for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
    join_around(self, vertex);
  }
  // A triangle with no frame borrows those of its neighbours.
  for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
    uint32_t *lender = &self->last[welded_at(self, corner)];
    if (!self->signs[corner / 3]) {
      *lender = *lender == NONE ? corner : *lender;
      join(self->parents, corner, *lender);
    }
  }
  uint32_t count = 0;
  for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
    uint32_t root = root_of(self->parents, corner);
    groups[corner] = root == corner ? count++ : groups[root];
  }
  return count;
}

static uint32_t *filled_with_none(size_t count) {
  uint32_t *numbers = malloc(count * sizeof *numbers);
  return numbers ? memset(numbers, 0xFF, count * sizeof *numbers) : NULL;
}

bool ms_tangents_group(const ms_triangles *mesh, uint32_t *groups, uint32_t *group_count) {
  size_t vertices = mesh->vertex_count;
  grouping self = {
      .mesh = mesh,
      .signs = calloc(mesh->corner_count / 3, sizeof *self.signs),
      .welded = filled_with_none(vertices),
      .last = filled_with_none(vertices),
      .earlier = filled_with_none(mesh->corner_count),
      .arrivals = filled_with_none(vertices * 2),
      .parents = filled_with_none(mesh->corner_count),
      .weld_table = filled_with_none(vertices * 2),
      .weld_size = vertices * 2,
  };
  bool has_room =
      self.signs && self.welded && self.last && self.earlier && self.arrivals && self.parents && self.weld_table;
  *group_count = has_room ? find_groups(&self, groups) : 0;
  free(self.signs);
  free(self.welded);
  free(self.last);
  free(self.earlier);
  free(self.arrivals);
  free(self.parents);
  free(self.weld_table);
  return has_room || error_set("there is no memory for the tangents of %zu vertices", vertices);
}

static direction normal_at(const ms_triangles *mesh, size_t corner) {
  return unit(direction_at(mesh->normals, vertex_of(mesh, corner)));
}

static void store(float *vector, direction value) {
  vector[0] = (float)value.x;
  vector[1] = (float)value.y;
  vector[2] = (float)value.z;
}

// Each triangle counts by its angle at the corner, as seen along the normal.
static void add_corner(const ms_triangles *mesh, size_t corner, face own, float *tangent) {
  direction normal = normal_at(mesh, corner);
  double cosine =
      dot(unit_in_plane(edge_from(mesh, corner, 1), normal), unit_in_plane(edge_from(mesh, corner, 2), normal));
  double angle = acos(fmax(fmin(cosine, 1), -1));
  store(tangent, combine(direction_at(tangent, 0), 1, unit_in_plane(own.along_u, normal), angle));
  tangent[3] = own.sign;
}

void ms_tangents_compute(const ms_triangles *mesh, const uint32_t *groups, uint32_t group_count, float *out) {
  memset(out, 0, (size_t)group_count * 4 * sizeof *out);
  for (size_t first = 0; first < mesh->corner_count; first += 3) {
    face own = face_of(mesh, first);
    for (size_t corner = first; corner < first + 3 && own.sign; corner++) {
      add_corner(mesh, corner, own, out + (size_t)groups[corner] * 4);
    }
  }
  // Groups are numbered in the order of their first corners.
  for (size_t corner = 0, group = 0; corner < mesh->corner_count; corner++) {
    if (groups[corner] == group) {
      float *tangent = out + group++ * 4;
      direction sum = direction_at(tangent, 0);
      direction normal = normal_at(mesh, corner);
      direction any = fabs(normal.x) < 0.9 ? (direction){1, 0, 0} : (direction){0, 1, 0};
      store(tangent, dot(sum, sum) > 0 ? unit(sum) : unit_in_plane(any, normal));
      tangent[3] = tangent[3] < 0 ? -1 : 1;
    }
  }
}
