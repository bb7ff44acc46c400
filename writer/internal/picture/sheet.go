package picture

import (
	"math"

	"github.com/golang/geo/r2"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// lookupSize is the number of places along a side of a sheet that are told apart:
// two for each pixel of the largest picture.
const lookupSize = 2 * MaxSize

// A sheet is one plane of a grid's nodes, with their values.
type sheet struct {
	across int     // the axis that it cuts
	node   int     // its index along that axis
	level  float64 // and its coordinate
	along  [2]int  // the two other axes
	width  int
	values []float32

	// These are set by project.
	scale   *scene.Scale
	light   uint8
	cells   [2][]cell
	corners [4]sheetCorner
}

// A cell is a place between two nodes.
type cell struct {
	nodes    [2]int32
	fraction float32
}

// A sheetCorner has a place in samples, and what it takes to interpolate in perspective.
type sheetCorner struct {
	at                   r2.Point
	depth, magnification float64
}

// cutSheet copies the plane of nodes that lies nearest a coordinate along an axis.
func cutSheet(grid flow.Grid, values []float32, across int, level float64) *sheet {
	axis, box := grid.Axes[across], grid.Box()
	var node [3]int
	for i := 1; i < axis.N; i++ {
		if math.Abs(axis.At(i)-level) < math.Abs(axis.At(node[across])-level) {
			node[across] = i
		}
	}
	s := &sheet{across: across, node: node[across], level: axis.At(node[across])}
	s.along = [3][2]int{{1, 2}, {0, 2}, {0, 1}}[across]
	u, v := s.along[0], s.along[1]
	s.width = box.Max[u]
	for node[v] = 0; node[v] < box.Max[v]; node[v]++ {
		for node[u] = 0; node[u] < box.Max[u]; node[u]++ {
			s.values = append(s.values, values[box.Index(node[0], node[1], node[2])])
		}
	}
	return s
}

// project readies the sheet to be drawn in a figure.
func (s *sheet) project(f *figure, grid flow.Grid, scale *scene.Scale) shape {
	s.scale, s.light = scale, fullLight
	if !f.frame.Flat {
		s.light = [3]uint8{fullLight * 0.78, fullLight * 0.9, fullLight}[s.across] // sets the sheets apart
	}
	if f.frame.Curved {
		return s.bend(f, grid)
	}
	for side, a := range s.along {
		s.cells[side] = lookup(grid.Axes[a])
	}
	for i := range s.corners {
		var coords [3]float64
		coords[s.across] = s.level
		for side, a := range s.along {
			span := grid.Axes[a].Bounds()
			if grid.Axes[a].N == 1 && f.frame.Aligned {
				span = f.frame.Axes[side].Range // a single row of nodes is drawn as a strip
			}
			coords[a] = [2]float64{span.Lo, span.Hi}[i>>side&1]
		}
		at := exact.Array(f.camera.project(scene.Narrow(f.frame.Place(grid.World(coords)))))
		s.corners[i] = sheetCorner{
			r2.Point{X: at[0], Y: at[1]}.Mul(oversampling), at[2] * oversampling, f.camera.magnification(at[2]),
		}
	}
	return s
}

// lookup returns the cells at evenly spaced places, from the least coordinate of an axis to the greatest.
func lookup(axis flow.Axis) []cell {
	cells, span := make([]cell, lookupSize), axis.Bounds()
	if axis.N == 1 {
		return cells
	}
	node, step := 0, 1
	if axis.Width(0) < 0 {
		node, step = axis.N-1, -1
	}
	for i := range cells {
		x := span.Lo + span.Length()*(float64(i)+0.5)/lookupSize
		for node+2*step >= 0 && node+2*step < axis.N && axis.At(node+step) < x {
			node += step
		}
		fraction := (x - axis.At(node)) / (axis.At(node+step) - axis.At(node))
		cells[i] = cell{[2]int32{int32(node), int32(node + step)}, float32(min(max(fraction, 0), 1))}
	}
	return cells
}

func (s *sheet) draw(b *band) {
	for _, triangle := range [2][3]int{{0, 1, 3}, {0, 3, 2}} {
		corners := [3]r2.Point{s.corners[triangle[0]].at, s.corners[triangle[1]].at, s.corners[triangle[2]].at}
		fillTriangle(corners, b.width, b.top, b.top+bandSamples, func(x, y int, weights [3]float64) {
			var depth, u, v, total float64
			for i, corner := range triangle {
				weight := weights[i] * s.corners[corner].magnification
				depth += weights[i] * s.corners[corner].depth
				u, v, total = u+weight*float64(corner&1), v+weight*float64(corner>>1), total+weight
			}
			if old := &b.fragments[(y-b.top)*b.width+x]; float32(depth) < old.depth {
				*old = fragment{depth: float32(depth), tone: s.scale.Tone(s.valueAt(u/total, v/total)), light: s.light}
			}
		})
	}
}

// valueAt interpolates at shares of the sheet's sides.
func (s *sheet) valueAt(u, v float64) float32 {
	column := s.cells[0][min(max(int(u*lookupSize), 0), lookupSize-1)]
	row := s.cells[1][min(max(int(v*lookupSize), 0), lookupSize-1)]
	return s.blend(column, row)
}

// blend interpolates. Next to a missing value it takes the nearest node.
func (s *sheet) blend(column, row cell) float32 {
	at := func(i, j int) float32 { return s.values[int(row.nodes[j])*s.width+int(column.nodes[i])] }
	low, high := at(0, 0)+(at(1, 0)-at(0, 0))*column.fraction, at(0, 1)+(at(1, 1)-at(0, 1))*column.fraction
	if value := low + (high-low)*row.fraction; value-value == 0 {
		return value
	}
	return at(int(column.fraction+0.5), int(row.fraction+0.5))
}
