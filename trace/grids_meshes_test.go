package trace_test

import (
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/trace"
)

// curvedGrids returns those of the warped grids that have no folds, with a place well inside each.
func curvedGrids() (grids map[string]flow.Grid, centres map[string]r3.Vector) {
	grids = testfield.WarpedGrids()
	delete(grids, "folded")
	return grids, map[string]r3.Vector{
		"shell": xyz(0.3, 0.1, 5), "ball": xyz(0.3, 0.1, 0.2), "pipe": xyz(0.3, 0.1, 0.2), "wedge": xyz(3.5, 3.5, 0),
		"wavy": xyz(0, 0, -1), "ring": xyz(5, 0.1, 0), "meridional": xyz(4*math.Cos(0.5), 4*math.Sin(0.5), 1),
		"disk": xyz(4, 0.1, 1), "tilted": xyz(0, -0.6, -0.8),
	}
}

func TestNoLineEscapesASphereOnAnyGrid(t *testing.T) {
	const radius, cuts = 2, 20
	count := int64(testenv.Draws(1500))
	grids, centres := curvedGrids()
	for name, grid := range grids {
		centre := centres[name]
		source := native(grid, func(p r3.Vector, _ float64) r3.Vector { return p.Sub(centre).Add(xyz(3, 1, 2)) })
		for method, options := range map[string]trace.Options{
			"rk4": {}, "rk45": {Method: trace.RK45}, "long steps": {Step: trace.Step{Size: 0.9, Cells: true}},
		} {
			// The check would show a triangle that only careful steps meet.
			options.StopAt, options.Check = meshes(testmesh.Sphere(centre, radius, cuts)), trace.CheckAll
			options.Last, options.Wide = true, true
			r := job{source: source, seeds: trace.Sphere(centre, 1.3, count), options: options}.run(t)
			if r.Stops[flow.StopSurface] != count || len(r.Warnings) > 0 {
				t.Errorf("%s, %s: the lines end as %v, with the warnings %q", name, method, r.Stops, r.Warnings)
			}
			for _, l := range r.lines { // triangles lie a little inside the sphere
				short := radius - inSpace(grid, l.lastPoint()).Distance(centre)
				if short < -1e-5 || short > 2.2/(cuts*cuts) {
					t.Errorf("%s, %s: a line ends %g short of the sphere", name, method, short)
					break
				}
			}
		}
	}
}

func TestSolidsMaskTheirInsideOnAnyGrid(t *testing.T) {
	grids, centres := curvedGrids()
	for name, grid := range grids {
		centre, masked := centres[name], 0
		options := trace.Options{Solids: meshes(testmesh.Cube(centre, 1.5, 3))}
		probe := job{source: steady(grid, east), probe: true, seeds: trace.Random(4000), options: options}
		for _, l := range probe.run(t).lines {
			from := inSpace(grid, l.Points[0]).Sub(centre).Abs()
			inCube := max(from.X, from.Y, from.Z) < 1.5
			if math.IsNaN(l.Values[0][0]) != inCube {
				t.Fatalf("%s: the seed %v has the vector %v", name, l.Points[0], l.Values[0])
			} else if inCube {
				masked++
			}
		}
		if masked == 0 {
			t.Errorf("%s: no seed lay in the solid", name)
		}
	}
}

