// The kernels by which package texture verifies an upload.

#include "pass.cuh"

struct Region {
  int64_t corner[3], dims[3];
};

// checksum adds up the digests of a region's nodes, as the tracing kernels will see them.
KERNEL checksum(uint64_t texture, uint64_t *total, Region region) {
  uint64_t sum = 0;
  int64_t width = region.dims[0], height = region.dims[1];
  for (int64_t i = thread(); i < width * height * region.dims[2]; i += threads()) {
    int64_t row = i / width, plane = row / height;
    int64_t x = i - row * width, y = row - plane * height;
    sum += Digest(node(texture, region.corner[0] + x, region.corner[1] + y, region.corner[2] + plane), i);
  }
  reserve(total, sum);
}

// checksum_packed is checksum for nodes that lie side by side.
KERNEL checksum_packed(Node *nodes, uint64_t *total, int64_t count) {
  uint64_t sum = 0;
  for (int64_t i = thread(); i < count; i += threads()) sum += Digest(nodes[i], i);
  reserve(total, sum);
}
