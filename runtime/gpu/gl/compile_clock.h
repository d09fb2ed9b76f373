// Adds up the time that the driver takes to compile, on any thread. ms_gpu_compile_seconds reads it.
#pragma once

// Counts the time from `start`, a reading of ms_clock, until now.
void gpu_compile_clock_add(double start);
