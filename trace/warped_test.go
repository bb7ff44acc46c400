package trace_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

// native returns a Cartesian formula on a grid of any kind.
func native(grid flow.Grid, vector func(r3.Vector, float64) r3.Vector, times ...float64) testfield.Formula {
	return formula(grid, testfield.Native(grid, vector), times...)
}

// inSpace returns where a point of a grid's world lies, on the unit sphere if the grid is lon/lat.
func inSpace(grid flow.Grid, point r3.Vector) r3.Vector {
	if grid.LonLat {
		_, _, up := curvilinear.Compass(point)
		return up
	}
	return grid.Coordinates.ToCartesian(point)
}

func inWorld(grid flow.Grid, places ...r3.Vector) trace.Seeds {
	points := make([]r3.Vector, len(places))
	for i, place := range places {
		if points[i] = grid.Coordinates.FromCartesian(place); grid.LonLat {
			points[i] = curvilinear.LonLat(place)
		}
	}
	return trace.Points(points...)
}

// tumble turns about the x axis at a radian in unit time, and so over both poles.
func tumble(p r3.Vector, _ float64) r3.Vector { return xyz(0, -p.Z, p.Y) }

func tumbled(p r3.Vector, angle float64) r3.Vector {
	sin, cos := math.Sincos(angle)
	return xyz(p.X, cos*p.Y-sin*p.Z, sin*p.Y+cos*p.Z)
}

func fineShell(n int) flow.Grid {
	return testfield.Polar(flow.Spherical,
		testfield.Stretched(9, 1, 3, 1.1), testfield.Span(n+1, 0, math.Pi), testfield.Span(2*n+1, 0, 2*math.Pi))
}

func finePipe(n int) flow.Grid {
	return testfield.Polar(flow.Cylindrical,
		testfield.Span(9, 0, 3), testfield.Span(2*n+1, 0, 2*math.Pi), testfield.Span(9, -3, 3))
}

func unitGlobe(latitudes flow.Axis) flow.Grid {
	axes := [3]flow.Axis{testfield.Span(360, 0, 359), latitudes, testfield.Span(1, 0, 0)}
	return flow.Grid{Axes: axes, LonLat: true, Radius: 1}
}

var methods = map[string]trace.Options{
	"rk4": {}, "rk45": {Method: trace.RK45}, "rk4 with a fixed step": {Step: trace.Step{Size: 0.003}},
}

// What is left is the error of sampling, which is of second order in the angles' spacing.
func TestLinesPassPolesAndAxes(t *testing.T) {
	centred := fineShell(180)
	centred.Axes[1] = testfield.Span(180, math.Pi*359/360, math.Pi/360)
	for name, c := range map[string]struct {
		grid   flow.Grid
		within float64
	}{
		"spherical": {fineShell(180), 4e-4}, "spherical, no node on the pole": {centred, 4e-4},
		"cylindrical":                  {finePipe(180), 4e-4},
		"lon/lat":                      {unitGlobe(testfield.Span(181, 90, -90)), 2e-4},
		"lon/lat, no node on the pole": {unitGlobe(testfield.Span(180, -89.5, 89.5)), 2e-4},
	} {
		places := []r3.Vector{xyz(0, 0, 2), xyz(0, 0, -2), xyz(0, 2, 0)}
		for _, miss := range []float64{1e-9, 1e-5, 1e-3, 0.02, 0.1, 1} {
			places = append(places, xyz(miss, 1, 1.5), xyz(-miss, -1.7, -0.4))
		}
		source := testfield.Load(t, native(c.grid, tumble))
		for method, options := range methods {
			options.MaxTime, options.Last, options.Wide = 4, true, true
			r := job{source: source, seeds: inWorld(c.grid, places...), options: options}.run(t)
			worst := 0.0
			for i, l := range r.lines {
				want := tumbled(places[i], 4)
				if c.grid.LonLat {
					want = want.Normalize()
				}
				if worst = max(worst, inSpace(c.grid, l.lastPoint()).Distance(want)); l.end().Stop != flow.StopTime {
					t.Errorf("%s, %s: the line from %v ends as %v", name, method, places[i], l.end().Stop)
				}
			}
			if t.Logf("%s, %s: within %.2g", name, method, worst); !(worst < c.within) || r.Warnings != nil {
				t.Errorf("%s, %s: an end is off by %g; warnings: %q", name, method, worst, r.Warnings)
			}
		}
	}
}

