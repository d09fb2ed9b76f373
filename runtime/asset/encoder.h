// Writing a picture a row at a time, so that it need never be in memory whole.
#pragma once

#include "os/draft.h"

typedef struct encoding {
  draft *file;
  int32_t width, height;
  bool alpha;  // kept if the format has it
  void *state; // the encoder's own
} encoding;

typedef struct encoder {
  bool takes_floats;
  bool (*begin)(encoding *self);
  // RGBA, from the top row down.
  bool (*write_row)(encoding *self, const void *pixels);
  // Leaves the draft ready to be committed.
  bool (*end)(encoding *self);
  // After `begin`, whether or not anything failed.
  void (*free)(encoding *self);
} encoder;

extern const encoder png_encoder, jpeg_encoder, hdr_encoder;

// By the path's extension; NULL with a message.
const encoder *encoder_for(const char *path);
