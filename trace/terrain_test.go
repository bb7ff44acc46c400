package trace_test

import (
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

const metresInDegree = flow.EarthRadius * math.Pi / 180

func depthOfShelf(p r3.Vector) float64 { return 100 + float64(2000*p.X) + float64(500*p.Y) }

// shelf is a tenth of a degree square on the equator, with levels at fixed shares of its depth.
func shelf(v r3.Vector) flow.Source {
	shares := []float64{-1, -0.5, -0.2, 0}
	grid := flow.Grid{LonLat: true, Axes: [3]flow.Axis{
		testfield.Span(11, 0, 10), testfield.Span(6, 0, 5), {N: 4, Coords: []float64{-40, -20, -8, 0}},
	}}
	for n := range 66 {
		grid.Points = append(grid.Points, xyz(float64(n%11)/100, float64(n/11)/50, 0))
	}
	for n := range 4 * 66 {
		grid.Heights = append(grid.Heights, float32(shares[n/66]*depthOfShelf(grid.Points[n%66])))
	}
	return formula(grid, func(r3.Vector, float64) r3.Vector { return v })
}

func TestLinesFollowTheirLevels(t *testing.T) {
	seed := xyz(0.013, 0.011, -40)
	for _, way := range []trace.Interpolation{trace.InterpolateLinear, trace.InterpolateFaces} {
		l := job{source: shelf(xyz(1, 0.5, 0)), seeds: trace.Points(seed), options: trace.Options{
			Interpolate: way, MaxTime: 8000, Attributes: []string{"velocity", "speed"}, Check: trace.CheckAll,
		}}.run(t).lines[0]
		share := seed.Z / depthOfShelf(seed)
		want := xyz(seed.X+8000/metresInDegree, seed.Y+4000/metresInDegree, 0)
		if want.Z = share * depthOfShelf(want); l.lastPoint().Sub(want).Norm() > 0.05 || l.Points[0].Z != seed.Z ||
			math.Abs(l.lastPoint().X-want.X) > 1e-4 {
			t.Errorf("%v: the line runs from %v to %v, and not to %v", way, l.Points[0], l.lastPoint(), want)
		}
		middle := len(l.Points) / 2
		v, w := vectorAt(l.Values[0], middle), share*2250/metresInDegree
		if math.Abs(v.Z/w-1) > 0.02 || math.Abs(l.Values[1][middle]-v.Norm()) > 1e-6 {
			t.Errorf("%v: the velocity is %v and the speed %g; w should be %g", way, v, l.Values[1][middle], w)
		}
	}
}

func TestFlowThroughLevelsIsInMetres(t *testing.T) {
	stop := flow.Plane{Point: xyz(0, 0, -33), Normal: xyz(0, 0, 1)}
	for _, way := range []trace.Interpolation{trace.InterpolateLinear, trace.InterpolateFaces} {
		r := job{
			source: shelf(xyz(0, 0, 0.01)), seeds: trace.Points(xyz(0.08, 0.06, -233), xyz(0.01, 0.02, -133)),
			options: trace.Options{
				Interpolate: way, Normalization: flow.NormalizeOff, StopAt: []*flow.Mesh{stop.Mesh()},
				Section: &flow.Section{Point: xyz(0, 0, -133), Normal: xyz(0, 0, 1)},
			},
		}.run(t)
		l := r.lines[0]
		if len(l.Points) != 3 || math.Abs(l.Points[1].Z+133) > 1e-3 || math.Abs(l.T[1]-1e4) > 1 ||
			l.end().Stop != flow.StopSurface || math.Abs(l.lastPoint().Z+33) > 1e-3 || math.Abs(l.T[2]-2e4) > 2 {
			t.Errorf("%v: the line is %+v", way, l)
		}
		if stop := r.lines[1].end().Stop; stop != flow.StopOutside {
			t.Errorf("%v: a seed under the floor ends as %v", way, stop)
		}
	}
}

func TestSeedsAmongHeights(t *testing.T) {
	surface := trace.List(&flow.SeedList{Points: []r3.Vector{{X: 0.05, Y: 0.03, Z: -7}}, Planar: true})
	r := job{source: shelf(xyz(1, 0, 0)), seeds: trace.Join(surface, trace.Random(3000)), options: trace.Options{
		MaxTime: 1, Last: true,
	}}.run(t)
	if r.Stops[flow.StopOutside] > 0 || r.lines[0].lastPoint().Z != 0 {
		t.Fatalf("the stops are %v, and the seed with no z is at %v", r.Stops, r.lines[0].lastPoint())
	}
	// The eastern half is 275 m deep on average, and the western 175.
	east := meanOf(3000, func(i int) float64 { return math.Floor(r.lines[i+1].lastPoint().X / 0.05001) })
	share := meanOf(3000, func(i int) float64 { p := r.lines[i+1].lastPoint(); return p.Z / depthOfShelf(p) })
	if math.Abs(east-275.0/450) > 0.03 || math.Abs(share+0.5) > 0.02 {
		t.Errorf("%g of the seeds lie in the east, and their mean level is %g", east, share)
	}
}

// Where the water only rises, all at one speed, nothing is stretched, however the levels slope.
func TestFTLEAmongHeights(t *testing.T) {
	for _, dims := range [][3]int{{}, {6, 6, 8}} {
		ftle := tracedFTLE(t, shelf(xyz(0, 0, 0.01)), dims, 500)
		if int(ftle.Missing) > len(ftle.Values)*3/4 {
			t.Errorf("%v: %d of %d nodes have no value", dims, ftle.Missing, len(ftle.Values))
		}
		for node, value := range ftle.Values {
			if math.Abs(float64(value))*500 > 1e-3 {
				t.Fatalf("%v: node %d has %g", dims, node, value)
			}
		}
	}
}

func TestWhatTerrainRefuses(t *testing.T) {
	for want, options := range map[string]trace.Options{
		"vorticity":       {Attributes: []string{"vorticity"}},
		"twist":           mapping(trace.Options{}, "map:twist"),
		"cannot be perio": {Periodic: [3]trace.Period{2: trace.Periodic}},
	} {
		_, err := job{source: shelf(xyz(1, 0, 0)), seeds: trace.Random(1), options: options}.try(t.Context(), plainGo)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "terrain") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