func TestAMapIsTracedOnTheSphere(t *testing.T) {
	grid := testfield.Stereographic(101, 91, testfield.Span(1, 0, 0))
	grid.Radius = 1
	places := []r3.Vector{xyz(0, 0.3, 1), xyz(1e-4, 0.4, 1), xyz(-0.2, 0.3, 1), xyz(0.3, 0.35, 1)}
	for method, options := range methods {
		options.MaxTime, options.Last, options.Wide = 0.6, true, true
		options.Attributes = []string{"velocity", "vorticity", "length"}
		r := job{source: native(grid, tumble), seeds: inWorld(grid, places...), options: options}.run(t)
		for i, l := range r.lines {
			want := tumbled(places[i].Normalize(), 0.6)
			east, north, got := curvilinear.Compass(l.lastPoint())
			v, values := tumble(want, 0), slices.Concat(l.Values...)
			t.Logf("%s: within %.2g", method, got.Distance(want))
			if !(got.Distance(want) < 2e-5) || math.Abs(values[6]-0.6*v.Norm()) > 2e-5 {
				t.Errorf("%s: line %d ends at %v after %g, want %v", method, i, got, values[6], want)
			}
			off := xyz(values[0]-v.Dot(east), values[1]-v.Dot(north), 0)
			if off.Norm() > 1e-4 || math.Abs(values[5]-2*want.X) > 0.01 {
				t.Errorf("%s: at %v the velocity and the vorticity are %v", method, l.lastPoint(), values[:6])
			}
		}
	}
}

// The map's own equator is a meridian. It has no node on its last longitude, and goes round all the same.
func TestARotatedGlobeWraps(t *testing.T) {
	grid := unitGlobe(testfield.Span(181, -90, 90))
	for j := range 181 {
		for i := range 360 {
			_, _, up := curvilinear.Compass(xyz(float64(i), float64(j-90), 0))
			grid.Points = append(grid.Points, curvilinear.LonLat(xyz(up.Z, up.X, up.Y)))
		}
	}
	spin := formula(grid, func(p r3.Vector, _ float64) r3.Vector {
		return xyz(tumble(inSpace(grid, p), 0).Norm(), 0, 0)
	})
	places := []r3.Vector{xyz(0, 1, -0.005), xyz(0.5, -1, 0.3), xyz(-3, 0, 1)}
	r := job{source: spin, seeds: inWorld(grid, places...), options: trace.Options{MaxTime: 8, Last: true}}.run(t)
	for i, l := range r.lines {
		if got, want := inSpace(grid, l.lastPoint()), tumbled(places[i].Normalize(), 8); !(got.Distance(want) < 3e-4) {
			t.Errorf("line %d ends at %v as %v, want %v", i, got, l.end().Stop, want)
		}
	}
}

// A linear field is trilinear in any cell, so the only error is the step's.
func TestCurvilinearGridsKeepALinearField(t *testing.T) {
	far := xyz(5e6, -4e6, 300)
	for name, c := range map[string]struct {
		place  func(r3.Vector) r3.Vector
		centre r3.Vector
	}{
		"wavy": {place: testfield.Wavy}, "a left-handed O-grid": {place: testfield.Ring},
		"far from the origin": {func(at r3.Vector) r3.Vector { return testfield.Wavy(at).Add(far) }, far},
		"thin and bent": {place: func(at r3.Vector) r3.Vector {
			height := math.Sinh(12*at.Z-6)/30 + 0.02*math.Sin(6*math.Pi*at.X)
			return testfield.Ring(xyz(at.X, at.Y, 0.5)).Add(xyz(0, 0, height))
		}},
	} {
		grid := testfield.Curvilinear([3]int{33, 21, 30}, c.place)
		helix := func(p r3.Vector, _ float64) r3.Vector { p = p.Sub(c.centre); return xyz(-p.Y, p.X, 0.2) }
		var places []r3.Vector
		for i := range 40 {
			sin, cos := math.Sincos(float64(i))
			places = append(places, xyz(cos, sin, 0).Mul(2.5+float64(i)/12).Add(xyz(0, 0, -1)).Add(c.centre))
		}
		for method, options := range methods {
			options.MaxTime, options.Last, options.Wide, options.Steps = 9, true, true, 100000
			options.Attributes = []string{"vorticity"}
			worst := 0.0
			r := job{source: formula(grid, helix), seeds: trace.Points(places...), options: options}.run(t)
			for i, l := range r.lines {
				from := places[i].Sub(c.centre)
				want := xyz(from.X*math.Cos(9)-from.Y*math.Sin(9), from.X*math.Sin(9)+from.Y*math.Cos(9), 0.8)
				worst = max(worst, l.lastPoint().Sub(c.centre).Distance(want))
				curl := vectorAt(l.Values[0], 0)
				if l.end().Stop != flow.StopTime || curl.Distance(xyz(0, 0, 2)) > 1e-3 {
					t.Errorf("%s, %s: line %d ends as %v, with the vorticity %v", name, method, i, l.end().Stop, curl)
				}
			}
			if t.Logf("%s, %s: within %.2g", name, method, worst); !(worst < 1e-3) {
				t.Errorf("%s, %s: an end is off by %g", name, method, worst)
			}
		}
	}
}

