// Polygons in space, which may be concave and need not be quite flat.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

using Point = std::array<double, 3>;

// Its length is twice the area (Newell's method).
Point polygon_normal(const std::vector<Point> &corners);

struct Crossing {
  Point at;
  uint32_t neighbour; // an earlier corner on one of its edges
};

// Three of the corners' indices for each triangle, wound as the polygon is. Where a large polygon crosses itself, the
// crossings are returned, and count on from its corners.
std::vector<Crossing> polygon_triangulate(const std::vector<Point> &corners, const Point &normal,
                                          std::vector<uint32_t> &triangles);
