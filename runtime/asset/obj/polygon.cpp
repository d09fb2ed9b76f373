// tinyobjloader's own triangulation covers the notch of a concave quad, and drops parts of larger polygons.
#include "asset/obj/polygon.h"

extern "C" {
#include "asset/outline/api.h"
}

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <stdexcept>

namespace {

// Cutting ears takes quadratic time or worse, but for a few corners it is quicker than the tessellator.
constexpr size_t MOST_FOR_EARS = 64;

Point span(const Point &a, const Point &b, const Point &c) {
  Point product;
  for (size_t i = 0; i < 3; i++) {
    size_t j = (i + 1) % 3;
    size_t k = (i + 2) % 3;
    product[i] = (b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j]);
  }
  return product;
}

// Above 0 where the path turns the way that the polygon winds.
double turn(const Point &a, const Point &b, const Point &c, const Point &normal) {
  Point product = span(a, b, c);
  return std::inner_product(product.begin(), product.end(), normal.begin(), 0.0);
}

bool fans_out(const std::vector<Point> &corners, const Point &normal) {
  for (size_t i = 2; i < corners.size(); i++) {
    if (turn(corners[0], corners[i - 1], corners[i], normal) < 0) {
      return false;
    }
  }
  return true;
}

// An outline that is bridged to a hole passes through some points twice, and those do not block an ear.
bool is_ear(const std::vector<Point> &corners, const std::vector<uint32_t> &left, size_t at, const Point &normal) {
  const Point &a = corners[left[(at + left.size() - 1) % left.size()]];
  const Point &b = corners[left[at]];
  const Point &c = corners[left[(at + 1) % left.size()]];
  double bend = turn(a, b, c, normal);
  if (bend <= 0) {
    return bend == 0;
  }
  return std::none_of(left.begin(), left.end(), [&](uint32_t other) {
    const Point &p = corners[other];
    return turn(c, a, p, normal) >= 0 && turn(a, b, p, normal) >= 0 && turn(b, c, p, normal) >= 0 && p != a && p != b &&
           p != c;
  });
}

// Meisters, "Polygons Have Ears" (1975). One that crosses itself may run out of them.
void cut_ears(const std::vector<Point> &corners, const Point &normal, std::vector<uint32_t> &left,
              std::vector<uint32_t> &triangles) {
  for (size_t at = 0, misses = 0; left.size() > 3 && misses < left.size(); at = (at + 1) % left.size()) {
    misses++;
    if (is_ear(corners, left, at, normal)) {
      triangles.insert(triangles.end(),
                       {left[(at + left.size() - 1) % left.size()], left[at], left[(at + 1) % left.size()]});
      left.erase(left.begin() + static_cast<ptrdiff_t>(at));
      misses = 0;
    }
  }
}

// As it is seen along the axis that it faces most. A crossing becomes a corner of its own, on the polygon's plane.
std::vector<Crossing> tessellate(const std::vector<Point> &corners, const Point &normal,
                                 std::vector<uint32_t> &triangles) {
  auto is_smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
  size_t w = static_cast<size_t>(std::max_element(normal.begin(), normal.end(), is_smaller) - normal.begin());
  size_t u = (w + (normal[w] < 0 ? 2 : 1)) % 3;
  size_t v = 3 - w - u;
  std::vector<double> points;
  for (const Point &corner : corners) {
    points.insert(points.end(), {corner[u], corner[v]});
  }
  auto size = static_cast<uint32_t>(corners.size());
  ms_outline outline{points.data(), &size, 1, MS_OUTLINE_NONZERO, false};
  ms_filling filling;
  if (!ms_outline_fill(&outline, &filling)) {
    throw std::runtime_error(ms_error_message());
  }
  triangles.assign(filling.corners, filling.corners + filling.corner_count);
  std::vector<Crossing> crossings;
  for (size_t i = 0; i < filling.crossing_count; i++) {
    Point at = corners[0];
    double du = filling.crossings[i].x - at[u];
    double dv = filling.crossings[i].y - at[v];
    at[u] += du;
    at[v] += dv;
    at[w] -= (normal[u] * du + normal[v] * dv) / normal[w];
    crossings.push_back({at, filling.crossings[i].neighbour});
  }
  ms_filling_free(&filling);
  return crossings;
}

} // namespace

Point polygon_normal(const std::vector<Point> &corners) {
  Point sum{};
  for (size_t i = 2; i < corners.size(); i++) {
    Point part = span(corners[0], corners[i - 1], corners[i]);
    sum = {sum[0] + part[0], sum[1] + part[1], sum[2] + part[2]};
  }
  return sum;
}

std::vector<Crossing> polygon_triangulate(const std::vector<Point> &corners, const Point &normal,
                                          std::vector<uint32_t> &triangles) {
  thread_local std::vector<uint32_t> left;
  left.resize(corners.size());
  std::iota(left.begin(), left.end(), 0);
  triangles.clear();
  if (corners.size() > 3 && !fans_out(corners, normal)) {
    if (corners.size() > MOST_FOR_EARS) {
      return tessellate(corners, normal, triangles);
    }
    cut_ears(corners, normal, left, triangles);
  }
  for (size_t i = 2; i < left.size(); i++) {
    triangles.insert(triangles.end(), {left[0], left[i - 1], left[i]});
  }
  return {};
}
