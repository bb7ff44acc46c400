package mesh

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// stretchedJob has 40 cells of 1 × 2 × 0.5 along each axis, and the index of these meshes.
func stretchedJob(t *testing.T, lonLat bool, meshes ...*flow.Mesh) *step.Job {
	t.Helper()
	job, grid := cubeJob(40), flow.UniformGrid([3]int{41, 41, 41}, r3.Vector{}, r3.Vector{X: 1, Y: 2, Z: 0.5})
	job.Features, job.Axes[1].Unit, job.Axes[2].Unit = step.StopsAtMeshes, 2, 0.5
	grid.LonLat, grid.Radius = lonLat, 180/math.Pi // a degree is as long as a unit of z
	system := step.SystemOf(grid)
	if err := Prepare(job, system, meshes, len(meshes)); err != nil {
		t.Fatal(err)
	}
	if _, err := Index(t.Context(), job, system, meshes, len(meshes), 1); err != nil {
		t.Fatal(err)
	}
	return job
}

func TestSlabsMissNoCrossingOfASphereAndAreThin(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	spheres := []flow.Sphere{
		{Centre: r3.Vector{X: 20, Y: 30, Z: 10}, Radius: 18}, {Centre: r3.Vector{X: 30, Y: 45, Z: 4}, Radius: 9},
	}
	wall := flow.Plane{Point: r3.Vector{X: 9}, Normal: r3.Vector{X: 4, Z: 1}}
	job := stretchedJob(t, false, wall.Mesh(), spheres[0].Mesh(), spheres[1].Mesh())
	alone := stretchedJob(t, false, spheres[0].Mesh())
	crossing, doubted := 0, 0
	for range 50_000 {
		var at step.Position
		var move step.Vector
		var from, to [3]float64
		for a, axis := range job.Axes {
			at.Cell[a], at.Offset[a], move[a] = float32(random.IntN(40)), random.Float32(), 2*random.Float32()-1
			from[a] = job.GridPoint(&at)[a] * axis.Unit
			to[a] = from[a] + float64(move[a])*axis.Unit
		}
		for i, s := range spheres {
			if exact.Vector(from).Distance(s.Centre) < s.Radius != (exact.Vector(to).Distance(s.Centre) < s.Radius) {
				if crossing += 1 - i; !job.MayCross(&at, move) {
					t.Fatalf("the move from %v to %v crosses a sphere unseen", from, to)
				}
			}
		}
		if alone.MayCross(&at, move) {
			doubted++
		}
	}
	if crossing < 500 || doubted > 2*crossing {
		t.Errorf("%d moves cross, and %d need the tree", crossing, doubted)
	}
}

func TestSurfaceNormals(t *testing.T) {
	centre := r3.Vector{X: 10, Y: 20, Z: 5}
	job := stretchedJob(t, false, flow.Sphere{Centre: centre, Radius: 3}.Mesh(), testmesh.Cube(centre, 2, 5),
		flow.Plane{Point: centre, Normal: r3.Vector{X: 1, Y: -1, Z: 1}}.Mesh())
	// The points a quarter of the way round from one on the equator make up a meridian.
	globe := stretchedJob(t, true, flow.Sphere{Centre: r3.Vector{X: -70, Z: 5}, Radius: 90, TrueRadius: true}.Mesh())
	for name, c := range map[string]struct {
		job          *step.Job
		surface      uint16
		point, along r3.Vector
	}{
		"a sphere":                     {job, 1, r3.Vector{X: 12, Y: 21, Z: 7}, r3.Vector{X: 2, Y: 1, Z: 2}},
		"a mesh where others meet":     {job, 2, r3.Vector{X: 11, Y: 22, Z: 6}, r3.Vector{Y: 1}},
		"a plane where others meet":    {job, 3, r3.Vector{X: 11, Y: 22, Z: 6}, r3.Vector{X: 1, Y: -1, Z: 1}},
		"the nearer face at an edge":   {job, 2, r3.Vector{X: 11.9999, Y: 21, Z: 6.99999}, r3.Vector{Z: 1}},
		"a little way off":             {job, 2, r3.Vector{X: 12.01, Y: 21, Z: 6}, r3.Vector{X: 1}},
		"far from it":                  {job, 1, r3.Vector{X: 30, Y: 21, Z: 6}, r3.Vector{}},
		"on no surface":                {job, 0, r3.Vector{X: 12, Y: 21, Z: 7}, r3.Vector{}},
		"a true sphere, as a meridian": {globe, 1, r3.Vector{X: 20, Y: 45, Z: 5}, r3.Vector{X: 1}},
	} {
		state := step.State{Stop: flow.StopSurface, Surface: c.surface}
		for a, x := range exact.Array(c.point) {
			cell, offset := math.Modf(x / c.job.Axes[a].Unit)
			state.At.Cell[a], state.At.Offset[a] = float32(cell), float32(offset)
		}
		normal := c.job.SurfaceNormal(&state)
		got := r3.Vector{X: normal[0], Y: normal[1] / 2, Z: normal[2] / 0.5}.Normalize() // a gradient in the world
		if want := c.along.Normalize(); !(min(got.Distance(want), got.Add(want).Norm()) < 1e-6) {
			t.Errorf("%s: the normal is %v, want %v", name, got, want)
		}
	}
}
