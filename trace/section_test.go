package trace_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

func (l line) crossings() []float64 { return l.Values[len(l.Values)-1] }

func helix(p r3.Vector, _ float64) r3.Vector { return testfield.Helix(p) }

// A helix round the z axis crosses the plane x = 1 twice in each turn.
func TestCrossingsLieOnTheLineAndThePlane(t *testing.T) {
	grids, warped := testfield.Grids(), testfield.WarpedGrids()
	pipe := finePipe(90)
	pipe.Axes[0] = testfield.Span(9, 0, 4)
	for name, grid := range map[string]flow.Grid{
		"uniform": grids["uniform"], "uneven": grids["uneven"], "turned": grids["turned"],
		"curvilinear": warped["wavy"], "cylindrical": pipe,
	} {
		for method, options := range methods {
			options.Section = &flow.Section{Point: xyz(1, 5, 5), Normal: xyz(3, 0, 0), Cartesian: true}
			options.Crossings, options.Direction, options.Normalization = 2, flow.Both, flow.NormalizeOff
			options.Wide, options.Check = true, trace.CheckAll
			l := job{source: native(grid, helix), seeds: inWorld(grid, xyz(2, 0, 0)), options: options}.run(t).lines[0]
			if !slices.Equal(l.crossings(), []float64{-1, 1, -1, 1}) ||
				l.Ends[0].Stop != flow.StopCrossings || l.Ends[1].Stop != flow.StopCrossings ||
				l.Steps[0] != -int(l.Ends[0].Steps) || !slices.IsSorted(l.Steps) {
				t.Fatalf("%s, %s: the line is %+v", name, method, l)
			}
			for i, time := range []float64{-5 * math.Pi / 3, -math.Pi / 3, math.Pi / 3, 5 * math.Pi / 3} {
				place := inSpace(grid, l.Points[i])
				if !(place.Distance(testfield.AlongHelix(xyz(2, 0, 0), time)) < 2e-3) ||
					!(math.Abs(place.X-1) < 1e-5) || !(math.Abs(l.T[i]-time) < 1e-3) {
					t.Errorf("%s, %s: crossing %d is at %v, at the time %g", name, method, i, place, l.T[i])
				}
			}
		}
	}
}

func TestEachPeriodHasASection(t *testing.T) {
	const third = 2 * math.Pi / 3
	grids, wedge, wrapsX := testfield.Grids(), testfield.WarpedGrids()["wedge"], [3]trace.Period{trace.PeriodicDup}
	arctic := testfield.Stereographic(41, 41, testfield.Span(1, 0, 0))
	arctic.Radius = 1
	spin := func(p r3.Vector, _ float64) r3.Vector { return xyz(-p.Y, p.X, 0) }
	along := func(r3.Vector, float64) r3.Vector { return xyz(-1, 0.01, 0) }
	for name, c := range map[string]struct {
		source             flow.Source
		seed               r3.Vector
		axis               int
		level, first, next float64
		periodic           [3]trace.Period
	}{
		"a box":        {formula(grids["uneven"], along), xyz(0, 0, 0), 0, 100, -12, -16, wrapsX},
		"a seed on it": {formula(grids["uniform"], along), xyz(8, 0, 0), 0, -8, -8, -16, wrapsX},
		"a wedge":      {native(wedge, spin), xyz(3, 0.1, 0), 1, 0, third, third, [3]trace.Period{1: trace.Periodic}},
		"a globe":      {native(globe(), spin), xyz(20, 30, 0), 0, -10, 350, 360, [3]trace.Period{}},
		"a map":        {native(arctic, spin), xyz(20, 75, 0), 0, 540 - 1e-3, 180 - 1e-3, 0, [3]trace.Period{}},
	} {
		var normal [3]float64
		normal[c.axis] = 1
		section := flow.Section{Normal: xyz(normal[0], normal[1], normal[2])}
		section.Point = section.Normal.Mul(c.level)
		options := trace.Options{Section: &section, Crossings: 4, Periodic: c.periodic, Wide: true}
		options.Check = trace.CheckAll
		l := job{source: c.source, seeds: trace.Points(c.seed), options: options}.run(t).lines[0]
		sense := math.Copysign(1, c.next)
		if !slices.Equal(l.crossings(), []float64{0, sense, sense, sense, sense}) || l.Points[0] != c.seed {
			t.Fatalf("%s: the line is %+v", name, l)
		}
		for i, point := range l.Points[1:] {
			if want := c.first + float64(i)*c.next; !(math.Abs(point.Dot(section.Normal)-want) < 1e-4) {
				t.Errorf("%s: crossing %d is at %v, want %g", name, i, point, want)
			}
		}
	}
}

