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

// These have twins in passes.go.
constexpr int binsPerThread = 8, binsPerRegion = 1024;

// scan gives each of a thread's counts its range within a total, and empties it. Those of a warp stay in order.
template <typename Count>
INLINE void scan(Count *counts, int64_t length, uint32_t *starts, uint64_t *total) {
  int64_t first = thread() * binsPerThread;
  uint32_t own[binsPerThread], sum = 0;
  UNROLL
  for (int i = 0; i < binsPerThread; i++) sum += own[i] = first < length ? uint32_t(counts[first + i]) : 0;
  uint32_t start = uint32_t(reserve(total, sum));
  if (sum == 0) return;
  UNROLL
  for (int i = 0; i < binsPerThread; i++) {
    starts[first + i] = start;
    counts[first + i] = 0;
    start += own[i];
  }
}

// scan_bins places each bin within its region, and scan_regions, as one warp, each region within the next queue.
// So the lines in flight lie together, and share the L2 cache. No result depends on their order.
KERNEL scan_bins(Pass pass) {
  scan(pass.bins, Curve_Keys(pass.curve), pass.starts, &pass.regions[thread() * binsPerThread / binsPerRegion]);
}

KERNEL scan_regions(Pass pass) {
  scan(pass.regions, (Curve_Keys(pass.curve) - 1) / binsPerRegion + 1, pass.regionStarts, &pass.counters->running);
}

// scatter moves each line that has a ticket into the next queue.
KERNEL scatter(Pass pass) {
  int64_t index = thread();
  if (index >= queued(pass)) return;
  Ticket ticket = pass.tickets[index];
  if (ticket.key == noKey) return;
  pass.next[pass.regionStarts[ticket.key / binsPerRegion] + pass.starts[ticket.key] + ticket.rank] = pass.queue[index];
}
