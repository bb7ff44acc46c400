package scene

import (
	"math"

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
	f.shape = blockShape(cells.Dims, f.seams(), cells.Node)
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
	dims := f.grid.Dims()
	border := blockShape(dims, f.seams(), func(at [3]int) r3.Vector {
		point, _ := f.Locate(f.grid.Position(at[0], at[1], at[2]))
		return point
	})
	for _, s := range border.edges {
		if math.Abs(s[1].X-s[0].X) < 180 {
			f.shape.edges = append(f.shape.edges, s)
		}
	}
	f.Flat = dims[2] == 1
	bounds := f.grid.Bounds()
	bounds[2] = f.extent(2)
	return bounds
}

// seams reports along which axes the grid closes on itself.
func (f *Frame) seams() (seams [3]bool) {
	for a, axis := range step.SystemOf(f.grid).Axes {
		seams[a] = axis.Seam || axis.Joins && axis.JoinsUnasked
	}
	return seams
}

// blockShape has the edges of a block, but for those on a seam, and some of the grid's lines on its faces as guides.
func blockShape(dims [3]int, seams [3]bool, node func([3]int) r3.Vector) (s shape) {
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
				return node(at)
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
