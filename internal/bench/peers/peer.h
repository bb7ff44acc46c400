// What a compiled peer offers to tracers.py.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct work {
  const float *vectors; // u, v and w of each node of a cube, x fastest; nodes lie at 0 to nodes-1
  const float *seeds;   // x, y and z of each
  int64_t nodes, count, steps, threads;
  float step;
  bool whole_lines;
};

// trace fills in each seed's last point and the steps that it took. It returns the seconds from seeds in memory
// to results in memory, or a negative number after it has printed what went wrong.
double trace(const struct work *work, float *ends, int32_t *taken);

#ifdef __cplusplus
}
#endif