func TestALineThatOnlyNearsTheSectionDoesNotCross(t *testing.T) {
	saddle := func(p r3.Vector, _ float64) r3.Vector { return xyz(1, 0.3-p.Y, 0) }
	options := trace.Options{
		Section:  &flow.Section{Point: xyz(0, 0.3, 0), Normal: xyz(0, 1, 0)},
		Periodic: [3]trace.Period{trace.PeriodicDup},
	}
	seeds := trace.Points(xyz(0, 3, 0), xyz(0, -2, 1), xyz(0, 0.3, 0))
	j := job{source: formula(testfield.Grids()["uniform"], saddle), seeds: seeds, options: options}
	for _, l := range j.run(t).lines {
		if !slices.Equal(l.crossings(), []float64{0, 0}) || !slices.Equal(l.Steps, []int{0, 1000}) {
			t.Errorf("the line is %+v", l)
		}
	}
}

// Between two points of a whole line that lie on different sides, the section has one.
func TestNoCrossingIsLostOrDoubled(t *testing.T) {
	source := formula(testfield.Grids()["uniform"], churn)
	seeds := trace.Join(trace.Random(300), trace.Points(xyz(9, 9, 9)))
	for _, direction := range []flow.Direction{flow.Forward, flow.Backward, flow.Both} {
		options := trace.Options{Direction: direction, MaxLength: 25}
		whole := job{source: source, seeds: seeds, options: options}.run(t)
		options.Section = &flow.Section{Normal: xyz(0, 0, 1)}
		cut, total := job{source: source, seeds: seeds, options: options}.run(t), 0
		for i, l := range whole.lines {
			var want []float64
			for p, point := range l.Points[1:] {
				if (point.Z > 0) != (l.Points[p].Z > 0) {
					want = append(want, math.Copysign(1, point.Z))
				}
			}
			if total += len(want); len(l.Points) > 1 || direction == flow.Both {
				want = append(want, 0)
			}
			got := cut.lines[i]
			if !slices.Equal(got.crossings(), append([]float64{0}, want...)) ||
				got.Points[0].Distance(l.Points[0]) > 0.02 || got.lastPoint().Distance(l.lastPoint()) > 0.02 {
				t.Errorf("the line from %v to %v crosses as %v, but its section is %+v",
					l.Points[0], l.lastPoint(), want, got)
			}
		}
		if total < 50 {
			t.Errorf("there are only %d crossings", total)
		}
	}
}

func TestAnEndOnTheSectionIsACrossing(t *testing.T) {
	source := formula(testfield.Grids()["uniform"], churn)
	wall := []*flow.Mesh{flow.Plane{Point: xyz(0, 0, 3), Normal: xyz(0, 0, 1)}.Mesh()}
	for level, stops := range map[float64][]*flow.Mesh{8: nil, 3: wall} {
		for _, crossings := range []int{0, 1} {
			options := trace.Options{StopAt: stops, Crossings: crossings, Check: trace.CheckAll}
			options.Section = &flow.Section{Point: xyz(0, 0, level), Normal: xyz(0, 0, 1)}
			count := 0
			for _, l := range (job{source: source, seeds: trace.Random(600), options: options}).run(t).lines {
				if l.end().Face != flow.FaceZMax && l.end().Stop != flow.StopSurface || l.lastPoint().Z > level {
					if l.end().Stop == flow.StopCrossings {
						t.Errorf("the line %+v ends short of the face or the wall", l)
					}
					continue
				}
				if count++; !slices.Equal(l.crossings(), []float64{0, math.Copysign(1, level-l.Points[0].Z)}) {
					t.Errorf("the line is %+v", l)
				}
			}
			if count < 30 {
				t.Errorf("only %d lines end at z = %g", count, level)
			}
		}
	}
}

// The circles reach 0.001 to 0.02 of a cell past the section, which a whole step could pass over.
func TestRK45FindsLinesThatBarelyCross(t *testing.T) {
	options := trace.Options{
		Section: &flow.Section{Point: xyz(5, 0, 0), Normal: xyz(1, 0, 0)}, Method: trace.RK45, MaxLength: 100,
		Check: trace.CheckAll,
	}
	seeds := trace.Line(xyz(-5.001, 0, 0), xyz(-5.02, 0, 0), 40)
	j := job{source: formula(testfield.Grids()["uniform"], eddy), seeds: seeds, options: options}
	for _, l := range j.run(t).lines {
		if !slices.Equal(l.crossings(), []float64{0, 1, -1, 1, -1, 1, -1, 0}) {
			t.Errorf("the line from %v crosses as %v", l.Points[0], l.crossings())
		}
	}
}

func alongX(r3.Vector, float64) r3.Vector { return xyz(1, 0, 0) }

