package dataset

import (
	"context"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// centres is the grid of a curvilinear block's cell data. Node i+1 is the centre of cell i, and a layer of nodes
// on the block's boundary pads them, as [flow.Axis.Margin] does. The domain is the block, but for the sag of a curved
// wall's cells.
type centres struct {
	curvilinear.Grid
	cells [3]int
	seams [3]bool
}

func newCentres(corners curvilinear.Grid) (*centres, error) {
	c := &centres{Grid: curvilinear.Grid{Dims: corners.Dims}, cells: corners.Cells()}
	for a, n := range corners.Dims {
		if c.seams[a] = corners.Seam(a); n > 1 {
			c.Dims[a]++
		}
	}
	box := flow.Box{Max: c.Dims}
	var err error
	if c.Points, err = hostmem.Make[r3.Vector](int64(box.Len())); err != nil {
		return nil, err
	}
	among := func(a, node int) float64 { // the corners
		if c.seams[a] && node == c.Dims[a]-1 {
			return 0
		}
		return min(max(float64(node)-0.5, 0), float64(corners.Dims[a]-1))
	}
	boxes.EachRow(box, func(j, k int) {
		for i := range c.Dims[0] {
			c.Points[box.Index(i, j, k)], _ = corners.At([3]float64{among(0, i), among(1, j), among(2, k)})
		}
	})
	return c, nil
}

// cell returns the cell whose value a node has, but for seams.
func (c *centres) cell(a, node int) int { return min(max(node-1, 0), c.cells[a]-1) }

func (c *centres) onSeam(a, node int) bool { return c.seams[a] && (node == 0 || node == c.Dims[a]-1) }

// padded returns the Read of the nodes, given that of the cells.
func (c *centres) padded(read readFunc, components int) readFunc {
	return func(ctx context.Context, snapshot int, dst Target) error {
		var stored flow.Box
		for a := range 3 {
			first, last := dst.Box.Min[a], dst.Box.Max[a]-1
			if c.onSeam(a, first) || c.onSeam(a, last) {
				first, last = 0, c.Dims[a]-1
			}
			stored.Min[a], stored.Max[a] = c.cell(a, first), c.cell(a, last)+1
		}
		values, err := readAside(ctx, read, snapshot, Target{Box: stored, Stride: components, Loss: dst.Loss})
		if err != nil {
			return err
		}
		cells := Target{Box: stored, Values: values, Stride: components}
		boxes.EachRow(dst.Box, func(j, k int) {
			for i := dst.Box.Min[0]; i < dst.Box.Max[0]; i++ {
				node := dst.Values[dst.Box.Index(i, j, k)*dst.Stride:][:components]
				for component := range node {
					node[component] = c.value(&cells, [3]int{i, j, k}, component)
				}
			}
		})
		return nil
	}
}

// value returns what a node holds. On a seam that lies between the cells on both sides, by their distances.
func (c *centres) value(cells *Target, at [3]int, component int) float32 {
	for a, node := range at {
		if !c.onSeam(a, node) {
			continue
		}
		first, last := at, at
		first[a], last[a] = 1, c.Dims[a]-2
		toFirst, toLast := exact.Norm(c.Node(first).Sub(c.Node(at))), exact.Norm(c.Node(last).Sub(c.Node(at)))
		part := 0.5 // where the cells meet on an axis
		if toFirst+toLast > 0 {
			part = toFirst / (toFirst + toLast)
		}
		from, to := float64(c.value(cells, first, component)), float64(c.value(cells, last, component))
		return float32(exact.Lerp(from, to, part))
	}
	return cells.Values[cells.Box.Index(c.cell(0, at[0]), c.cell(1, at[1]), c.cell(2, at[2]))*cells.Stride+component]
}
