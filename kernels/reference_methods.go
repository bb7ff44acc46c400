package kernels

import (
	"math"

	"github.com/golang/geo/r3"
)

// rk4 returns the move of one classic Runge-Kutta step from p at t.
func (v *velocity) rk4(p r3.Vector, t, h float64) r3.Vector {
	k1 := v.at(p, t)
	k2 := v.at(p.Add(k1.Mul(h/2)), t+h/2)
	k3 := v.at(p.Add(k2.Mul(h/2)), t+h/2)
	k4 := v.at(p.Add(k3.Mul(h)), t+h)
	return k1.Add(k4).Add(k2.Add(k3).Mul(2)).Mul(h / 6)
}

// dormandPrince is the Butcher tableau of their pair of orders 5 and 4.
var dormandPrince = struct {
	c, fifth, fourth [7]float64
	a                [7][7]float64
}{
	c: [7]float64{0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1},
	a: [7][7]float64{
		{},
		{1.0 / 5},
		{3.0 / 40, 9.0 / 40},
		{44.0 / 45, -56.0 / 15, 32.0 / 9},
		{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
		{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
		{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
	},
	fifth:  [7]float64{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84, 0},
	fourth: [7]float64{5179.0 / 57600, 0, 7571.0 / 16695, 393.0 / 640, -92097.0 / 339200, 187.0 / 2100, 1.0 / 40},
}

// rk45 returns the move of fifth order, and as an estimate of its error, how far it is from that of fourth order.
func (v *velocity) rk45(p r3.Vector, t, h float64) (move, estimate r3.Vector) {
	var k [7]r3.Vector
	combine := func(weights [7]float64) (sum r3.Vector) {
		for i, weight := range weights {
			sum = sum.Add(k[i].Mul(weight))
		}
		return sum.Mul(h)
	}
	for i := range k {
		k[i] = v.at(p.Add(combine(dormandPrince.a[i])), t+dormandPrince.c[i]*h)
	}
	move = combine(dormandPrince.fifth)
	return move, move.Sub(combine(dormandPrince.fourth))
}

// stepFactor returns by how much to scale a step whose error, which goes as h⁵, was this multiple of the tolerance.
func stepFactor(errorRatio float64) float64 {
	const safety, least, most = 0.9, 0.2, 5
	return min(max(safety*math.Pow(errorRatio, -1.0/5), least), most)
}
