package trace_test

import (
	"errors"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

func sphere(x, y, z, radius float64) *flow.Mesh {
	return flow.Sphere{Centre: xyz(x, y, z), Radius: radius}.Mesh()
}

func trueSphere(centre r3.Vector, radius float64) *flow.Mesh {
	return flow.Sphere{Centre: centre, Radius: radius, TrueRadius: true}.Mesh()
}

func cuboid(corner, opposite r3.Vector) *flow.Mesh {
	return flow.Cuboid{Corner: corner, Opposite: opposite}.Mesh()
}

func plane(point, normal r3.Vector) *flow.Mesh {
	return flow.Plane{Point: point, Normal: normal}.Mesh()
}

// packedBed has n³ spheres, which fill the box of testfield.Grids.
func packedBed(n int, radius float64) (bed []*flow.Mesh) {
	at := func(i int) float64 { return 16*(float64(i%n)+0.5)/float64(n) - 8 }
	for i := range n * n * n {
		bed = append(bed, sphere(at(i), at(i/n), at(i/n/n), radius))
	}
	return bed
}

func TestWhereLinesMeetShapes(t *testing.T) {
	type options = trace.Options
	const surface, masked, boundary = flow.StopSurface, flow.StopMasked, flow.StopBoundary
	stop := func(all ...*flow.Mesh) options { return options{StopAt: all} }
	solid := func(all ...*flow.Mesh) options { return options{Solids: all} }
	wrapped := func(o options, axes ...int) options {
		for _, a := range axes {
			o.Periodic[a] = trace.PeriodicDup
		}
		return o
	}
	x := xyz(1, 0, 0)
	for _, c := range []struct {
		name      string
		seed, end float64 // along the line y = z = 1
		options   options
		stop      flow.Stop
		surface   uint16
	}{
		{"a sphere from outside", -7, -2, stop(sphere(2, 4, 1, 5)), surface, 0},
		{"from inside", 0, 6, stop(sphere(2, 4, 1, 5)), surface, 0},
		{"one that lies between two steps", 0, 2.46, stop(sphere(2.5, 1, 1.03, 0.05)), surface, 0},
		{"a tiny one", 0, 2.5 - 1e-5, solid(sphere(2.5, 1, 1, 1e-5)), surface, 0},
		{"a huge one", 0, 3.3, solid(sphere(1e8+3.3, 1, 1, 1e8)), surface, 0},
		{"one that it just misses", 0, 8, solid(sphere(2.5, 2.000001, 1, 1)), boundary, 0},
		{"at the end of a step", 0, 2, solid(sphere(3, 1, 1, 1)), surface, 0},
		{"on a face", 0.5, 8, stop(sphere(0, 1, 1, 8)), surface, 0},
		{"the first of a sphere and a plane", 0, 2.3, stop(plane(xyz(2.4, 0, 0), x), sphere(3.3, 1, 1, 1)), surface, 1},
		{"and the other way", 0, 2.2, stop(sphere(3.3, 1, 1, 1), plane(xyz(2.2, 0, 0), x)), surface, 1},
		{"a seed on a sphere passes through", 1, 1.4, stop(sphere(1.2, 1, 1, 0.2)), surface, 0},
		{"a seed at its centre", 1, 1, solid(sphere(1, 1, 1, 1)), masked, 0},
		{"a seed that it touches", 1, 8, solid(sphere(1, 2, 1, 1.0000001)), boundary, 0},
		{"a seed on a small solid, heading in", 1, 1, solid(sphere(1.2, 1, 1, 0.2)), surface, 0},
		{"from one solid to the next", 1, 1.5, solid(sphere(0, 1, 1, 1), sphere(2.5, 1, 1, 1)), surface, 1},
		{"a sphere across a seam", 0, 7, wrapped(solid(sphere(-7, 1, -15, 2)), 0, 2), surface, 0},
		{"a seed in its other part", 7.5, 7.5, wrapped(solid(sphere(-7, 1, 1, 2)), 0), masked, 0},
		{"just past a seam", 7.5, 8.25, wrapped(stop(sphere(-7, 1, 1, 0.75)), 0), surface, 0},

		{"a box by any two corners", 0, 2.5, solid(cuboid(xyz(4, -2, 3), xyz(2.5, 2, 0))), surface, 0},
		{"a seed in it", 3, 3, solid(cuboid(xyz(4, -2, 3), xyz(2.5, 2, 0))), masked, 0},
		{"a box without thickness", 0, 2.5, solid(cuboid(xyz(2.5, -2, 3), xyz(2.5, 2, 0))), surface, 0},
		{"a huge box", 0, 2.5, solid(cuboid(xyz(2.5, -1e300, -1e30), xyz(1e300, 1e300, 1e30))), surface, 0},
		{"a seed in that", 3, 3, solid(cuboid(xyz(2.5, -1e300, -1e30), xyz(1e300, 1e300, 1e30))), masked, 0},
		{"one that has no ends to repeat", 0, 100,
			wrapped(stop(cuboid(xyz(-1e30, 0, 0), xyz(1e30, 2, 2))), 0), flow.StopSteps, 0},
		{"a box that is the domain", 0.5, 8, stop(cuboid(xyz(-8, -8, -8), xyz(8, 8, 8))), surface, 0},
		{"a box in the next period", 0, 11, wrapped(solid(cuboid(xyz(-5, 0, 0), xyz(-4, 2, 2))), 0), surface, 0},

		{"a tilted plane", -7, 1, stop(plane(xyz(0, 3, 0), xyz(1e-200, 2e-200, 3e-200))), surface, 0},
		{"a plane by a far point", 0, 2.5, stop(plane(xyz(2.5, 1e30, -1e30), x)), surface, 0},
		{"a plane on a face", 0.5, 8, stop(plane(xyz(8, 0, 0), x)), surface, 0},
		{"a seed on a plane leaves it", 0.1, 8, stop(plane(xyz(0.1, 1, 1), xyz(1, 2, 3))), boundary, 0},
		{"and meets it in the next period", 0.1, 16.1,
			wrapped(stop(plane(xyz(0.1, 1, 1), xyz(1, 2, 3))), 0), surface, 0},
		{"a plane across two periods", 0, 13, wrapped(stop(plane(xyz(-1, 0, 0), xyz(1, 2, 0))), 0, 1), surface, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.options.Step, c.options.Steps = stepOf(1), 100
			got := follow(t, steady(box(), east), xyz(c.seed, 1, 1), c.options)
			wantEnd(t, got, c.stop, xyz(c.end, 1, 1), 1e-6)
			if wantNear(t, "t", got.end().T, c.end-c.seed, 1e-6); got.end().Surface != c.surface {
				t.Errorf("it ends as %+v, want surface %d", got.end(), c.surface)
			}
		})
	}
}

