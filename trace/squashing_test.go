package trace_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
)

type vectorField = func(r3.Vector, float64) r3.Vector

// arcade is linear, so that most grids sample it exactly. It stretches, shears and twists.
func arcade(p r3.Vector, _ float64) r3.Vector {
	return xyz(0.5*p.X-0.7*p.Y+0.2*p.Z, 0.4*p.X-0.5*p.Y+0.3, 2+0.1*p.X)
}

// alongUnit returns where the unit vector of a formula leads in a length,
// and the twist and the integral of |p|² on the way.
func alongUnit(field vectorField, p r3.Vector, length float64) (end r3.Vector, twist, integral float64) {
	const steps = 200
	unit, h := func(p r3.Vector) r3.Vector { return field(p, 0).Normalize() }, length/steps
	for range steps {
		k1 := unit(p)
		k2 := unit(p.Add(k1.Mul(h / 2)))
		k3 := unit(p.Add(k2.Mul(h / 2)))
		k4 := unit(p.Add(k3.Mul(h)))
		middle, b := p.Add(k1.Add(k2).Mul(h/4)), k2.Add(k3).Normalize()
		for _, e := range []r3.Vector{{X: 1}, {Y: 1}, {Z: 1}} {
			twist += h * b.Dot(e.Cross(unit(middle.Add(e.Mul(1e-5))).Sub(unit(middle.Sub(e.Mul(1e-5)))))) / 2e-5
		}
		integral += h * middle.Norm2()
		p = p.Add(k1.Add(k2.Add(k3).Mul(2)).Add(k4).Mul(h / 6))
	}
	return p, twist / (4 * math.Pi), integral
}

// squashing finds Q from the ends of neighbouring lines, which go so far back and forth from a seed.
// Each end is projected onto the surface with the normal there, or across the field if normal is nil.
func squashing(
	field vectorField, seed r3.Vector, lengths [2]float64, normal func(half int, at r3.Vector) r3.Vector,
) float64 {
	const apart = 1e-6
	heading := field(seed, 0).Normalize()
	var tubes [2][2]r3.Vector
	for half, length := range []float64{-lengths[0], lengths[1]} {
		end, _, _ := alongUnit(field, seed, length)
		b := field(end, 0).Normalize()
		n := b
		if normal != nil {
			n = normal(half, end)
		}
		for i, across := range []r3.Vector{heading.Ortho(), heading.Cross(heading.Ortho())} {
			beside, _, _ := alongUnit(field, seed.Add(across.Mul(apart)), length)
			u := beside.Sub(end).Mul(1 / apart)
			tubes[half][i] = u.Sub(b.Mul(u.Dot(n) / b.Dot(n)))
		}
	}
	b, f := tubes[0], tubes[1]
	norm := f[0].Norm2()*b[1].Norm2() + f[1].Norm2()*b[0].Norm2() - 2*f[0].Dot(f[1])*b[0].Dot(b[1])
	return norm / (f[0].Cross(f[1]).Norm() * b[0].Cross(b[1]).Norm())
}

func wantWithin(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)) {
		t.Errorf("%s is %.7g, want %.7g", what, got, want)
	}
}

// withSquare is native with the scalar |p|², of the place in space.
func withSquare(grid flow.Grid, field vectorField) flow.Source {
	source := native(grid, field)
	source.Scalars = map[string]func(r3.Vector, float64) float64{
		"square": func(p r3.Vector, _ float64) float64 { return grid.Coordinates.ToCartesian(p).Norm2() },
	}
	return source
}

