// How far a material's vertex stages may take a vertex from where its geometry has it.
#include "material/motion.h"

#include "gpu/texture.h"
#include "material/values.h"

static double mapped_reach(const ms_pass *pass) {
  const ms_motion *motion = &pass->motion;
  const ms_texture *map = pass->textures[motion->map].texture;
  map = map || !pass->parent ? map : pass->parent->textures[motion->map].texture;
  double scale = pass_value(pass, motion->scale);
  double bias = pass_value(pass, motion->bias);
  if (!map || scale == 0) {
    return fabs(bias);
  }
  return fmax(fabs(map->red_range[0] * scale + bias), fabs(map->red_range[1] * scale + bias));
}

double material_reach(const ms_material *material) {
  double reach = material->motion == MS_MOTION_FREE ? INFINITY : 0;
  for (size_t i = 0; material->motion == MS_MOTION_MAPPED && i < material->passes.count; i++) {
    const ms_pass *pass = material->passes.items[i];
    reach = pass->motion.kind == MS_MOTION_MAPPED ? fmax(reach, mapped_reach(pass)) : reach;
  }
  return reach;
}
