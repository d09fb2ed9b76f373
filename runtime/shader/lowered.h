// A recorded shader after lowering: its values are simplified, and its statements are in blocks.
#pragma once

#include "shader/ir.h"

// Block 0 is main's, and holds only effects, assignments and results. Of two blocks that are open at once, the inner
// has the higher number.
typedef struct lowered_block {
  int32_t parent;         // 0 for a region's top block
  int32_t region;         // that region's top block
  int32_t next_in_region; // in ascending order
  ir_id owner;            // the if or loop
  ir_id first, last;
} lowered_block;

// A statement that is live whenever the node that it is tied to is: a store to its variable, a break or continue to
// its loop, and whatever may discard to its region.
typedef struct lowered_tie {
  ir_id statement;
  int32_t next;
} lowered_tie;

typedef struct lowered_shader {
  ir graph;
  ARRAY(lowered_block) blocks;
  ARRAY(lowered_tie) ties;
} lowered_shader;
