// The table of what objects have beyond a transform: instances, bones, morph targets and clipping planes.
#pragma once

#include "core/memory.h"
#include "core/resource.h"
#include "gpu/table.h"
#include "scene/api.h"

typedef struct rows_link {
  uint32_t word;
  ms_rows *target;
} rows_link;

struct ms_rows {
  resource resource;
  uint32_t address, count;
  uint32_t serial;  // no other rows have had it
  uint64_t version; // grows when a word takes another value
  ARRAY(rows_link) links;
};

extern gpu_table object_table;

// Changes whenever they do, or the rows that they link to from any word but one, which may be UINT32_MAX.
uint64_t rows_signature(const ms_rows *rows, uint32_t ignored_word);

// Writes the three rows of an affine matrix.
void rows_set_matrix(ms_rows *rows, uint32_t row, const double matrix[12]);
void rows_get_matrix(const ms_rows *rows, uint32_t row, double matrix[12]);