// everyGrid adds the straight grids and a flat one to curvedGrids. Their centres are the origin.
func everyGrid() (grids map[string]flow.Grid, centres map[string]r3.Vector) {
	grids, centres = curvedGrids()
	maps.Copy(grids, testfield.Grids())
	grids["flat"] = flow.UniformGrid([3]int{33, 17, 1}, xyz(-8, -8, 0), xyz(0.5, 1, 1))
	return grids, centres
}

func TestLinesEndOnShapesOnAnyGrid(t *testing.T) {
	const count = 60
	grids, centres := everyGrid()
	for name, grid := range grids {
		centre, drift := centres[name], xyz(3, 1, 2)
		normal, reach := drift.Normalize(), xyz(1.5, 1.5, 1.5)
		source := native(grid, func(p r3.Vector, _ float64) r3.Vector { return p.Sub(centre).Add(drift) })
		for mesh, off := range map[*flow.Mesh]func(r3.Vector) float64{
			sphere(centre.X, centre.Y, centre.Z, 2):      func(p r3.Vector) float64 { return p.Norm() - 2 },
			plane(centre.Add(normal.Mul(0.9)), drift):    func(p r3.Vector) float64 { return p.Dot(normal) - 0.9 },
			cuboid(centre.Sub(reach), centre.Add(reach)): func(p r3.Vector) float64 { return largest(p) - 1.5 },
		} {
			for _, options := range []trace.Options{
				{}, {Method: trace.RK45}, {Step: trace.Step{Size: 0.9, Cells: true}},
			} {
				// The check would show a surface that only careful steps meet.
				options.StopAt, options.Check, options.Last, options.Wide = meshes(mesh), trace.CheckAll, true, true
				r := job{source: source, seeds: trace.Sphere(centre, 0.8, count), options: options}.run(t)
				if r.Stops[flow.StopSurface] != count || len(r.Warnings) > 0 {
					t.Fatalf("%s, %s: the lines end as %v; %q", name, mesh.Name, r.Stops, r.Warnings)
				}
				for _, l := range r.lines {
					if by := off(inSpace(grid, l.lastPoint()).Sub(centre)); math.Abs(by) > onShape(grid) {
						t.Errorf("%s, %s, %v: a line ends %g from it", name, mesh.Name, options.Method, by)
						break
					}
				}
			}
		}
	}
}

