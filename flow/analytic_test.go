package flow_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

func analytic(t testing.TB, name string, dims [3]int) flow.Source {
	t.Helper()
	src, err := flow.Analytic(name, dims)
	if err != nil {
		t.Fatal(err)
	}
	return src
}

// fromStream returns the axisymmetric flow that has this Stokes stream function.
func fromStream(psi func(rho, z float64) float64) func(r3.Vector, float64) r3.Vector {
	return func(p r3.Vector, _ float64) r3.Vector {
		const h = 1e-6
		rho := math.Hypot(p.X, p.Y)
		out := -(psi(rho, p.Z+h) - psi(rho, p.Z-h)) / (2 * h * rho)
		return r3.Vector{X: out * p.X / rho, Y: out * p.Y / rho, Z: (psi(rho+h, p.Z) - psi(rho-h, p.Z)) / (2 * h * rho)}
	}
}

func TestAnalyticFieldsMatchTheTextbooks(t *testing.T) {
	for name, want := range map[string]func(p r3.Vector, time float64) r3.Vector{
		"abc": func(p r3.Vector, _ float64) r3.Vector {
			a, b := math.Sqrt(3), math.Sqrt2
			return r3.Vector{
				X: a*math.Sin(p.Z) + math.Cos(p.Y),
				Y: b*math.Sin(p.X) + a*math.Cos(p.Z),
				Z: math.Sin(p.Y) + b*math.Cos(p.X),
			}
		},
		"double-gyre": func(p r3.Vector, time float64) r3.Vector {
			a := 0.25 * math.Sin(math.Pi*time/5)
			f := math.Pi * (a*p.X*p.X + (1-2*a)*p.X)
			return r3.Vector{
				X: -math.Sin(f) * math.Cos(math.Pi*p.Y), Y: math.Cos(f) * math.Sin(math.Pi*p.Y) * (2*a*p.X + 1 - 2*a),
			}.Mul(0.1 * math.Pi)
		},
		"hill": fromStream(func(rho, z float64) float64 {
			r := math.Hypot(rho, z)
			if r < 1 {
				return 0.75 * rho * rho * (r*r - 1)
			}
			return 0.5 * rho * rho * (1 - 1/(r*r*r))
		}),
		"dipole": fromStream(func(rho, z float64) float64 {
			return rho * rho / math.Pow(max(math.Hypot(rho, z), 1), 3)
		}),
	} {
		src := analytic(t, name, [3]int{20, 22, 24})
		header := src.Header()
		snapshot, dims := header.Snapshots()/7, header.Grid.Dims()
		for at, got := range readBox(t, src, snapshot, header.Grid.Box()) {
			p := header.Grid.Position(at%dims[0], at/dims[0]%dims[1], at/dims[0]/dims[1])
			if want := want(p, header.Time(snapshot)); !(got.Distance(want) < 3e-7) {
				t.Fatalf("%s at %v: got %v, want %v", name, p, got, want)
			}
		}
	}
}

func TestTornadoIsFreeOfDivergence(t *testing.T) {
	const n = 2001
	src := analytic(t, "tornado", [3]int{n, n, n})
	for _, corner := range [][3]int{{1000, 1000, 50}, {1100, 950, 700}, {700, 1200, 1800}, {100, 300, 10}} {
		v := readBox(t, src, 0, flow.Box{Min: corner, Max: [3]int{corner[0] + 3, corner[1] + 3, corner[2] + 3}})
		dx, dy, dz := v[14].X-v[12].X, v[16].Y-v[10].Y, v[22].Z-v[4].Z
		if size := math.Abs(dx) + math.Abs(dy) + math.Abs(dz); !(math.Abs(dx+dy+dz) < 1e-3*size) {
			t.Errorf("at %v the divergence is %g of its terms", corner, (dx+dy+dz)/size)
		}
	}
}

func TestAnalyticFieldsHaveCubicCellsAndAgreeBoxByBox(t *testing.T) {
	for _, field := range flow.AnalyticFields() {
		src := analytic(t, field.Name, [3]int{9, 9, 9})
		grid := src.Header().Grid
		a := grid.Axes
		if cubic := a[0].Spacing == a[1].Spacing && a[0].Spacing == a[2].Spacing; !cubic &&
			!slices.Contains(magneticFields, field.Name) {
			t.Errorf("%s has the axes %+v", field.Name, a)
		}
		box := flow.Box{Min: [3]int{2, 3, grid.Axes[2].N / 2}, Max: [3]int{7, 5, grid.Axes[2].N}}
		part, err := flow.Crop(testfield.Load(t, src), box)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(readBox(t, src, 0, box), readBox(t, part, 0, part.Header().Grid.Box())) {
			t.Errorf("%s: a box differs from the same nodes of the whole", field.Name)
		}
		for _, dims := range [][3]int{{1, 1, 1}, {5, 1, 4}, {4, 5, 1}} {
			thin := analytic(t, field.Name, dims)
			wild := func(v r3.Vector) bool { return !(v.Norm() < 100) }
			if slices.ContainsFunc(readBox(t, thin, 0, thin.Header().Grid.Box()), wild) {
				t.Errorf("%s is not finite on %v nodes", field.Name, dims)
			}
		}
	}
}

func TestAnalyticFieldsHaveTheSameBitsEverywhere(t *testing.T) {
	digest := sha256.New()
	for _, field := range flow.AnalyticFields() {
		src := analytic(t, field.Name, [3]int{40, 37, 35})
		digest.Write(hostmem.Bytes(readBox(t, src, src.Header().Snapshots()/7, src.Header().Grid.Box())))
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)[:8]); got != "1c1e779cba786580" {
		t.Errorf("the digest is %s", got)
	}
}

func TestAnalyticRefusesAndCancels(t *testing.T) {
	_, err := flow.Analytic("storm", [3]int{2, 2, 2})
	wantError(t, err, "there are abc, double-gyre")
	for _, field := range flow.AnalyticFields() {
		for _, n := range []int{0, -4, math.MaxInt} {
			_, err = flow.Analytic(field.Name, [3]int{n, n, n})
			wantError(t, err, "x axis has")
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := flow.Load(ctx, analytic(t, "abc", [3]int{4, 4, 4}), 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func BenchmarkAnalytic(b *testing.B) {
	for _, field := range flow.AnalyticFields() {
		b.Run(field.Name, func(b *testing.B) {
			src := analytic(b, field.Name, [3]int{128, 128, 128})
			box := src.Header().Grid.Box()
			nodes := make([]flow.Node, box.Len())
			b.SetBytes(int64(16 * len(nodes)))
			for b.Loop() {
				if err := src.ReadVectors(b.Context(), 0, box, nodes); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
