package trace_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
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
		"across the seam":  {globe, slab(-10, 10), 300, 350, flow.StopSurface, false},
		"west of the seam": {globe, slab(-10, 10), 355, 355, flow.StopMasked, false},
		"east of the seam": {globe, slab(350, 370), 5, 5, flow.StopMasked, false},
		"in a region":      {region, slab(-50, -40), 301, 310, flow.StopSurface, false},
		"the long way":     {globe, slab(-170, 170), 0, 0, flow.StopMasked, true},
	} {
		options := trace.Options{Solids: meshes(c.solid), Last: true}
		r := job{source: steady(c.grid, east), seeds: trace.Points(xyz(c.seed, 1, 0)), options: options}.run(t)
		wantEnd(t, r.lines[0], c.stop, xyz(c.end, 1, 0), 1e-4)
		if warned(r, "the long way round") != c.wantsTheLongWay {
			t.Errorf("%s: the warnings are %q", name, r.Warnings)
		}
	}
}

// planet has levels from 0 to 2000 m, and a halo of longitudes.
func planet() flow.Grid {
	grid := flow.UniformGrid([3]int{41, 19, 3}, xyz(20, 90, 0), xyz(10, -10, 1000))
	grid.LonLat = true
	return grid
}

// arc returns the metres between two places.
func arc(a, b r3.Vector) float64 {
	return testfield.Up(a).Angle(testfield.Up(b)).Radians() * flow.EarthRadius
}

func TestSeedsAreEvenInTrueSpace(t *testing.T) {
	const count = 8000
	sin := func(degrees float64) float64 { return math.Sin(degrees * math.Pi / 180) }
	km := box()
	km.Axes[0].Unit, km.Axes[1].Unit = 1000, 1000
	for name, c := range map[string]struct {
		grid  flow.Grid
		seeds trace.Seeds
		share func(r3.Vector) float64 // must be uniform from 0 to 1
	}{
		"latitudes":  {planet(), trace.Random(count), func(p r3.Vector) float64 { return (sin(p.Y) + 1) / 2 }},
		"longitudes": {planet(), trace.Random(count), func(p r3.Vector) float64 { return (p.X - 20) / 360 }},
		"a seam": {
			band(flow.Axis{N: 4, Spacing: 90}), trace.Random(count), func(p r3.Vector) float64 { return p.X / 360 },
		},
		"a box": {
			planet(), trace.Random(count).Within(xyz(30, 95, 0), xyz(40, 30, 0)),
			func(p r3.Vector) float64 { return 2*sin(p.Y) - 1 },
		},
		"a disk over the pole": {
			planet(), trace.Disk(xyz(50, 88, 0), xyz(0, 0, 1), 5e5, count).TrueRadius(),
			func(p r3.Vector) float64 { return math.Pow(arc(p, xyz(50, 88, 0))/5e5, 2) },
		},
		"a ball": {
			planet(), trace.Sphere(xyz(50, -60, 1000), 900, count).TrueRadius(),
			func(p r3.Vector) float64 { return math.Pow(math.Hypot(arc(p, xyz(50, -60, 0)), p.Z-1000)/900, 3) },
		},
		"a ball in km and m": {
			km, trace.Sphere(xyz(0, 0, 0), 0.005, count).TrueRadius(),
			func(p r3.Vector) float64 { return math.Pow(xyz(1000*p.X, 1000*p.Y, p.Z).Norm()/5, 3) },
		},
	} {
		var shares []float64
		for _, point := range pointsOf(t, c.grid, c.seeds, trace.Options{}) {
			shares = append(shares, c.share(point))
		}
		slices.Sort(shares)
		for i, share := range shares { // Kolmogorov's test
			if !(math.Abs(share-float64(i)/count) < 2/math.Sqrt(count)) || share > 1+1e-6 {
				t.Fatalf("%s: seed %d of %d in order has the share %g", name, i, count, share)
			}
		}
	}
}

func TestFluxIsThroughTrueAreas(t *testing.T) {
	const count, degree = 20_000, metresPerDegree
	km, at, up := box(), xyz(50, 60, 1000), xyz(0, 0, 1)
	km.Axes[0].Unit, km.Axes[1].Unit = 1000, 1000
	lid := testmesh.Quad("lid", xyz(30, 30, 1000), xyz(10, 0, 0), xyz(0, 60, 0))
	dome := 2 * math.Pi * flow.EarthRadius * flow.EarthRadius * (1 - math.Cos(3e6/flow.EarthRadius))
	for name, c := range map[string]struct {
		grid  flow.Grid
		seeds trace.Seeds
		want  float64
	}{
		"degrees":          {planet(), trace.Disk(at, up, 1, count), 3 * math.Pi * degree * degree / 2},
		"degrees by m":     {planet(), trace.Disk(at, xyz(1, 0, 0), 2, count), math.Pi * 4 * degree},
		"a parallel":       {planet(), trace.Disk(at, xyz(0, 1, 0), 2, count), 2 * math.Pi * 4 * degree / 2},
		"a true section":   {planet(), trace.Disk(at, xyz(0, 1, 0), 500, count).TrueRadius(), 2 * math.Pi * 25e4},
		"a true cap":       {planet(), trace.Disk(at, up, 3e6, count).TrueRadius(), 3 * dome},
		"a mesh":           {planet(), trace.Surface(lid, count), 3 * 10 * degree * flow.EarthRadius / 2},
		"km by m":          {km, trace.Disk(xyz(0, 0, 0), xyz(1, 0, 0), 2, count), math.Pi * 4000},
		"true in km and m": {km, trace.Disk(xyz(0, 0, 0), xyz(1, 0, 0), 0.002, count).TrueRadius(), math.Pi * 4},
	} {
		source := steady(c.grid, func(r3.Vector) r3.Vector { return xyz(1, 2, 3) })
		r := job{source: source, seeds: c.seeds, options: trace.Options{Steps: trace.NoSteps, Last: true}}.run(t)
		wantNear(t, name, r.Fates[0].Flux/c.want, 1, 0.005)
	}
	pressure := job{source: steady(region(), east), seeds: trace.Sphere(at, 1, 1).TrueRadius()}
	if _, err := pressure.try(t.Context(), fastestCPU); !errors.Is(err, trace.ErrOption) {
		t.Errorf("a ball of a length along pressure gives %v", err)
	}
}
