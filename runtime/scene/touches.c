#include "scene/touches.h"

#include <string.h>

enum { BLOCK_LENGTH = 16 };

uint32_t touch_stamps[MS_TOUCH_BLOCKS];
uint32_t last_touch;

static bool flags[MS_TOUCH_BLOCKS];
static size_t blocks_in_use;

bool *ms_touch_flags(void) {
  return flags;
}

void transform_touch(ms_transform *transform) {
  transform->changed = flags[transform->block] = true;
  if (transform->settled_depth > 0) {
    ms_transform_unsettle(transform);
  }
}

uint16_t touch_block_of(uint32_t id) {
  size_t block = id / BLOCK_LENGTH % MS_TOUCH_BLOCKS;
  blocks_in_use = block < blocks_in_use ? blocks_in_use : block + 1;
  return (uint16_t)block;
}

void touches_stamp(void) {
  const bool *first = memchr(flags, true, blocks_in_use);
  if (!first) {
    return;
  }
  last_touch = ++scene_clock;
  for (size_t block = (size_t)(first - flags); block < blocks_in_use; block++) {
    touch_stamps[block] = flags[block] ? last_touch : touch_stamps[block];
    flags[block] = false;
  }
}
