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

// last returns the end of one seed's line.
func last(t *testing.T, source flow.Source, seed r3.Vector, options trace.Options) (line, []string) {
	t.Helper()
	options.Last, options.Wide, options.Check = true, true, trace.CheckAll
	r := job{source: source, seeds: trace.Points(seed), options: options}.run(t)
	return r.lines[0], r.Warnings
}

func TestARigidTurnStaysRigidBetweenTheFirstNodesAndAPole(t *testing.T) {
	span, circle := testfield.Span, testfield.Span(32, 0, 2*math.Pi*31/32)
	equalAreas := flow.Axis{N: 60}
	for j := range equalAreas.N {
		equalAreas.Coords = append(equalAreas.Coords, math.Acos(1-(float64(j)+0.5)/30))
	}
	for name, c := range map[string]struct {
		grid flow.Grid
		seed r3.Vector
		phi  int
	}{
		"cylindrical": {
			testfield.Polar(flow.Cylindrical, span(10, 0.1, 1.9), circle, span(2, 0, 1)),
			xyz(0.01, 0, 0), 1,
		},
		"spherical": {
			testfield.Polar(flow.Spherical, span(2, 1, 2), span(60, math.Pi/120, math.Pi*119/120), circle),
			xyz(1.5, 3.135, 0), 2,
		},
		"equal areas": {testfield.Polar(flow.Spherical, span(2, 1, 2), equalAreas, circle), xyz(1.5, 0.1, 0), 2},
		"lon/lat":     {unitGlobe(span(180, -89.5, 89.5)), xyz(0, 89.9, 0), 0},
	} {
		l, _ := last(t, native(c.grid, eddy), c.seed, trace.Options{MaxTime: 1, Attributes: []string{"vorticity"}})
		angle := [3]float64{l.lastPoint().X * math.Pi / 180, l.lastPoint().Y, l.lastPoint().Z}[c.phi]
		if math.Abs(angle-1) > 0.02 || math.Abs(vectorAt(l.Values[0], 0).Norm()-2) > 0.05 {
			t.Errorf("%s: the line ends at %v as %+v, with the vorticity %v", name, l.lastPoint(), l.end(), l.Values[0])
		}
	}
}

func TestLinesLeaveAStretchedWedgeAtAGlancingAngle(t *testing.T) {
	grid := testfield.Polar(flow.Spherical,
		testfield.Stretched(101, 1, 30, 1.08), testfield.Span(11, 1, 2), testfield.Span(11, 0, 1))
	source := formula(grid, func(r3.Vector, float64) r3.Vector { return xyz(1, 0.03, 0) })
	l, _ := last(t, source, xyz(15, 1.995, 0.5), trace.Options{})
	if l.end().Face != flow.FaceYMax || math.Abs(l.lastPoint().X-15*math.Exp(0.005/0.03)) > 1e-3 {
		t.Errorf("the line ends at %v as %+v", l.lastPoint(), l.end())
	}
}

func TestLinesCloseByTrueLengths(t *testing.T) {
	options := trace.Options{StopClosed: true, Steps: 4000, Attributes: []string{"length"}}
	globe := testfield.Load(t, native(unitGlobe(testfield.Span(181, -90, 90)), tumble))
	for _, longitude := range []float64{90, 89.9, 90.3} {
		l, _ := last(t, globe, xyz(longitude, 60, 0), options)
		if l.end().Stop != flow.StopClosed || math.Abs(l.Values[0][0]-2*math.Pi) > 0.01 {
			t.Errorf("over the poles, a line ends as %+v after %v", l.end(), l.Values[0])
		}
	}
	helix := native(finePipe(180), func(p r3.Vector, _ float64) r3.Vector { return xyz(-p.Y, p.X, 0.01) })
	if l, _ := last(t, helix, xyz(1, 0, 0), options); l.end().Stop != flow.StopSteps {
		t.Errorf("a helix ends as %+v", l.end())
	}
}

