package mesh

import (
	"context"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// Index sets the job's Surfaces from valid meshes, of which those from firstSolid on must be closed.
// Most steps are expected to be no longer than reach grid units.
// It returns the meshes that lie wholly outside the domain.
func Index(
	ctx context.Context, job *step.Job, meshes []*flow.Mesh, firstSolid int, reach float32,
) (outside []*flow.Mesh, err error) {
	count := 0
	for _, mesh := range meshes {
		count += len(mesh.Triangles)
	}
	surfaces := &job.Surfaces
	closed := parallel.Go(func() error { return listSolids(surfaces, meshes, firstSolid) })
	triangles, domain := make([]step.Triangle, 0, count), domainBox(job)
	for i, mesh := range meshes {
		first := len(triangles)
		triangles = appendTriangles(triangles, job, mesh, int64(i+1))
		box := boxOf(triangles[first:])
		if !box.Overlaps(&domain) {
			outside = append(outside, mesh)
		}
		pierceFlatAxes(job, triangles[first:], box)
	}
	surfaces.Touch, surfaces.Reach = touch(job), reach
	surfaces.Triangles = inTreeOrder(triangles)
	surfaces.Tree = tree(surfaces.Triangles)
	err = fillBins(ctx, job)
	if solidErr := closed(); solidErr != nil {
		err = solidErr
	}
	return outside, err
}

func listSolids(surfaces *step.Surfaces, meshes []*flow.Mesh, firstSolid int) error {
	for i := firstSolid; i < len(meshes); i++ {
		oriented, err := checkClosed(meshes[i])
		if err != nil {
			return err
		}
		solid := step.Solid{Surface: int32(i + 1), Mask: 1}
		if oriented {
			solid.Mask = -1
		}
		surfaces.Solids = append(surfaces.Solids, solid)
	}
	return nil
}

// appendTriangles adds a mesh's triangles in grid units, without the degenerate ones.
func appendTriangles(triangles []step.Triangle, job *step.Job, mesh *flow.Mesh, surface int64) []step.Triangle {
	for _, corners := range mesh.Triangles {
		triangle := step.Triangle{Surface: surface}
		for i, vertex := range corners {
			for a, x := range job.Coordinates(exact.Array(mesh.Vertices[vertex])) {
				triangle.Corners[i][a] = (x - job.Axes[a].Origin) / job.Axes[a].Unit
			}
		}
		if triangle.Normal() != (step.Point{}) {
			triangles = append(triangles, triangle)
		}
	}
	return triangles
}

// pierceFlatAxes moves the corners of a mesh that stands on the plane of a flat grid a little way through it.
// Otherwise rounding would decide whether lines meet its walls, and a solid would have no inside there.
func pierceFlatAxes(job *step.Job, triangles []step.Triangle, box step.Box) {
	for a, axis := range job.Axes {
		near := touch(job) + min(float64(0x1p-23*math.Abs(axis.Origin/axis.Unit)), 1e-3)
		above, below := math.Abs(box.Low[a]) <= near, math.Abs(box.High[a]) <= near
		if axis.Nodes > 1 || above == below {
			continue
		}
		through := 2 * near
		if above {
			through = -through
		}
		for i := range triangles {
			for c := range 3 {
				if x := &triangles[i].Corners[c][a]; math.Abs(*x) <= near {
					*x = through
				}
			}
		}
	}
}

// cellStart returns where a cell begins along an axis, in grid units.
// Cell 0 begins at the face, and so does the one past the last.
func cellStart(job *step.Job, a, cell int) float64 {
	axis := &job.Axes[a]
	var at step.Position
	switch {
	case axis.Nodes == 1:
	case cell <= 0:
		at.Offset[a] = axis.Low * job.Width(a, 0)
	case cell > int(axis.Last):
		at.Cell[a], at.Offset[a] = axis.Last, axis.High*job.Width(a, axis.Last)
	default:
		at.Cell[a] = float32(cell)
	}
	return job.GridPoint(&at)[a]
}

func domainBox(job *step.Job) (box step.Box) {
	for a := range 3 {
		box.Low[a], box.High[a] = cellStart(job, a, 0)-1e-3, cellStart(job, a, math.MaxInt32)+1e-3
	}
	return box
}

// touch allows for the rounding of a line's offset, and for that of a mesh stored in float32,
// up to a thousandth of a cell.
func touch(job *step.Job) float64 {
	domain, farthest := domainBox(job), 0.0
	for a, axis := range job.Axes {
		if axis.Nodes > 1 {
			origin := (math.Abs(axis.Origin) + exact.Norm(exact.Vector(job.Geometry.Offset))) / math.Abs(axis.Unit)
			farthest = max(farthest, origin+domain.High[a])
		}
	}
	return float64(0x1p-22*float64(job.WidestCell())) + min(float64(0x1p-23*farthest), 1e-3)
}

func emptyBox() step.Box {
	inf := math.Inf(1)
	return step.Box{Low: step.Point{inf, inf, inf}, High: step.Point{-inf, -inf, -inf}}
}

func include(box *step.Box, low, high step.Point) {
	for a := range 3 {
		if low[a] < box.Low[a] {
			box.Low[a] = low[a]
		}
		if high[a] > box.High[a] {
			box.High[a] = high[a]
		}
	}
}

func boxOf(triangles []step.Triangle) step.Box {
	box := emptyBox()
	for i := range triangles {
		for _, corner := range triangles[i].Corners {
			include(&box, corner, corner)
		}
	}
	return box
}