// onShape is how near to a shape lines end. In curvilinear cells, Newton's method leaves more than rounding does.
func onShape(grid flow.Grid) float64 {
	if grid.Points != nil {
		return 2e-5
	}
	return 3e-6
}

func largest(v r3.Vector) float64 { return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }

func TestSolidShapesMaskTheirInsideOnAnyGrid(t *testing.T) {
	grids, centres := everyGrid()
	for name, grid := range grids {
		centre, masked := centres[name], 0
		solids := meshes(sphere(centre.X, centre.Y, centre.Z, 2), cuboid(centre.Sub(xyz(1, 1, 1)), xyz(9, 9, 9)))
		options := trace.Options{Solids: solids}
		probe := job{source: steady(grid, east), probe: true, seeds: trace.Random(1500), options: options}
		for _, l := range probe.run(t).lines {
			p := inSpace(grid, l.Points[0])
			from := p.Sub(centre)
			inside := from.Norm() < 2 || min(from.X, from.Y, from.Z) > -1 && max(p.X, p.Y, p.Z) < 9
			if math.IsNaN(l.Values[0][0]) != inside {
				t.Fatalf("%s: the seed %v has the vector %v", name, l.Points[0], l.Values[0])
			} else if inside {
				masked++
			}
		}
		if masked == 0 {
			t.Errorf("%s: no seed lay in a solid", name)
		}
	}
}

func rounded(v r3.Vector) r3.Vector {
	return xyz(float64(float32(v.X)), float64(float32(v.Y)), float64(float32(v.Z)))
}

// Lines circle an axis that touches the sphere, so those near the point of contact are low loops.
func TestLoopsFromASolidSphereComeBackToIt(t *testing.T) {
	grids, centres := everyGrid()
	for _, name := range strings.Fields("uniform stretched uneven sheared turned shell ball pipe wavy") {
		grid, centre := grids[name], centres[name]
		top := centre.Add(xyz(0, 0, 1.5))
		source := native(grid, func(p r3.Vector, _ float64) r3.Vector { return xyz(p.Z-top.Z, 0, top.X-p.X) })
		var seeds []r3.Vector
		for i := range 200 {
			sin, cos := math.Sincos(0.25 + float64(i)/400)
			way := xyz(-sin*math.Cos(float64(i%7-3)/5), sin*math.Sin(float64(i%7-3)/5), cos)
			seeds = append(seeds, rounded(grid.Coordinates.FromCartesian(centre.Add(way.Mul(1.5)))))
		}
		options := trace.Options{
			Solids: meshes(sphere(centre.X, centre.Y, centre.Z, 1.5)), Direction: flow.Both,
			Wide: true, Check: trace.CheckAll,
		}
		for i, l := range (job{source: source, seeds: trace.Points(seeds...), options: options}).run(t).lines {
			mirrored := inSpace(grid, seeds[i])
			mirrored.X = 2*centre.X - mirrored.X
			end := inSpace(grid, l.lastPoint())
			if l.Ends[0].Stop != flow.StopSurface || l.Ends[0].Steps != 0 || l.Ends[1].Stop != flow.StopSurface ||
				math.Abs(end.Distance(centre)-1.5) > onShape(grid) || end.Distance(mirrored) > 0.15 {
				t.Fatalf("%s: the line of %v ends as %+v at %v, want %v", name, seeds[i], l.Ends, end, mirrored)
			}
		}
	}
}

