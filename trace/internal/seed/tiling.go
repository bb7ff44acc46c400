package seed

import (
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
)

// A tiling cuts a face of the domain into tiles, within each of which it is smooth.
// It measures them by differences of Grid.World, and so needs no formula for each kind of grid.
type tiling struct {
	system *step.System
	// The face has a coordinate on the axis across it, from which one cell inward is a change of inward.
	across             int
	coordinate, inward float64
	// axes are the two along the face, and edges has the coordinates between their tiles. A flat axis has one tile.
	axes  [2]int
	edges [2][]float64
}

// A spot is a tile, and how far across it a point lies along each axis of the face.
type spot struct {
	tile     [2]int
	fraction [2]float64
	// depth is how far the point lies within the domain, in cells.
	depth float64
}

// nudge is the part of a tile over which differences are taken.
const nudge = 0x1p-10

func tileFace(p *plan.Plan, face flow.Face) (*tiling, error) {
	a, upper, grid := int(face-flow.FaceXMin)/2, (face-flow.FaceXMin)%2 == 1, p.Header.Grid
	switch {
	case grid.Axes[a].N == 1:
		return nil, fmt.Errorf("there is no face %v, since the grid is flat along %c", face, "xyz"[a])
	case p.Job.Uses(step.PeriodicX << a):
		return nil, fmt.Errorf("there is no face %v, since %c is periodic", face, "xyz"[a])
	}
	t := &tiling{system: p.System, across: a, axes: [2]int{(a + 1) % 3, (a + 2) % 3}}
	if grid.Axes[t.axes[0]].N == 1 { // the seeds of an edge each have a stretch of it
		slices.Reverse(t.axes[:])
	}
	axis, extent, cell := grid.Axes[a], p.System.Axes[a].Extent, 0
	if grid.Heights != nil { // the Extent of z is then in heights, and not along the levels' own axis
		extent = axis.Bounds()
	}
	if upper == (axis.Width(0) > 0) {
		cell = axis.N - 2
	}
	if t.coordinate, t.inward = extent.Lo, math.Abs(axis.Width(cell)); upper {
		t.coordinate, t.inward = extent.Hi, -t.inward
	}
	t.edges = [2][]float64{edgesAlong(p, t.axes[0]), edgesAlong(p, t.axes[1])}
	return t, nil
}

// edgesAlong cuts the domain along an axis, or one period of it.
func edgesAlong(p *plan.Plan, a int) (edges []float64) {
	const curvedTiles = 64
	grid, extent, tiles := p.Header.Grid, p.System.Axes[a].Extent, 1
	axis, period := grid.Axes[a], plan.Periods(p.System, p.Options.Periodic)[a]
	switch {
	case axis.N == 1:
		return []float64{axis.At(0), axis.At(0)}
	case step.HasPoints(grid, a) || grid.Heights != nil || grid.Staggered && p.System.Curved:
		return cellEdges(axis, int(p.Job.Axes[a].Last)+1, period)
	case p.System.Curved:
		tiles = curvedTiles
	}
	if period > 0 {
		extent.Hi = extent.Lo + period
	}
	for i := range tiles {
		edges = append(edges, extent.Lo+float64(extent.Length()*float64(i)/float64(tiles)))
	}
	return append(edges, extent.Hi)
}

// cellEdges returns those of an axis's first cells. The last of a period may lie beyond the nodes.
func cellEdges(axis flow.Axis, cells int, period float64) (edges []float64) {
	for i := range cells {
		edges = append(edges, axis.At(i))
	}
	way := math.Copysign(1, axis.Width(0))
	if period > 0 {
		return append(edges, axis.At(0)+float64(way*period))
	}
	before, last := axis.At(0)-float64(way*axis.Margin[0]), axis.At(cells)
	return slices.Compact(slices.Concat([]float64{before}, edges, []float64{last, last + float64(way*axis.Margin[1])}))
}

func (t *tiling) size() (rows, columns int) { return len(t.edges[0]) - 1, len(t.edges[1]) - 1 }

