// The kernels as a library for the host, which package emulated launches.

#include <tuple>

#include "../checksum.cu"
#include "../gather.cu"
#include "../support.cu"
#include "../trace.cu"
#include "../wholes.cu"

template <typename T>
static T takeParameter(uint64_t *&words) {
  T parameter;
  memcpy(&parameter, words, sizeof(T));
  words += (sizeof(T) + 7) / 8;
  return parameter;
}

// run goes through the threads backward, so that a kernel that relies on their order fails.
// It returns the words it took.
template <typename... Parameters>
static int64_t run(void (*kernel)(Parameters...), unsigned blocks, unsigned blockThreads, uint64_t *words) {
  uint64_t *rest = words;
  std::tuple<Parameters...> parameters{takeParameter<Parameters>(rest)...};
  gridDim.x = blocks;
  blockDim.x = blockThreads;
  for (blockIdx.x = blocks; blockIdx.x-- > 0;) {
    for (threadIdx.x = blockThreads; threadIdx.x-- > 0;) std::apply(kernel, parameters);
  }
  return rest - words;
}

extern "C" int64_t launch(const char *name, unsigned blocks, unsigned blockThreads, uint64_t *words) {
#define OFFER(kernel) \
  if (strcmp(name, #kernel) == 0) return run(kernel, blocks, blockThreads, words);
  OFFER(begin) OFFER(common_steps) OFFER(careful_steps) OFFER(tally) OFFER(put_wholes)
  OFFER(sum_counts) OFFER(scan_bins) OFFER(scan_regions) OFFER(scatter) OFFER(checksum) OFFER(checksum_packed)
  OFFER(gather_nodes) OFFER(find_motion) OFFER(find_fastest) OFFER(pick_nodes) OFFER(gather_box) OFFER(move_rows)
  return -1;
}
