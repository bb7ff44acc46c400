package flow_test

import (
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

var magneticFields = []string{"charges", "corona", "tokamak"}

func gradient(f func(r3.Vector) float64, p r3.Vector) r3.Vector {
	const h = 1e-5
	slope := func(step r3.Vector) float64 { return (f(p.Add(step)) - f(p.Sub(step))) / (2 * h) }
	return r3.Vector{X: slope(r3.Vector{X: h}), Y: slope(r3.Vector{Y: h}), Z: slope(r3.Vector{Z: h})}
}

func TestMagneticFieldsFollowFromTheirPotentials(t *testing.T) {
	charges := func(p r3.Vector) (sum float64) {
		for _, c := range [][4]float64{
			{1, -1.5, 0, -0.6}, {-1, 1.5, 0, -0.6}, {0.12, 0.15, 0.26, -0.3}, {-0.12, -0.15, -0.26, -0.3},
		} {
			sum -= c[0] / p.Distance(r3.Vector{X: c[1], Y: c[2], Z: c[3]})
		}
		return sum
	}
	corona := func(p r3.Vector) float64 { // constant on the source surface
		moment := r3.Vector{X: math.Sin(math.Pi / 18), Z: math.Cos(math.Pi / 18)}
		return moment.Dot(p) * (math.Pow(2.5, -3) - math.Pow(p.Norm(), -3))
	}
	flux := func(p r3.Vector) float64 {
		x, phi := math.Hypot(p.X, p.Y)-3, math.Atan2(p.Y, p.X)
		rho, theta := math.Hypot(x, p.Z), math.Atan2(p.Z, x)
		psi := math.Log(1.1+3*rho*rho) / 6
		for _, m := range [][3]float64{{2, 1, 6}, {3, 2, 15}, {3, 1, 5}, {4, 1, 4}, {7, 2, 12}, {8, 3, 12}} {
			psi += m[2] * 1e-4 * math.Pow(rho, m[0]) * math.Cos(m[0]*theta-m[1]*phi)
		}
		return psi
	}
	for name, want := range map[string]func(r3.Vector) r3.Vector{
		"charges": func(p r3.Vector) r3.Vector { return gradient(charges, p) },
		"corona":  func(p r3.Vector) r3.Vector { return gradient(corona, p) },
		"tokamak": func(p r3.Vector) r3.Vector {
			round := r3.Vector{X: -p.Y, Y: p.X}.Mul(1 / (p.X*p.X + p.Y*p.Y))
			return round.Mul(3).Add(gradient(flux, p).Cross(round))
		},
	} {
		src := analytic(t, name, [3]int{10, 12, 14})
		grid := src.Header().Grid
		for at, got := range readBox(t, src, 0, grid.Box()) {
			p := grid.Position(at%10, at/10%12, at/120)
			v, basis := want(grid.Coordinates.ToCartesian(p)), grid.Coordinates.Basis(p)
			v = r3.Vector{X: v.Dot(basis[0]), Y: v.Dot(basis[1]), Z: v.Dot(basis[2])}
			if !(got.Distance(v) < 3e-7) {
				t.Fatalf("%s at %v: got %v, want %v", name, p, got, v)
			}
		}
	}
}

func TestMagneticFieldsAreFreeOfDivergence(t *testing.T) {
	const n = 1001
	for _, name := range magneticFields {
		src := analytic(t, name, [3]int{n, n, n})
		grid := src.Header().Grid
		for _, corner := range [][3]int{{500, 420, 50}, {910, 250, 700}, {300, 800, 880}, {100, 300, 10}} {
			v := readBox(t, src, 0, flow.Box{Min: corner, Max: [3]int{corner[0] + 3, corner[1] + 3, corner[2] + 3}})
			var sum, size float64
			for a, stride := range []int{1, 3, 9} {
				flux := func(at int) float64 {
					p := grid.Position(corner[0]+at%3, corner[1]+at/3%3, corner[2]+at/9)
					area := map[flow.Coordinates][3]float64{
						flow.Cartesian:   {1, 1, 1},
						flow.Spherical:   {p.X * p.X * math.Sin(p.Y), p.X * math.Sin(p.Y), p.X},
						flow.Cylindrical: {p.X, 1, p.X},
					}[grid.Coordinates]
					return area[a] * exact.Array(v[at])[a]
				}
				term := (flux(13+stride) - flux(13-stride)) / grid.Axes[a].Spacing
				sum, size = sum+term, size+math.Abs(term)
			}
			if !(math.Abs(sum) < 1e-3*size) {
				t.Errorf("%s at %v: the divergence is %g of its terms", name, corner, sum/size)
			}
		}
	}
}

func TestCirclesOfMagneticFieldsCloseExactly(t *testing.T) {
	for _, name := range magneticFields[1:] {
		src := analytic(t, name, [3]int{50, 50, 50})
		grid := src.Header().Grid
		first, last := grid.Box(), grid.Box()
		first.Max[grid.Coordinates.Phi()], last.Min[grid.Coordinates.Phi()] = 1, 49
		if !slices.Equal(readBox(t, src, 0, first), readBox(t, src, 0, last)) {
			t.Errorf("%s: the last plane of φ differs from the first", name)
		}
	}
}
