// What translated Go needs of C++. Without nvcc the kernels compile for the host, where the tests emulate a GPU.

#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>

#include <type_traits>

#ifdef __CUDACC__
#define INLINE static __device__ __forceinline__
#define OUTLINE static __device__ __noinline__
#define METHOD __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#pragma nv_diag_suppress declared_but_not_referenced
#else
#include "host/host.h"
#endif

// blockThreads has a twin in package cuda.
constexpr int blockThreads = 128;

template <typename T, int N>
struct Array {
  T elements[N];
  METHOD T &operator[](int64_t i) { return elements[i]; }
};

template <typename T>
struct Slice {
  T *data;
  int64_t length, capacity;
  METHOD T &operator[](int64_t i) { return data[i]; }
};

// update stores a number only after reading what is there. A store to a part of a sector that has left the L2 cache
// holds up the texture's reads.
template <typename T>
INLINE void update(T *to, T x) {
  using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  T old = *to;
  Bits before, after;
  memcpy(&before, &old, sizeof(T)), memcpy(&after, &x, sizeof(T));
  if (before != after) *to = x;
}

template <typename T>
INLINE T go_min(T a, T b) { return a < b ? a : b; }
template <typename T>
INLINE T go_max(T a, T b) { return a > b ? a : b; }
template <typename T>
INLINE T go_max(T a, T b, T c) { return go_max(go_max(a, b), c); }
