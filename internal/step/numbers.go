package step

// A Vector has one float32 for each axis.
type Vector [3]float32

// A Point has one float64 for each axis.
type Point [3]float64

// A Matrix is three rows. Unless the grid is Turned, only its diagonal is used.
type Matrix [3]Vector

const (
	leastNormal = 0x1p-126
	nanBits     = 0x7FC00000
	// ExponentBits masks the exponent of a float32.
	ExponentBits = 0x7F800000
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

func (v Vector) finite() bool {
	return toBits(v[0])&ExponentBits != ExponentBits && toBits(v[1])&ExponentBits != ExponentBits && toBits(v[2])&ExponentBits != ExponentBits
}

// leveller returns the power of two that brings the largest component near 1, so that
// squares neither overflow nor vanish, and nothing is rounded.
func (v Vector) leveller() float32 { return levellerOf(v.largest()) }

func levellerOf(largest float32) float32 {
	return fromBits(ExponentBits - toBits(greater(largest, leastNormal))&ExponentBits)
}

func (v Vector) length() float32 {
	level := v.leveller()
	levelled := v.times(level)
	return sqrt32(levelled.dot(levelled)) / level
}

func (p Point) minus(q Point) Point { return Point{p[0] - q[0], p[1] - q[1], p[2] - q[2]} }

func (p Point) plusTimes(q Point, s float64) Point {
	return Point{p[0] + float64(q[0]*s), p[1] + float64(q[1]*s), p[2] + float64(q[2]*s)}
}

func (p Point) dot(q Point) float64 {
	return float64(p[0]*q[0]) + float64(p[1]*q[1]) + float64(p[2]*q[2])
}

func (p Point) largest() float64 { return greater64(greater64(abs64(p[0]), abs64(p[1])), abs64(p[2])) }

// CosineTerms returns the coefficient of x^(2i+1) in the sine's series, for i from 0 to 5.
func CosineTerms() [6]float32 {
	return [6]float32{1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800}
}

const (
	// LeastColatitude is in degrees, and keeps the cosine above zero at a pole.
	LeastColatitude = 1e-4
	// RadiansPerDegree is π/180.
	RadiansPerDegree = 0.017453292519943295
)

// cosLatitude is the sine of the distance from the pole, which keeps its relative accuracy there.
func cosLatitude(degrees float32) float32 {
	x := float32(greater(90-abs32(degrees), LeastColatitude) * RadiansPerDegree)
	square := float32(x * x)
	terms := CosineTerms()
	sum := terms[5]
	for i := range 5 {
		sum = float32(sum*square) + terms[4-i]
	}
	return float32(sum * x)
}
