// The twins of internal/step/intrinsics.go. step.cuh includes this between its types and its functions.

#ifndef OFFERED_FEATURES
#define OFFERED_FEATURES ~0ul
#endif

// The features are placeholders that nvcc cannot see through. The host replaces them in the PTX, so the driver's
// compiler sees constants, and drops the code of every feature that is off. It does that only for 32 bits at a time.
INLINE bool Job_Uses(Job *job, Features any) {
#ifdef __CUDACC__
  uint32_t low, high;
  asm("mov.b32 %0, 0x7EA70BE5;" : "=r"(low));
  asm("mov.b32 %0, 0x7EA71BE5;" : "=r"(high));
  any &= OFFERED_FEATURES;
  return ((low & uint32_t(any)) | (high & uint32_t(any >> 32))) != 0;
#else
  return (job->Features & any) != 0;
#endif
}

INLINE float floor32(float x) { return floorf(x); }
INLINE double floor64(double x) { return floor(x); }
INLINE float sqrt32(float x) { return sqrtf(x); }
INLINE double sqrt64(double x) { return sqrt(x); }
INLINE float abs32(float x) { return fabsf(x); }
INLINE double abs64(double x) { return fabs(x); }
INLINE float fma32(float a, float b, float c) { return fmaf(a, b, c); }
INLINE uint64_t toBits64(double x) { return __double_as_longlong(x); }
INLINE uint32_t toBits(float x) { return __float_as_uint(x); }
INLINE float fromBits(uint32_t bits) { return __uint_as_float(bits); }
INLINE float saturate(float x) { return __saturatef(x); }
INLINE bool both(bool a, bool b) { return a & b; }
INLINE bool either(bool a, bool b) { return a | b; }
INLINE bool rarely(bool condition) { return condition; }
INLINE float clampCell(float cell, float last) { return fminf(cell > 0 ? cell : 0, last); }
INLINE void addAtomically(uint64_t *sum, uint64_t amount) {
  atomicAdd((unsigned long long *)sum, (unsigned long long)amount);
}

#ifdef __CUDACC__
// The driver merges each of these moves with the instruction that makes its value. Of an if, it would make copies.
INLINE void setIf(bool on, float *to, float x) {
  asm("{.reg .pred p; setp.ne.u32 p, %2, 0; @p mov.f32 %0, %1;}" : "+f"(*to) : "f"(x), "r"(uint32_t(on)));
}
INLINE void countIf(bool on, int32_t *count) {
  asm("{.reg .pred p; setp.ne.u32 p, %1, 0; @p add.s32 %0, %0, 1;}" : "+r"(*count) : "r"(uint32_t(on)));
}
#else
INLINE void setIf(bool on, float *to, float x) { *to = on ? x : *to; }
INLINE void countIf(bool on, int32_t *count) { *count += on; }
#endif

// node reads one texel. Unfiltered, a whole coordinate names the texel that starts there.
INLINE Node node(uint64_t texture, float x, float y, float z) {
  float4 texel = tex3D<float4>(texture, x, y, z);
  return Node{{texel.x, texel.y, texel.z, texel.w}};
}

// inTexture turns an address within a slot into one in the texture, where slots lie side by side, x fastest.
INLINE Address inTexture(Job *job, Address address) {
  if (!Job_Uses(job, Paged)) return address;
  Volume *volume = &job->Volume;
  uint32_t slot = address.Slot, row = slot / uint32_t(volume->Tiles[0]), plane = row / uint32_t(volume->Tiles[1]);
  Array<uint32_t, 3> tile{{slot - row * volume->Tiles[0], row - plane * volume->Tiles[1], plane}};
  UNROLL
  for (int a = 0; a < 3; a++) {
    float start = float(tile[a] * volume->Dims[a]);
    address.Low[a] += start;
    address.High[a] += start;
  }
  return address;
}

#ifdef __CUDACC__
// nodeBeside reads a corner of the cell at whole coordinates. The texture unit adds the corner's offsets, which spares
// the moves that eight sets of coordinates take. With float coordinates it would do so at half the rate.
INLINE Node nodeBeside(uint64_t texture, int x, int y, int z, int corner) {
  Node n;
  if (corner == 0) {
    asm("tex.3d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
        : "=f"(n[0]), "=f"(n[1]), "=f"(n[2]), "=f"(n[3])
        : "l"(texture), "r"(x), "r"(y), "r"(z));
    return n;
  }
  asm("tex.3d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}], {%8, %9, %10, %10};"
      : "=f"(n[0]), "=f"(n[1]), "=f"(n[2]), "=f"(n[3])
      : "l"(texture), "r"(x), "r"(y), "r"(z), "r"(corner & 1), "r"(corner >> 1 & 1), "r"(corner >> 2));
  return n;
}
#else
INLINE Node nodeBeside(uint64_t texture, int x, int y, int z, int corner) {
  x += corner & 1, y += corner >> 1 & 1, z += corner >> 2;
  int64_t *dims = ((HostTexture *)texture)->dims;
  return x < dims[0] && y < dims[1] && z < dims[2] ? node(texture, x, y, z) : Node{};
}
#endif

INLINE void Job_fetch(Job *job, int32_t layer, Address *address, Corners *corners) {
  if (!Job_Uses(job, Periodic | Paged | Uncached)) {
    // On a flat axis this reads past the edge, and gets zero or the edge again. That corner has the weight zero.
    Vector low = address->Low;
    UNROLL
    for (int corner = 0; corner < 8; corner++) {
      (*corners)[corner] = nodeBeside(job->Volume.Textures[layer], low[0], low[1], low[2], corner);
    }
    return;
  }
  Address at = inTexture(job, *address);
  UNROLL
  for (int corner = 0; corner < 8; corner++) {
    (*corners)[corner] = node(job->Volume.Textures[layer], (corner & 1 ? at.High : at.Low)[0],
                              (corner & 2 ? at.High : at.Low)[1], (corner & 4 ? at.High : at.Low)[2]);
  }
}

INLINE void Job_fetchPlaces(Job *job, Vector cell, Corners *corners) {
  UNROLL
  for (int corner = 0; corner < 8; corner++) {
    (*corners)[corner] = nodeBeside(job->Geometry.Places.Texture, cell[0], cell[1], cell[2], corner);
  }
}

struct Finding {
  Slope slope;
  int32_t absent, missing;
};

OUTLINE Finding findSlope(Job *job, Vector cell, Stage stage, Reading *reading) {
  Sampler fresh{};
  Sampler_Forget(&fresh);
  Slope slope{};
  Sampler_slope(&fresh, job, cell, &stage, true, &slope);
  if (Job_Uses(job, Payloads)) *reading = fresh.reading;
  return {slope, fresh.absent, fresh.missing};
}

INLINE Slope Sampler_outlinedSlope(Sampler *s, Job *job, Vector cell, Stage stage) {
  Reading reading;  // the address of the sampler's own would keep all of it out of registers
  Finding found = findSlope(job, cell, stage, &reading);
  if (Job_Uses(job, Payloads)) s->reading = reading;
  s->absent = found.absent;
  s->missing = found.missing;
  return found.slope;
}

INLINE Vector Sampler_filtered(Sampler *s, Job *job) {
  Vector at = Vector_plus(Vector_plus(s->cell, s->fraction), Vector{{0.5f, 0.5f, 0.5f}});
  Node blend = node(job->Volume.Textures[1], at[0], at[1], at[2]);
  return Vector{{blend[0], blend[1], blend[2]}};
}
