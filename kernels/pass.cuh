// What the kernels of a pass share. Pass and Counters have twins in trace/internal/gpu/passes.go.

#pragma once
#include "step.cuh"

using namespace step;

#ifdef __CUDACC__
#define KERNEL extern "C" __global__ void __launch_bounds__(blockThreads)
#define IN_PLACE const __grid_constant__
#endif

struct Counters {
  // running lines have drawn a ticket. In each part of a pass, warps have taken some, and parked some for a careful step.
  uint64_t running, taken[2], parked[2];
  // The host compares these with its own counts.
  uint64_t seeds, ended, slotsSum;
};

// A Ticket gives a line its place in the next queue: the bin of its key, and its rank there.
struct alignas(8) Ticket {
  uint32_t key, rank;
};

constexpr uint32_t noKey = ~0u;

struct Pass {
  Line *lines;
  // payloads has one for each line, if the job has any.
  Payload *payloads;
  // queue has the numbers of this pass's count lines, and next takes those of the next pass.
  uint32_t *queue, *next;
  // tickets has an entry for each of queue, and parked holds indices of queue.
  Ticket *tickets;
  uint32_t *parked;
  // bins counts the tickets of each key, and regions those of many neighbouring keys.
  // starts says where a bin's lines begin in its region, and regionStarts where that begins in next.
  uint32_t *bins, *starts;
  uint64_t *regions;
  uint32_t *regionStarts;
  // counters are this pass's own. If there are earlier ones, the host has not seen them, and count is only a bound.
  Counters *counters, *earlier;
  // seeds start the lineCount lines, from line number first of the batch. Without them, the lines resume.
  Seeds *seeds;
  // places, tape and stride are as step.Job.Keep takes them.
  int64_t *places;
  uint32_t *tape;
  int64_t stride;
  int64_t first, lineCount, count;
  // The part of a pass that has this number takes the queue from one index up to another.
  int64_t from, to, part;
  // rounds bounds the common steps of a line in this pass, and carefulTries its careful ones.
  // A job that has no rounds makes a try for each.
  int32_t rounds, carefulTries;
  // parts are those of every step, unless the job says otherwise.
  Parts parts;
  Curve curve;
};

INLINE int64_t queued(Pass &pass) { return pass.earlier != nullptr ? pass.earlier->running : pass.count; }

INLINE Payload payloadOf(Pass &pass, Job *job, uint32_t number) {
  return Job_Uses(job, Payloads) ? pass.payloads[number] : Payload{};
}

INLINE int64_t thread() { return int64_t(blockIdx.x) * blockDim.x + threadIdx.x; }
INLINE int64_t threads() { return int64_t(gridDim.x) * blockDim.x; }

// lane returns the thread's number in its warp. On the host each thread is a warp.
INLINE unsigned lane() { return threadIdx.x % warpSize; }

// reserve adds to a counter, and returns what was there before. Every thread of a warp must call it.
// They get neighbouring ranges, for one atomic operation.
INLINE uint64_t reserve(uint64_t *counter, uint64_t amount) {
#ifdef __CUDACC__
  unsigned long long sum = amount, base = 0;
  for (unsigned reach = 1; reach < 32; reach *= 2) {
    unsigned long long before = __shfl_up_sync(~0u, sum, reach);
    if (lane() >= reach) sum += before;
  }
  if (lane() == 31 && sum != 0) base = atomicAdd((unsigned long long *)counter, sum);
  return __shfl_sync(~0u, base, 31) + sum - amount;
#else
  return atomicAdd(counter, amount);
#endif
}
