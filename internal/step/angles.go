package step

import "math"

// These are series of our own, which every back end rounds alike. Package exact has the host's.

// sine is good from -π/2 to π/2, and keeps its relative accuracy near zero.
func sine(x float32) float32 {
	square := float32(x * x)
	terms := [6]float32{1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800}
	sum := terms[5]
	for i := range 5 {
		sum = fma32(sum, square, terms[4-i])
	}
	return float32(sum * x)
}

// doubleArcTangent returns 2 atan t, for t from -1 to 1.
func doubleArcTangent(t float32) float32 {
	for range 3 {
		t /= 1 + sqrt32(fma32(t, t, 1)) // halves the angle
	}
	square := float32(t * t)
	return float32(float32(t*16) * fma32(fma32(fma32(square, -1.0/7, 1.0/5), square, -1.0/3), square, 1))
}

// sine64 takes any angle, in turns.
func sine64(turns float64) float64 {
	turns -= floor64(turns + 0.25)
	x := float64(lesser64(turns, 0.5-turns) * (2 * math.Pi))
	square, sum := float64(x*x), float64(1)
	for i := range 10 {
		sum = 1 - float64(float64(sum*square)*(1/float64((20-2*i)*(21-2*i))))
	}
	return float64(sum * x)
}

// direction64 returns the cosine and the sine of an angle in radians, and 0.
func direction64(angle float64) Point {
	turns := angle / (2 * math.Pi)
	return Point{sine64(0.25 - turns), sine64(turns), 0}
}

// degrees64 is math.Atan2 in degrees.
func degrees64(y, x float64) float64 {
	t := y / greater64(sqrt64(float64(x*x)+float64(y*y))+abs64(x), 1e-300)
	for range 3 {
		t /= 1 + sqrt64(1+float64(t*t))
	}
	square, sum := float64(t*t), float64(0)
	for i := range 8 {
		sum = 1/float64(15-2*i) - float64(sum*square)
	}
	angle := float64(float64(sum*t) * (16 * 180 / math.Pi))
	if x < 0 && y < 0 {
		angle = -180 - angle
	} else if x < 0 {
		angle = 180 - angle
	}
	return angle
}
