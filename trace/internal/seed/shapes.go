package seed

import (
	"cmp"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/mesh"
)

// A Line has seeds at even distances, from one end to the other.
type Line struct{ From, To r3.Vector }

func (l Line) fit(at site) (recipe, error) {
	var edges [3]r3.Vector
	if at.count > 1 {
		edges[0] = l.To.Sub(l.From)
	}
	err := cmp.Or(at.checkCount(), checkFinite(l.From, l.To, l.To.Sub(l.From)))
	return spanned(step.Lattice, [3]int64{at.count, 1, 1}, l.From, edges), err
}

// A Box is two opposite corners, with edges along the world's axes.
// A nil one stands for the domain, or for its envelope if the grid has Points.
type Box [2]r3.Vector

// span returns a corner and the three edges.
func (b *Box) span(at site) (corner r3.Vector, edges [3]r3.Vector, err error) {
	if b != nil {
		diagonal := b[1].Sub(b[0])
		for a, side := range exact.Array(diagonal) {
			edges[a] = exact.Scale(exact.Basis(a), side)
		}
		return b[0], edges, checkFinite(b[0], b[1], diagonal)
	}
	var low, high [3]float64
	grid, system := at.plan.Given.Envelope(), at.plan.Given
	for a, axis := range grid.Axes {
		switch extent := system.Axes[a].Extent; {
		case axis.N == 1:
			low[a], high[a] = axis.At(0), axis.At(0)
		case system.Polar(): // ghost nodes are no part of it
			low[a], high[a] = extent.Lo, extent.Hi
		default:
			low[a], high[a] = axis.Bounds().Lo, axis.Bounds().Hi
		}
	}
	corner, edges = spanOf(grid, low, high)
	return corner, edges, nil
}

// spanOf returns a corner and the three edges of what lies between two sets of coordinates of a grid without Points.
func spanOf(grid flow.Grid, from, to [3]float64) (corner r3.Vector, edges [3]r3.Vector) {
	if edges = unitEdges; grid.Turned() {
		edges = grid.Directions
	}
	for a, direction := range edges {
		edges[a] = exact.Scale(direction, to[a]-from[a])
	}
	return grid.World(from), edges
}

// A Filler is a Shape that fills the domain, or else a box.
type Filler interface {
	Within(*Box) Shape
}

// A Lattice has so many seeds along each axis, x fastest.
type Lattice struct {
	Dims [3]int
	box  *Box
}

// Within implements Filler.
func (l Lattice) Within(box *Box) Shape { return Lattice{l.Dims, box} }

// Box returns what the lattice fills.
func (l Lattice) Box() *Box { return l.box }

func (l Lattice) fit(at site) (recipe, error) {
	if slices.Min(l.Dims[:]) < 1 {
		return recipe{}, badoption.Errorf("a grid needs at least one seed along each axis, not %v", l.Dims)
	}
	if l.box == nil {
		l.Dims = at.plan.System.OverEnvelope(l.Dims)
	}
	corner, edges, err := l.box.span(at)
	return spanned(step.Lattice, widen(l.Dims), corner, edges), err
}

func widen(dims [3]int) [3]int64 { return [3]int64{int64(dims[0]), int64(dims[1]), int64(dims[2])} }

var unitEdges = [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}

// Nodes has a seed at every node of a grid, which need not be the field's.
type Nodes struct{ Grid flow.Grid }

func (n Nodes) fit(at site) (recipe, error) {
	if err := cmp.Or(at.checkCount(), n.Grid.Validate()); err != nil {
		return recipe{}, err
	}
	own, system := n.Grid.Coordinates, at.plan.System
	switch {
	case own != flow.Cartesian && system.Grid.LonLat:
		return recipe{}, badoption.Errorf("the nodes of a %v grid have no place on a lon/lat one", own)
	case own != flow.Cartesian && own != system.Grid.Coordinates:
		return at.fromSpace(each(func(number int64) r3.Vector { return own.ToCartesian(n.node(number)) })), nil
	case n.Grid.Points != nil && !n.Grid.LonLat:
		return at.fromSpace(each(n.node)), nil
	case n.Grid.Points != nil ||
		slices.ContainsFunc(n.Grid.Axes[:], func(axis flow.Axis) bool { return axis.Coords != nil }):
		return each(n.node), nil
	}
	var first, last [3]float64
	for a, axis := range n.Grid.Axes {
		first[a], last[a] = axis.At(0), axis.At(axis.N-1)
	}
	corner, edges := spanOf(n.Grid, first, last)
	return spanned(step.Lattice, widen(n.Grid.Dims()), corner, edges), nil
}

func (n Nodes) node(number int64) r3.Vector {
	dims, node := n.Grid.Dims(), int(number)
	return n.Grid.Position(node%dims[0], node/dims[0]%dims[1], node/(dims[0]*dims[1]))
}

// A Surface has seeds spread over a mesh, which are weighted by flux.
type Surface struct{ Mesh *flow.Mesh }

func (s Surface) fit(at site) (recipe, error) {
	if err := at.checkCount(); err != nil {
		return recipe{}, err
	}
	if s.Mesh == nil {
		return recipe{}, badoption.Errorf("there is no mesh")
	}
	area, err := mesh.NewArea(s.Mesh, at.plan.System)
	if err != nil {
		return recipe{}, err
	}
	at.plan.InspectEdges(s.Mesh)
	// Each seed has a stretch of the area to itself, which spreads them evenly.
	locate := func(number int64) (point, normal r3.Vector) {
		index := at.first + number
		fraction := (float64(number) + step.Random(at.stream, index, 0)) / float64(at.count)
		return area.At(fraction, step.Random(at.stream, index, 1), step.Random(at.stream, index, 2))
	}
	made := each(func(number int64) r3.Vector {
		point, _ := locate(number)
		return point
	})
	made.patch = func(number int64) r3.Vector {
		_, normal := locate(number)
		return exact.Scale(normal, area.Total()/float64(at.count))
	}
	return at.fromSpace(made), nil
}