func TestMapValuesOnEveryGrid(t *testing.T) {
	grids := testfield.Grids()
	ball := fineShell(60)
	ball.Axes[0] = testfield.Stretched(24, 0.2, 4, 1.02)
	pipe := finePipe(60)
	pipe.Axes[0], pipe.Axes[2] = testfield.Span(33, 0, 4), testfield.Span(33, 4, -4)
	for name, grid := range map[string]flow.Grid{
		"uniform": grids["uniform"], "uneven": grids["uneven"], "turned": grids["turned"], "sheared": grids["sheared"],
		"curvilinear": testfield.WarpedGrids()["wavy"], "spherical": ball, "cylindrical": pipe,
	} {
		// The last three lie on the axis, or pass close by it.
		places := []r3.Vector{xyz(1, 0.5, 1.8), xyz(-1.2, 1, -1), xyz(0, 0, 2), xyz(0, 0, -2.2), xyz(0.01, -0.05, -1.9)}
		source := withSquare(grid, arcade)
		for _, method := range []trace.Method{trace.RK4, trace.RK45} {
			options := mapping(trace.Options{MaxLength: 1.3, Method: method},
				attribute.QPerp, attribute.Twist, attribute.Integral+"square", attribute.Q)
			options.Check = trace.CheckAll
			j := job{source: source, seeds: inWorld(grid, places...), options: options}
			for i, l := range j.run(t).lines {
				_, back, behind := alongUnit(arcade, places[i], -1.3)
				_, forth, ahead := alongUnit(arcade, places[i], 1.3)
				within := 1e-3
				if grid.Coordinates != flow.Cartesian {
					within = 0.03 // the gradient of components that turn is of first order in the spacing of φ
				}
				qperp := squashing(arcade, places[i], [2]float64{1.3, 1.3}, nil)
				wantWithin(t, name+": qperp", l.Values[0][0], qperp, within)
				wantWithin(t, name+": twist", l.Values[1][0], forth-back, within)
				if name == "spherical" || name == "cylindrical" { // whose cells are small enough for a square
					wantWithin(t, name+": the integral", l.Values[2][0], ahead-behind, 5e-3)
				}
				if !math.IsNaN(l.Values[3][0]) {
					t.Errorf("%s: a line that ends at a limit has the q %g", name, l.Values[3][0])
				}
			}
		}
	}
}

func TestQIsBetweenTheSurfacesAtTheEnds(t *testing.T) {
	grids := testfield.Grids()
	floor, roof := xyz(0.3, -0.2, 1), xyz(-0.5, 0.1, 1)
	wall := func(name string, height float64, normal r3.Vector) *flow.Mesh {
		return testmesh.Quad(name, xyz(-20, -20, height+20*(normal.X+normal.Y)),
			xyz(40, 0, -40*normal.X), xyz(0, 40, -40*normal.Y))
	}
	walls := []*flow.Mesh{wall("floor", 0.6, floor), wall("roof", 2.2, roof)}
	onWalls := func(half int, _ r3.Vector) r3.Vector { return []r3.Vector{floor, roof}[half] }
	slab := grids["sheared"]
	slab.Directions, slab.Axes[2] = [3]r3.Vector{{X: 0.8, Z: 0.6}, {Y: 1}, {Z: 1}}, testfield.Span(5, 0, 2)
	bent := testfield.Curvilinear([3]int{13, 12, 6}, func(at r3.Vector) r3.Vector {
		p := testfield.Wavy(at)
		return xyz(p.X, p.Y, 0.75*p.X+2*at.Z)
	})
	ball := fineShell(60)
	ball.Axes[0] = testfield.Span(12, 0.2, 4)
	onSlab := func(int, r3.Vector) r3.Vector { return xyz(-0.75, 0, 1) }
	for name, c := range map[string]struct {
		grid   flow.Grid
		stops  []*flow.Mesh
		normal func(int, r3.Vector) r3.Vector
		within float64
	}{
		"slanted faces":          {slab, nil, onSlab, 1e-3},
		"curvilinear faces":      {bent, nil, onSlab, 1e-3},
		"spheres":                {fineShell(60), nil, func(_ int, at r3.Vector) r3.Vector { return at }, 0.02},
		"meshes, uneven":         {grids["uneven"], walls, onWalls, 1e-3},
		"meshes, turned":         {grids["turned"], walls, onWalls, 1e-3},
		"meshes, curvilinear":    {testfield.WarpedGrids()["wavy"], walls, onWalls, 1e-3},
		"meshes, on a sphere":    {ball, walls, onWalls, 0.02},
		"meshes, round the axis": {finePipe(60), walls, onWalls, 0.02},
	} {
		places := []r3.Vector{xyz(1, 0.5, 1.5), xyz(-0.2, 1.1, 1.2)}
		options := mapping(trace.Options{StopAt: c.stops}, attribute.Q, "length")
		j := job{source: native(c.grid, arcade), seeds: inWorld(c.grid, places...), options: options}
		for i, l := range j.run(t).lines {
			want := squashing(arcade, places[i], [2]float64(l.Values[1]), c.normal)
			wantWithin(t, name+": q", l.Values[0][0], want, c.within)
		}
	}
}

// shearing runs along spheres round the origin. Its lines converge on the plane x = 0, and then pass over the pole.
func shearing(p r3.Vector, _ float64) r3.Vector {
	v := xyz(-2*p.X, -p.Z, p.Y)
	return v.Sub(p.Mul(v.Dot(p) / p.Norm2()))
}

