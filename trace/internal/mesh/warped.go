package mesh

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// On a Warped grid a triangle is not flat in grid units. So triangles are held in the job's MeshSpace, and a bin has no
// slab: it only says whether any of them is near.

// warpedTiling repeats meshes with a map's longitude, and along a height that wraps. They go round an axis themselves.
func warpedTiling(job *step.Job, system *step.System) *tiling {
	t, scale := &tiling{domain: inMeshSpace(job, Domain(job, system))}, job.Geometry.Mesh.Scale
	t.touch = warpedTouch(job, &t.domain)
	t.planes = warpedPlanes(job, system, t.touch)
	t.domain = padded(t.domain, 1e-3+t.touch)
	if job.Uses(step.Mapped) {
		t.axes[0].turn = 360 * scale[0]
	}
	t.axes[2].period = math.Abs(job.MeshPeriod())
	for a, axis := range t.axes {
		t.window.Low[a], t.window.High[a] = t.domain.Low[a]-axis.step(), t.domain.High[a]+axis.step()
	}
	return t
}

// warpedTouch is touch for a box that holds a cell.
func warpedTouch(job *step.Job, box *step.Box) float64 {
	zero, farthest := job.MeshSpace(step.Point{}), 0.0
	for a := range 3 {
		farthest = max(farthest, math.Abs(zero[a])+max(-box.Low[a], box.High[a]))
	}
	return float64(0x1p-22*side(box)) + min(float64(0x1p-23*farthest), float64(side(box)/4096))
}

// warpedPlanes returns the plane in which a flat grid lies, if there is one.
func warpedPlanes(job *step.Job, system *step.System, near float64) []plane {
	grid, normal := &system.Grid, system.PlaneNormal()
	corner := grid.Position(0, 0, 0)
	if system.Polar() {
		// Flat radii lie on no plane, and nor does any flat θ but the equator.
		basis := grid.Coordinates.Basis(corner)
		switch equator := math.Abs(basis[0].Z) < 1e-6; {
		case grid.Axes[2].N == 1:
			normal = basis[2]
		case grid.Axes[1].N == 1 && equator:
			normal = basis[1]
		default:
			normal = r3.Vector{}
		}
	}
	if normal == (r3.Vector{}) {
		return nil
	}
	place := job.MeshSpace(job.Cartesian(exact.Array(corner)))
	return []plane{{exact.Array(normal), dot(exact.Array(normal), place), near}}
}

// A marker finds the bins of a Warped grid that are near a triangle.
type marker struct {
	job     *step.Job
	spheres []boxedSphere
	// stretches has those of each bin along each axis.
	stretches [3][]stretch

	mutex sync.Mutex
	// reached says of each mesh whether it is near any bin, and touch is the most that those bins need.
	reached []bool
	touch   float64
}

// markBins sets the bins near a triangle to -1, and narrows Touch to what their cells need.
// A box says little of a curved domain, so it also corrects the fit of each mesh.
func markBins(ctx context.Context, job *step.Job, meshes []*flow.Mesh, spheres []boxedSphere, fits []Fit) error {
	m, surfaces := &marker{job: job, spheres: spheres, reached: make([]bool, len(meshes))}, &job.Surfaces
	sizeBins(job)
	for a, bins := range surfaces.BinDims {
		for bin := range int(bins) {
			first, end := bin<<surfaces.BinShift, (bin+1)<<surfaces.BinShift
			m.stretches[a] = append(m.stretches[a], stretchOf(job, a, first, end, float64(surfaces.Reach)))
		}
	}
	err := parallel.For(ctx, 0, len(surfaces.Bins), 1<<10, func(from, to int) error {
		m.mark(from, to)
		return nil
	})
	if m.touch > 0 {
		surfaces.Touch = min(surfaces.Touch, m.touch)
	}
	for i, mesh := range meshes {
		switch {
		case !m.reached[i]:
			fits[i] = Outside
		case fits[i] == Inside && mesh.Shape == nil && coversOnePeriod(job, mesh):
			fits[i] = OneWedge
		}
	}
	return err
}

func (m *marker) mark(from, to int) {
	// Past its end, a chord still meets what lies this near: see step.Job.meet.
	const beyond = 0x1p-16
	m.mutex.Lock()
	reached := slices.Clone(m.reached)
	m.mutex.Unlock()
	surfaces, x, y, touch := &m.job.Surfaces, len(m.stretches[0]), len(m.stretches[1]), 0.0
	all := !slices.Contains(reached, false)
	for bin := from; bin < to; bin++ {
		near := regionOf(m.job, [3]*stretch{&m.stretches[0][bin%x], &m.stretches[1][bin/x%y], &m.stretches[2][bin/x/y]})
		own := warpedTouch(m.job, &near.box)
		near.pad(float64(4*own) + beyond)
		found := func(surface int32) bool {
			surfaces.Bins[bin], touch = -1, max(touch, own)
			if mesh := uint16(surface) - 1; !reached[mesh] {
				reached[mesh] = true
				all = !slices.Contains(reached, false)
			}
			return !all
		}
		eachNear(surfaces.Tree, 1, len(surfaces.Triangles), &near, func(i int) bool {
			return !near.meets(&surfaces.Triangles[i]) || found(surfaces.Triangles[i].Surface)
		})
		eachNear(surfaces.SphereTree, 1, len(m.spheres), &near, func(i int) bool {
			return !near.meetsSphere(&m.spheres[i]) || found(m.spheres[i].Surface)
		})
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.touch = max(m.touch, touch)
	for mesh := range reached {
		m.reached[mesh] = m.reached[mesh] || reached[mesh]
	}
}

// eachNear visits those of count things, under a node of their tree, whose leaves might meet a region,
// until visit returns false. It reports whether that never did.
func eachNear(tree []step.Box, node, count int, near *region, visit func(thing int) bool) bool {
	leaves := len(tree) / 2
	switch {
	case !near.overlaps(&tree[node]):
		return true
	case node < leaves:
		return eachNear(tree, 2*node, count, near, visit) && eachNear(tree, 2*node+1, count, near, visit)
	}
	first := (node - leaves) * step.LeafSize
	for i := first; i < min(first+step.LeafSize, count); i++ {
		if !visit(i) {
			return false
		}
	}
	return true
}

// coversOnePeriod reports whether a mesh seems to be made for a wedge that wraps, as if it were repeated with it.
func coversOnePeriod(job *step.Job, mesh *flow.Mesh) bool {
	const parts = 3600
	period := wedgePeriod(job) / (2 * math.Pi) * parts
	if period == 0 {
		return false
	}
	angles := make([]float64, len(mesh.Vertices))
	for i, vertex := range mesh.Vertices {
		if angles[i] = exact.Degrees(vertex.Y, vertex.X) * (parts / 360); vertex.X == 0 && vertex.Y == 0 {
			angles[i] = math.NaN()
		}
	}
	var covered [parts]bool
	for _, triangle := range mesh.Triangles {
		for i, vertex := range triangle {
			from := angles[vertex]
			// An edge through the axis covers no angle.
			if arc := math.Remainder(angles[triangle[(i+1)%3]]-from, parts); math.Abs(arc) < parts/2-1 {
				for part := math.Floor(min(from, from+arc)); part <= max(from, from+arc); part++ {
					covered[(int(part)+parts)%parts] = true
				}
			}
		}
	}
	var count float64
	for _, is := range covered {
		if is {
			count++
		}
	}
	return count > 0.9*period && count < 1.25*period && count < parts
}
