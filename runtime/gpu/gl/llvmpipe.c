// llvmpipe writes out both a sine's and a cosine's series at each call of either, and then spends most of a graph's
// compile time on them. These take a third as many instructions, and are as exact: to about 1e-7.
#include "gpu/gl/llvmpipe.h"

#include "core/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// The angle is brought to within a quarter turn of zero by whole half turns, given in two parts of which the first
// multiplies exactly (Cody and Waite). An odd number of them flips the sign. The polynomial is a minimax fit.
// In these texts, @ stands for the type and $ for the integer type of the same size.
static const char WAVE[] =
    "@ ms_wave(@ x, @ halves, @ flips) { precise @ y = x - halves * 3.140625 - halves * 9.676535898e-4; @ z = y * y; "
    "y += y * z * (-0.166666567 + z * (0.00833301712 + z * (-1.98066118e-4 + z * 2.60004845e-6))); "
    "return intBitsToFloat(floatBitsToInt(clamp(y, -1.0, 1.0)) ^ ($(flips) << 31)); } "
    "@ ms_sin(@ x) { @ k = roundEven(x * 0.318309886); return ms_wave(x, k, k); } "
    "@ ms_cos(@ x) { @ k = ceil(x * 0.318309886); return ms_wave(x, k - 0.5, k); } ";

static const char *const TYPES[][2] = {{"float", "int"}, {"vec2", "ivec2"}, {"vec3", "ivec3"}, {"vec4", "ivec4"}};

static bool is_call(const char *at) {
  return (strncmp(at, "sin(", 4) == 0 || strncmp(at, "cos(", 4) == 0) && !isalnum((unsigned char)at[-1]) &&
         at[-1] != '_';
}

static void write_waves(FILE *out) {
  for (size_t type = 0; type < COUNT_OF(TYPES); type++) {
    for (const char *at = WAVE; *at; at++) {
      if (*at == '@' || *at == '$') {
        fputs(TYPES[type][*at == '$'], out);
      } else {
        fputc(*at, out);
      }
    }
  }
}

// Only main() is changed. Above it may be an author's GLSL, in which a sine can be a constant expression.
char *llvmpipe_adapt(const char *source) {
  const char *body = strstr(source, "\nvoid main() {");
  const char *first = body;
  while (first && *first && !is_call(first)) {
    first++;
  }
  char *adapted = NULL;
  size_t size = 0;
  FILE *out = first && *first ? open_memstream(&adapted, &size) : NULL;
  if (!out) {
    return memory_copy_string(source);
  }
  fwrite(source, 1, (size_t)(++body - source), out);
  write_waves(out);
  for (const char *at = body; *at; at++) {
    fputs(is_call(at) ? "ms_" : "", out);
    fputc(*at, out);
  }
  return fclose(out) == 0 ? adapted : memory_copy_string(source);
}
