package cgrid

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// conserve makes the flow through the levels of some whole columns, as ROMS does. What a column gains through
// its sides swells its cells in proportion to their thickness, and the rest of a cell's gain goes on to the next.
func (c *cells) conserve(columns flow.Box) (err error) {
	dims, levels := c.box.Dims(), columns.Max[2]
	w := &block{box: c.box}
	if w.values, err = hostmem.Make[float32](int64(c.box.Len())); err != nil {
		return err
	}
	for a, stride := range [3]int{1, dims[0], dims[0] * dims[1]} {
		for i := range dims[a] {
			w.offsets[a] = append(w.offsets[a], i*stride)
		}
	}
	columns.Max[2] = 1
	boxes.EachRowWith(columns, func() func(j, _ int) {
		u, south, north, sizes := c.newRow(), c.newRow(), c.newRow(), c.newRow()
		spare, n := [2][]float32{c.newRow(), c.newRow()}, dims[0]
		// These are summed from the first face of each column to each of the others.
		gained, height := make([]float64, (levels+1)*n), make([]float64, (levels+1)*n)
		return func(j, _ int) {
			for k := range levels {
				c.fluxes(0, j, k, u, spare)
				c.fluxes(1, j, k, south, spare)
				c.fluxes(1, j+1, k, north, spare)
				c.thickness.row(j, k, sizes)
				for i, open := range c.openRow(j, k)[:n-1] {
					at := k*n + i
					if gained[at+n], height[at+n] = gained[at], height[at]; open {
						gained[at+n] += float64(u[i]) - float64(u[i+1]) + float64(south[i]) - float64(north[i])
						height[at+n] += float64(sizes[i])
					}
				}
			}
			c.area.row(j, 0, sizes)
			for k := 1; k < levels; k++ {
				row := w.stored(j, k)
				for i, area := range sizes {
					swelling := gained[levels*n+i] * height[k*n+i] / height[levels*n+i]
					row[i] = float32((gained[k*n+i] - swelling) / float64(area))
				}
			}
		}
	})
	c.velocity[2], c.scale[2] = w, 1
	return nil
}
