// Fetching by a whole warp.
//
// A texture instruction costs nearly as much for one lane as for 32, and at quarter-cell steps some six lanes of a warp
// enter a new cell at once. So those lanes post their cells in shared memory, and four lanes fetch each cell, an edge along y
// apiece: two texture instructions where there would be eight. Lanes beyond the first eight fetch for themselves.

constexpr unsigned allLanes = ~0u, cellsAtOnce = 8;

// A tray is where one cell is asked for and handed over. These are the offsets of its parts, in bytes:
// the cell's low and high corner; each edge's lower node, with the rise of x in place of its factor; and the rises of y and z.
// Where true vectors are restored, the last two hold the lower and the upper nodes as they are.
// Its size puts neighbouring trays on different banks.
enum : unsigned { lowPart = 0, highPart = 16, lowerPart = 32, upperPart = 96, traySize = 176 };

static __shared__ float4 trays[blockThreads / 32][cellsAtOnce][traySize / 16];

// These are in assembly so that every access is one wide instruction on a 32-bit address.
INLINE float4 take(unsigned at) {
  float4 v;
  asm volatile("ld.shared.v4.f32 {%0, %1, %2, %3}, [%4];" : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w) : "r"(at));
  return v;
}

INLINE void put(unsigned at, float x, float y, float z, float w) {
  asm volatile("st.shared.v4.f32 [%0], {%1, %2, %3, %4};" ::"r"(at), "f"(x), "f"(y), "f"(z), "f"(w));
}

INLINE void put(unsigned at, float x, float y) { asm volatile("st.shared.v2.f32 [%0], {%1, %2};" ::"r"(at), "f"(x), "f"(y)); }

// What a lane's seat holds: addresses in shared memory, a mask of lanes, and the edge's place in its cell, as floats.
enum { firstTray, servedTray, servedLower, servedRises, lanesBefore, edgeX, edgeZ, seatSize };

INLINE void takeSeat(Sampler *s) {
  unsigned lane = threadIdx.x % 32, edge = lane % 4;
  s->seat[firstTray] = __cvta_generic_to_shared(trays[threadIdx.x / 32]);
  s->seat[servedTray] = s->seat[firstTray] + lane / 4 * traySize;
  s->seat[servedLower] = s->seat[servedTray] + lowerPart + 16 * edge;
  s->seat[servedRises] = s->seat[servedTray] + upperPart + 8 * edge;
  s->seat[lanesBefore] = (1u << lane) - 1;
  s->seat[edgeX] = toBits(edge % 2);
  s->seat[edgeZ] = toBits(edge / 2);
  // The shuffle changes nothing. It keeps the compiler from working these out again for every fetch.
  UNROLL
  for (int i = 0; i < seatSize; i++) s->seat[i] = __shfl_sync(allLanes, s->seat[i], lane);
}

INLINE bool inAnyLane(bool condition) { return __any_sync(allLanes, condition); }

// Without these features the high corner is the next texel, or the texture clamps it.
INLINE bool postsHigh(Job *job) { return Job_Uses(job, Periodic | Paged); }

INLINE bool restores(Job *job) { return Job_Uses(job, Factored) && Job_Uses(job, Clocked | MinSpeed); }

// serve fetches one edge. For a tray that nobody asked for it fetches some earlier cell again, which is cheaper than a branch.
INLINE void serve(Sampler *s, Job *job, int32_t layer) {
  float4 low = take(s->seat[servedTray] + lowPart);
  float x = low.x + fromBits(s->seat[edgeX]), z = low.z + fromBits(s->seat[edgeZ]), above = low.y + 1;
  if (postsHigh(job)) {
    float4 high = take(s->seat[servedTray] + highPart);
    x = s->seat[edgeX] != 0 ? high.x : low.x;
    z = s->seat[edgeZ] != 0 ? high.z : low.z;
    above = high.y;
  }
  Node lower = node(job->Volume.Textures[layer], x, low.y, z), upper = node(job->Volume.Textures[layer], x, above, z);
  if (restores(job)) {
    put(s->seat[servedLower], lower[0], lower[1], lower[2], lower[3]);
    put(s->seat[servedLower] + (upperPart - lowerPart), upper[0], upper[1], upper[2], upper[3]);
  } else {
    put(s->seat[servedLower], lower[0], lower[1], lower[2], upper[0] - lower[0]);
    put(s->seat[servedRises], upper[1] - lower[1], upper[2] - lower[2]);
  }
}

INLINE void collect(Job *job, unsigned tray, Corners &corners, Rises &rises) {
  UNROLL
  for (int z = 0; z < 2; z++) {
    float4 left = take(tray + lowerPart + 32 * z), right = take(tray + lowerPart + 32 * z + 16);
    corners[4 * z] = {{left.x, left.y, left.z, left.w}};
    corners[4 * z + 1] = {{right.x, right.y, right.z, right.w}};
    if (restores(job)) {
      left = take(tray + upperPart + 32 * z), right = take(tray + upperPart + 32 * z + 16);
      corners[4 * z + 2] = {{left.x, left.y, left.z, left.w}};
      corners[4 * z + 3] = {{right.x, right.y, right.z, right.w}};
    } else {
      float4 rest = take(tray + upperPart + 16 * z);
      rises[2 * z] = {{left.w, rest.x, rest.y}};
      rises[2 * z + 1] = {{right.w, rest.z, rest.w}};
    }
  }
  if (restores(job)) Corners_rise(&corners, &rises);
}

INLINE void Sampler_fetchTogether(Sampler *s, Job *job, bool wanted, int32_t layer, Address *address) {
  unsigned rank = __popc(__ballot_sync(allLanes, wanted) & s->seat[lanesBefore]), tray = s->seat[firstTray] + rank * traySize;
  bool served = wanted & (rank < cellsAtOnce);
  Address at = inTexture(job, *address);
  if (served) put(tray + lowPart, at.Low[0], at.Low[1], at.Low[2], fromBits(rank));
  if (served & postsHigh(job)) put(tray + highPart, at.High[0], at.High[1], at.High[2], fromBits(tray));
  __syncwarp();
  serve(s, job, layer);
  __syncwarp();
  if (served) collect(job, tray, s->corners[layer], s->rises[layer]);
  if (wanted & !served) fetchAlone(s, job, layer, address);
}
