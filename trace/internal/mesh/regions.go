package mesh

import (
	"math"
	"sort"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// A region holds, in mesh space, the chord of every move that starts in some cells of a Warped grid.
type region struct {
	box step.Box
	// A box says little of a thin shell or a ring. So these bound the distances from the origin and from the z axis.
	fromOrigin, fromAxis r1.Interval
}

var anyDistance = r1.Interval{Hi: math.Inf(1)}

// A stretch is how far moves get along one axis from some of its cells.
type stretch struct {
	// coords are the coordinates that they can reach, and move the most that one of them changes it by.
	coords r1.Interval
	move   float64
	// The nodes from first to last hold them. Where the axis wraps, a move across the seam is left out.
	first, last int
}

// stretchOf is for moves of up to reach times their own cell, from the cells first up to end.
func stretchOf(job *step.Job, a, first, end int, reach float64) stretch {
	axis, units, longest := &job.Axes[a], r1.EmptyInterval(), 0.0
	if axis.Nodes == 1 {
		return stretch{coords: r1.IntervalFromPoint(axis.Origin)}
	}
	cells := int(axis.Last) + 1
	for cell := first; cell < min(end, cells); cell++ {
		move := float64(reach * float64(job.Width(a, float32(cell))))
		units = units.AddPoint(cellStart(job, a, cell) - move).AddPoint(cellStart(job, a, cell+1) + move)
		longest = max(longest, move)
	}
	return stretch{
		coords: r1.IntervalFromPoint(axis.Origin + float64(units.Lo*axis.Unit)).
			AddPoint(axis.Origin + float64(units.Hi*axis.Unit)),
		move:  longest * math.Abs(axis.Unit),
		first: sort.Search(cells, func(cell int) bool { return cellStart(job, a, cell+1) > units.Lo }),
		last:  sort.Search(cells, func(node int) bool { return cellStart(job, a, node) >= units.Hi }),
	}
}

// regionOf returns where moves get that keep within a stretch of each axis.
func regionOf(job *step.Job, along [3]*stretch) region {
	r := region{fromOrigin: anyDistance, fromAxis: anyDistance}
	switch {
	case job.Uses(step.Polar):
		return sector(job, along)
	case job.Uses(step.Mapped):
		r.box = inMeshSpace(job, mapBounds(job, along))
	default:
		r.box = placesBox(&job.Geometry.Places, along)
	}
	return r
}

func inMeshSpace(job *step.Job, bounds [3]r1.Interval) step.Box {
	return step.Box{
		Low:  job.MeshSpace(step.Point{bounds[0].Lo, bounds[1].Lo, bounds[2].Lo}),
		High: job.MeshSpace(step.Point{bounds[0].Hi, bounds[1].Hi, bounds[2].Hi}),
	}
}

// placesBox bounds some nodes of a curvilinear grid, whose places are in mesh space already.
func placesBox(places *step.Places, along [3]*stretch) step.Box {
	box := emptyBox()
	for k := along[2].first; k <= along[2].last; k++ {
		for j := along[1].first; j <= along[1].last; j++ {
			row := places.Nodes[(k*int(places.Dims[1])+j)*int(places.Dims[0]):]
			for _, node := range row[along[0].first : along[0].last+1] {
				place := step.Point{float64(node[0]), float64(node[1]), float64(node[2])}
				include(&box, place, place)
			}
		}
	}
	return box
}

// mapBounds has the longitudes and latitudes of a cap that holds some nodes of a map, and their levels.
func mapBounds(job *step.Job, along [3]*stretch) [3]r1.Interval {
	chart, x, y := &job.Geometry.Chart, along[0], along[1]
	up := func(i, j int) r3.Vector { return exact.Vector(chart.Nodes[j*int(chart.Columns)+i].Up) }
	centre, sine := up((x.first+x.last)/2, (y.first+y.last)/2), 0.0
	for j := y.first; j <= y.last; j++ {
		for i := x.first; i <= x.last; i++ {
			sine = max(sine, exact.Norm(up(i, j).Sub(centre))) // a chord is longer than the sine of its arc
		}
	}
	for _, axis := range job.Axes[:2] {
		sine *= 1 + float64(2*float64(max(-axis.Low, axis.High-1))) // a margin takes the last cell further
	}
	degrees := func(sine float64) float64 {
		if !(sine < 0.9) {
			return 180
		}
		return exact.Degrees(sine, math.Sqrt(1-float64(sine*sine)))
	}
	middle, fromAxis := curvilinear.LonLat(centre), exact.Norm(r3.Vector{X: centre.X, Y: centre.Y})
	middle.X -= float64(360 * math.Round((middle.X-chart.Middle)/360))
	return [3]r1.Interval{
		r1.IntervalFromPoint(middle.X).Expanded(degrees(sine / fromAxis)),
		r1.IntervalFromPoint(middle.Y).Expanded(degrees(sine)), heightsOf(job, along),
	}
}

// heightsOf returns the z that some nodes of a map cover.
func heightsOf(job *step.Job, along [3]*stretch) r1.Interval {
	if !job.Uses(step.Terrain) {
		return along[2].coords
	}
	levels, x, span, margin := &job.Geometry.Levels, along[0], r1.EmptyInterval(), 0.0
	for _, k := range [2]int{along[2].first, along[2].last} {
		for j := along[1].first; j <= along[1].last; j++ {
			row := levels.Heights[k*int(levels.Nodes)+j*int(job.Geometry.Chart.Columns):]
			for _, height := range row[x.first : x.last+1] {
				span = span.AddPoint(float64(height))
			}
		}
	}
	for _, axis := range job.Axes {
		margin += float64(max(-axis.Low, axis.High-1))
	}
	return span.Expanded(float64(2 * margin * span.Length()))
}

// sector is regionOf for a spherical or a cylindrical grid.
func sector(job *step.Job, along [3]*stretch) region {
	bounds, fromAxis := sectorBounds(job, along)
	scale := job.Geometry.Mesh.Scale[0]
	// A chord dips inside the arc between its ends.
	dipped := func(radii r1.Interval, angle float64) r1.Interval {
		_, cos := exact.SinCosPi(min(angle/(2*math.Pi), 0.5))
		return r1.Interval{Lo: max(radii.Lo, 0) * cos * scale, Hi: radii.Hi * scale}
	}
	r := region{inMeshSpace(job, bounds), anyDistance, dipped(fromAxis, along[phiAxis(job)].move)}
	if job.Uses(step.Spherical) {
		r.fromOrigin = dipped(along[0].coords, along[1].move+along[2].move)
	}
	return r
}

func phiAxis(job *step.Job) int {
	if job.Uses(step.Spherical) {
		return 2
	}
	return 1
}

// sectorBounds returns the Cartesian box of some polar coordinates, and their distances from the z axis.
func sectorBounds(job *step.Job, along [3]*stretch) (bounds [3]r1.Interval, fromAxis r1.Interval) {
	radii, phis := along[0].coords.Intersection(anyDistance), along[phiAxis(job)].coords
	if wedgePeriod(job) > 0 { // the same cells serve all the way round
		phis = r1.Interval{Hi: 2 * math.Pi}
	}
	if fromAxis, bounds[2] = radii, along[2].coords; job.Uses(step.Spherical) {
		thetas := along[1].coords
		sines, cosines := sinesOver(r1.Interval{
			Lo: min(max(thetas.Lo, 0), math.Pi), Hi: min(max(thetas.Hi, 0), math.Pi),
		})
		fromAxis, bounds[2] = product(radii, sines), product(radii, cosines)
	}
	sines, cosines := sinesOver(phis)
	bounds[0], bounds[1] = product(fromAxis, cosines), product(fromAxis, sines)
	return bounds, fromAxis
}

// wedgePeriod returns that of a φ which wraps short of a whole turn, or 0.
func wedgePeriod(job *step.Job) float64 {
	axis := &job.Axes[phiAxis(job)]
	period := float64(axis.Span * math.Abs(axis.Unit))
	if job.Uses(step.Polar) && math.Abs(period-2*math.Pi) > 1e-4 {
		return period
	}
	return 0
}

// sinesOver returns the values that the sine and the cosine take over some radians.
func sinesOver(angles r1.Interval) (sines, cosines r1.Interval) {
	sines, cosines = r1.EmptyInterval(), r1.EmptyInterval()
	from, to := angles.Lo/math.Pi, angles.Hi/math.Pi
	// They are extreme at the ends, and at quarter turns.
	for i, x := 0, from; i < 6; i, x = i+1, min((math.Floor(2*x)+1)/2, to) {
		sin, cos := exact.SinCosPi(x)
		if sines, cosines = sines.AddPoint(sin), cosines.AddPoint(cos); x == to {
			break
		}
	}
	return sines, cosines
}

// product returns the values of radius × factor, for radii that are not negative.
func product(radii, factors r1.Interval) r1.Interval {
	return r1.Interval{
		Lo: min(radii.Lo*factors.Lo, radii.Hi*factors.Lo), Hi: max(radii.Lo*factors.Hi, radii.Hi*factors.Hi),
	}
}

// Domain returns a box that holds the domain, in the space of meshes: Cartesian, or lon/lat.
func Domain(job *step.Job, system *step.System) [3]r1.Interval {
	if system.Grid.Coordinates == flow.Cartesian {
		return system.Bounds
	}
	var whole [3]*stretch
	for a, axis := range system.Axes {
		if whole[a] = (&stretch{coords: axis.Extent}); job.Axes[a].Nodes == 1 {
			whole[a].coords = r1.IntervalFromPoint(job.Axes[a].Origin)
		} else if axis.Circle {
			whole[a].coords = r1.Interval{Hi: axis.Turn}
		}
	}
	bounds, _ := sectorBounds(job, whole)
	return bounds
}

// side returns the longest of a box.
func side(box *step.Box) float64 {
	return max(box.High[0]-box.Low[0], box.High[1]-box.Low[1], box.High[2]-box.Low[2])
}

func (r *region) pad(margin float64) {
	r.box, r.fromOrigin, r.fromAxis = padded(r.box, margin), r.fromOrigin.Expanded(margin), r.fromAxis.Expanded(margin)
}

// overlaps reports whether a box might share a point with the region.
func (r *region) overlaps(box *step.Box) bool {
	if !r.box.Overlaps(box) {
		return false
	}
	// These are the squares of the least and the greatest distance within both boxes.
	var squares r1.Interval
	for a := range 3 {
		if a == 2 && !hasSquareIn(r.fromAxis, squares) {
			return false
		}
		low, high := max(box.Low[a], r.box.Low[a]), min(box.High[a], r.box.High[a])
		near, far := max(low, -high, 0), max(-low, high)
		squares.Lo, squares.Hi = squares.Lo+float64(near*near), squares.Hi+float64(far*far)
	}
	return hasSquareIn(r.fromOrigin, squares)
}

func hasSquareIn(distances, squares r1.Interval) bool {
	least := max(distances.Lo, 0)
	return squares.Hi >= least*least && squares.Lo <= distances.Hi*distances.Hi
}

// meets reports whether a triangle's piece might share a point with the region.
func (r *region) meets(triangle *step.Triangle) bool {
	if box := pieceBox(triangle); !r.overlaps(&box) {
		return false
	}
	normal := triangle.Normal()
	return !clearOfPlane(&r.box, 0, normal, dot(normal, triangle.Corners[0]))
}
