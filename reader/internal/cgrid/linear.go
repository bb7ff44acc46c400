package cgrid

import (
	"context"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// linear is a field at the corners and the centres of its cells, faces and edges. Those include the mesh of each
// component, so one that is trilinear on its own mesh is so on this grid too.
type linear struct {
	field  *Field
	header flow.Header
}

// Linear returns the field on an ordinary grid, with twice the cells along each axis. Within half a cell of land or of
// the domain's edge, the nearest values hold. A node that touches only solid cells is missing.
func (f *Field) Linear() (flow.Source, error) {
	s := linear{f, f.Header}
	var err error
	s.header.Grid, err = halved(f.Header.Grid)
	return s, err
}

func (s linear) Header() flow.Header { return s.header }

// A tap is a cell or a face, and its weight in the value at a node.
type tap struct {
	index  int
	weight float64
}

// taps returns those of a node along an axis, among the faces across that or else among the cells.
func (s linear) taps(a, node int, onFaces bool) []tap {
	axis, i := s.field.Header.Grid.Axes[a], node/2
	switch {
	case axis.N == 1, onFaces == (node%2 == 0):
		return []tap{{i, 1}}
	case onFaces:
		return []tap{{i, 0.5}, {i + 1, 0.5}}
	case 0 < i && i < axis.N-1:
		share := axis.Width(i) / (axis.Width(i-1) + axis.Width(i))
		return []tap{{i - 1, share}, {i, 1 - share}}
	case a == 0 && s.field.Wraps:
		return []tap{{i - 1, 0.5}, {i, 0.5}}
	}
	return []tap{{min(i, axis.N-2), 1}}
}

// reach returns the cells and faces that the nodes of a box have taps on.
func (s linear) reach(box flow.Box) (reached flow.Box) {
	for a := range box.Min {
		reached.Min[a], reached.Max[a] = s.taps(a, box.Min[a], false)[0].index, box.Max[a]/2+1
		if s.header.Grid.Axes[a].N == 1 {
			reached.Max[a] = 1
		}
	}
	return reached
}

// blend gives each node of a box the weighted mean of the values that are not missing. They fill the box reached,
// and lie on the faces across an axis, or with -1 in the cells.
func (s linear) blend(box flow.Box, across int, values []float32, reached flow.Box, set func(n int, value float32)) {
	var taps [3][][]tap
	for a := range taps {
		for node := box.Min[a]; node < box.Max[a]; node++ {
			taps[a] = append(taps[a], s.taps(a, node, a == across))
		}
	}
	n := reached.Dims()[0]
	boxes.EachRowWith(box, func() func(j, k int) {
		sums, weights := make([]float64, n), make([]float64, n)
		return func(j, k int) {
			clear(sums)
			clear(weights)
			for _, z := range taps[2][k-box.Min[2]] {
				for _, y := range taps[1][j-box.Min[1]] {
					weight := float64(y.weight * z.weight)
					for i, value := range values[reached.Index(reached.Min[0], y.index, z.index):][:n] {
						if isFinite(value) {
							sums[i], weights[i] = sums[i]+float64(weight*float64(value)), weights[i]+weight
						}
					}
				}
			}
			first := box.Index(box.Min[0], j, k)
			for i, along := range taps[0] {
				var sum, weight float64
				for _, x := range along {
					sum += float64(x.weight * sums[x.index-reached.Min[0]])
					weight += float64(x.weight * weights[x.index-reached.Min[0]])
				}
				set(first+i, float32(sum/weight))
			}
		}
	})
}

func (s linear) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	if err := s.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	reached := s.reach(box)
	c, err := s.field.load(ctx, snapshot, reached)
	if err != nil {
		return err
	}
	values, err := hostmem.Make[float32](int64(reached.Len()))
	if err != nil {
		return err
	}
	for a := range 3 {
		c.inWater(a, reached, values)
		s.blend(box, a, values, reached, func(n int, value float32) { dst[n][a] = value })
	}
	Fill(reached, values, func(i, j, k int) float64 {
		if c.open[c.box.Index(i, j, k)] {
			return 0
		}
		return float64(nan)
	})
	s.blend(box, -1, values, reached, func(n int, water float32) {
		if !isFinite(water) {
			dst[n] = flow.Node{nan, nan, nan}
		}
	})
	if grid := s.header.Grid; grid.Points != nil && !grid.LonLat {
		turn(grid, box, dst)
	}
	return nil
}

// inWater fills dst with the velocities on a box of faces across an axis. Those between two solid cells are missing.
func (c *cells) inWater(a int, box flow.Box, dst []float32) {
	di, dj, dk := c.beside(a)
	boxes.EachRowWith(box, func() func(j, k int) {
		velocities := c.newRow()
		return func(j, k int) {
			row, before, after := dst[box.Index(box.Min[0], j, k):], c.openRow(j-dj, k-dk), c.openRow(j, k)
			for i, value := range c.velocities(a, j, k, velocities)[1:][:box.Dims()[0]] {
				if row[i] = value; !before[i+1-di] && !after[i+1] {
					row[i] = nan
				}
			}
		}
	})
}

// turn makes Cartesian vectors of components along the levels of a curvilinear grid, and through them.
func turn(grid flow.Grid, box flow.Box, nodes []flow.Node) {
	dims := grid.Dims()
	boxes.EachRow(box, func(j, k int) {
		for i := box.Min[0]; i < box.Max[0]; i++ {
			node := &nodes[box.Index(i, j, k)]
			v := r3.Vector{Z: float64(node[2])}
			for a := range 2 {
				from, to := [3]int{i, j, k}, [3]int{i, j, k}
				from[a], to[a] = max(from[a]-1, 0), min(to[a]+1, dims[a]-1)
				way := grid.Position(to[0], to[1], to[2]).Sub(grid.Position(from[0], from[1], from[2]))
				v = v.Add(exact.Scale(way, float64(node[a])/exact.Norm(r3.Vector{X: way.X, Y: way.Y})))
			}
			*node = flow.Node{float32(v.X), float32(v.Y), float32(v.Z)}
		}
	})
}

func (s linear) ReadScalar(ctx context.Context, name string, snapshot int, box flow.Box, dst []float32) error {
	if err := s.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	reached := s.reach(box)
	stored, err := s.field.scalar(ctx, name, snapshot, reached)
	if err != nil {
		return err
	}
	values, err := hostmem.Make[float32](int64(reached.Len()))
	if err != nil {
		return err
	}
	boxes.EachRow(reached, func(j, k int) {
		stored.row(j, k, values[reached.Index(reached.Min[0], j, k):])
	})
	s.blend(box, -1, values, reached, func(n int, value float32) { dst[n] = value })
	return nil
}