func TestACurvedLineEndsWhereItCrossesASphere(t *testing.T) {
	options := trace.Options{StopAt: meshes(sphere(0, 8, 0, 5)), Step: stepOf(0.5)}
	wantEnd(t, follow(t, formula(box(), eddy), xyz(5, 0, 0), options), flow.StopSurface, xyz(3, 4, 0), 2e-5)
}

func TestNoLineEntersAPackedBed(t *testing.T) {
	const n, radius = 12, 0.5
	options := trace.Options{
		Periodic: [3]trace.Period{trace.PeriodicDup, trace.PeriodicDup, trace.PeriodicDup},
		Solids:   packedBed(n, radius), Steps: 60, Wide: true, Check: trace.CheckAll,
	}
	r := job{source: formula(box(), churn), seeds: trace.Random(500), options: options}.run(t)
	for _, l := range r.lines {
		for i, p := range l.Points {
			own := func(x float64) float64 { return math.Remainder(x+8-8.0/n, 16.0/n) }
			height, last := xyz(own(p.X), own(p.Y), own(p.Z)).Norm()-radius, i == len(l.Points)-1
			if (height < -1e-6) != (l.end().Stop == flow.StopMasked) ||
				last && l.end().Stop == flow.StopSurface && height > 1e-6 {
				t.Fatalf("a line that ends as %v has its point %d at the height %g", l.end().Stop, i, height)
			}
		}
	}
	if r.Stops[flow.StopSurface] < 300 {
		t.Errorf("the lines end as %v", r.Stops)
	}
}

func TestATrueSphereOnAGlobeIsOneOfTrueDistance(t *testing.T) {
	const count = 200
	levels := globe()
	levels.Axes[2] = flow.Axis{N: 5, Spacing: 1000, Unit: 1000}
	for name, c := range map[string]struct {
		grid   flow.Grid
		centre r3.Vector
		radius float64 // in units of the globe's radius
	}{
		"on the seam":    {globe(), xyz(-1, 50, 777), 0.3},
		"round a pole":   {globe(), xyz(100, 80, 0), 0.5},
		"over half":      {globe(), xyz(100, -20, 0), 2},
		"within a cell":  {globe(), xyz(33, 44, 0), 0.004},
		"between levels": {levels, xyz(400, -60, 2000), 0.25},
		"on a map":       {testfield.Stereographic(40, 41, flow.Axis{N: 1}), xyz(175, 82, 0), 0.1},
	} {
		wind := func(r3.Vector) r3.Vector { return xyz(3, -4, 2) }
		mesh := trueSphere(c.centre, c.radius*flow.EarthRadius)
		distance := func(p r3.Vector) float64 {
			height := float64(min(c.grid.Axes[2].N-1, 1)) * (p.Z - c.centre.Z) * 1000 / flow.EarthRadius
			return math.Hypot(inSpace(c.grid, p).Angle(inSpace(c.grid, c.centre)).Radians(), height)
		}
		seeds := trace.Sphere(c.centre, 1.5*c.radius*flow.EarthRadius, count).TrueRadius()
		options := trace.Options{StopAt: meshes(mesh), Wide: true, Check: trace.CheckAll, Steps: 100}
		r := job{source: steady(c.grid, wind), seeds: seeds, options: options}.run(t)
		if r.Stops[flow.StopSurface] < count/5 {
			t.Errorf("%s: the lines end as %v", name, r.Stops)
		}
		for _, l := range r.lines {
			for i, p := range l.Points {
				by, ends := distance(p)-c.radius, i == len(l.Points)-1 && l.end().Stop == flow.StopSurface
				if ends && math.Abs(by) > 1e-7 || !ends && by < 0 != (distance(l.Points[0]) < c.radius) {
					t.Fatalf("%s: point %d of a line that ends as %v is %g off", name, i, l.end().Stop, by)
				}
			}
		}
		options = trace.Options{Solids: meshes(mesh)}
		probe := job{source: steady(c.grid, wind), probe: true, seeds: seeds, options: options}
		for i, l := range probe.run(t).lines {
			masked := r.lines[i].end().Stop == flow.StopOutside || distance(l.Points[0]) < c.radius
			if math.IsNaN(l.Values[0][0]) != masked {
				t.Fatalf("%s: the seed %v has the vector %v", name, l.Points[0], l.Values[0])
			}
		}
	}
}