func TestWhereLinesMeetMeshesOnCurvedGrids(t *testing.T) {
	grids := testfield.WarpedGrids()
	stop := func(mesh *flow.Mesh) trace.Options { return trace.Options{StopAt: meshes(mesh)} }
	rising := func(r3.Vector, float64) r3.Vector { return xyz(0, 0, 1) }
	wedge, pipe := stop(wallAt(-3)), stop(testmesh.Quad("lid", xyz(-9, -9, -7), xyz(18, 0, 0), xyz(0, 18, 0)))
	wedge.Periodic[1], pipe.Periodic[2] = trace.Periodic, trace.PeriodicDup
	post := trace.Options{Solids: meshes(testmesh.Pipe(xyz(0, 5, 1), xyz(0, 5, 3), 1, 4))}
	fence := stop(testmesh.Quad("fence", xyz(0, 0, 0), xyz(0, 6*0.6, 6*0.8), xyz(0, -0.8, 0.6)))
	for name, c := range map[string]struct {
		grid      flow.Grid
		vector    func(r3.Vector, float64) r3.Vector
		options   trace.Options
		seed, end r3.Vector
		tolerance float64
	}{
		"over a pole": {
			fineShell(64), tumble, stop(testmesh.Quad("wall", xyz(-4, -1, -4), xyz(8, 0, 0), xyz(0, 0, 8))),
			xyz(0, 2, 0), xyz(0, -1, math.Sqrt(3)), 1e-3,
		},
		"across a seam":           {grids["ring"], eddy, stop(wallAt(3)), xyz(4, -3, 1), xyz(3, 4, 1), 1e-4},
		"in a wedge's next turn":  {grids["wedge"], eddy, wedge, xyz(4, 3, 1), xyz(-3, 4, 1), 1e-4},
		"in a pipe's next period": {grids["pipe"], rising, pipe, xyz(1, 2, 0), xyz(1, 2, 9), 1e-4},
		"standing on a disk":      {grids["disk"], eddy, post, xyz(5, 0, 1), xyz(1, 5, 1), 0.45},
		"standing on a tilted plane": {
			grids["tilted"], func(r3.Vector, float64) r3.Vector { return xyz(1, 0, 0) }, fence,
			xyz(-4, 0.6, 0.8), xyz(0, 0.6, 0.8), 1e-4,
		},
		"leaving the mesh": {
			fineShell(64), tumble, stop(testmesh.Quad("floor", xyz(-4, -4, 1), xyz(8, 0, 0), xyz(0, 8, 0))),
			xyz(0.5, 2, 1), xyz(0.5, -2, 1), 2e-3,
		},
	} {
		for method, options := range methods {
			c.options.Method, c.options.Step, c.options.Steps = options.Method, options.Step, 100_000
			j := job{source: native(c.grid, c.vector), seeds: inWorld(c.grid, c.seed), options: c.options}
			l := j.plainly(t).lines[0]
			end := inSpace(c.grid, l.lastPoint())
			if l.end().Stop != flow.StopSurface || end.Distance(c.end) > c.tolerance {
				t.Errorf("%s, %s: the line ends as %v at %v, want %v", name, method, l.end().Stop, end, c.end)
			}
		}
	}
}

func TestMeshesOnAMapAreInLongitudeAndLatitude(t *testing.T) {
	grid := unitMap()
	meridian := func(longitude float64) *flow.Mesh {
		return testmesh.Quad("meridian", xyz(longitude, 50, 0), xyz(0, 40, 0), xyz(0, 0, 1))
	}
	for longitude, seeds := range map[float64]trace.Seeds{
		40: trace.Line(xyz(-100, 70, 0), xyz(100, 89, 0), 200), 180: trace.Line(xyz(0, 70, 0), xyz(170, 89, 0), 200),
		181: trace.Line(xyz(0, 70, 0), xyz(170, 89, 0), 200), -500: trace.Line(xyz(0, 70, 0), xyz(170, 89, 0), 200),
	} {
		options := trace.Options{StopAt: meshes(meridian(longitude)), Last: true, Wide: true, Check: trace.CheckAll}
		r := job{source: native(grid, eddy), seeds: seeds, options: options}.run(t)
		for _, l := range r.lines {
			aside := math.Remainder(l.lastPoint().X-longitude, 360) * math.Cos(l.lastPoint().Y*math.Pi/180)
			if l.end().Stop != flow.StopSurface || math.Abs(aside) > 0.003 || len(r.Warnings) > 0 {
				t.Fatalf("at %g: a line ends as %v at %v; %q", longitude, l.end().Stop, l.lastPoint(), r.Warnings)
			}
		}
	}
	options := trace.Options{Solids: meshes(testmesh.Cube(xyz(180, 30, 0), 10, 1))}
	probe := job{source: steady(pacific(1), east), probe: true, seeds: trace.Random(500), options: options}
	for _, l := range probe.run(t).lines {
		if p := l.Points[0]; math.IsNaN(l.Values[0][0]) != (max(math.Abs(p.X-180), math.Abs(p.Y-30)) < 10) {
			t.Fatalf("the seed %v has the vector %v", p, l.Values[0])
		}
	}
}

