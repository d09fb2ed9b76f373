// A sine and a cosine in a third as many instructions as llvmpipe's own, and as exact: to about 1e-7.
#include "shader/emit_sines.h"

#include <string.h>

// The angle is brought to within a quarter turn of zero by whole half turns, given in two parts of which the first
// multiplies exactly (Cody and Waite). An odd number of them flips the sign. The polynomial is a minimax fit.
// In this text, @ stands for the type and $ for the integer type of the same size.
static const char WAVES[] =
    "\n@ ms_wave(@ x, @ halves, @ flips) {\n"
    "  precise @ y = x - halves * 3.140625 - halves * 9.676535898e-4;\n"
    "  @ z = y * y;\n"
    "  y += y * z * (-0.166666567 + z * (0.00833301712 + z * (-1.98066118e-4 + z * 2.60004845e-6)));\n"
    "  return intBitsToFloat(floatBitsToInt(clamp(y, -1.0, 1.0)) ^ ($(flips) << 31));\n"
    "}\n"
    "@ ms_sine(@ x) { @ k = roundEven(x * 0.318309886); return ms_wave(x, k, k); }\n"
    "@ ms_cosine(@ x) { @ k = ceil(x * 0.318309886); return ms_wave(x, k - 0.5, k); }\n";

static bool is_wave(const ir *graph, const ir_node *node) {
  const char *name = node->kind == IR_CALL && !node->reference ? ir_string(graph, node->detail) : "";
  return strcmp(name, "sin") == 0 || strcmp(name, "cos") == 0;
}

static void emit_waves(printer *self, int size) {
  for (const char *at = WAVES; *at; at++) {
    if (*at == '@' || *at == '$') {
      emit_type(self, type_vector(*at == '@' ? MS_TYPE_FLOAT : MS_TYPE_INT, size));
    } else {
      emit_text(self, (char[]){*at, '\0'});
    }
  }
}

// Macros keep main() reading the same on every driver.
void emit_short_sines(printer *self) {
  unsigned sizes = 0;
  for (ir_id id = 1; id < self->schedule->count; id++) {
    const ir_node *node = ir_at(self->graph, id);
    if (self->schedule->nodes[id].live && is_wave(self->graph, node)) {
      if (node->flags & IR_STATIC) {
        return; // only GLSL's own can be part of a constant expression
      }
      sizes |= 1U << type_size(node->type);
    }
  }
  for (int size = 1; size <= 4; size++) {
    if (sizes >> size & 1) {
      emit_waves(self, size);
    }
  }
  emit_text(self, sizes ? "#define sin ms_sine\n#define cos ms_cosine\n" : "");
}
