#include "asset/obj/shapes.h"

#include "asset/obj/polygon.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace {

using Corner = tinyobj::index_t;

constexpr uint32_t NONE = UINT32_MAX;
// A position with more variants than this, such as a cone's tip, is not worth searching through.
constexpr int MAX_VARIANTS = 16;

// What the library read of one run, and where its faces' sizes are.
struct Part {
  const Run *run;
  const tinyobj::shape_t *elements;
  const uint32_t *face_sizes;
};

float to_linear(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

Point point_at(const std::vector<float> &list, int index) {
  size_t at = static_cast<size_t>(index) * 3;
  return index < 0 || list.empty() ? Point{} : Point{list[at], list[at + 1], list[at + 2]};
}

std::array<float, 3> unit(const Point &p) {
  double length = std::sqrt(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]);
  if (length == 0) {
    return {0, 0, 1};
  }
  return {static_cast<float>(p[0] / length), static_cast<float>(p[1] / length), static_cast<float>(p[2] / length)};
}

class Builder {
public:
  Builder(const tinyobj::attrib_t &lists, bool has_colors) : lists(lists), latest(lists.vertices.size() / 3, NONE) {
    // Scanners write colours as bytes.
    bool has_bytes = std::any_of(lists.colors.begin(), lists.colors.end(), [](float value) { return value > 2; });
    color_scale = !has_colors ? 0 : has_bytes ? 1.0F / 255 : 1;
  }

  // A corner with no normal takes the mean of the faces at its position that share its smoothing group.
  void gather_smooth_normals(const Part &part) {
    each_face(part, [&](const Corner *face, size_t size, uint32_t group) {
      if (group == 0 ||
          std::all_of(face, face + size, [&](Corner corner) { return given_normal(corner) != Point{}; })) {
        return;
      }
      Point normal = read_outline(face, size);
      for (const Corner *corner = face; corner < face + size; corner++) {
        Point &sum = smooth_normals[smoothing_key(*corner, group)];
        sum = {sum[0] + normal[0], sum[1] + normal[1], sum[2] + normal[2]};
      }
    });
  }

  // The parts are those of one object, sorted by material.
  Shape build(const Part *begin, const Part *end, uint32_t corners) {
    shape.corners = corners;
    for (const Part *part = begin; part < end; part++) {
      size_t start = shape.indices.size();
      if (corners == 3) {
        add_faces(*part);
      } else if (corners == 2) {
        add_lines(part->elements->lines);
      } else {
        add_points(part->elements->points.indices);
      }
      close_group(part->run->material, start);
    }
    return take_shape();
  }

  // Clouds that have a normal for each point pair them by order.
  Shape build_cloud() {
    shape.corners = 1;
    for (int i = 0; i < static_cast<int>(latest.size()); i++) {
      Corner corner{i, lists.normals.size() == lists.vertices.size() ? i : -1, -1};
      shape.indices.push_back(vertex_for(corner, given_normal(corner)));
    }
    close_group({}, 0);
    return take_shape();
  }

private:
  struct Variant {
    int position;
    uint32_t earlier; // the vertex before it with that position
  };

  const tinyobj::attrib_t &lists;
  float color_scale; // 0 with no colours
  std::unordered_map<uint64_t, Point> smooth_normals;

  Shape shape;
  bool has_uvs = false;
  std::vector<uint32_t> latest;  // by position, the shape's last vertex there
  std::vector<Variant> variants; // by vertex

  std::vector<Point> outline;
  std::vector<uint32_t> vertices, triangles; // of one face

  static uint64_t smoothing_key(Corner corner, uint64_t group) {
    return group << 32U | static_cast<uint32_t>(corner.vertex_index);
  }

  template <typename Visit> static void each_face(const Part &part, Visit visit) {
    const tinyobj::mesh_t &mesh = part.elements->mesh;
    const Corner *face = mesh.indices.data();
    for (size_t i = 0; i < mesh.smoothing_group_ids.size(); face += part.face_sizes[i++]) {
      visit(face, part.face_sizes[i], mesh.smoothing_group_ids[i]);
    }
  }

  [[nodiscard]] Point given_normal(Corner corner) const {
    return point_at(lists.normals, corner.normal_index);
  }

  // Gives the face's normal.
  Point read_outline(const Corner *face, size_t size) {
    outline.resize(size);
    std::transform(face, face + size, outline.begin(),
                   [&](Corner at) { return point_at(lists.vertices, at.vertex_index); });
    return polygon_normal(outline);
  }

