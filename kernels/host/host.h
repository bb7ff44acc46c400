// Stand-ins for what the kernels use of CUDA, where a C++ compiler builds them for the host. Threads run one by one.

#pragma once

#define INLINE static inline
#define OUTLINE static inline
#define METHOD
#define UNROLL
#define KERNEL static void
#define IN_PLACE const

static thread_local struct {
  unsigned x;
} blockIdx, blockDim, gridDim, threadIdx;

constexpr unsigned warpSize = 1;

template <typename T>
INLINE T atomicAdd(T *counter, T amount) {
  return (*counter += amount) - amount;
}

template <typename T>
INLINE void atomicMax(T *most, T x) {
  if (x > *most) *most = x;
}

INLINE uint32_t __float_as_uint(float x) { return __builtin_bit_cast(uint32_t, x); }
INLINE int64_t __double_as_longlong(double x) { return __builtin_bit_cast(int64_t, x); }
INLINE float __uint_as_float(uint32_t bits) { return __builtin_bit_cast(float, bits); }
INLINE float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }

struct float4 {
  float x, y, z, w;
};

// HostTexture has a twin in emulated/array.go.
struct HostTexture {
  float4 *texels;
  int64_t dims[3];
};

INLINE float4 nearestTexel(HostTexture *texture, float x, float y, float z) {
  auto clamped = [&](int a, float at) { return int64_t(fminf(fmaxf(at, 0), texture->dims[a] - 1)); };
  return texture->texels[(clamped(2, z) * texture->dims[1] + clamped(1, y)) * texture->dims[0] + clamped(0, x)];
}

// The lowest bit of a handle asks for the filter, which takes texels to lie at halves.
template <typename T>
INLINE T tex3D(uint64_t handle, float x, float y, float z) {
  HostTexture *texture = (HostTexture *)(handle & ~1ul);
  if (handle % 2 == 0) return nearestTexel(texture, x, y, z);
  float4 sum{};
  for (int corner = 0; corner < 8; corner++) {
    float i = floorf(x - 0.5f) + corner % 2, j = floorf(y - 0.5f) + corner / 2 % 2, k = floorf(z - 0.5f) + corner / 4;
    float weight = (1 - fabsf(x - 0.5f - i)) * (1 - fabsf(y - 0.5f - j)) * (1 - fabsf(z - 0.5f - k));
    float4 texel = nearestTexel(texture, i, j, k);
    sum = {sum.x + weight * texel.x, sum.y + weight * texel.y, sum.z + weight * texel.z, sum.w + weight * texel.w};
  }
  return sum;
}
