package flow_test

import (
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
)

func TestCoordinatesGoToCartesianSpaceAndBack(t *testing.T) {
	point := r3.Vector{X: 2, Y: math.Pi / 6, Z: -math.Pi / 2}
	for coordinates, want := range map[flow.Coordinates]r3.Vector{
		flow.Cartesian: point, flow.Spherical: {Y: -1, Z: math.Sqrt(3)},
		flow.Cylindrical: {X: math.Sqrt(3), Y: 1, Z: -math.Pi / 2},
	} {
		place := coordinates.ToCartesian(point)
		if back := coordinates.FromCartesian(place); !(place.Distance(want) < 1e-15 && back.Distance(point) < 1e-14) {
			t.Errorf("%v: %v lies at %v, and that at %v", coordinates, point, place, back)
		}
		for a, nudge := range []r3.Vector{{X: 1e-7}, {Y: 1e-7}, {Z: 1e-7}} {
			along := coordinates.ToCartesian(point.Add(nudge)).Sub(place).Normalize()
			if got := coordinates.Basis(point)[a]; !(got.Distance(along) < 1e-6) {
				t.Errorf("%v: component %d points along %v, and its axis along %v", coordinates, a, got, along)
			}
		}
	}
}

func TestCurvedGridsThatAreNotValid(t *testing.T) {
	span, unit := testfield.Span, testfield.Span(3, 1, 2)
	line := func(at r3.Vector) r3.Vector { return at }
	short, stretched := testfield.Curvilinear([3]int{3, 3, 3}, line), testfield.Curvilinear([3]int{3, 3, 3}, line)
	short.Points, stretched.Axes[1].Spacing = short.Points[1:], 2
	for want, grid := range map[string]flow.Grid{
		"cannot be negative": testfield.Polar(flow.Cylindrical, span(3, -1, 1), unit, unit),
		"the colatitude":     testfield.Polar(flow.Spherical, unit, span(3, -1.5, 1.5), unit),
		"must be in radians": testfield.Polar(flow.Cylindrical, unit, span(3, 0, 360), unit),
		"needs 27 points":    short,
		"only count":         stretched,
		"one curve":          testfield.Curvilinear([3]int{5, 1, 1}, testfield.Wavy),
		"a curved surface":   testfield.Curvilinear([3]int{5, 5, 1}, testfield.Wavy),
		"the node 0,0,0 lies": testfield.Curvilinear([3]int{2, 2, 2}, func(at r3.Vector) r3.Vector {
			return at.Mul(1 / at.Norm())
		}),
	} {
		if err := grid.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestACroppedCurvilinearFieldIsSampledInItsOwnCells(t *testing.T) {
	grid := testfield.WarpedGrids()["wavy"]
	part, err := flow.Crop(testfield.Steady(t, grid, func(p r3.Vector) r3.Vector { return p }),
		flow.Box{Min: [3]int{2, 3, 4}, Max: [3]int{9, 9, 9}})
	if err != nil {
		t.Fatal(err)
	}
	field := testfield.Load(t, part)
	for index, inside := range map[[3]float64]bool{{2.1, 7.9, 5.5}: true, {8, 3, 4}: true, {1.9, 5, 5}: false} {
		point := grid.World(index)
		if got, found := field.Sample(point); found != inside || inside && !(got.Distance(point) < 1e-6) {
			t.Errorf("at %v the sample is %v (%v)", point, got, found)
		}
	}
}
