package exact

import "math"

// Taylor series, highest power first. Over the reduced ranges the terms left out are below 2⁻⁵³.
var (
	sineSeries = []float64{
		1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
		1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1,
	}
	cosineSeries = []float64{
		1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800,
		1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2, 1,
	}
	atanhSeries = []float64{
		1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1,
	}
)

func polynomial(coefficients []float64, x float64) float64 {
	var sum float64
	for _, coefficient := range coefficients {
		sum = float64(sum*x) + coefficient
	}
	return sum
}

// SinCosPi returns the sine and the cosine of πx. At multiples of a half they are exactly 0 and ±1.
func SinCosPi(x float64) (sin, cos float64) {
	quarters := math.Round(2 * x)
	angle := math.Pi * (x - float64(quarters/2))
	sin, cos = float64(angle*polynomial(sineSeries, angle*angle)), polynomial(cosineSeries, angle*angle)
	switch quarters - float64(4*math.Floor(quarters/4)) {
	case 1:
		return cos, 0 - sin
	case 2:
		return 0 - sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Log returns the natural logarithm of x, with the special cases of math.Log.
func Log(x float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return math.Log(x)
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = float64(2*fraction), exponent-1
	}
	s := (fraction - 1) / (fraction + 1)
	return float64(float64(exponent)*math.Ln2) + float64(2*s*polynomial(atanhSeries, s*s))
}

// Angle returns the angle, from 0 to π, whose sine and cosine these are. It is for sin ≥ 0, and short of π.
func Angle(sin, cos float64) float64 {
	tan := sin / (1 + cos) // of half the angle
	if cos < 0 {
		tan = (1 - cos) / sin
	}
	for range 3 {
		tan /= 1 + math.Sqrt(1+float64(tan*tan))
	}
	return float64(16 * tan * polynomial(atanhSeries, -tan*tan))
}

// Radians is math.Atan2, with the same bits on every processor.
func Radians(y, x float64) float64 { return arcTangent(y, x, math.Pi, 1) }

// Degrees is Radians in degrees.
func Degrees(y, x float64) float64 { return arcTangent(y, x, 180, 180/math.Pi) }

func arcTangent(y, x, halfTurn, perRadian float64) float64 {
	length := math.Sqrt(float64(x*x) + float64(y*y))
	if length == 0 {
		return 0
	}
	acute := float64(Angle(math.Abs(y)/length, math.Abs(x)/length) * perRadian)
	if x < 0 {
		acute = halfTurn - acute
	}
	return math.Copysign(acute, y)
}
