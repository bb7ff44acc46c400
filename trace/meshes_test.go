package trace_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/trace"
)

func wallAt(x float64) *flow.Mesh {
	return testmesh.Quad("wall", xyz(x, -9, -9), xyz(0, 18, 0), xyz(0, 0, 18))
}

// slab is a solid between two values of x.
func slab(from, to float64) *flow.Mesh {
	mesh := testmesh.Cube(xyz(0, 0, 0), 4, 1)
	for i, vertex := range mesh.Vertices {
		if mesh.Vertices[i].X = from; vertex.X > 0 {
			mesh.Vertices[i].X = to
		}
	}
	return mesh
}

func meshes(all ...*flow.Mesh) []*flow.Mesh { return all }

func TestWhereLinesMeetMeshes(t *testing.T) {
	type options = trace.Options
	one, origin, wraps := stepOf(1), xyz(0, 0, 0), [3]trace.Period{trace.Periodic}
	for _, c := range []struct {
		name    string
		seed    float64
		options options
		stop    flow.Stop
		steps   int32
		end     float64
		surface uint16
	}{
		{"the first of two within a step", 0, options{StopAt: meshes(wallAt(2.7), wallAt(2.3))},
			flow.StopSurface, 3, 2.3, 1},
		{"the first named of two alike", 0, options{StopAt: meshes(wallAt(2.5), wallAt(2.5))},
			flow.StopSurface, 3, 2.5, 0},
		{"at the end of a step", 0, options{StopAt: meshes(wallAt(2))}, flow.StopSurface, 2, 2, 0},
		{"before the limits", 0, options{StopAt: meshes(wallAt(2)), Steps: 2, MaxTime: 2, MaxLength: 2},
			flow.StopSurface, 2, 2, 0},
		{"not past a limit", 0, options{StopAt: meshes(wallAt(2.6)), MaxLength: 2.5}, flow.StopLength, 3, 2.5, 0},
		{"an outlet on a face", 0.5, options{StopAt: meshes(wallAt(8))}, flow.StopSurface, 8, 8, 0},
		{"an outlet that float32 put past a face", 0, options{StopAt: meshes(wallAt(8.000001))},
			flow.StopSurface, 8, 8, 0},
		{"not past a face", 0.5, options{StopAt: meshes(wallAt(8.2))}, flow.StopBoundary, 8, 8, 0},
		{"a seed on a surface leaves it", 0.1, options{StopAt: meshes(wallAt(float64(float32(0.1))), wallAt(0.6))},
			flow.StopSurface, 1, 0.6, 1},
		{"and meets it again", 0.1, options{StopAt: meshes(wallAt(0.1)), Periodic: wraps},
			flow.StopSurface, 17, 17.1, 0},
		{"just across a seam", 7.5, options{StopAt: meshes(wallAt(-7.9)), Periodic: wraps},
			flow.StopSurface, 2, 9.1, 0},
		{"a period away", 0, options{StopAt: meshes(wallAt(19.5)), Periodic: wraps}, flow.StopSurface, 3, 2.5, 0},
		{"a solid across a seam", 0, options{Solids: meshes(slab(-10.5, -6)), Periodic: wraps},
			flow.StopSurface, 7, 6.5, 0},
		{"a seed in its other part", 7, options{Solids: meshes(slab(-10.5, -6)), Periodic: wraps},
			flow.StopMasked, 0, 7, 0},
		{"a solid that overlaps itself", 1, options{Solids: meshes(slab(-20, 3)), Periodic: wraps},
			flow.StopMasked, 0, 1, 0},
		{"a solid of just one period", -8, options{Solids: meshes(slab(-8, 9)), Periodic: wraps},
			flow.StopMasked, 0, -8, 0},
		{"a seed near a surface does not leave it", 0.9999, options{StopAt: meshes(wallAt(1))},
			flow.StopSurface, 1, 1, 0},
		{"a solid thinner than a step", 0, options{StopAt: meshes(wallAt(5)), Solids: meshes(slab(2.5, 2.5001))},
			flow.StopSurface, 3, 2.5, 1},
		{"a seed in a solid", 0, options{Solids: meshes(slab(-1, 1))}, flow.StopMasked, 0, 0, 0},
		{"a seed on a solid, heading in", 1, options{Solids: meshes(slab(1, 4))}, flow.StopSurface, 0, 1, 0},
		{"a seed on a thin solid, heading in", 1, options{Solids: meshes(slab(1, 1.3))}, flow.StopSurface, 0, 1, 0},
		{"a seed on a solid, heading out", 4, options{Solids: meshes(slab(1, 4))}, flow.StopBoundary, 4, 8, 0},
		{"from one part of a solid to another", 4, options{Solids: meshes(joined(slab(1, 4), slab(4.5, 7)))},
			flow.StopSurface, 1, 4.5, 0},
		{"a seed in a solid's hollow", 0,
			options{Solids: meshes(joined(testmesh.Cube(origin, 5, 1), flipped(testmesh.Cube(origin, 1.5, 1))))},
			flow.StopSurface, 2, 1.5, 0},
		{"a seed where two parts overlap", 0, options{Solids: meshes(joined(slab(-2, 1), slab(-1, 2)))},
			flow.StopMasked, 0, 0, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.options.Step = one
			// The seed lies on the diagonal that two triangles share.
			got := follow(t, steady(box(), east), xyz(c.seed, 1, 1), c.options)
			wantEnd(t, got, c.stop, xyz(c.end, 1, 1), 2e-6)
			wantNear(t, "t", got.end().T, c.end-c.seed, 2e-6)
			if got.end().Steps != c.steps || got.end().Surface != c.surface {
				t.Errorf("it ends as %+v, want %d steps and surface %d", got.end(), c.steps, c.surface)
			}
		})
	}
}

