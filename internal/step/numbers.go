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

func lerp(a, b, t float32) float32 { return fma32(b-a, t, a) }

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

func (v Vector) plusTimes(w Vector, s float32) Vector {
	return Vector{fma32(w[0], s, v[0]), fma32(w[1], s, v[1]), fma32(w[2], s, v[2])}
}

// scaled multiplies each component by its own factor.
func (v Vector) scaled(by Vector) Vector {
	return Vector{float32(v[0] * by[0]), float32(v[1] * by[1]), float32(v[2] * by[2])}
}

func (v Vector) dot(w Vector) float32 {
	return fma32(v[2], w[2], fma32(v[1], w[1], float32(v[0]*w[0])))
}

func (v Vector) cross(w Vector) Vector {
	return Vector{
		fma32(v[1], w[2], -float32(v[2]*w[1])),
		fma32(v[2], w[0], -float32(v[0]*w[2])),
		fma32(v[0], w[1], -float32(v[1]*w[0])),
	}
}

// across returns the part of a vector at right angles to one of length 1.
func (v Vector) across(unit Vector) Vector { return v.plusTimes(unit, -v.dot(unit)) }

// quarterTurn returns z × v.
func (v Vector) quarterTurn() Vector { return Vector{-v[1], v[0], 0} }

// blend returns the sum of the rows, each times a weight.
func (m *Matrix) blend(weights Vector) Vector {
	return m[0].times(weights[0]).plusTimes(m[1], weights[1]).plusTimes(m[2], weights[2])
}

func (m *Matrix) times(v Vector) Vector { return Vector{m[0].dot(v), m[1].dot(v), m[2].dot(v)} }
func (m *Matrix) diagonal() Vector      { return Vector{m[0][0], m[1][1], m[2][2]} }

func (v Vector) widened() Point  { return Point{float64(v[0]), float64(v[1]), float64(v[2])} }
func (p Point) narrowed() Vector { return Vector{float32(p[0]), float32(p[1]), float32(p[2])} }

// largest returns the greatest magnitude among the components.
func (v Vector) largest() float32 { return greater(greater(abs32(v[0]), abs32(v[1])), abs32(v[2])) }

func finite(x float32) bool { return toBits(x)&exponentBits != exponentBits }

func (v Vector) finite() bool { return finite(v[0]) && finite(v[1]) && finite(v[2]) }

// power returns the bits of the power of two at or below the largest component.
func (v Vector) power() uint32 { return toBits(greater(v.largest(), leastNormal)) & exponentBits }

// nearOne returns the power of two that brings the largest component near 1, where no square overflows or vanishes.
func (v Vector) nearOne() float32 { return fromBits(exponentBits - v.power()) }

func (v Vector) length() float32 {
	scaled := v.times(v.nearOne())
	return float32(float32(sqrt32(scaled.dot(scaled))*0.5) * fromBits(v.power())) // nearOne is 2/power
}

// inverseRoot returns 1/√x to about a unit of the last place, sooner than a root and a division would.
// It is not finite for an x below about 2^-124, where squares have lost digits, or that is not finite itself.
func inverseRoot(x float32) float32 {
	// Halving the bits guesses the root. The guess is four times too large, so that its square overflows in time.
	guess := fromBits(0x601FFFF9 - toBits(x)>>1)
	y := float32(guess * fma32(float32(x*float32(guess*guess)), -0.703952253/64, 1.68191409/4))
	excess := fma32(float32(x*y), y, -1)
	return fma32(float32(y*excess), fma32(excess, 0.375, -0.5), y)
}

func (p Point) times(s float64) Point {
	return Point{float64(p[0] * s), float64(p[1] * s), float64(p[2] * s)}
}
func (p Point) plus(q Point) Point  { return Point{p[0] + q[0], p[1] + q[1], p[2] + q[2]} }
func (p Point) minus(q Point) Point { return Point{p[0] - q[0], p[1] - q[1], p[2] - q[2]} }

func (p Point) plusTimes(q Point, s float64) Point {
	return Point{p[0] + float64(q[0]*s), p[1] + float64(q[1]*s), p[2] + float64(q[2]*s)}
}

// plusAlong adds a multiple of each of three directions.
func (p Point) plusAlong(directions *[3]Point, along Point) Point {
	x, y, z := &directions[0], &directions[1], &directions[2]
	return Point{
		p[0] + float64(x[0]*along[0]) + float64(y[0]*along[1]) + float64(z[0]*along[2]),
		p[1] + float64(x[1]*along[0]) + float64(y[1]*along[1]) + float64(z[1]*along[2]),
		p[2] + float64(x[2]*along[0]) + float64(y[2]*along[1]) + float64(z[2]*along[2]),
	}
}

func (p Point) dot(q Point) float64 {
	return float64(p[0]*q[0]) + float64(p[1]*q[1]) + float64(p[2]*q[2])
}

func (p Point) cross(q Point) Point {
	return Point{
		float64(p[1]*q[2]) - float64(p[2]*q[1]),
		float64(p[2]*q[0]) - float64(p[0]*q[2]),
		float64(p[0]*q[1]) - float64(p[1]*q[0]),
	}
}

// Largest returns the greatest magnitude among the components.
func (p Point) Largest() float64 { return greater64(greater64(abs64(p[0]), abs64(p[1])), abs64(p[2])) }
