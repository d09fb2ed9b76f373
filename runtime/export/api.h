// Frames on their way out: into a picture, a pipe or another program. They are encoded while the next are drawn.
#pragma once

#include "gpu/api.h"

typedef struct ms_sink ms_sink;

typedef struct ms_sink_shape {
  int32_t width, height; // of a frame
  bool alpha;            // false makes every pixel opaque
} ms_sink_shape;

// One frame, as ms_image_save writes it. The file takes its name as soon as it is whole.
ms_sink *ms_sink_open_picture(const ms_sink_shape *shape, const char *path);
// Raw RGBA frames, from the top row down, on the stdout that ms_stdout_reserve kept.
ms_sink *ms_sink_open_stdout(const ms_sink_shape *shape);
// Raw frames to a program's stdin. It is found on the PATH, and writes to its descriptor 3, which becomes `path` if
// all goes well. The arguments start with its name and end with NULL.
ms_sink *ms_sink_open_program(const ms_sink_shape *shape, const char *path, const char *const *arguments);

// Frames go out in bands, from the top down, each as wide as the frame.
// Reads an area of the target (x, y, width and height, from the bottom-left) into the band, whose height it sets.
bool ms_sink_read(ms_sink *sink, ms_target *target, const int32_t area[4], int32_t column);
// Waits for the band before this one, and fails if that did.
bool ms_sink_send(ms_sink *sink);

// Each of these frees the sink. The first waits until all is written; the second drops what is not yet whole.
bool ms_sink_finish(ms_sink *sink);
void ms_sink_abandon(ms_sink *sink);
