package mesh

import (
	"cmp"
	"context"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// Index sets the job's Surfaces from valid meshes, of which those from firstSolid on must be closed.
// Most steps are expected to be no longer than reach grid units. It returns how each mesh lies to the domain.
func Index(
	ctx context.Context, job *step.Job, system *step.System, meshes []*flow.Mesh, firstSolid int, reach float32,
) (fits []Fit, err error) {
	count := 0
	for _, mesh := range meshes {
		count += len(mesh.Triangles)
	}
	oriented := make([]bool, len(meshes))
	closed := parallel.Go(func() (err error) {
		for i := firstSolid; i < len(meshes) && err == nil; i++ {
			oriented[i], err = checkClosed(meshes[i])
		}
		return err
	})
	triangles, tiles := make([]step.Triangle, 0, count), newTiling(job, system, reach)
	var solids []step.Solid
	for i, mesh := range meshes {
		own := trianglesOf(job, mesh, int32(i+1))
		box := boxOf(own)
		fits = append(fits, tiles.fit(&box))
		if pierceFlatAxes(job, own, box); i >= firstSolid {
			tiles.overlapEnds(own, &box)
		}
		first, layers := len(triangles), 0
		if triangles, layers = tiles.appendImages(triangles, own, &box, i >= firstSolid); i >= firstSolid {
			box = padded(boxOf(triangles[first:]), tiles.touch)
			if tiles.axes[2].step() > 0 {
				box.Low[2] = math.Inf(-1) // an image may have lost its underside
			}
			for layer := range layers {
				solids = append(solids, step.Solid{Surface: int32(layer<<layerShift | (i + 1)), Mask: 1, Box: box})
			}
		}
	}
	surfaces := &job.Surfaces
	surfaces.Touch, surfaces.Reach = tiles.touch, reach
	surfaces.Triangles, surfaces.Tree = newTree(inPieces(triangles, &tiles.window), pieceBox)
	err = fillBins(ctx, job)
	err = cmp.Or(closed(), err)
	for i := range solids {
		if oriented[uint16(solids[i].Surface)-1] {
			solids[i].Mask = -1
		}
	}
	surfaces.Solids, surfaces.SolidTree = newTree(solids, func(solid *step.Solid) step.Box { return solid.Box })
	return fits, err
}

// trianglesOf returns a mesh's triangles in grid units, without the degenerate ones.
func trianglesOf(job *step.Job, mesh *flow.Mesh, surface int32) []step.Triangle {
	triangles := make([]step.Triangle, 0, len(mesh.Triangles))
	for _, corners := range mesh.Triangles {
		triangle := step.Triangle{Surface: surface, From: float32(math.Inf(-1)), To: float32(math.Inf(1))}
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
		moveCorners(triangles, a, 0, near, through)
	}
}

// moveCorners moves the corners that lie near one place along an axis to another.
func moveCorners(triangles []step.Triangle, a int, from, near, to float64) {
	for i := range triangles {
		for c := range 3 {
			if x := &triangles[i].Corners[c][a]; math.Abs(*x-from) <= near {
				*x = to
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
