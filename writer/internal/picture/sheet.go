package picture

import (
	"math"

	"github.com/golang/geo/r2"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// lookupSize is the number of places along a side of a sheet that are told apart:
// two for each pixel of the largest picture.
const lookupSize = 2 * MaxSize

// nodesAtOnce is the share of a sheet that a thread takes at a time.
const nodesAtOnce = 1 << 15

// A sheet is one plane of a grid's nodes, with their values.
type sheet struct {
	across int     // the axis that it cuts
	node   int     // its index along that axis
	level  float64 // and its coordinate
	along  [2]int  // the two other axes
	width  int
	values []float32
	kind   kind

	// These are set by project.
	scale   *scene.Scale
	light   uint8
	tones   []scene.Tone // of the nodes, if each place takes that of the nearest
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
func cutSheet(grid flow.Grid, q *quantity, across int, level float64) *sheet {
	axis, box := grid.Axes[across], grid.Box()
	var node [3]int
	node[across] = nearestNode(axis.N, axis.At, level)
	s := &sheet{across: across, node: node[across], level: axis.At(node[across]), kind: q.kind}
	s.along = [3][2]int{{1, 2}, {0, 2}, {0, 1}}[across]
	u, v := s.along[0], s.along[1]
	s.width = box.Max[u]
	s.values = make([]float32, s.width*box.Max[v])
	first, strides := box.Index(node[0], node[1], node[2]), [3]int{1, box.Max[0], box.Max[0] * box.Max[1]}
	parallel.Each(0, box.Max[v], s.rowsAtOnce(), func(top, bottom int) {
		for row := top; row < bottom; row++ {
			for column := range s.width {
				s.values[row*s.width+column] = q.at(first + column*strides[u] + row*strides[v])
			}
		}
	})
	return s
}

func (s *sheet) rowsAtOnce() int { return 1 + nodesAtOnce/s.width }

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
			coords[a] = [2]float64{span.Lo, span.Hi}[i>>side&1]
		}
		at := exact.Array(f.camera.project(scene.Narrow(f.frame.Place(grid.World(coords)))))
		s.corners[i] = sheetCorner{
			r2.Point{X: at[0], Y: at[1]}.Mul(oversampling), at[2] * oversampling, f.camera.magnification(at[2]),
		}
	}
	c := &s.corners
	s.suit([2]float64{c[1].at.Sub(c[0].at).Norm(), c[2].at.Sub(c[0].at).Norm()})
	if f.frame.Flat && math.Abs(c[1].at.Y-c[0].at.Y)+math.Abs(c[2].at.X-c[0].at.X) < 1e-3 {
		return newSquareSheet(s, f.size.X*oversampling)
	}
	return s
}

// suit readies the values for sides that are so many samples long.
func (s *sheet) suit(lengths [2]float64) {
	const crisp = 0.7 // where nodes lie about a pixel apart, interpolation would only blur them
	height := len(s.values) / s.width
	nodesPerPixel := [2]float64{
		float64(s.width-1) * oversampling / lengths[0], float64(height-1) * oversampling / lengths[1],
	}
	if s.kind == ridged {
		s.widenRidges(nodesPerPixel)
	}
	if s.kind == categorical || min(nodesPerPixel[0], nodesPerPixel[1]) > crisp {
		s.tones = make([]scene.Tone, len(s.values))
		parallel.Each(0, len(s.values), nodesAtOnce, func(from, to int) {
			for node := from; node < to; node++ {
				s.tones[node] = s.scale.Tone(s.values[node])
			}
		})
	}
}

// lookup returns the cells at evenly spaced places, from the least coordinate of an axis to the greatest.
func lookup(axis flow.Axis) []cell {
	cells, span := make([]cell, lookupSize), axis.Bounds()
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
				*old = s.fragment(s.cellAt(0, u/total), s.cellAt(1, v/total), float32(depth))
			}
		})
	}
}

// cellAt returns the cell at a share of a side.
func (s *sheet) cellAt(side int, share float64) cell {
	return s.cells[side][min(max(int(share*lookupSize), 0), lookupSize-1)]
}

func (c cell) nearest() int { return int(c.nodes[int(c.fraction+0.5)]) }

// fragment has the tone of a place, or else the colour of the cause for which it has none.
func (s *sheet) fragment(column, row cell, depth float32) fragment {
	f := fragment{depth: depth, tone: s.tone(column, row), light: s.light}
	if f.tone == scene.NoTone {
		if cause := causeOf(s.values[row.nearest()*s.width+column.nearest()]); cause != backdrop.None {
			f.tone, f.palette = scene.Tone(cause), ofCauses
		}
	}
	return f
}

func (s *sheet) tone(column, row cell) scene.Tone {
	if s.tones != nil {
		return s.tones[row.nearest()*s.width+column.nearest()]
	}
	return s.scale.Tone(s.blend(column, row))
}

// blend interpolates. Next to a missing value it takes the nearest node.
func (s *sheet) blend(column, row cell) float32 {
	below, above := s.values[int(row.nodes[0])*s.width:], s.values[int(row.nodes[1])*s.width:]
	mix := func(a, b, c, d float32) float32 {
		low, high := a+(b-a)*column.fraction, c+(d-c)*column.fraction
		return low + (high-low)*row.fraction
	}
	a, b, c, d := below[column.nodes[0]], below[column.nodes[1]], above[column.nodes[0]], above[column.nodes[1]]
	value := mix(a, b, c, d)
	switch {
	case value-value != 0:
		return s.values[row.nearest()*s.width+column.nearest()]
	case s.kind == ridged: // a ridge along which the sign changes has no valley in it
		return float32(math.Copysign(float64(mix(abs(a), abs(b), abs(c), abs(d))), float64(value)))
	}
	return value
}