func TestVorticityOnPolarGrids(t *testing.T) {
	for name, grid := range map[string]flow.Grid{"spherical": fineShell(360), "cylindrical": finePipe(360)} {
		options := trace.Options{MaxTime: 1, Every: 50, Wide: true, Attributes: []string{"vorticity", "cartesian"}}
		seeds := inWorld(grid, xyz(1, -1.5, -0.3), xyz(9, 0, 0))
		lines := job{source: native(grid, tumble), seeds: seeds, options: options}.run(t).lines
		l := lines[0]
		if outside := lines[1].Values[1]; !math.IsNaN(outside[0]) {
			t.Errorf("%s: a seed outside has the Cartesian place %v", name, outside)
		}
		for p, point := range l.Points {
			basis, curl, place := grid.Coordinates.Basis(point), l.Values[0][3*p:], l.Values[1][3*p:]
			got := basis[0].Mul(curl[0]).Add(basis[1].Mul(curl[1])).Add(basis[2].Mul(curl[2]))
			if !(got.Distance(xyz(2, 0, 0)) < 0.03) || vectorAt(place, 0).Distance(inSpace(grid, point)) > 1e-7 {
				t.Errorf("%s: at %v the vorticity is %v, and the Cartesian place %v", name, point, got, place[:3])
			}
		}
	}
}

func TestAStepIsAPartOfTheLinesOwnCell(t *testing.T) {
	radii := testfield.Stretched(41, 1, 100, 1.15)
	grids := map[string]flow.Grid{
		"spherical": testfield.Polar(flow.Spherical, radii, testfield.Span(5, 1, 2), testfield.Span(5, -1, 1)),
		"curvilinear": testfield.Curvilinear([3]int{41, 3, 3}, func(at r3.Vector) r3.Vector {
			return xyz(1, 2*at.Y-1, 2*at.Z-1).Mul(radii.Coords[int(math.Round(40*at.X))])
		}),
	}
	for name, grid := range grids {
		for _, mode := range []flow.Normalization{flow.NormalizeSamples, flow.NormalizeOff} {
			for _, cells := range []float64{0.25, 0.05} {
				options := trace.Options{Last: true, Normalization: mode, Step: trace.Step{Size: cells, Cells: true}}
				outward := native(grid, func(p r3.Vector, _ float64) r3.Vector { return p.Mul(1e7) })
				end := job{source: outward, seeds: inWorld(grid, xyz(1, 0, 0)), options: options}.run(t).lines[0].end()
				if steps := float64(end.Steps) * cells / 40; end.Face != flow.FaceXMax || steps < 0.95 || steps > 1.05 {
					t.Errorf("%s, %v: steps of %g cell cross 40 cells as %+v", name, mode, cells, end)
				}
			}
		}
	}
}