func TestGridsThatOverlapThemselvesWrap(t *testing.T) {
	for halo := range 3 {
		nodes := 25 + halo
		ring := testfield.Curvilinear([3]int{nodes, 6, 2}, func(at r3.Vector) r3.Vector {
			return testfield.Ring(xyz(at.X*float64(nodes-1)/24, at.Y, at.Z))
		})
		l, warnings := last(t, formula(ring, eddy), xyz(4, 0.3, 0), trace.Options{MaxTime: 4 * math.Pi})
		if !(l.lastPoint().Distance(xyz(4, 0.3, 0)) < 2e-3) || warnings != nil {
			t.Errorf("a halo of %d: the line ends at %v as %v; warnings: %q", halo, l.lastPoint(), l.end(), warnings)
		}
		band := unitGlobe(testfield.Span(3, -2, 2))
		band.Axes[0] = testfield.Span(181+halo, 0, float64(360+2*halo))
		plain := band
		for node := range 3 * band.Axes[0].N {
			band.Points = append(band.Points, plain.Position(node%band.Axes[0].N, node/band.Axes[0].N, 0))
		}
		east := formula(band, func(r3.Vector, float64) r3.Vector { return xyz(1, 0, 0) })
		l, _ = last(t, east, xyz(90, 0, 0), trace.Options{MaxTime: 2 * math.Pi})
		if math.Abs(l.lastPoint().X-90) > 0.01 {
			t.Errorf("with a halo of %d, a map's line ends at %v as %v", halo, l.lastPoint(), l.end())
		}
	}
}

func TestRoundingOnAPolarGridIsWarnedOf(t *testing.T) {
	creep := formula(testfield.WarpedGrids()["pipe"], func(r3.Vector, float64) r3.Vector { return xyz(1e-6, 0, 0) })
	_, warnings := last(t, creep, xyz(6.7, 0, 0), trace.Options{MaxTime: 1e3, Step: trace.Step{Size: 0.02}})
	if !strings.Contains(strings.Join(warnings, ""), "rounding") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestLocalStepsFollowAVortexInCellsFarFinerThanMost(t *testing.T) {
	const fine = 1.0 / 3125
	along := func(at float64) (x float64) {
		for i := range int(math.Round(math.Abs(58*at - 29))) {
			x += min(1, fine*math.Pow(5, float64(max(i-1, 0))))
		}
		return math.Copysign(x, at-0.5)
	}
	grid := testfield.Curvilinear([3]int{59, 59, 1}, func(at r3.Vector) r3.Vector {
		return xyz(along(at.X)+along(at.Y)/10, along(at.Y), 0)
	})
	vortex := formula(grid, func(p r3.Vector, _ float64) r3.Vector { return eddy(p, 0).Mul(1 / max(p.Norm(), 4*fine)) })
	l, _ := last(t, vortex, xyz(fine/20, 0, 0), trace.Options{MaxTime: 80 * fine})
	if got := l.lastPoint().Mul(20 / fine); !(got.Distance(xyz(math.Cos(20), math.Sin(20), 0)) < 0.01) {
		t.Errorf("the line ends at %v radii", got)
	}
}

func TestRK45PassesBesideACollapsedAxis(t *testing.T) {
	pipe := testfield.Curvilinear([3]int{9, 33, 2}, func(at r3.Vector) r3.Vector {
		sin, cos := math.Sincos(2 * math.Pi * at.Y)
		return xyz(at.X*cos, at.X*sin, at.Z)
	})
	wind := formula(pipe, func(r3.Vector, float64) r3.Vector { return xyz(1, 0, 0) })
	for method, options := range methods {
		if l, _ := last(t, wind, xyz(-0.5, 1e-3, 0.5), options); options.Step.Size == 0 && l.lastPoint().X < 0.99 {
			t.Errorf("%s: the line ends at %v as %+v", method, l.lastPoint(), l.end())
		}
	}
}

func TestAVerySlowFieldOnAPolarGrid(t *testing.T) {
	slow := formula(finePipe(16), func(r3.Vector, float64) r3.Vector { return xyz(0, 0, 1e-32) })
	if l, _ := last(t, slow, xyz(1, 0, 0), trace.Options{MaxTime: 2e32}); math.Abs(l.lastPoint().Z-2) > 1e-5 {
		t.Errorf("the line ends at %v", l.lastPoint())
	}
}