func joined(a, b *flow.Mesh) *flow.Mesh {
	mesh := &flow.Mesh{Vertices: slices.Concat(a.Vertices, b.Vertices), Triangles: slices.Clone(a.Triangles)}
	shift := int32(len(a.Vertices))
	for _, triangle := range b.Triangles {
		mesh.Triangles = append(mesh.Triangles, [3]int32{triangle[0] + shift, triangle[1] + shift, triangle[2] + shift})
	}
	return mesh
}

func flipped(mesh *flow.Mesh) *flow.Mesh {
	for i := range mesh.Triangles {
		slices.Reverse(mesh.Triangles[i][:])
	}
	return mesh
}

func TestNoLineSlipsThroughAnEdgeOrAVertex(t *testing.T) {
	sphere := testmesh.Sphere(xyz(0, 0, 0), 5, 3)
	var seeds []r3.Vector
	for _, triangle := range sphere.Triangles {
		for i, vertex := range triangle {
			a, b := sphere.Vertices[vertex], sphere.Vertices[triangle[(i+1)%3]]
			seeds = append(seeds, a.Mul(0.5), a.Add(b).Mul(0.25))
		}
	}
	for name, grid := range testfield.Grids() {
		for _, options := range []trace.Options{
			{Step: stepOf(0.5)}, {Step: stepOf(2)}, {Method: trace.RK45, Normalization: flow.NormalizeOff},
		} {
			options.StopAt, options.Last, options.Wide = meshes(sphere), true, true
			source := steady(grid, func(p r3.Vector) r3.Vector { return p })
			for i, l := range (job{source: source, seeds: trace.Points(seeds...), options: options}).run(t).lines {
				if l.end().Stop != flow.StopSurface || l.lastPoint().Distance(seeds[i].Mul(2)) > 1e-4 {
					t.Fatalf("%s: the line from %v ends at %v as %+v", name, seeds[i], l.lastPoint(), l.end())
				}
			}
		}
	}
}