func TestQPerpOnTheSphere(t *testing.T) {
	arctic := testfield.Stereographic(101, 91, testfield.Span(1, 0, 0))
	arctic.Radius = 1
	for name, grid := range map[string]flow.Grid{"a globe": unitGlobe(testfield.Span(181, 90, -90)), "a map": arctic} {
		places := []r3.Vector{xyz(0.2, 0.05, 1).Normalize(), xyz(0.01, 0.1, 1).Normalize(), xyz(0, 0, 1)}
		options := mapping(trace.Options{MaxLength: 0.3, Check: trace.CheckAll}, attribute.QPerp)
		j := job{source: native(grid, shearing), seeds: inWorld(grid, places...), options: options}
		for i, l := range j.run(t).lines {
			// Only the tube's width changes, and not its height.
			beside, widths := places[i].Add(places[i].Cross(shearing(places[i], 0)).Mul(1e-6)), [2]float64{}
			for half, length := range []float64{-0.3, 0.3} {
				end, _, _ := alongUnit(shearing, places[i], length)
				other, _, _ := alongUnit(shearing, beside, length)
				widths[half] = other.Sub(end).Cross(shearing(end, 0).Normalize()).Norm()
			}
			wantWithin(t, name+": qperp - 2", l.Values[0][0]-2, widths[0]/widths[1]+widths[1]/widths[0]-2, 0.03)
		}
	}
}

func TestTwistIsTheSameByDepthAsByHeight(t *testing.T) {
	byHeight, byDepth := testfield.Grids()["uniform"], testfield.Grids()["uniform"]
	byDepth.Axes[2].Down = true
	mirrored := func(p r3.Vector, _ float64) r3.Vector {
		v := arcade(xyz(p.X, p.Y, -p.Z), 0)
		return xyz(v.X, v.Y, -v.Z)
	}
	twist := func(source flow.Source, z float64) float64 {
		options := mapping(trace.Options{MaxLength: 2}, attribute.Twist)
		return job{source: source, seeds: trace.Points(xyz(1, 0.5, z)), options: options}.run(t).lines[0].Values[0][0]
	}
	wantWithin(t, "the twist", twist(formula(byDepth, mirrored), -1), twist(formula(byHeight, arcade), 1), 1e-5)
}

func TestQSurvivesStretchingPastFloat32(t *testing.T) {
	grid := flow.UniformGrid([3]int{3, 3, 9}, xyz(-1, -1, 0), xyz(1, 1, 0.125))
	for _, rate := range []float64{0, 60, 200, 500} { // the last is past float64 too
		want := 2 * math.Cosh(2*rate)
		saddle := func(p r3.Vector, _ float64) r3.Vector { return xyz(rate*p.Y, rate*p.X, 1) }
		options := mapping(trace.Options{Step: trace.Step{Size: 2e-4}, Steps: 10_000}, attribute.Q)
		j := job{source: formula(grid, saddle), seeds: trace.Points(xyz(0, 0, 0.3)), options: options}
		got := j.run(t).lines[0].Values[0][0]
		if got != want && !(got >= 2 && math.Abs(got/want-1) < 5e-3) {
			t.Errorf("at the rate %g, q is %g, want %g", rate, got, want)
		}
	}
}

func TestLinesWithNoQ(t *testing.T) {
	source := formula(testfield.Grids()["uniform"], rough)
	options := mapping(trace.Options{Steps: 40}, attribute.Q, attribute.QPerp, attribute.Twist)
	seen := map[flow.Stop]int{}
	seeds := trace.Join(trace.Random(400), trace.Points(xyz(20, 0, 0), xyz(3, 0, 0), xyz(-4, -4, 0)))
	for _, l := range (job{source: source, seeds: seeds, options: options}).run(t).lines {
		q, qperp, twist := l.Values[0][0], l.Values[1][0], l.Values[2][0]
		stop, steps := l.Ends[0].Stop, l.Ends[0].Steps+l.Ends[1].Steps
		if stop == flow.StopBoundary {
			stop = l.Ends[1].Stop
		}
		if seen[stop]++; math.IsNaN(q) != (stop != flow.StopBoundary) || q < 2 || qperp < 2 {
			t.Errorf("a line that ends as %v has q %g and qperp %g", l.Ends, q, qperp)
		}
		if steps > 0 && (math.IsNaN(qperp) || math.IsNaN(twist)) ||
			stop == flow.StopOutside && !math.IsNaN(qperp+twist) {
			t.Errorf("a line that ends as %v has qperp %g and twist %g", l.Ends, qperp, twist)
		}
	}
	if len(seen) < 5 {
		t.Errorf("lines end only as %v", seen)
	}
}

