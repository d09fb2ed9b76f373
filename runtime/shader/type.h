// The shapes of GLSL's types, which follow from their order in ms_type.
#pragma once

#include "shader/api.h"

static inline bool type_is_matrix(ms_type type) {
  return type >= MS_TYPE_MAT2 && type <= MS_TYPE_MAT4;
}

// 0 for anything but an array.
static inline int type_length(ms_type type) {
  return (int)type / MS_TYPE_ARRAY;
}

// Of an array; any other type is its own.
static inline ms_type type_element(ms_type type) {
  return (ms_type)((int)type % MS_TYPE_ARRAY);
}

// Whether a variable can have this type.
static inline bool type_is_storable(ms_type type) {
  return type != MS_TYPE_VOID && type != MS_TYPE_OPAQUE;
}

// The type of one component.
static inline ms_type type_scalar(ms_type type) {
  if (!type_is_storable(type) || type_length(type)) {
    return type;
  }
  return type_is_matrix(type) ? MS_TYPE_FLOAT : (ms_type)(type - (type - MS_TYPE_FLOAT) % 4);
}

static inline bool type_is_integer(ms_type type) {
  return type_scalar(type) == MS_TYPE_INT || type_scalar(type) == MS_TYPE_UINT;
}

// The components of a vector, or of one column of a matrix.
static inline int type_rows(ms_type type) {
  return type_is_matrix(type) ? (int)type - MS_TYPE_MAT2 + 2 : (int)type - (int)type_scalar(type) + 1;
}

// How many things an index chooses among.
static inline int type_elements(ms_type type) {
  return type_length(type) ? type_length(type) : type_rows(type);
}

static inline int type_columns(ms_type type) {
  return type_is_matrix(type) ? type_rows(type) : 1;
}

static inline int type_size(ms_type type) {
  return type_rows(type) * type_columns(type);
}

// The vector of `size` components like those of `type`.
static inline ms_type type_vector(ms_type type, int size) {
  return (ms_type)((int)type_scalar(type) + size - 1);
}
