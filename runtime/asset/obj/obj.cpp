extern "C" {
#include "asset/obj/api.h"
#include "core/error.h"
#include "os/file.h"
}

#include "asset/obj/shapes.h"

#include <istream>
#include <memory>

namespace {

// What the public struct points into.
struct Model : ms_obj {
  std::vector<Shape> built;
  std::vector<Name> library_names;
  Name unread_name;
  std::vector<ms_obj_shape> shape_views;
  std::vector<std::vector<ms_obj_group>> group_views;
  std::vector<ms_obj_name> library_views;
};

// Unlike a string stream, it makes no copy.
struct TextBuffer : std::streambuf {
  explicit TextBuffer(std::string &text) {
    setg(text.data(), text.data(), text.data() + text.size());
  }
};

ms_obj_name view_of(const Name &name) {
  return {name.text.c_str(), name.line};
}

const float *data_or_null(const std::vector<float> &list) {
  return list.empty() ? nullptr : list.data();
}

void publish(Model &model) {
  for (const Shape &shape : model.built) {
    std::vector<ms_obj_group> &groups = model.group_views.emplace_back();
    for (const Group &group : shape.groups) {
      groups.push_back({view_of(group.material), group.start, group.count});
    }
    model.shape_views.push_back({shape.name.c_str(), shape.corners, static_cast<uint32_t>(shape.positions.size() / 3),
                                 static_cast<uint32_t>(shape.indices.size()), static_cast<uint32_t>(groups.size()),
                                 shape.positions.data(), shape.normals.data(), data_or_null(shape.uvs),
                                 data_or_null(shape.colors), shape.indices.data(), groups.data()});
  }
  for (const Name &name : model.library_names) {
    model.library_views.push_back(view_of(name));
  }
  model.shapes = model.shape_views.data();
  model.shape_count = model.shape_views.size();
  model.libraries = model.library_views.data();
  model.library_count = model.library_views.size();
  model.unread = view_of(model.unread_name);
}

ms_obj *load(const char *path) {
  size_t size = 0;
  std::unique_ptr<char, decltype(&free)> file(static_cast<char *>(file_read(path, &size)), free);
  if (!file) {
    return nullptr;
  }
  Screened screened = screen({file.get(), size});
  file.reset();

  TextBuffer buffer(screened.text);
  std::istream stream(&buffer);
  tinyobj::attrib_t lists;
  std::vector<tinyobj::shape_t> runs;
  std::vector<tinyobj::material_t> no_materials;
  std::string problem;
  if (!tinyobj::LoadObj(&lists, &runs, &no_materials, nullptr, &problem, &stream, nullptr, false,
                        screened.has_colors)) {
    throw Fault{0, problem};
  }
  std::string().swap(screened.text);

  auto model = std::make_unique<Model>();
  model->built = shapes_of(screened, lists, runs);
  model->library_names = std::move(screened.libraries);
  model->unread_name = std::move(screened.unread);
  publish(*model);
  return model.release();
}

} // namespace

ms_obj *ms_obj_load(const char *path) {
  try {
    return load(path);
  } catch (const Fault &fault) {
    error_set("%s%s: %s", path, fault.line > 0 ? (":" + std::to_string(fault.line)).c_str() : "", fault.cause.c_str());
  } catch (const std::bad_alloc &) {
    error_set("%s: there is no memory for so large a model", path);
  } catch (const std::exception &problem) {
    error_set("%s: it cannot be read (%s)", path, problem.what());
  }
  return nullptr;
}

void ms_obj_free(ms_obj *obj) {
  delete static_cast<Model *>(obj);
}
