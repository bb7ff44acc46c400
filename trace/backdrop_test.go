package trace_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/trace"
)

// patchy returns a field that lacks blocks of nodes, and lone ones.
func patchy(t *testing.T, grid flow.Grid) *flow.Field {
	t.Helper()
	random, width := rand.New(rand.NewPCG(1, 2)), grid.Axes[0].N
	var vectors []float32
	for n := range grid.Box().Len() {
		u := float32(1)
		if (n%width/4+n/width/3)%3 == 0 != (random.IntN(25) == 0) {
			u = float32(math.NaN())
		}
		vectors = append(vectors, u, 0.5, 0)
	}
	field, err := flow.NewField(grid, vectors)
	if err != nil {
		t.Fatal(err)
	}
	return field
}

func TestLandIsWhereProbesFindNoVector(t *testing.T) {
	falling := flow.UniformGrid([3]int{14, 6, 1}, r3.Vector{}, r3.Vector{X: -1, Y: 1, Z: 1})
	falling.Axes[1] = flow.Axis{N: 6, Coords: []float64{9, 7, 6.5, 3, 2, -1}}
	volume := flow.UniformGrid([3]int{13, 6, 4}, r3.Vector{}, r3.Vector{X: 1, Y: -2, Z: 1})
	for _, grid := range []flow.Grid{falling, volume} {
		tracer, err := trace.New(patchy(t, grid), trace.Config{Backend: trace.CPU})
		if err != nil {
			t.Fatal(err)
		}
		defer tracer.Close()
		for i, options := range []trace.Options{
			{}, {Interpolate: trace.InterpolateFaces}, {Periodic: [3]trace.Period{trace.Periodic}},
			{Interpolate: trace.InterpolateFaces, Periodic: [3]trace.Period{trace.Periodic}},
		} {
			text, err := tracer.Backdrop(t.Context(), options, nil, "")
			if err != nil {
				t.Fatal(err)
			}
			found, err := backdrop.Decode(text)
			if err != nil {
				t.Fatal(err)
			}
			land := cmp.Or(found.Land, found.Body)
			points, causes := make([]r3.Vector, land.Len()), land.Causes.Causes()
			for n := range points {
				var coords [3]float64
				rest := n
				for a, count := range land.Dims {
					coords[a], rest = land.Coordinate(a, (float64(rest%count)+0.5)/float64(count)), rest/count
				}
				points[n] = land.Point(&grid, coords)
			}
			_, err = tracer.Probe(t.Context(), trace.Points(points...), options, func(samples []trace.Sample) error {
				for _, s := range samples {
					if math.IsNaN(s.Vector.X) != (causes[s.ID] == backdrop.Missing) {
						return fmt.Errorf("%v has the cause %d and the vector %v", s.Point, causes[s.ID], s.Vector)
					}
				}
				return nil
			})
			if err != nil {
				t.Errorf("%v nodes, case %d: %v", grid.Dims(), i, err)
			}
		}
	}
}
