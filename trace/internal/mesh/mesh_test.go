package mesh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

func TestClosure(t *testing.T) {
	for name, c := range map[string]struct {
		change           func(*flow.Mesh)
		closed, oriented bool
	}{
		"as it is":           {func(*flow.Mesh) {}, true, true},
		"a triangle missing": {func(m *flow.Mesh) { m.Triangles = m.Triangles[1:] }, false, false},
		"a triangle turned":  {func(m *flow.Mesh) { slices.Reverse(m.Triangles[5][:]) }, true, false},
		"a degenerate triangle": {
			func(m *flow.Mesh) { m.Triangles = append(m.Triangles, [3]int32{0, 0, 7}) }, true, true,
		},
		"a crack":         {func(m *flow.Mesh) { m.Vertices[0].X += 1e-9 }, false, false},
		"a negative zero": {func(m *flow.Mesh) { m.Vertices[0].X = math.Copysign(0, -1) }, true, true},
	} {
		cube := testmesh.Cube(r3.Vector{X: 1, Y: 1, Z: 1}, 1, 3)
		c.change(cube)
		if oriented, err := checkClosed(cube); (err == nil) != c.closed || oriented != c.oriented {
			t.Errorf("%s: oriented is %v; %v", name, oriented, err)
		}
	}
}

// cubeJob has a node at each whole number from 0 to cells.
func cubeJob(cells int) *step.Job {
	axis := step.Axis{Unit: 1, Last: float32(cells - 1), Nodes: float32(cells + 1), High: 1}
	return &step.Job{Axes: [3]step.Axis{axis, axis, axis}}
}

// pierces solves for the crossing of a move and a triangle, and shares nothing with the tracer's test.
func pierces(from, move r3.Vector, corners [3]step.Point) bool {
	a, b, c := exact.Vector(corners[0]), exact.Vector(corners[1]), exact.Vector(corners[2])
	rows, way := exact.Inverse([3]r3.Vector{b.Sub(a), c.Sub(a), move.Mul(-1)}), from.Sub(a)
	u, v, part := rows[0].Dot(way), rows[1].Dot(way), rows[2].Dot(way)
	return u >= 0 && v >= 0 && u+v <= 1 && part >= 0 && part <= 1
}

func TestBinsMissNoCrossingAndSpareMostMoves(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, cells := range []int{12, 100} { // a bin is one cell, and then several
		job, size := cubeJob(cells), float64(cells)
		meshes := []*flow.Mesh{
			testmesh.Sphere(r3.Vector{X: size / 2, Y: size / 3, Z: size / 2}, size/2, 4),
			testmesh.Quad("slanted", r3.Vector{X: -size, Y: -size},
				r3.Vector{X: 3 * size, Z: size}, r3.Vector{Y: 3 * size, Z: size / 3}),
			testmesh.Pipe(r3.Vector{X: -1, Y: 2}, r3.Vector{X: size, Y: size / 2, Z: size}, size/10, 20),
		}
		if fits, err := Index(t.Context(), job, &step.System{}, meshes, 3, 1); err != nil ||
			slices.Max(fits) != Inside {
			t.Fatal(fits, err)
		}
		const moves = 10_000
		crossing, doubted := 0, 0
		for range moves {
			var at step.Position
			var move step.Vector
			for a := range 3 {
				at.Cell[a], at.Offset[a], move[a] = float32(random.IntN(cells)), random.Float32(), 2*random.Float32()-1
			}
			from := exact.Vector(job.GridPoint(&at))
			way := r3.Vector{X: float64(move[0]), Y: float64(move[1]), Z: float64(move[2])}
			if job.MayCross(&at, move) {
				doubted++
			}
			isPierced := func(triangle step.Triangle) bool { return pierces(from, way, triangle.Corners) }
			if slices.ContainsFunc(job.Surfaces.Triangles, isPierced) {
				if crossing++; !job.MayCross(&at, move) {
					t.Fatalf("the move %v from %v crosses a triangle unseen", way, from)
				}
			}
		}
		if crossing < 50 || cells == 100 && doubted > moves/10 {
			t.Errorf("%d cells: %d moves cross, and %d need the tree", cells, crossing, doubted)
		}
	}
}

func TestAreaSkipsTrianglesWithoutAny(t *testing.T) {
	quad := testmesh.Quad("quad", r3.Vector{Z: 1}, r3.Vector{X: 2}, r3.Vector{Y: 3})
	quad.Triangles = slices.Concat([][3]int32{{0, 0, 1}}, quad.Triangles, [][3]int32{{2, 2, 2}})
	area, err := NewArea(quad, step.SystemOf(flow.Grid{Axes: [3]flow.Axis{{N: 1}, {N: 1}, {N: 1}}}))
	if err != nil || area.Total() != 6 {
		t.Fatal(area, err)
	}
	for _, fraction := range []float64{0, 0.5, 1} {
		point, normal := area.At(fraction, 0.9, 0.8)
		if normal != (r3.Vector{Z: 1}) || point.Z != 1 || point.X > 2 || point.Y > 3 {
			t.Errorf("the fraction %g gives %v, with the normal %v", fraction, point, normal)
		}
	}
}
