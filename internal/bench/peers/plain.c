// The loop that one would write in C: RK4 in float, trilinear samples, one seed at a time on each thread.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "peer.h"

typedef struct {
  float x, y, z;
} vec;

static inline vec along(vec p, vec v, float h) { return (vec){p.x + h * v.x, p.y + h * v.y, p.z + h * v.z}; }

static inline vec blend(vec a, vec b, float t) {
  return (vec){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z)};
}

// A stage just outside the cube extrapolates from the outermost cell.
static inline int cell(float x, int last) {
  int i = (int)x;
  return i < 0 ? 0 : i > last ? last : i;
}

static inline vec sample(const vec *field, int n, vec p) {
  int i = cell(p.x, n - 2), j = cell(p.y, n - 2), k = cell(p.z, n - 2);
  float x = p.x - (float)i, y = p.y - (float)j, z = p.z - (float)k;
  const vec *low = field + ((int64_t)k * n + j) * n + i, *high = low + (int64_t)n * n;
  return blend(blend(blend(low[0], low[1], x), blend(low[n], low[n + 1], x), y),
               blend(blend(high[0], high[1], x), blend(high[n], high[n + 1], x), y), z);
}

// follow moves a point until its next step would leave the cube, and returns the steps taken. line may be null.
static inline int32_t follow(const struct work *work, vec *point, vec *line) {
  const vec *field = (const vec *)work->vectors;
  const int n = (int)work->nodes;
  const float h = work->step, top = (float)(n - 1);
  vec p = *point;
  int32_t taken = 0;
  for (;; taken++) {
    if (line) line[taken] = p;
    if (taken == work->steps) break;
    vec k1 = sample(field, n, p);
    vec k2 = sample(field, n, along(p, k1, h / 2));
    vec k3 = sample(field, n, along(p, k2, h / 2));
    vec k4 = sample(field, n, along(p, k3, h));
    vec next = along(p, along(along(k1, k4, 1), along(k2, k3, 1), 2), h / 6);
    if (next.x < 0 || next.x > top || next.y < 0 || next.y > top || next.z < 0 || next.z > top) break;
    p = next;
  }
  *point = p;
  return taken;
}

double trace(const struct work *work, float *ends, int32_t *taken) {
  const double start = omp_get_wtime();
  const int64_t room = work->steps + 1;
  vec *lines = NULL;
  if (work->whole_lines && !(lines = malloc((size_t)(work->count * room) * sizeof(vec)))) {
    perror("keeping whole lines");
    return -1;
  }
#pragma omp parallel for schedule(dynamic, 16) num_threads(work->threads)
  for (int64_t i = 0; i < work->count; i++) {
    vec p = ((const vec *)work->seeds)[i];
    taken[i] = follow(work, &p, lines ? lines + i * room : NULL);
    ((vec *)ends)[i] = lines ? lines[i * room + taken[i]] : p;
  }
  const double seconds = omp_get_wtime() - start;
  free(lines);
  return seconds;
}
