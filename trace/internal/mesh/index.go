package mesh

import (
	"cmp"
	"context"
	"math"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// Index sets the job's Surfaces from meshes that have been through Prepare,
// of which those from firstSolid on must be closed.
// Most steps are expected to be no longer than reach grid units, or cells on a Warped grid.
// It returns how each mesh lies to the domain.
func Index(
	ctx context.Context, job *step.Job, system *step.System, meshes []*flow.Mesh, firstSolid int, reach float32,
) (fits []Fit, err error) {
	count := 0
	for _, mesh := range meshes {
		if !isSphere(mesh) {
			count += len(mesh.Triangles)
		}
	}
	oriented := make([]bool, len(meshes))
	closed := parallel.Go(func() (err error) {
		for i := firstSolid; i < len(meshes) && err == nil; i++ {
			if !isSphere(meshes[i]) {
				oriented[i], err = checkClosed(meshes[i])
			}
		}
		return err
	})
	triangles, tiles := make([]step.Triangle, 0, count), newTiling(job, system, reach)
	var solids []step.Solid
	var spheres []boxedSphere
	for i, mesh := range meshes {
		if sphere, ok := mesh.Shape.(flow.Sphere); ok {
			own := sphereOf(job, system, sphere, int32(i+1), i >= firstSolid)
			fits, spheres = append(fits, tiles.fit(&own.box)), tiles.appendSpheres(spheres, own)
			continue
		}
		own := trianglesOf(job, mesh, int32(i+1))
		box := boxOf(own)
		fits = append(fits, tiles.fit(&box))
		if _, ok := mesh.Shape.(flow.Plane); ok && tiles.misses(own) {
			fits[i] = Outside
		}
		triangles, solids = tiles.appendMesh(triangles, solids, own, box, int32(i+1), i >= firstSolid)
	}
	surfaces := &job.Surfaces
	surfaces.Touch, surfaces.Reach = tiles.touch, reach
	surfaces.Triangles, surfaces.Tree = newTree(inPieces(triangles, &tiles.window), pieceBox)
	spheres = setSpheres(surfaces, spheres)
	for i, sphere := range spheres {
		if sphere.Solid {
			solids = append(solids, step.Solid{Surface: sphere.Surface, Sphere: int32(i + 1), Box: sphere.box})
		}
	}
	if system.Warped {
		err = markBins(ctx, job, meshes, spheres, fits)
	} else {
		err = fillBins(ctx, job, spheres)
	}
	err = cmp.Or(closed(), err)
	for i := range solids {
		if oriented[uint16(solids[i].Surface)-1] {
			solids[i].Mask = -1
		}
	}
	surfaces.Solids, surfaces.SolidTree = newTree(solids, func(solid *step.Solid) step.Box { return solid.Box })
	return fits, err
}

// appendMesh adds the images of a mesh that has these triangles in this box, and the solids that those are, if any.
func (t *tiling) appendMesh(
	triangles []step.Triangle, solids []step.Solid, own []step.Triangle, box step.Box, surface int32, solid bool,
) ([]step.Triangle, []step.Solid) {
	for _, flat := range t.planes {
		flat.pierce(own)
	}
	if solid {
		t.overlapEnds(own, &box)
	}
	first, layers := len(triangles), 0
	if triangles, layers = t.appendImages(triangles, own, &box, solid); solid {
		box = padded(boxOf(triangles[first:]), t.touch)
		if t.axes[2].step() > 0 {
			box.Low[2] = math.Inf(-1) // an image may have lost its underside
		}
		for layer := range int32(layers) {
			solids = append(solids, step.Solid{Surface: layer<<layerShift | surface, Mask: 1, Box: box})
		}
	}
	return triangles, solids
}

func isSphere(mesh *flow.Mesh) bool {
	_, is := mesh.Shape.(flow.Sphere)
	return is
}

// trianglesOf returns a mesh's triangles in grid units or mesh space, without the degenerate ones.
func trianglesOf(job *step.Job, mesh *flow.Mesh, surface int32) []step.Triangle {
	triangles := make([]step.Triangle, 0, len(mesh.Triangles))
	for _, corners := range mesh.Triangles {
		triangle := step.Triangle{Surface: surface, From: float32(math.Inf(-1)), To: float32(math.Inf(1))}
		for i, vertex := range corners {
			triangle.Corners[i] = cornerAt(job, exact.Array(mesh.Vertices[vertex]))
		}
		if triangle.Normal() != (step.Point{}) {
			triangles = append(triangles, triangle)
		}
	}
	return triangles
}

func cornerAt(job *step.Job, vertex step.Point) (corner step.Point) {
	if job.Uses(step.Warped) {
		return job.MeshSpace(vertex)
	}
	for a, x := range job.Coordinates(vertex) {
		corner[a] = (x - job.Axes[a].Origin) / job.Axes[a].Unit
	}
	return corner
}

// A plane has the points at a height along a normal of length 1. Corners that are near to it lie on it.
type plane struct {
	normal       step.Point
	height, near float64
}

// pierce moves the corners of a mesh that stands on the plane of a flat grid a little way through it.
// Otherwise rounding would decide whether lines meet its walls, and a solid would have no inside there.
func (p plane) pierce(triangles []step.Triangle) {
	heights := r1.EmptyInterval()
	for i := range triangles {
		for _, corner := range triangles[i].Corners {
			heights = heights.AddPoint(dot(p.normal, corner) - p.height)
		}
	}
	switch above, below := math.Abs(heights.Lo) <= p.near, math.Abs(heights.Hi) <= p.near; {
	case above && !below:
		p.moveCorners(triangles, p.height-float64(2*p.near))
	case below && !above:
		p.moveCorners(triangles, p.height+float64(2*p.near))
	}
}

// moveCorners moves the corners that lie on the plane to another height.
func (p plane) moveCorners(triangles []step.Triangle, to float64) {
	for i := range triangles {
		for c, corner := range triangles[i].Corners {
			if from := dot(p.normal, corner); math.Abs(from-p.height) <= p.near {
				for a, part := range p.normal {
					triangles[i].Corners[c][a] = corner[a] - float64(part*from) + float64(part*to)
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
