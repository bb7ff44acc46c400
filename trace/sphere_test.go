package trace_test

import (
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

// band returns a lon/lat grid with these longitudes, which leaves out the poles.
func band(longitudes flow.Axis) flow.Grid {
	return flow.Grid{Axes: [3]flow.Axis{longitudes, {N: 15, Origin: -70, Spacing: 10}, {N: 1}}, LonLat: true}
}

func TestAPlanetHasItsOwnRadius(t *testing.T) {
	const radius, time = 3389500, 1e6
	mars := band(flow.Axis{N: 36, Spacing: 10})
	mars.Radius = radius
	field, seed := steady(mars, east), xyz(0, 60, 0)
	cropped, err := flow.Crop(field, flow.Box{Max: [3]int{9, 15, 1}})
	if err != nil {
		t.Fatal(err)
	}
	options := trace.Options{MaxTime: time, Last: true, Attributes: []string{"length", "vorticity"}}
	got := job{source: cropped, seeds: trace.Points(seed), options: options}.run(t).lines[0]
	want := 2 * time / (radius * math.Pi / 180)
	wantNear(t, "the longitude", got.lastPoint().X, want, 1e-4)
	wantNear(t, "the length", got.Values[0][0], time, 1)
	wantNear(t, "the vorticity times the radius", got.Values[1][2]*radius, math.Sqrt(3), 1e-5)

	reference := kernels.Reference{Normalization: flow.NormalizeOff, Step: time, Steps: 1}
	ends, err := reference.Trace(t.Context(), testfield.Load(t, field), []r3.Vector{seed})
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "the reference's longitude", ends[0].Point.X, want, 1e-9)

	for _, mars.Radius = range []float64{-1, math.NaN(), math.Inf(1)} {
		if mars.Validate() == nil {
			t.Errorf("a radius of %g is valid", mars.Radius)
		}
	}
}

func TestMeshesTakeEitherConventionOfLongitude(t *testing.T) {
	globe, region := band(flow.Axis{N: 36, Spacing: 10}), band(flow.Axis{N: 7, Origin: 300, Spacing: 5})
	for name, c := range map[string]struct {
		grid            flow.Grid
		solid           *flow.Mesh
		seed, end       float64
		stop            flow.Stop
		wantsTheLongWay bool
	}{
		"across the seam":    {globe, slab(-10, 10), 300, 350, flow.StopSurface, false},
		"west of the seam":   {globe, slab(-10, 10), 355, 355, flow.StopMasked, false},
		"east of the seam":   {globe, slab(350, 370), 5, 5, flow.StopMasked, false},
		"in a region":        {region, slab(-50, -40), 301, 310, flow.StopSurface, false},
		"from 170 to 190 so": {globe, slab(-170, 170), 0, 0, flow.StopMasked, true},
	} {
		options := trace.Options{Solids: meshes(c.solid), Last: true}
		r := job{source: steady(c.grid, east), seeds: trace.Points(xyz(c.seed, 1, 0)), options: options}.run(t)
		wantEnd(t, r.lines[0], c.stop, xyz(c.end, 1, 0), 1e-4)
		if warned(r, "the long way round") != c.wantsTheLongWay {
			t.Errorf("%s: the warnings are %q", name, r.Warnings)
		}
	}
}
