#include "light/light.h"

#include "core/memory.h"

static ARRAY(ms_light *) by_object_id;

static void destroy(void *self) {
  ms_light *light = self;
  by_object_id.items[light->object->id] = NULL;
  object_note_structure(light->object);
  resource_release(light->object);
  resource_release(light->target);
  free(light);
}

ms_light *ms_light_new(ms_object *object) {
  ms_light *light = resource_new("light", sizeof *light, destroy);
  light->object = resource_retain(object);
  while (by_object_id.count <= object->id) {
    ARRAY_PUSH(by_object_id, NULL);
  }
  by_object_id.items[object->id] = light;
  object_note_structure(object);
  return light;
}

ms_light_settings *ms_light_get_settings(ms_light *light) {
  return &light->settings;
}

void ms_light_set_target(ms_light *light, ms_object *target) {
  RESOURCE_ASSIGN(light->target, target);
}

ms_light *light_of(const ms_object *object) {
  return object->id < by_object_id.count ? by_object_id.items[object->id] : NULL;
}
