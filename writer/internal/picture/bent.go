package picture

import (
	"math"

	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// A bentSheet is a sheet of a curved grid. It is drawn as facets, each of which lies within one cell.
type bentSheet struct {
	*sheet
	strips  [2][]strip
	corners []r3.Vector // in samples, one more each way than there are strips
	facets  bins[int]   // each by its first corner
}

// A strip is the part of a cell, along one axis, that a facet covers.
type strip struct {
	nodes     [2]int32
	fractions [2]float32
}

func (s strip) at(share float64) cell {
	return cell{s.nodes, s.fractions[0] + (s.fractions[1]-s.fractions[0])*float32(min(max(share, 0), 1))}
}

// cellStrips returns a strip for each cell between so many nodes that are drawn, of an axis that has n.
func cellStrips(drawn, n int) (strips []strip) {
	for i := range drawn - 1 {
		strips = append(strips, strip{[2]int32{int32(i), int32((i + 1) % n)}, [2]float32{0, 1}})
	}
	return strips
}

// stripsAlong returns the strips of a spherical or a cylindrical axis, and the coordinates between which they lie.
func stripsAlong(grid flow.Grid, a int) (strips []strip, coords []float64) {
	axis, last := grid.Axes[a], grid.Axes[a].N-1
	isAngle := a == 1 || a == grid.Coordinates.Phi()
	add := func(from, to int, end float64) {
		start, parts := coords[len(coords)-1], 1
		if isAngle {
			parts = max(int(math.Ceil(math.Abs(end-start)/scene.ArcStep)), 1)
		}
		for i := range parts {
			shares := [2]float32{float32(i) / float32(parts), float32(i+1) / float32(parts)}
			strips = append(strips, strip{[2]int32{int32(from), int32(to)}, shares})
			coords = append(coords, start+(end-start)*float64(shares[1]))
		}
	}
	extent := space.Extents(grid)[a]
	first, end, goesRound := extent.Lo, extent.Hi, a == grid.Coordinates.Phi() && axis.GoesRound(space.Turn)
	if axis.Width(0) < 0 {
		first, end = end, first
	}
	if coords = []float64{axis.At(0)}; !goesRound {
		coords[0] = first
		add(0, 0, extent.ClampPoint(axis.At(0)))
	}
	for i := range last {
		if goesRound {
			add(i, i+1, axis.At(i+1))
		} else {
			add(i, i+1, extent.ClampPoint(axis.At(i+1)))
		}
	}
	if !goesRound {
		add(last, last, end)
	} else if math.Abs(axis.At(last)-axis.At(0)) < space.Turn {
		add(last, 0, axis.At(0)+math.Copysign(space.Turn, axis.Width(0)))
	}
	return strips, coords
}

// bend is the part of project for a curved grid.
func (s *sheet) bend(f *figure, grid flow.Grid) *bentSheet {
	bent := &bentSheet{sheet: s}
	var coords [2][]float64
	for side, a := range s.along {
		if grid.Points != nil {
			bent.strips[side] = cellStrips(f.frame.Nodes()[a], grid.Axes[a].N)
		} else {
			bent.strips[side], coords[side] = stripsAlong(grid, a)
		}
	}
	place := func(column, row int) r3.Vector {
		if grid.Points != nil {
			var node [3]int
			node[s.across], node[s.along[0]], node[s.along[1]] = s.node, column, row
			return f.frame.Node(node)
		}
		var at [3]float64
		at[s.across], at[s.along[0]], at[s.along[1]] = s.level, coords[0][column], coords[1][row]
		return grid.Coordinates.ToCartesian(exact.Vector(at))
	}
	width := len(bent.strips[0]) + 1
	xs := make([]float64, width*(len(bent.strips[1])+1))
	bent.corners = make([]r3.Vector, len(xs))
	parallel.Each(0, len(xs), nodesAtOnce, func(from, to int) {
		for n := from; n < to; n++ {
			world := place(n%width, n/width)
			xs[n], bent.corners[n] = world.X, f.camera.project(scene.Narrow(f.frame.Place(world))).Mul(oversampling)
		}
	})
	height := len(xs) / width
	s.suit([2]float64{bent.length(height/2*width, 1, width), bent.length(width/2, width, height)})
	for n := range len(bent.corners) - width {
		if n%width == width-1 || f.frame.Torn(xs[n], xs[n+1], xs[n+width], xs[n+width+1]) {
			continue
		}
		c, d := bent.corners[n:], bent.corners[n+width:]
		bent.facets.add(n, float32(min(c[0].Y, c[1].Y, d[0].Y, d[1].Y)), float32(max(c[0].Y, c[1].Y, d[0].Y, d[1].Y)))
	}
	return bent
}

// length returns how long a curve through some corners looks, in samples.
func (s *bentSheet) length(first, stride, count int) (length float64) {
	for n := first; n < first+stride*(count-1); n += stride {
		step := s.corners[n+stride].Sub(s.corners[n])
		length += math.Hypot(step.X, step.Y)
	}
	return length
}

func (s *bentSheet) draw(b *band) {
	width := len(s.strips[0]) + 1
	for _, first := range s.facets.in(b) {
		column, row := s.strips[0][first%width], s.strips[1][first/width]
		for _, triangle := range [2][3]int{{0, 1, 3}, {0, 3, 2}} {
			var corners [3]r2.Point
			var depths [3]float64
			for i, corner := range triangle {
				at := s.corners[first+corner&1+corner>>1*width]
				corners[i], depths[i] = r2.Point{X: at.X, Y: at.Y}, at.Z
			}
			fillTriangle(corners, b.width, b.top, b.top+bandSamples, func(x, y int, weights [3]float64) {
				var depth, u, v float64
				for i, corner := range triangle {
					depth += weights[i] * depths[i]
					u, v = u+weights[i]*float64(corner&1), v+weights[i]*float64(corner>>1)
				}
				if old := &b.fragments[(y-b.top)*b.width+x]; float32(depth) < old.depth {
					*old = s.fragment(column.at(u), row.at(v), float32(depth))
				}
			})
		}
	}
}