// All loops of this arcade have the same q, however low they are.
func TestALoopThatIsTooLowToFollowHasNoQ(t *testing.T) {
	grid := flow.UniformGrid([3]int{21, 21, 11}, xyz(-2, -2, -0.5), xyz(0.2, 0.2, 0.25))
	loops := func(p r3.Vector, _ float64) r3.Vector { return xyz(1, 0.5*p.X+0.7, -p.X) }
	ground := []*flow.Mesh{flow.Cuboid{Corner: xyz(-5, -5, -5), Opposite: xyz(5, 5, 0)}.Mesh()}
	lines := job{
		source: formula(grid, loops), seeds: trace.Points(xyz(-1, 0, 0), xyz(-1e-3, 0, 0)),
		options: mapping(trace.Options{Solids: ground}, attribute.Q),
	}.run(t).lines
	wantWithin(t, "q", lines[0].Values[0][0], 3.96, 1e-4)
	if q := lines[1].Values[0][0]; !math.IsNaN(q) {
		t.Errorf("a line that ends as %v has the q %g", lines[1].Ends, q)
	}
}

func TestQBesideAnInversionLineIsRightOrEmpty(t *testing.T) {
	grid := flow.UniformGrid([3]int{21, 21, 11}, xyz(-2.07, -2, 0), xyz(0.2, 0.2, 0.25))
	ground := []*flow.Mesh{flow.Cuboid{Corner: xyz(-5, -5, -5), Opposite: xyz(5, 5, 0)}.Mesh()}
	var places []r3.Vector
	for x := 0.5; x > 1e-8; x /= 1.25 {
		places = append(places, xyz(-x, 0, 0), xyz(x, 0, 0))
	}
	for _, bend := range []float64{0.03, 1} {
		loops := func(p r3.Vector, _ float64) r3.Vector { return xyz(1, 0.5*p.X+0.7, -bend*p.X) }
		for _, options := range []trace.Options{
			{Method: trace.RK45},
			{Step: trace.Step{Size: 0.5, Cells: true}},
			{Step: trace.Step{Size: 0.02, Cells: true}},
			{Step: trace.Step{Size: 0.02, Cells: true}, Solids: ground},
		} {
			if grid.Axes[2].Origin = 0; options.Solids != nil {
				grid.Axes[2].Origin = -0.5
			}
			options = mapping(options, attribute.Q)
			j := job{source: formula(grid, loops), seeds: trace.Points(places...), options: options}
			for i, l := range j.run(t).lines {
				// A loop that is a thousandth of a cell high must have its q.
				if q, x := l.Values[0][0], places[i].X; !math.IsNaN(q) || bend*x*x/2 > 0.25e-3 {
					wantWithin(t, fmt.Sprintf("%v, %v: q at %g", options.Method, options.Step, x), q, 3.96, 0.01)
				}
			}
		}
	}
}

func TestMapValuesThatCannotBeHadAreRefused(t *testing.T) {
	box := formula(testfield.Grids()["uniform"], churn)
	for _, name := range []string{"a", "b", "c"} {
		box.Scalars[name] = box.Scalars["heat"]
	}
	integrals := []string{"a", "b", "c", "heat"}
	for i := range integrals {
		integrals[i] = attribute.Integral + integrals[i]
	}
	for want, j := range map[string]job{
		"-normalize samples": {source: box, options: mapping(trace.Options{MaxTime: 1}, attribute.Q)},
		"unit vector":        {source: box, nodes: true, options: mapping(trace.Options{}, attribute.Twist)},
		"at most 3":          {source: box, options: mapping(trace.Options{}, integrals...)},
		`no scalar "d"`:      {source: box, options: mapping(trace.Options{}, attribute.Integral+"d")},
		"is for maps":        {source: box, options: trace.Options{Attributes: []string{attribute.Q}}},
		"z has none":         {source: formula(region(), winds), options: mapping(trace.Options{}, attribute.Q)},
		"-periodic z": {
			source:  native(testfield.WarpedGrids()["meridional"], churn),
			options: mapping(trace.Options{}, attribute.Twist),
		},
	} {
		j.seeds = trace.Random(1)
		if _, err := j.try(t.Context(), plainGo); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
