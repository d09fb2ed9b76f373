// Generated GLSL, as Mesa's software rasteriser is best given it.
#pragma once

// A copy for the caller to free, with the same lines.
char *llvmpipe_adapt(const char *source);
