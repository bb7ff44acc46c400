package step

// A Vector has one float32 for each axis.
type Vector [3]float32

// A Point has one float64 for each axis.
type Point [3]float64

// A Matrix is three rows.
type Matrix [3]Vector

const (
	leastNormal = 0x1p-126
	nanBits     = 0x7FC00000
	// oneBits orders as 1 does among the bits of floats, with negatives and NaN above it.
	oneBits      = 0x3F800000
	exponentBits = 0x7F800000
)

// lesser and greater return b when either is NaN, as the processor's MINPS and MAXPS do.
func lesser(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func pick(condition bool, yes, no float32) float32 {
	if condition {
		return yes
	}
	return no
}

func clamp(x, low, high float32) float32 { return lesser(greater(x, low), high) }

func lesser64(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func greater64(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

func lerp(a, b, t float32) float32 { return a + float32(t*(b-a)) }

// lerpCarefully leaves out an end of weight zero, since 0 × NaN is NaN, and cannot overflow.
func lerpCarefully(a, b, t float32) float32 {
	if t == 0 {
		return a
	}
	if t == 1 {
		return b
	}
	return float32(a*(1-t)) + float32(b*t)
}

func (v Vector) times(s float32) Vector {
	return Vector{float32(v[0] * s), float32(v[1] * s), float32(v[2] * s)}
}

func (v Vector) plus(w Vector) Vector  { return Vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }
func (v Vector) minus(w Vector) Vector { return Vector{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

func (v Vector) dot(w Vector) float32 {
	return float32(v[0]*w[0]) + float32(v[1]*w[1]) + float32(v[2]*w[2])
}

// largest returns the greatest magnitude among the components.
func (v Vector) largest() float32 { return greater(greater(abs32(v[0]), abs32(v[1])), abs32(v[2])) }

func finite(x float32) bool { return toBits(x)&exponentBits != exponentBits }

func (v Vector) finite() bool { return finite(v[0]) && finite(v[1]) && finite(v[2]) }

// A scaledLength is a vector's length in two factors, found so that no square overflows or vanishes.
type scaledLength struct {
	// scale is a power of two that brings the largest component near 1, and length is that of the vector times it.
	scale, length float32
	// power is 2/scale.
	power float32
}

func (v Vector) scaledLength() scaledLength {
	power := toBits(greater(v.largest(), leastNormal)) & exponentBits
	scale := fromBits(exponentBits - power)
	scaled := v.times(scale)
	return scaledLength{scale, sqrt32(scaled.dot(scaled)), fromBits(power)}
}

// value rounds as length/scale does, and is quicker.
func (l scaledLength) value() float32 { return float32(float32(l.length*0.5) * l.power) }

func (v Vector) length() float32 { return v.scaledLength().value() }

func (p Point) minus(q Point) Point { return Point{p[0] - q[0], p[1] - q[1], p[2] - q[2]} }

func (p Point) plusTimes(q Point, s float64) Point {
	return Point{p[0] + float64(q[0]*s), p[1] + float64(q[1]*s), p[2] + float64(q[2]*s)}
}

// plusAlong adds a multiple of each of three directions.
func (p Point) plusAlong(directions *[3]Point, along Point) Point {
	return p.plusTimes(directions[0], along[0]).plusTimes(directions[1], along[1]).plusTimes(directions[2], along[2])
}

func (p Point) dot(q Point) float64 {
	return float64(p[0]*q[0]) + float64(p[1]*q[1]) + float64(p[2]*q[2])
}

func (p Point) largest() float64 { return greater64(greater64(abs64(p[0]), abs64(p[1])), abs64(p[2])) }