// Judged by its speed alone, the step beside a saddle would last for ever.
func TestLocalStepsKeepTimeBesideASaddle(t *testing.T) {
	grid := testfield.WarpedGrids()["wavy"]
	saddle := func(p r3.Vector, _ float64) r3.Vector { return xyz(p.X, -p.Y, 0) }
	l := job{
		source: formula(grid, saddle), seeds: trace.Points(xyz(1e-3, 1e-3, 0)),
		options: trace.Options{MaxTime: 8, Last: true},
	}.run(t).lines[0]
	if want := 1e-3 * math.Exp(8); math.Abs(l.lastPoint().X/want-1) > 2e-3 || l.end().Steps > 100 {
		t.Errorf("the line ends at %v after %d steps, want x = %g", l.lastPoint(), l.end().Steps, want)
	}
}

func TestAPathlineThatStartsAtRestOnAWarpedGrid(t *testing.T) {
	for _, name := range []string{"wavy", "shell"} {
		grid := testfield.WarpedGrids()[name]
		spinUp := func(p r3.Vector, time float64) r3.Vector { return eddy(p, 0).Mul(time) }
		l := job{
			source: native(grid, spinUp, 0, 4), seeds: inWorld(grid, xyz(4, 0, 0)),
			options: trace.Options{Pathlines: true, Last: true},
		}.run(t).lines[0]
		if got := inSpace(grid, l.lastPoint()); !(got.Distance(xyz(math.Cos(8), math.Sin(8), 0).Mul(4)) < 1e-3) {
			t.Errorf("%s: the line ends at %v as %+v", name, got, l.end())
		}
	}
}

func TestLinesSlideAlongCurvedWalls(t *testing.T) {
	grid := testfield.WarpedGrids()["wedge"]
	for method, options := range methods {
		options.Periodic[1], options.MaxLength, options.Steps, options.Last = trace.Periodic, 30, 100000, true
		for _, l := range (job{
			source: native(grid, eddy), seeds: trace.Points(xyz(2, 0, 0), xyz(8, 1, 8)), options: options,
		}).run(t).lines {
			if l.end().Stop != flow.StopLength {
				t.Errorf("%s: a line along the wall ends at %v as %+v", method, l.lastPoint(), l.end())
			}
		}
	}
}

func TestLinesEndOnCurvedFacesAndAtFolds(t *testing.T) {
	wind := func(r3.Vector, float64) r3.Vector { return xyz(1, 0.1, 0.05) }
	for _, name := range []string{"wavy", "ring", "folded"} {
		grid := testfield.WarpedGrids()[name]
		locator := curvilinear.NewLocator(curvilinear.Grid{Dims: grid.Dims(), Points: grid.Points})
		seeds := trace.Random(300).Within(xyz(-6, -5, -5), xyz(-4, 5, 5))
		for method, options := range methods {
			options.Wide, options.Steps, options.Every = true, 100000, 100000
			r := job{source: formula(grid, wind), seeds: seeds, options: options}.run(t)
			for _, l := range r.lines {
				way := l.lastPoint().Sub(l.Points[0])
				if off := way.Cross(wind(way, 0)).Norm(); !(off < 2e-3) {
					t.Fatalf("%s, %s: the line from %v ends %g off, as %+v", name, method, l.Points[0], off, l.end())
				}
				if _, on := locator.Locate(l.lastPoint()); l.end().Stop == flow.StopBoundary {
					_, past := locator.Locate(l.lastPoint().Add(wind(way, 0).Mul(0.05)))
					if !on || past && name == "wavy" {
						t.Fatalf("%s, %s: %v is on no face", name, method, l.lastPoint())
					}
				}
			}
			folded := r.Stops[flow.StopFolded]
			if name == "folded" && folded < 100 || name != "folded" && folded > 0 || r.Stops[flow.StopSteps] > 0 {
				t.Errorf("%s, %s: the lines end as %v", name, method, r.Stops)
			}
		}
	}
}

func TestClosedLinesOnWarpedGrids(t *testing.T) {
	for _, name := range []string{"shell", "pipe", "disk", "wavy", "ring"} {
		grid := testfield.WarpedGrids()[name]
		options := trace.Options{StopClosed: true, Last: true, Attributes: []string{"length"}}
		l := job{source: native(grid, eddy), seeds: inWorld(grid, xyz(3, 4, 1)), options: options}.run(t).lines[0]
		if l.end().Stop != flow.StopClosed || math.Abs(l.Values[0][0]/(10*math.Pi)-1) > 0.01 {
			t.Errorf("%s: the line ends as %+v after %g", name, l.end(), l.Values[0])
		}
	}
}