func TestNoneOfAMillionLinesEscapesASphere(t *testing.T) {
	count, cuts := int64(1_000_000), 204 // half a million triangles
	if !testenv.All() {
		count, cuts = 50_000, 60
	}
	centre := xyz(0.3, -0.2, 0.1)
	grid := flow.UniformGrid([3]int{129, 129, 129}, xyz(-8, -8, -8), xyz(0.125, 0.125, 0.125))
	source := steady(grid, func(p r3.Vector) r3.Vector { return p.Sub(centre).Add(eddy(p.Sub(centre), 0)) })
	tracer, _ := trace.New(source, trace.Config{Backend: trace.CPU})
	defer tracer.Close()
	options := trace.Options{Last: true, Step: stepOf(0.1), StopAt: meshes(testmesh.Sphere(centre, 6, cuts))}
	var furthest float64
	seeds := trace.Sphere(centre, 5.99, count)
	summary, err := tracer.Trace(t.Context(), seeds, options, func(lines *flow.Lines) error {
		for i := range lines.Len() {
			furthest = max(furthest, math.Abs(lines.Point(i, 0).Distance(centre)-6))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	// Triangles lie inside the sphere by up to this much.
	if sag := 6 / float64(cuts*cuts); summary.Stops[flow.StopSurface] != count || furthest > 1.1*sag {
		t.Errorf("the lines end as %v, up to %g from the sphere", summary.Stops, furthest)
	}
}

func TestSolidsMaskExactlyTheirInside(t *testing.T) {
	mixed := testmesh.Cube(xyz(0, 0, 0), 4, 4)
	flipped(&flow.Mesh{Triangles: mixed.Triangles[:50]})
	for name, solid := range map[string]*flow.Mesh{
		"outward": testmesh.Cube(xyz(0, 0, 0), 4, 4),
		"inward":  flipped(testmesh.Cube(xyz(0, 0, 0), 4, 4)),
		"mixed":   mixed,
	} {
		for kind, grid := range testfield.Grids() {
			// The seeds lie below vertices and edges, and on the surface.
			j := job{
				source: steady(grid, east), probe: true,
				seeds:   trace.Grid(11, 11, 11).Within(xyz(-5, -5, -5), xyz(5, 5, 5)),
				options: trace.Options{Solids: meshes(solid)},
			}
			for _, l := range j.run(t).lines {
				p := l.Points[0]
				inCube := max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) < 3.5
				if masked := math.IsNaN(l.Values[0][0]); p.Norm() < 6 && masked != inCube {
					t.Fatalf("%s on the %s grid: masked is %v at %v", name, kind, masked, p)
				}
			}
		}
	}
}

func TestATiltedPipeMasksItsInsideAndStopsEveryLine(t *testing.T) {
	const radius, sides = 1.5, 200
	from, to := xyz(-3, -3, -3), xyz(3, 3, 3)
	pipe, way := testmesh.Pipe(from, to, radius, sides), to.Sub(from).Normalize()
	// depth is how far a point lies inside the round pipe.
	depth := func(p r3.Vector) float64 {
		return min(radius-p.Cross(way).Norm(), to.Norm()-math.Abs(p.Dot(way)))
	}
	sag := radius*(1-math.Cos(math.Pi/sides)) + 1e-5
	for kind, grid := range testfield.Grids() {
		// Many seeds of the lattice lie where the triangles' pieces meet.
		j := job{
			source:  steady(grid, func(p r3.Vector) r3.Vector { return p.Mul(-1) }),
			seeds:   trace.Grid(17, 17, 9).Within(xyz(-4, -4, -4), xyz(4, 4, 4)),
			options: trace.Options{Solids: meshes(pipe), Wide: true},
		}
		for _, l := range j.run(t).lines {
			start, stop := depth(l.Points[0]), l.end().Stop
			arrives := stop == flow.StopSurface && math.Abs(depth(l.lastPoint())) <= sag
			if start > sag && stop != flow.StopMasked || start < -sag && stop != flow.StopOutside && !arrives {
				t.Fatalf("%s: the line from %v ends at %v as %v", kind, l.Points[0], l.lastPoint(), stop)
			}
		}
	}
}

// gravel returns n³ small solids round the origin, and the same as one mesh.
func gravel(n int, spacing float64) (each []*flow.Mesh, all *flow.Mesh) {
	all = &flow.Mesh{}
	for i := range n * n * n {
		centre := xyz(float64(i%n-n/2), float64(i/n%n-n/2), float64(i/n/n-n/2)).Mul(spacing)
		each = append(each, testmesh.Cube(centre, spacing/4, 1))
		all = joined(all, each[i])
	}
	return each, all
}

func TestManySolidsActAsOne(t *testing.T) {
	each, all := gravel(5, 2)
	j := job{
		source: steady(testfield.Grids()["uniform"], east),
		// These lie in the solids, on them and between them.
		seeds:   trace.Grid(21, 21, 21).Within(xyz(-5, -5, -5), xyz(5, 5, 5)),
		options: trace.Options{Solids: each, Last: true},
	}
	got := j.run(t)
	j.options.Solids = meshes(all)
	for i, want := range j.run(t).lines {
		if l := got.lines[i]; l.end().Stop != want.end().Stop || l.lastPoint() != want.lastPoint() {
			t.Fatalf("line %d ends at %v as %+v, and with one mesh at %v as %+v",
				i, l.lastPoint(), l.end(), want.lastPoint(), want.end())
		}
	}
	if got.Stops[flow.StopMasked] != 125 {
		t.Errorf("the lines end as %v, and 125 seeds lie inside", got.Stops)
	}
}

// BenchmarkMeshes times whole calls on a resident field of 256³ nodes, the meshes' index included.
func BenchmarkMeshes(b *testing.B) {
	grid := flow.UniformGrid([3]int{256, 256, 256}, xyz(-127.5, -127.5, -127.5), xyz(1, 1, 1))
	field := testfield.Steady(b, grid, func(p r3.Vector) r3.Vector {
		p = p.Mul(1.0 / 40)
		return xyz(math.Sin(p.Z)+math.Cos(p.Y), math.Sin(p.X)+math.Cos(p.Z), math.Sin(p.Y)+math.Cos(p.X))
	})
	pipe := func(end r3.Vector) []*flow.Mesh { return meshes(testmesh.Pipe(end.Mul(-1), end, 40, 500)) }
	each, all := gravel(14, 16)
	for name, solids := range map[string][]*flow.Mesh{
		"upright pipe": pipe(xyz(0, 0, 100)), "tilted pipe": pipe(xyz(58, 58, 58)),
		"2744 solids": each, "the same in one": meshes(all),
	} {
		b.Run(name, func(b *testing.B) {
			tracer, _ := trace.New(field, trace.Config{})
			defer tracer.Close()
			for options := (trace.Options{Last: true, Solids: solids}); b.Loop(); {
				if _, err := tracer.Trace(b.Context(), trace.Random(200_000), options, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestMeshesThatStandOnThePlaneOfAFlatGrid(t *testing.T) {
	for _, plane := range []float64{0, 0.1, 0.7} {
		for _, side := range []float64{-2, 2} {
			source := steady(flow.UniformGrid([3]int{17, 17, 1}, xyz(-8, -8, plane), xyz(1, 1, 1)), east)
			options := trace.Options{Solids: meshes(testmesh.Cube(xyz(0, 0, float64(float32(plane))+side), 2, 1))}
			wantEnd(t, follow(t, source, xyz(-5, 1, 0), options), flow.StopSurface, xyz(-2, 1, plane), 1e-6)
			wantEnd(t, follow(t, source, xyz(0.5, 1, 0), options), flow.StopMasked, xyz(0.5, 1, plane), 0)
		}
	}
}

func TestAnOpenSolidIsRefusedWithThePlaceOfItsHole(t *testing.T) {
	open := testmesh.Cube(xyz(0, 0, 0), 3, 1)
	open.Triangles = open.Triangles[:10] // no lid
	j := job{source: steady(box(), east), seeds: trace.Random(1), options: trace.Options{Solids: meshes(open)}}
	_, err := j.try(t.Context(), fastestCPU)
	if err == nil || !strings.Contains(err.Error(), `"cube" is not closed`) || strings.Count(err.Error(), " 3]") != 2 {
		t.Errorf("the error is %v", err)
	}
}

func TestAMeshOutsideTheVolumeGetsAWarning(t *testing.T) {
	for x, want := range map[float64]bool{8: false, 8000: true} {
		j := job{source: steady(box(), east), seeds: trace.Random(1), options: trace.Options{StopAt: meshes(wallAt(x))}}
		r := j.run(t)
		if warned(r, "x 8000 to 8000, y -9 to 9, z -9 to 9, and the volume x -8 to 8") != want ||
			!want && r.Warnings != nil {
			t.Errorf("a wall at %g gives the warnings %q", x, r.Warnings)
		}
	}
}

func TestASurfaceAtADecimalLimitComesFirstAndCostsNoSliver(t *testing.T) {
	field := testfield.Steady(t, box(), east)
	for tenths := 1; tenths < 40; tenths++ {
		x := float64(tenths) / 10
		for _, options := range []trace.Options{
			{Step: stepOf(0.1)}, {Step: stepOf(0.1), Steps: tenths},
			{Step: stepOf(1), MaxTime: x}, {Step: stepOf(1), MaxLength: x},
		} {
			options.StopAt = meshes(wallAt(float64(float32(x))))
			got := follow(t, field, xyz(0, 1, 2), options)
			wantEnd(t, got, flow.StopSurface, xyz(x, 1, 2), 1e-5)
			wantNear(t, "the count of steps", float64(got.end().Steps), math.Ceil(x/options.Step.Size-1e-9), 0)
		}
	}
}

func TestACurvedLineEndsWhereItCrossesAndNotWhereItsChordDoes(t *testing.T) {
	var seeds []r3.Vector
	for i := range 100 {
		sin, cos := math.Sincos(-1.5 + float64(i)/100)
		seeds = append(seeds, xyz(3*cos, 3*sin, 0))
	}
	// The circle of radius 3 meets the first wall steeply, and only just reaches the second.
	for _, x := range []float64{-1, 2.98} {
		for _, method := range []trace.Method{trace.RK4, trace.RK45} {
			options := trace.Options{Method: method, MaxTime: 6, StopAt: meshes(wallAt(x)), Last: true}
			want := xyz(x, math.Copysign(math.Sqrt(9-x*x), -x), 0)
			source := formula(testfield.Grids()["uniform"], eddy)
			for i, l := range (job{source: source, seeds: trace.Points(seeds...), options: options}).run(t).lines {
				if l.end().Stop != flow.StopSurface || l.lastPoint().Distance(want) > 2e-4 {
					t.Fatalf("method %d: the line from %v ends at %v as %v, want %v",
						method, seeds[i], l.lastPoint(), l.end().Stop, want)
				}
			}
		}
	}
}