func TestShapesInTheCoordinatesOfOtherGrids(t *testing.T) {
	kilometres, west := box(), xyz(-120, 50, 900)
	kilometres.Axes[0].Unit = 1000
	flat := flow.UniformGrid([3]int{17, 17, 1}, xyz(-8, -8, 2), xyz(1, 1, 1))
	decimal := flow.UniformGrid([3]int{9, 9, 4}, xyz(0, 0, 0), xyz(0.1, 0.1, 0.1))
	for name, c := range map[string]struct {
		grid      flow.Grid
		mesh      *flow.Mesh
		seed, end r3.Vector
	}{
		"a bare radius in degrees": {globe(), sphere(-10, 63, 9, 5), xyz(300, 60, 0), xyz(346, 60, 0)},
		"a meridian":               {region(), plane(xyz(260, 0, 0), xyz(1, 0, 0)), west, xyz(-100, 50, 900)},
		"a tilted plane":           {region(), plane(xyz(260, 40, 0), xyz(1, 1, 0)), west, xyz(-110, 50, 900)},
		"a box over the seam":      {globe(), cuboid(xyz(-20, 0, 0), xyz(20, 30, 0)), xyz(100, 10, 0), xyz(340, 10, 0)},
		"axes in km and m":         {kilometres, trueSphere(xyz(3, 0, 0), 0.005), xyz(0, 3, 0), xyz(2.996, 3, 0)},
		"the circle of a slice":    {flat, sphere(2, 1, 5, 5), xyz(-7, 1, 2), xyz(-2, 1, 2)},
		"a rectangle":              {flat, cuboid(xyz(2, 0, 2), xyz(3, 4, 2)), xyz(-7, 1, 2), xyz(2, 1, 2)},
		"a segment":                {flat, cuboid(xyz(2, 0, 2), xyz(2, 4, 2)), xyz(-7, 1, 2), xyz(2, 1, 2)},
		"flush with a face": {
			decimal, cuboid(xyz(0.5, 0, 0.1), xyz(0.6, 0.8, 0.3)), xyz(0, 0.4, 0.3), xyz(0.5, 0.4, 0.3),
		},
	} {
		t.Run(name, func(t *testing.T) {
			options := trace.Options{StopAt: meshes(c.mesh), Step: trace.Step{Size: 0.5, Cells: true}, Steps: 1e4}
			wantEnd(t, follow(t, steady(c.grid, east), c.seed, options), flow.StopSurface, c.end, 1e-5)
		})
	}
}

