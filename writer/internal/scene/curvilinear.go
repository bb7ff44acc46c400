package scene

import (
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// This file has the shape of a domain whose nodes have places of their own.

// guideParts is the number of parts into which guides cut a block along each axis.
const guideParts = 4

// shapeBlock is shapeRound for a curvilinear grid.
func (f *Frame) shapeBlock() [3]r1.Interval {
	cells := curvilinear.Grid{Dims: f.grid.Dims(), Points: f.grid.Points}
	f.shape = f.blockShape()
	if cells.Flat() >= 0 {
		normal := cells.Normal()
		level := exact.Basis(int(normal.Abs().SmallestComponent())).Cross(normal).Normalize()
		f.facePlane(normal, level, cells.Points[0], "the plane")
		f.shape.guides = nil
	}
	return f.rangesOf(cells.Points)
}

// shapeMap is shapeRound for a projected or rotated map.
func (f *Frame) shapeMap() [3]r1.Interval {
	bounds := f.grid.Bounds()
	levels := bounds[2]
	if f.azimuthal = azimuthalFor(f.grid); f.azimuthal != nil {
		f.Axes[0], f.Axes[1] = Axis{direction: exact.Basis(0), unit: 1}, Axis{direction: exact.Basis(1), unit: 1}
		places := make([]r3.Vector, len(f.grid.Points))
		for i, point := range f.grid.Points {
			places[i] = f.azimuthal.project(point)
		}
		bounds = f.rangesOf(places)
	}
	f.shape.edges = slices.DeleteFunc(f.blockShape().edges, func(s segment) bool { return f.Torn(s[0].X, s[1].X) })
	if f.Flat, bounds[2] = f.grid.Axes[2].N == 1, levels; f.Flat {
		bounds[2] = f.extent(2)
	}
	return bounds
}

// Nodes returns the number of nodes that are drawn along each axis of a grid with Points.
// Where one more cell closes the grid, the first node comes again after the last.
func (f *Frame) Nodes() [3]int { return f.nodes }

// Node is Locate for one of the Nodes.
func (f *Frame) Node(at [3]int) r3.Vector {
	dims := f.grid.Dims()
	world, _ := f.Locate(f.grid.Position(at[0]%dims[0], at[1]%dims[1], at[2]%dims[2]))
	return world
}

// blockShape counts the Nodes. It returns the edges of a block, but for those on a seam,
// and some of the grid's lines on its faces as guides.
func (f *Frame) blockShape() (s shape) {
	dims := f.grid.Dims()
	var seams [3]bool
	for a, axis := range step.SystemOf(f.grid).Axes {
		closes := axis.Joins && axis.JoinsUnasked
		if seams[a] = axis.Seam || closes; closes {
			dims[a]++
		}
	}
	f.nodes = dims
	// marks returns the nodes along an axis from which curves start, and whether each is on a face.
	marks := func(a int) (nodes []int, onFace []bool) {
		for part := range guideParts + 1 {
			i := (dims[a] - 1) * part / guideParts
			if (part == 0 || i > nodes[len(nodes)-1]) && (!seams[a] || part < guideParts) {
				nodes, onFace = append(nodes, i), append(onFace, !seams[a] && (i == 0 || i == dims[a]-1))
			}
		}
		return nodes, onFace
	}
	for a := range 3 {
		b, c := (a+1)%3, (a+2)%3
		rows, rowOnFace := marks(b)
		columns, columnOnFace := marks(c)
		for n := range len(rows) * len(columns) {
			row, column := n%len(rows), n/len(rows)
			place := func(i int) r3.Vector {
				var at [3]int
				at[a], at[b], at[c] = i, rows[row], columns[column]
				return f.Node(at)
			}
			if rowOnFace[row] && columnOnFace[column] {
				s.edges = appendCurve(s.edges, dims[a]-1, place)
			} else if rowOnFace[row] || columnOnFace[column] {
				s.guides = appendCurve(s.guides, dims[a]-1, place)
			}
		}
	}
	return s
}
