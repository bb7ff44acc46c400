// The kernels of a pass that are the same for every job.

#include "pass.cuh"

// sum_counts gives each source the index of its first seed, and counts the seeds.
KERNEL sum_counts(Pass pass) {
  if (thread() > 0) return;
  Slice<Source> sources = pass.seeds->Sources;
  int64_t sum = 0;
  for (int64_t i = 0; i < sources.length; i++) {
    sources[i].First = sum;
    sum += sources[i].Count;
  }
  pass.counters->seeds = sum;
}

// binsPerThread has a twin in passes.go.
constexpr int binsPerThread = 8;

// scan gives each bin its range of the next queue, and empties it. The bins of a warp stay in order, which is all
// that locality needs; no result depends on the order of lines.
KERNEL scan(Pass pass) {
  int64_t first = thread() * binsPerThread;
  bool works = first < Curve_Keys(pass.curve);
  uint32_t counts[binsPerThread], sum = 0;
  UNROLL
  for (int i = 0; i < binsPerThread; i++) sum += counts[i] = works ? pass.bins[first + i] : 0;
  uint32_t start = uint32_t(reserve(&pass.counters->running, sum));
  if (sum == 0) return;
  UNROLL
  for (int i = 0; i < binsPerThread; i++) {
    pass.starts[first + i] = start;
    pass.bins[first + i] = 0;
    start += counts[i];
  }
}

// scatter moves each line that has a ticket into the next queue.
KERNEL scatter(Pass pass) {
  int64_t index = thread();
  if (index >= queued(pass)) return;
  Ticket ticket = pass.tickets[index];
  if (ticket.key != noKey) pass.next[pass.starts[ticket.key] + ticket.rank] = pass.queue[index];
}