// A line changes its side halfway between two images, where a step may also enter another cell.
func TestImplementationsAgreeOnTheSideOfAPeriodicSection(t *testing.T) {
	grid := flow.UniformGrid([3]int{4, 3, 3}, xyz(0, 0, 0), xyz(1, 1, 1))
	j := job{source: formula(grid, alongX), seeds: trace.Random(100), options: trace.Options{
		Section:  &flow.Section{Point: xyz(0.4, 0, 0), Normal: xyz(1, 0, 0)},
		Periodic: [3]trace.Period{trace.PeriodicDup}, Steps: 40, Check: trace.CheckAll,
	}}
	for _, on := range implementations() {
		if on.card == "" {
			wantSameResult(t, on.name, j.runOn(t, on), j.plainly(t))
		}
	}
}

func TestLinesCloseAtASeedOnTheSectionOrNearIt(t *testing.T) {
	seeds := trace.Join(trace.Line(xyz(2, 0, 0), xyz(5, 0, 0), 30), trace.Line(xyz(3, -0.02, 0), xyz(4, 0.02, 0), 30))
	for _, method := range []trace.Method{trace.RK4, trace.RK45} {
		options := trace.Options{
			Section: &flow.Section{Normal: xyz(0, 1, 0)}, StopClosed: true, Method: method, Check: trace.CheckAll,
		}
		j := job{source: formula(testfield.Grids()["uniform"], eddy), seeds: seeds, options: options}
		for _, l := range j.run(t).lines {
			if l.end().Stop != flow.StopClosed || l.end().T > 2*math.Pi*l.Points[0].Norm()+0.01 {
				t.Errorf("the line from %v ends as %+v", l.Points[0], l.end())
			}
		}
	}
}

func TestAFirstStepOverSeveralPeriodsMissesNone(t *testing.T) {
	grid := flow.UniformGrid([3]int{2, 3, 3}, xyz(0, 0, 0), xyz(1, 1, 1))
	j := job{source: formula(grid, alongX), options: trace.Options{
		Section: &flow.Section{Normal: xyz(1, 0, 0)}, Crossings: 2, Direction: flow.Both, Step: trace.Step{Size: 2.5},
		Periodic: [3]trace.Period{trace.PeriodicDup}, Check: trace.CheckAll,
	}, seeds: trace.Points(xyz(0, 1, 1))}
	l := j.run(t).lines[0]
	for i, want := range []float64{-2, -1, 1, 2} {
		if math.Abs(l.Points[i].X-want) > 1e-5 || l.crossings()[i] != 1 {
			t.Fatalf("the line is %+v", l)
		}
	}
}

// The lines are within the parallel for less than a step.
func TestACurvedSectionIsNotCrossedAgainOnTheSpot(t *testing.T) {
	arctic := testfield.Stereographic(41, 41, testfield.Span(1, 0, 0))
	arctic.Radius = 1
	var places []r3.Vector
	for i := range 30 {
		places = append(places, xyz(float64(i-15)*1e-4, 0.2, 1).Normalize())
	}
	j := job{source: native(arctic, tumble), seeds: inWorld(arctic, places...), options: trace.Options{
		Section: &flow.Section{Point: xyz(0, 89.9, 0), Normal: xyz(0, 1, 0)}, Method: trace.RK45, MaxLength: 0.5,
	}}
	for _, l := range j.run(t).lines {
		if len(l.Points) > 4 {
			t.Errorf("the line from %v crosses as %v", l.Points[0], l.crossings())
		}
	}
}

func TestSectionsThatCannotWork(t *testing.T) {
	box := formula(testfield.Grids()["uniform"], churn)
	wrapped := [3]trace.Period{trace.PeriodicDup, trace.PeriodicDup}
	across, slanted := &flow.Section{Normal: xyz(0, 0, 1)}, &flow.Section{Normal: xyz(1, math.Sqrt2, 0)}
	above := &flow.Section{Point: xyz(0, 0, 9), Normal: xyz(0, 0, 1)}
	for want, j := range map[string]job{
		"need a section": {source: box, options: trace.Options{Crossings: 2}},
		"not zero":       {source: box, options: trace.Options{Section: &flow.Section{}}},
		"every 2":        {source: box, options: trace.Options{Section: across, Every: 2}},
		"is flat":        {source: formula(globe(), winds), options: trace.Options{Section: across}},
		"never line up":  {source: box, options: trace.Options{Section: slanted, Periodic: wrapped}},
		"lies outside":   {source: box, options: trace.Options{Section: above}},
	} {
		j.seeds = trace.Random(1)
		r, err := j.try(t.Context(), plainGo)
		if err == nil && !warned(r, want) || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