// point returns where a spot lies in the world.
func (t *tiling) point(s spot) r3.Vector {
	var coords [3]float64
	coords[t.across] = t.coordinate + float64(s.depth*t.inward)
	for i, a := range t.axes {
		edges := t.edges[i][s.tile[i]:]
		coords[a] = edges[0] + float64(s.fraction[i]*(edges[1]-edges[0]))
	}
	return t.world(coords)
}

// world is Grid.World, also in the cell that joins the last Points along an axis to the first.
func (t *tiling) world(coords [3]float64) r3.Vector {
	grid := &t.system.Grid
	for i, a := range t.axes {
		axis := &grid.Axes[a]
		if !t.system.Axes[a].Joins || len(t.edges[i]) <= axis.N {
			continue
		}
		last, end := axis.At(axis.N-1), t.edges[i][axis.N]
		if part := (coords[a] - last) / (end - last); part > 0 {
			from, to := coords, coords
			from[a], to[a] = last, axis.At(0)
			return t.between(t.world(from), t.world(to), part)
		}
	}
	return grid.World(coords)
}

// between blends two points as a cell blends its corners.
func (t *tiling) between(from, to r3.Vector, part float64) r3.Vector {
	blend := func(from, to r3.Vector) r3.Vector { return from.Add(exact.Scale(to.Sub(from), part)) }
	point := blend(from, to)
	if t.system.Grid.LonLat {
		_, _, first := curvilinear.Compass(from)
		_, _, second := curvilinear.Compass(to)
		place := curvilinear.LonLat(blend(first, second))
		point.X, point.Y = from.X+math.Remainder(place.X-from.X, 360), place.Y
	}
	return point
}

// patch returns the normal at a spot, as the field's vectors have their components there.
// Its length is the true area that the tile would have if all of it were like that spot.
func (t *tiling) patch(s spot) r3.Vector {
	point, sides := t.point(s), [2]r3.Vector{}
	for i, a := range t.axes {
		if t.system.Grid.Axes[a].N == 1 {
			sides[i] = t.thickness(point, a)
			continue
		}
		low, high := s, s
		low.fraction[i], high.fraction[i] = max(s.fraction[i]-nudge, 0), min(s.fraction[i]+nudge, 1)
		apart := t.way(point, t.point(high)).Sub(t.way(point, t.point(low)))
		sides[i] = exact.Scale(apart, 1/(high.fraction[i]-low.fraction[i]))
	}
	return exact.Cross(sides[0], sides[1])
}

// taper returns the factor that makes the velocity at a spot of a staggered grid give back the flux of its cell's face.
// That velocity is the flux over the whole cell's volume, though the cell may be thinner or thicker at the spot.
func (t *tiling) taper(s spot) float64 {
	if !t.system.Grid.Staggered || !t.system.Curved {
		return 1
	}
	volume := func(s spot) float64 {
		deeper := s
		deeper.depth += nudge
		return math.Abs(exact.Dot(t.patch(s), t.way(t.point(s), t.point(deeper))))
	}
	if here := volume(s); here > 0 {
		return volume(spot{s.tile, [2]float64{0.5, 0.5}, 0.5}) / here
	}
	return 1
}

// way returns the true way between two points of the world, in the components that vectors have at the first.
func (t *tiling) way(from, to r3.Vector) r3.Vector {
	coordinates := t.system.Grid.Coordinates
	return t.system.Components(from, t.system.Way(coordinates.ToCartesian(from), coordinates.ToCartesian(to)))
}

// thickness stands for a flat axis: a unit of length, or for φ the whole ring, since the field is the same all round.
func (t *tiling) thickness(point r3.Vector, a int) r3.Vector {
	switch grid := &t.system.Grid; {
	case a == grid.Coordinates.Phi():
		place := grid.Coordinates.ToCartesian(point)
		return exact.Scale(exact.Basis(a), 2*math.Pi*exact.Norm(r3.Vector{X: place.X, Y: place.Y})*grid.LengthUnit())
	case step.HasPoints(*grid, a):
		return t.system.PlaneNormal()
	}
	return exact.Unit(t.system.Axes[a].Inverse)
}