func TestResultsHaveTrianglesToDrawShapesBy(t *testing.T) {
	given := meshes(sphere(1, 2, 3, 4), plane(xyz(1, 0, 0), xyz(1, 1, 0)))
	r := job{source: steady(box(), east), seeds: trace.Random(1), options: trace.Options{StopAt: given}}.run(t)
	for i, off := range []func(r3.Vector) float64{
		func(p r3.Vector) float64 { return p.Distance(xyz(1, 2, 3)) - 4 },
		func(p r3.Vector) float64 { return p.X + p.Y - 1 },
	} {
		drawn := r.Schema.Meshes[i]
		if name := []string{"sphere:1,2,3:4", "plane:1,0,0:1,1,0"}[i]; drawn.Name != name ||
			len(drawn.Triangles) < 2 || given[i].Triangles != nil {
			t.Errorf("%q has %d triangles, and the given one %v", drawn.Name, len(drawn.Triangles), given[i])
		}
		for _, vertex := range drawn.Vertices {
			wantNear(t, "a vertex's distance", off(vertex), 0, 1e-12)
		}
	}
}

func TestShapesThatCannotWork(t *testing.T) {
	origin, inf := r3.Vector{}, math.Inf(1)
	flat := flow.UniformGrid([3]int{17, 17, 1}, xyz(-8, -8, 2), xyz(1, 1, 1))
	stop := func(mesh *flow.Mesh, periods ...trace.Period) trace.Options {
		options := trace.Options{StopAt: meshes(mesh), Steps: 1}
		copy(options.Periodic[:], periods)
		return options
	}
	type attempt struct {
		grid    flow.Grid
		options trace.Options
	}
	for want, c := range map[string]attempt{
		"radius must be positive":   {box(), stop(sphere(0, 0, 0, 0))},
		"must be finite":            {box(), stop(cuboid(origin, xyz(1, 1, inf)))},
		"numbers must be":           {box(), stop(sphere(0, 0, 0, math.NaN()))},
		"too large":                 {box(), stop(sphere(1e308, 0, 0, 1e308))},
		"two coordinates":           {box(), stop(cuboid(origin, xyz(0, 0, 1)))},
		"normal is zero":            {box(), stop(plane(origin, origin))},
		"no inside":                 {box(), trace.Options{Solids: meshes(plane(origin, xyz(1, 0, 0)))}},
		"is a *flow.Sphere":         {box(), stop(&flow.Mesh{Shape: (*flow.Sphere)(nil)})},
		"would fill the domain":     {box(), stop(plane(origin, xyz(0.01, 1, 0)), trace.Periodic)},
		"axes x and y":              {box(), stop(plane(origin, xyz(1, 1.5, 0)), trace.Periodic, trace.Periodic)},
		"parallel to the flat grid": {flat, stop(plane(origin, xyz(0, 0, 1)))},
		"past a pole":               {globe(), stop(sphere(0, 91, 0, 5))},
		"z has none":                {region(), stop(trueSphere(xyz(-100, 50, 900), 1e5))},
	} {
		j := job{source: steady(c.grid, east), seeds: trace.Random(1), options: c.options}
		_, err := j.try(t.Context(), plainGo)
		if !errors.Is(err, trace.ErrOption) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for want, c := range map[string]attempt{
		`"sphere:20,0,0:1" lies wholly outside`:   {box(), stop(sphere(20, 0, 0, 1))},
		`"sphere:0,0,0:1" lies wholly outside`:    {testfield.WarpedGrids()["shell"], stop(sphere(0, 0, 0, 1))},
		`"plane:9,9,8:1,1,1" lies wholly outside`: {box(), stop(plane(xyz(9, 9, 8), xyz(1, 1, 1)))},
		"write 190 for -170":                      {globe(), stop(cuboid(xyz(170, 0, 0), xyz(-170, 9, 0)))},
	} {
		j := job{source: steady(c.grid, east), seeds: trace.Random(1), options: c.options}
		if r := j.run(t); !warned(r, want) {
			t.Errorf("the warnings are %q, want %q", r.Warnings, want)
		}
	}
	_, err := job{source: steady(box(), east), seeds: trace.Surface(sphere(0, 0, 0, 1), 5)}.try(t.Context(), plainGo)
	if err == nil || !strings.Contains(err.Error(), "exact shape") {
		t.Errorf("seeds on a shape give %v", err)
	}
}