  uint32_t vertex_for(Corner corner, const Point &direction) {
    std::array<float, 3> normal = unit(direction);
    std::array<float, 2> uv{};
    if (corner.texcoord_index >= 0 && !lists.texcoords.empty()) {
      std::copy_n(&lists.texcoords[static_cast<size_t>(corner.texcoord_index) * 2], 2, uv.begin());
      has_uvs = true;
    }
    uint32_t &last = latest[corner.vertex_index];
    int tries = 0;
    for (size_t vertex = last; vertex != NONE && tries++ < MAX_VARIANTS; vertex = variants[vertex].earlier) {
      if (std::equal(normal.begin(), normal.end(), &shape.normals[vertex * 3]) &&
          std::equal(uv.begin(), uv.end(), &shape.uvs[vertex * 2])) {
        return vertex;
      }
    }
    size_t at = static_cast<size_t>(corner.vertex_index) * 3;
    for (size_t axis = 0; axis < 3; axis++) {
      shape.positions.push_back(lists.vertices[at + axis]);
      shape.normals.push_back(normal[axis]);
      if (color_scale > 0) {
        shape.colors.push_back(to_linear(std::clamp(lists.colors[at + axis] * color_scale, 0.0F, 2.0F)));
      }
    }
    shape.uvs.insert(shape.uvs.end(), uv.begin(), uv.end());
    variants.push_back({corner.vertex_index, last});
    last = variants.size() - 1;
    return last;
  }

  uint32_t moved_copy(size_t vertex, const Point &position) {
    auto repeat = [&](auto &list, size_t size) {
      for (size_t i = 0; i < size; i++) {
        list.push_back(list[vertex * size + i]);
      }
    };
    shape.positions.insert(shape.positions.end(), position.begin(), position.end());
    repeat(shape.normals, 3);
    repeat(shape.colors, color_scale > 0 ? 3 : 0);
    repeat(shape.uvs, 2);
    repeat(variants, 1);
    return variants.size() - 1;
  }

  void add_faces(const Part &part) {
    each_face(part, [&](const Corner *face, size_t size, uint32_t group) {
      Point flat = read_outline(face, size);
      vertices.clear();
      for (const Corner *corner = face; corner < face + size; corner++) {
        Point normal = given_normal(*corner);
        if (normal == Point{} && group != 0) {
          normal = smooth_normals[smoothing_key(*corner, group)];
        }
        vertices.push_back(vertex_for(*corner, normal == Point{} ? flat : normal));
      }
      for (const Crossing &crossing : polygon_triangulate(outline, flat, triangles)) {
        vertices.push_back(moved_copy(vertices[crossing.neighbour], crossing.at));
      }
      for (uint32_t corner : triangles) {
        shape.indices.push_back(vertices[corner]);
      }
    });
  }

  void add_lines(const tinyobj::lines_t &lines) {
    const Corner *line = lines.indices.data();
    for (int size : lines.num_line_vertices) {
      for (int i = 1; i < size; i++) {
        shape.indices.push_back(vertex_for(line[i - 1], {}));
        shape.indices.push_back(vertex_for(line[i], {}));
      }
      line += size;
    }
  }

  void add_points(const std::vector<Corner> &points) {
    for (Corner corner : points) {
      shape.indices.push_back(vertex_for(corner, given_normal(corner)));
    }
  }

  void close_group(const Name &material, size_t start) {
    auto count = static_cast<uint32_t>(shape.indices.size() - start);
    if (!shape.groups.empty() && shape.groups.back().material.text == material.text) {
      shape.groups.back().count += count;
    } else if (count > 0) {
      shape.groups.push_back({material, static_cast<uint32_t>(start), count});
    }
  }

  Shape take_shape() {
    for (Variant variant : variants) {
      latest[variant.position] = NONE;
    }
    variants.clear();
    if (!std::exchange(has_uvs, false)) {
      shape.uvs = {};
    }
    return std::exchange(shape, {});
  }
};

// Within an object, materials come in the order of their first use.
void sort_by_material(Part *begin, Part *end) {
  std::unordered_map<std::string_view, size_t> ranks;
  for (const Part *part = begin; part < end; part++) {
    ranks.emplace(part->run->material.text, ranks.size());
  }
  std::stable_sort(begin, end, [&](const Part &a, const Part &b) {
    return ranks[a.run->material.text] < ranks[b.run->material.text];
  });
}

} // namespace

std::vector<Shape> shapes_of(const Screened &screened, const tinyobj::attrib_t &lists,
                             const std::vector<tinyobj::shape_t> &runs) {
  Builder builder(lists, screened.has_colors);
  std::vector<Part> parts;
  const uint32_t *face_sizes = screened.face_sizes.data();
  for (const tinyobj::shape_t &elements : runs) {
    parts.push_back({&screened.runs.at(std::stoul(elements.name)), &elements, face_sizes});
    face_sizes += elements.mesh.smoothing_group_ids.size();
    builder.gather_smooth_normals(parts.back());
  }
  std::vector<Shape> shapes;
  for (Part *begin = parts.data(), *last = begin + parts.size(); begin < last;) {
    uint32_t object = begin->run->object;
    Part *end = std::find_if(begin, last, [&](const Part &part) { return part.run->object != object; });
    sort_by_material(begin, end);
    for (uint32_t corners = 3; corners > 0; corners--) {
      Shape shape = builder.build(begin, end, corners);
      if (!shape.indices.empty()) {
        shape.name = screened.objects[object];
        shapes.push_back(std::move(shape));
      }
    }
    begin = end;
  }
  if (shapes.empty()) {
    shapes.push_back(builder.build_cloud());
  }
  return shapes;
}