func TestSeedsPastAPoleAreOutside(t *testing.T) {
	grid := testfield.WarpedGrids()["ball"]
	seeds := trace.Points(xyz(4, -0.05, 0), xyz(4, 3.2, 0), xyz(-0.2, 1, 0), xyz(4, 3.1416, 0), xyz(0, 0, 0))
	r := job{source: native(grid, churn), seeds: seeds, options: trace.Options{Steps: 3, Last: true}}.run(t)
	if r.Stops[flow.StopOutside] != 3 || r.Stops[flow.StopSteps] != 2 {
		t.Errorf("the lines end as %v", r.Stops)
	}
}

func TestWhatAWarpedGridCannotDoIsSaid(t *testing.T) {
	grids := testfield.WarpedGrids()
	gap := testfield.Curvilinear([3]int{24, 4, 3}, func(at r3.Vector) r3.Vector {
		return testfield.Ring(xyz(at.X*23/24, at.Y, at.Z))
	})
	wake := testfield.Curvilinear([3]int{21, 5, 1}, func(at r3.Vector) r3.Vector {
		root := complex(4*at.X-2, at.Y)
		return xyz(real(root*root), imag(root*root), 0)
	})
	thin := testfield.Curvilinear([3]int{25, 5, 1}, func(at r3.Vector) r3.Vector {
		return testfield.Ring(xyz(at.X, math.Pow(at.Y, 12), 0))
	})
	repeating := grids["wavy"]
	repeating.Axes[1].Periodic = true
	for want, c := range map[string]struct {
		grid     flow.Grid
		periodic [3]trace.Period
	}{
		"it is the colatitude":    {grids["shell"], [3]trace.Period{1: trace.Periodic}},
		"it is the radius":        {grids["pipe"], [3]trace.Period{0: trace.Periodic}},
		"z cannot be periodic":    {grids["ring"], [3]trace.Period{2: trace.Periodic}},
		"y cannot be periodic":    {grid: repeating},
		"-periodic x closes it":   {grid: gap},
		"the face y- folds back":  {grid: wake},
		"of their thinnest cells": {grid: thin},
	} {
		j := job{source: native(c.grid, eddy), seeds: trace.Grid(2, 2, 1), options: trace.Options{Periodic: c.periodic}}
		r, err := j.try(t.Context(), fastestCPU)
		if said := fmt.Sprint(err, r.Summary); !strings.Contains(said, want) {
			t.Errorf("got %.300s, want %q", said, want)
		}
	}
	options := trace.Options{Periodic: [3]trace.Period{trace.Periodic}, MaxTime: 7, Last: true}
	r := job{source: formula(gap, eddy), seeds: trace.Points(xyz(4, -0.5, 0)), options: options}.run(t)
	if want := xyz(4*math.Cos(7)+math.Sin(7)/2, 4*math.Sin(7)-math.Cos(7)/2, 0); r.Warnings != nil ||
		!(r.lines[0].lastPoint().Distance(want) < 1e-3) {
		t.Errorf("across the closed gap, the line ends at %v, with the warnings %q", r.lines[0].lastPoint(), r.Warnings)
	}
}

func TestALineThatHoversOnAnAxisUsesUpItsTime(t *testing.T) {
	drain := formula(testfield.WarpedGrids()["pipe"], func(r3.Vector, float64) r3.Vector { return xyz(-1, 0, 0) })
	options := trace.Options{MaxTime: 6, Steps: 100_000, Last: true}
	l := job{source: drain, seeds: trace.Points(xyz(3, 1, 0)), options: options}.run(t).lines[0]
	if l.end().Stop != flow.StopTime || l.lastPoint().X > 0.01 {
		t.Errorf("the line ends at %v as %+v", l.lastPoint(), l.end())
	}
}

func TestTheReferenceRefusesWarpedGrids(t *testing.T) {
	for name, grid := range testfield.WarpedGrids() {
		reference := kernels.Reference{Normalization: flow.NormalizeOff, Step: 0.1, Steps: 1}
		if _, err := reference.Trace(t.Context(), testfield.Load(t, native(grid, eddy)), []r3.Vector{{}}); err == nil {
			t.Errorf("%s: there is no error", name)
		}
	}
}