func TestMeshesThatDoNotFitACurvedGridGetAWarning(t *testing.T) {
	grids := testfield.WarpedGrids()
	ball := func(x, y, z, radius float64) *flow.Mesh { return testmesh.Sphere(xyz(x, y, z), radius, 6) }
	// wall is an arc round the z axis.
	wall := func(degrees int) *flow.Mesh {
		mesh := &flow.Mesh{Name: "wall"}
		for i := range int32(degrees/10 + 1) {
			sin, cos := math.Sincos(float64(i) * math.Pi / 18)
			mesh.Vertices = append(mesh.Vertices, xyz(5*cos, 5*sin, -9), xyz(5*cos, 5*sin, 9))
			if n := 2 * i; i > 0 {
				mesh.Triangles = append(mesh.Triangles, [3]int32{n - 2, n - 1, n}, [3]int32{n - 1, n + 1, n})
			}
		}
		return mesh
	}
	const outside, onePeriod = "wholly outside", "only one period"
	for name, c := range map[string]struct {
		grid  flow.Grid
		wraps trace.Period
		mesh  *flow.Mesh
		want  string
	}{
		"in a shell":          {grids["shell"], trace.NotPeriodic, ball(0, 0, 0, 5), ""},
		"on its inner face":   {grids["shell"], trace.NotPeriodic, ball(0, 0, 0, 2), ""},
		"in its hollow":       {grids["shell"], trace.NotPeriodic, ball(0, 0, 0, 1), outside},
		"round it":            {grids["shell"], trace.NotPeriodic, ball(0, 0, 0, 1000), outside},
		"beside a wedge":      {grids["wedge"], trace.NotPeriodic, ball(0, -6, 0, 1), outside},
		"in another period":   {grids["wedge"], trace.Periodic, ball(0, -6, 0, 1), ""},
		"for one period":      {grids["wedge"], trace.Periodic, wall(120), onePeriod},
		"for a wedge alone":   {grids["wedge"], trace.NotPeriodic, wall(120), ""},
		"for all periods":     {grids["wedge"], trace.Periodic, wall(360), ""},
		"through the axis":    {grids["wedge"], trace.Periodic, wallAt(0), ""},
		"above a disk":        {grids["disk"], trace.NotPeriodic, ball(4, 0, 3, 1), outside},
		"in an O-grid's hole": {grids["ring"], trace.NotPeriodic, ball(0, 0, 0, 0.5), outside},
		"in bent cells":       {grids["wavy"], trace.NotPeriodic, ball(0, 0, 0, 0.5), ""},
		"on a map":            {pacific(1), trace.NotPeriodic, ball(-170, 30, 0, 5), ""},
		"off a map":           {pacific(1), trace.NotPeriodic, ball(0, 30, 0, 5), outside},
	} {
		options := trace.Options{StopAt: meshes(c.mesh), Steps: 1, Periodic: [3]trace.Period{1: c.wraps}}
		r := job{source: steady(c.grid, east), seeds: trace.Random(1), options: options}.run(t)
		if c.want == "" && len(r.Warnings) > 0 || c.want != "" && !warned(r, c.want) {
			t.Errorf("%s: the warnings are %q", name, r.Warnings)
		}
	}
}
