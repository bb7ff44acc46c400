// The kernels of package card, for arrays that are on the GPU already. Their structs have twins there.

#include "pass.cuh"

namespace card {

enum Type : int64_t {
  None, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Float16, BFloat16, Float32, Float64
};

constexpr int mostDimensions = 8;

// A Box is a part of an array, with its dimensions fastest first.
struct Box {
  char *first;
  int64_t dimensions, counts[mostDimensions], strides[mostDimensions];
};

struct Values {
  char *first;
  Type type;
  int64_t strides[3];
  double fill;
};

struct Vectors {
  Values components[3];
  double scales[3];
  Values mask;
  double slow;
};

// Findings are what a kernel learns of all the nodes that it sees. Each flag is 0 or 1.
struct Findings {
  // A number was too large for float32; too small; a normal float32.
  uint64_t huge, tiny, normal;
  uint64_t moves[3];
  // The bits of a float64 that is not negative, which are in the same order as the numbers.
  unsigned long long fastest;
};

using Wide = Array<double, 3>;
using Rows = Array<Wide, 3>;

// Nodes are those of a grid from one number up to another, x fastest.
struct Nodes {
  // Unless texture is 0, it has the vectors.
  uint64_t texture;
  Vectors vectors;
  // tangent gives the part of a vector that counts as speed. With whole, that is all of it.
  Rows tangent;
  int64_t whole, normalize;
  int64_t dims[3], from, to;
  Findings *findings;
};

using Index = Array<int64_t, 3>;

INLINE Index indexOf(int64_t number, int64_t *dims) {
  int64_t row = number / dims[0], plane = row / dims[1];
  return {{number - row * dims[0], row - plane * dims[1], plane}};
}

INLINE float notANumber() { return fromBits(0x7fc00000); }

INLINE float widenHalf(uint32_t half) {
  uint32_t sign = (half & 0x8000) << 16, rest = half & 0x7fff;
  if (rest >= 0x7c00) return fromBits(sign | 0x7f800000 | rest << 13);
  return fromBits(sign | toBits(fromBits(rest << 13) * 0x1p112f));
}

INLINE double numberAt(char *at, Type type) {
  switch (type) {
    case Int8: return *(int8_t *)at;
    case Uint8: return *(uint8_t *)at;
    case Int16: return *(int16_t *)at;
    case Uint16: return *(uint16_t *)at;
    case Int32: return *(int32_t *)at;
    case Uint32: return *(uint32_t *)at;
    case Int64: return *(int64_t *)at;
    case Uint64: return *(uint64_t *)at;
    case Float16: return widenHalf(*(uint16_t *)at);
    case BFloat16: return fromBits(uint32_t(*(uint16_t *)at) << 16);
    case Float32: return *(float *)at;
    case Float64: return *(double *)at;
    default: return 0;
  }
}

INLINE double valueAt(Values &values, Index node) {
  int64_t offset = node[0] * values.strides[0] + node[1] * values.strides[1] + node[2] * values.strides[2];
  double stored = numberAt(values.first + offset, values.type);
  return stored == values.fill && stored != 0 ? notANumber() : stored;
}

INLINE bool isFinite(double x) { return fabs(x) <= 0x1.fffffffffffffp1023; }
INLINE bool isNormal(float x) { return fabsf(x) >= 0x1p-126f && isFinite(x); }

// narrow is Target.Narrow of package reader.
INLINE float narrow(double value, uint64_t *huge, uint64_t *tiny) {
  float narrowed = value;
  if (!isNormal(narrowed) && value != 0 && isFinite(value)) *(fabs(value) > 1 ? huge : tiny) = 1;
  return narrowed;
}

INLINE Wide widened(Node n) { return {{n[0], n[1], n[2]}}; }
INLINE double dot(Wide a, Wide b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
INLINE Wide times(Wide v, double s) { return {{v[0] * s, v[1] * s, v[2] * s}}; }

INLINE double speedOf(Nodes &nodes, Wide v) {
  Wide part{{dot(nodes.tangent[0], v), dot(nodes.tangent[1], v), dot(nodes.tangent[2], v)}};
  return sqrt(dot(part, part));
}

INLINE Node missing() { return {{notANumber(), notANumber(), notANumber(), 1}}; }

// vectorAt is ReadVectors of package reader, with flow.MaskScalar and flow.MaskSlow.
INLINE Node vectorAt(Nodes &nodes, Index at, Findings &found) {
  if (nodes.texture != 0) return node(nodes.texture, at[0], at[1], at[2]);
  Vectors &vectors = nodes.vectors;
  Node n{{0, 0, 0, 1}};
  UNROLL
  for (int c = 0; c < 3; c++) {
    float stored = narrow(valueAt(vectors.components[c], at), &found.huge, &found.tiny);
    n[c] = narrow(stored * vectors.scales[c], &found.huge, &found.tiny);
    found.normal |= isNormal(n[c]);
  }
  // Whatever is lost of a mask is for the host to judge.
  bool masked = vectors.mask.type != None && !(fabsf(narrow(valueAt(vectors.mask, at), &found.huge, &found.huge)) > 0);
  return masked || (vectors.slow > 0 && speedOf(nodes, widened(n)) < vectors.slow) ? missing() : n;
}

// prepared is flow.Grid.Prepare.
INLINE Node prepared(Nodes &nodes, Node n) {
  Wide v = widened(n);
  if (!isFinite(v[0] + v[1] + v[2])) return missing();
  n[3] = 1;
  if (!nodes.normalize) return n;
  double speed = sqrt(dot(v, v));
  if (!nodes.whole) {
    double counted = speedOf(nodes, v);
    speed = counted == 0 ? 0 : go_max(counted, speed * 0x1p-120);
  }
  if (speed == 0) return n;
  v = times(v, 1 / speed);
  return {{float(v[0]), float(v[1]), float(v[2]), float(speed)}};
}

// eachNode calls visit with this thread's share of the nodes, ready for tracing, and reports what was found.
template <typename Visit>
INLINE void eachNode(Nodes &nodes, Visit visit) {
  Findings found{}, *all = nodes.findings;
  for (int64_t i = nodes.from + thread(); i < nodes.to; i += threads()) {
    Index at = indexOf(i, nodes.dims);
    visit(i, at, prepared(nodes, vectorAt(nodes, at, found)), found);
  }
  if (found.huge) all->huge = 1;
  if (found.tiny) all->tiny = 1;
  if (found.normal) all->normal = 1;
  UNROLL
  for (int a = 0; a < 3; a++) {
    if (found.moves[a]) all->moves[a] = 1;
  }
  if (found.fastest > 0) atomicMax(&all->fastest, found.fastest);
}

}  // namespace card

// gather_nodes stores the nodes side by side.
KERNEL gather_nodes(card::Nodes nodes, float4 *dst) {
  card::eachNode(nodes, [&](int64_t i, card::Index, Node n, card::Findings &) {
    dst[i - nodes.from] = {n[0], n[1], n[2], n[3]};
  });
}

// find_motion is the scan of shortestMovingEdge in package plan.
KERNEL find_motion(card::Nodes nodes, card::Rows rows, double noise) {
  card::eachNode(nodes, [&](int64_t, card::Index, Node n, card::Findings &found) {
    card::Wide v = card::widened(n);
    UNROLL
    for (int a = 0; a < 3; a++) {
      found.moves[a] |= fabs(card::dot(rows[a], v)) > noise * (fabs(v[0]) + fabs(v[1]) + fabs(v[2]));
    }
  });
}

// find_fastest is speedScan.onHost of package plan. perUnit has those of x, then of y, then of z.
KERNEL find_fastest(card::Nodes nodes, card::Rows rows, double *perUnit) {
  double *perY = perUnit + nodes.dims[0], *perZ = perY + nodes.dims[1];
  card::eachNode(nodes, [&](int64_t, card::Index at, Node n, card::Findings &found) {
    card::Wide v = card::widened(n);
    card::Wide cells{{card::dot(rows[0], v) * perUnit[at[0]], card::dot(card::times(rows[1], perY[at[1]]), v),
                      card::dot(card::times(rows[2], perZ[at[2]]), v)}};
    double square = card::dot(cells, cells);
    if (square > 0) found.fastest = go_max<unsigned long long>(found.fastest, toBits64(square));
  });
}

// pick_nodes stores the texels that have these numbers.
KERNEL pick_nodes(uint64_t texture, card::Index dims, uint32_t *numbers, int64_t count, float4 *dst) {
  for (int64_t i = thread(); i < count; i += threads()) {
    card::Index at = card::indexOf(numbers[i], dims.elements);
    dst[i] = tex3D<float4>(texture, at[0], at[1], at[2]);
  }
}

// gather_box stores a box's numbers from one up to another side by side, with so many bytes each.
// Unless convert is None, they have that type, and become floats.
KERNEL gather_box(card::Box box, int64_t from, int64_t to, int64_t size, card::Type convert, char *dst) {
  for (int64_t i = thread(); i < to - from; i += threads()) {
    char *at = box.first;
    int64_t rest = from + i;
    UNROLL
    for (int d = 0; d < card::mostDimensions; d++) {
      if (d < box.dimensions) at += rest % box.counts[d] * box.strides[d], rest /= box.counts[d];
    }
    if (convert != card::None && size == 4) ((float *)dst)[i] = card::numberAt(at, convert);
    else if (convert != card::None) ((double *)dst)[i] = card::numberAt(at, convert);
    else if (size == 1) dst[i] = *at;
    else if (size == 2) ((uint16_t *)dst)[i] = *(uint16_t *)at;
    else if (size == 4) ((uint32_t *)dst)[i] = *(uint32_t *)at;
    else ((uint64_t *)dst)[i] = *(uint64_t *)at;
  }
}

// move_rows copies rows of so many words: with put from side by side to the places listed, and otherwise back.
KERNEL move_rows(uint32_t *array, int64_t *places, uint32_t *packed, int64_t rows, int64_t words, int64_t put) {
  for (int64_t i = thread(); i < rows * words; i += threads()) {
    uint32_t *placed = &array[places[i / words] * words + i % words];
    *(put ? placed : &packed[i]) = put ? packed[i] : *placed;
  }
}
