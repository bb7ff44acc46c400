package trace_test

import (
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/trace/internal/ftle"
)

// throughSpace returns a map of Cartesian space as one of a grid's world.
func throughSpace(grid flow.Grid, move func(r3.Vector) r3.Vector) func(r3.Vector) r3.Vector {
	c := grid.Coordinates
	return func(p r3.Vector) r3.Vector { return c.FromCartesian(move(c.ToCartesian(p))) }
}

// offTheAxis wants a value everywhere but on the z axis.
func offTheAxis(grid flow.Grid, value float64) func(r3.Vector) float64 {
	return func(p r3.Vector) float64 {
		if place := grid.Coordinates.ToCartesian(p); math.Hypot(place.X, place.Y) < 1e-4 {
			return math.NaN()
		}
		return value
	}
}

func TestFTLEOfLinearMapsOfSpace(t *testing.T) {
	stretch := func(p r3.Vector) r3.Vector { return xyz(0.6*3*p.X-0.8*p.Y+5, 0.8*3*p.X+0.6*p.Y, p.Z/2) }
	roundedAxis := annulus(0, 3)
	for i := 0; i < len(roundedAxis.Points); i += 9 {
		roundedAxis.Points[i].X = 1e-7 * math.Sin(float64(i*i))
		roundedAxis.Points[i].Y = 1e-7 * math.Cos(float64(i*i))
	}
	wall := placedBy([3]int{9, 31, 1}, func(u, v, _ float64) r3.Vector { return xyz(1+u, math.Pow(1e-7, v)+u/3, 0) })
	for name, grid := range map[string]flow.Grid{
		"a ball":               solidBall(8),
		"a pole at 3.14159":    withAxis(solidBall(8), 1, testfield.Span(9, 0, 3.14159)),
		"a drum":               solidDrum(12),
		"a polar plane":        withAxis(solidDrum(12), 2, flow.Axis{N: 1}),
		"an O-grid":            annulus(1, 3),
		"a flat O-grid":        annulus(1, 1),
		"a rounded axis":       roundedAxis,
		"thin cells at a wall": wall,
	} {
		got := ftleOfMap(t, grid, [3]trace.Period{}, throughSpace(grid, stretch))
		wantExponents(t, name, got, 1e-6, offTheAxis(grid, math.Log(3)))
	}
	sheet := ftleOfMap(t, tiltedSheet(), [3]trace.Period{}, func(p r3.Vector) r3.Vector { return xyz(p.X, 2*p.Y, p.Z) })
	wantExponents(t, "a tilted plane", sheet, 1e-6, everywhere(math.Log(2)))
}

func TestFTLECoversAPlaneWhicheverCountIsOne(t *testing.T) {
	for _, dims := range [][3]int{{5, 4, 1}, {5, 1, 4}, {1, 5, 4}} {
		lattice, err := ftle.NewLattice(step.SystemOf(tiltedSheet()), dims, nil, [3]float64{})
		if err != nil || lattice.Result.Dims() != [3]int{5, 4, 1} {
			t.Errorf("%v gives %+v and %v", dims, lattice, err)
		}
	}
}

func TestFTLEHasNoValueInAFlattenedCorner(t *testing.T) {
	grid := placedBy([3]int{3, 3, 1}, func(u, v, _ float64) r3.Vector { return xyz(u-v, u*v+1e-4*(u+v), 0) })
	got := ftleOfMap(t, grid, [3]trace.Period{}, func(p r3.Vector) r3.Vector { return p.Mul(2) })
	wantExponents(t, "a doubling", got, 1e-6, offTheAxis(grid, math.Log(2)))
}

func TestFTLETakesCentralDifferencesAcrossAnOGridsSeam(t *testing.T) {
	// One-sided differences would err by 0.02.
	swirl := func(p r3.Vector) r3.Vector { return xyz(p.X, p.Y+p.Y*p.Y/4+p.Y, p.Z) }
	grid := placedBy([3]int{3, 49, 1}, func(u, v, _ float64) r3.Vector {
		return xyz(math.Cos(2*math.Pi*v), math.Sin(2*math.Pi*v), 0).Mul(1 + u/100)
	})
	wantExponents(t, "the seam", ftleOfMap(t, grid, [3]trace.Period{}, swirl), 1e-4, func(p r3.Vector) float64 {
		if math.Abs(p.Y) < 1e-9 {
			return math.Log(2)
		}
		return math.Inf(1)
	})
}

