// Text, type names, constants and identifiers.
#include "shader/printer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

void emit_text(printer *self, const char *text) {
  text_append(&self->text, text);
}

void emit_type(printer *self, ms_type type) {
  static const char *const spellings[] = {"void",  "float", "vec2",  "vec3",  "vec4",  "int",   "ivec2",
                                          "ivec3", "ivec4", "uint",  "uvec2", "uvec3", "uvec4", "bool",
                                          "bvec2", "bvec3", "bvec4", "mat2",  "mat3",  "mat4",  "void"};
  emit_text(self, spellings[type_element(type)]);
  if (type_length(type)) {
    char length[16];
    (void)snprintf(length, sizeof length, "[%d]", type_length(type));
    emit_text(self, length);
  }
}

// The number d.ddd times ten to the exponent.
typedef struct decimal {
  char digits[FLT_DECIMAL_DIG + 1];
  int count, exponent;
} decimal;

// The C library writes and reads the same decimal point whatever the locale, and only the digits are kept.
static decimal shortest_decimal(float magnitude) {
  char text[32];
  for (int precision = 0; precision < FLT_DECIMAL_DIG; precision++) {
    (void)snprintf(text, sizeof text, "%.*e", precision, (double)magnitude);
    // Some drivers read a literal as a double, and round it again.
    if (strtof(text, NULL) == magnitude && (float)strtod(text, NULL) == magnitude) {
      break;
    }
  }
  decimal result = {0};
  const char *at = text;
  for (; *at != 'e'; at++) {
    if (*at >= '0' && *at <= '9') {
      result.digits[result.count++] = *at;
    }
  }
  result.exponent = (int)strtol(at + 1, NULL, 10);
  return result;
}

static void emit_positional(printer *self, const decimal *number) {
  int lowest = number->exponent - number->count + 1;
  for (int place = number->exponent > 0 ? number->exponent : 0; place >= lowest || place >= -1; place--) {
    int index = number->exponent - place;
    char digit[] = {'0', '\0'};
    if (index >= 0 && index < number->count) {
      digit[0] = number->digits[index];
    }
    emit_text(self, digit);
    emit_text(self, place == 0 ? "." : "");
  }
}

static void emit_float(printer *self, ir_scalar value) {
  char text[48];
  if (!isfinite(value.f)) {
    (void)snprintf(text, sizeof text, "uintBitsToFloat(0x%08Xu)", value.u);
    emit_text(self, text);
    return;
  }
  emit_text(self, signbit(value.f) ? "-" : "");
  decimal number = shortest_decimal(fabsf(value.f));
  if (number.exponent >= -4 && number.exponent < FLT_DECIMAL_DIG) {
    emit_positional(self, &number);
    return;
  }
  (void)snprintf(text, sizeof text, "%c%s%se%d", number.digits[0], number.count > 1 ? "." : "", number.digits + 1,
                 number.exponent);
  emit_text(self, text);
}

static void emit_scalar(printer *self, ms_type type, ir_scalar value) {
  char text[16];
  if (type == MS_TYPE_FLOAT) {
    emit_float(self, value);
  } else if (type == MS_TYPE_BOOL) {
    emit_text(self, value.u ? "true" : "false");
  } else if (type == MS_TYPE_UINT) {
    (void)snprintf(text, sizeof text, "%uu", value.u);
    emit_text(self, text);
  } else {
    (void)snprintf(text, sizeof text, "%d", value.i);
    // 2147483648 is no int, so it cannot be negated.
    emit_text(self, value.i == INT32_MIN ? "(-2147483647 - 1)" : text);
  }
}

// Whether the constructor gives this constant from its first component alone.
static bool is_uniform(const ir_constant *constant) {
  int stride = type_is_matrix(constant->type) ? type_rows(constant->type) + 1 : 1;
  for (int i = 1; i < type_size(constant->type); i++) {
    if (constant->at[i].u != (i % stride == 0 ? constant->at[0].u : 0)) {
      return false;
    }
  }
  return true;
}

void emit_constant(printer *self, const ir_constant *constant) {
  if (type_size(constant->type) == 1) {
    emit_scalar(self, constant->type, constant->at[0]);
    return;
  }
  emit_type(self, constant->type);
  int count = is_uniform(constant) ? 1 : type_size(constant->type);
  for (int i = 0; i < count; i++) {
    emit_text(self, i ? ", " : "(");
    emit_scalar(self, type_scalar(constant->type), constant->at[i]);
  }
  emit_text(self, ")");
}

bool emit_is_negative(const ir_constant *constant) {
  return (constant->type == MS_TYPE_FLOAT || constant->type == MS_TYPE_INT) && constant->at[0].i < 0;
}

void emit_set_name(printer *self, ir_id id, identifier name) {
  ARRAY_PUSH(self->identifiers, name);
  self->identifier_of[id] = (int32_t)self->identifiers.count;
}

void emit_name(printer *self, ir_id id) {
  emit_text(self, self->identifiers.items[self->identifier_of[id] - 1].text);
}