func TestFTLEOnMaps(t *testing.T) {
	for name, grid := range map[string]flow.Grid{"round the pole": arctic(21, 1), "across the date line": pacific(2)} {
		rigid := ftleOfMap(t, grid, [3]trace.Period{}, func(p r3.Vector) r3.Vector {
			return turnGlobe(p, xyz(0.6, 0, 0.8), 2).Add(xyz(0, 0, p.Z))
		})
		wantExponents(t, name, rigid, 1e-7, everywhere(0))
	}
	sheared := ftleOfMap(t, pacific(1), [3]trace.Period{}, func(p r3.Vector) r3.Vector { return xyz(p.X+p.Y, p.Y, 0) })
	wantExponents(t, "shear", sheared, 0.01, func(p r3.Vector) float64 {
		return shearExponent(math.Cos(p.Y * math.Pi / 180))
	})
}

func tracedFTLE(t *testing.T, source flow.Source, dims [3]int, time float64) *trace.FTLE {
	t.Helper()
	ctx, tracer, err := job{source: source}.open(t.Context(), fastestCPU)
	if err != nil {
		t.Fatal(err)
	}
	defer tracer.Close()
	result, _, err := tracer.FTLE(ctx, dims, trace.Options{MaxTime: time})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestFTLEOfTracedFlowsOnEveryGrid(t *testing.T) {
	saddle := func(p r3.Vector, _ float64) r3.Vector { return xyz(0.5*p.X, -0.2*p.Y, -0.3*p.Z) }
	const anything, none = 1, 2
	within := func(radius float64) func(r3.Vector) int {
		return func(p r3.Vector) int {
			if math.Hypot(p.X, p.Y) < 1e-4 || p.Norm() > radius {
				return anything
			}
			return 0
		}
	}
	nearThePole := func(p r3.Vector) int { return within(0.2)(xyz(p.X, p.Y, 0)) }
	ring := func(p r3.Vector) int {
		switch r := math.Hypot(p.X, p.Y); {
		case r < 0.99 || r > 2.01:
			return none
		case r < 1.2 || r > 1.8:
			return anything
		}
		return 0
	}
	for name, c := range map[string]struct {
		grid            flow.Grid
		vector          func(r3.Vector, float64) r3.Vector
		dims            [3]int
		time            float64
		want, tolerance float64
		expects         func(place r3.Vector) int
	}{
		"tumbling over a ball's poles": {solidBall(32), tumble, [3]int{}, 2, 0, 0.04, within(1.6)},
		"a lattice in that ball":       {solidBall(32), tumble, [3]int{7, 9, 12}, 2, 0, 0.01, within(1.6)},
		"a slice of that ball":         {solidBall(32), tumble, [3]int{7, 1, 12}, 2, 0, 0.01, within(1.6)},
		"tumbling through an axis":     {solidDrum(64), tumble, [3]int{}, 2, 0, 0.02, within(1.4)},
		"a saddle in a ball":           {solidBall(32), saddle, [3]int{}, 1, 0.5, 0.01, within(1)},
		"a saddle in a drum":           {solidDrum(64), saddle, [3]int{}, 1, 0.5, 0.01, within(1)},
		"a saddle in bent cells":       {bentCube(), saddle, [3]int{}, 1, 0.5, 1e-4, within(0.8)},
		"a lattice in bent cells":      {bentCube(), saddle, [3]int{20, 21, 1}, 1, 0.5, 1e-4, within(0.8)},
		"round an O-grid":              {annulus(1, 3), eddy, [3]int{}, 4, 0, 1e-4, ring},
		"a lattice round a flat one":   {annulus(1, 1), eddy, [3]int{31, 32, 1}, 4, 0, 1e-4, ring},
		"tumbling over a globe's poles": {
			unitGlobe(testfield.Span(61, -90, 90)), tumble, [3]int{}, 2, 0, 0.01, within(2),
		},
		"tumbling over a map's pole": {unitMap(), tumble, [3]int{}, 0.2, 0, 0.01, nearThePole},
		"a lattice on that map":      {unitMap(), tumble, [3]int{37, 30, 1}, 0.2, 0, 0.01, nearThePole},
	} {
		got := tracedFTLE(t, native(c.grid, c.vector), c.dims, c.time)
		wantExponents(t, name, got, c.tolerance, func(p r3.Vector) float64 {
			return [...]float64{c.want, anything: math.Inf(1), none: math.NaN()}[c.expects(inSpace(c.grid, p))]
		})
		for _, value := range got.Values { // the other nodes have the same value, or none
			if math.Abs(float64(value)-c.want) > 3*c.tolerance {
				t.Errorf("%s: an exponent is %g, want %g", name, value, c.want)
				break
			}
		}
	}
}

func unitMap() flow.Grid {
	grid := testfield.Stereographic(40, 41, flow.Axis{N: 1})
	grid.Radius = 1
	return grid
}
