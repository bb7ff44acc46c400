package flow

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// This file has what is particular to a Staggered grid.

func (g Grid) validateStaggered() error {
	switch {
	case !g.Staggered:
		return nil
	case g.Coordinates != Cartesian:
		return fmt.Errorf("a %v grid cannot be traced by the faces of its cells", g.Coordinates)
	}
	for a, axis := range g.Axes {
		if axis.N > 1 && axis.Margin != [2]float64{} {
			return fmt.Errorf("the %c axis has a margin, but a staggered grid ends at its last faces", "xyz"[a])
		}
	}
	return nil
}

func isSolid(cell Node) bool {
	sum := float64(cell[0]) + float64(cell[1]) + float64(cell[2]) + float64(cell[3])
	return !(math.Abs(sum) <= math.MaxFloat64 && cell[3] > 0)
}

func prepareCells(cells []Node) {
	for i, cell := range cells {
		if isSolid(cell) {
			cells[i] = missingNode
		}
	}
}

// hasCell reports whether a node is the first corner of one.
func (g Grid) hasCell(at [3]int) bool {
	for a, i := range at {
		if i > 0 && i == g.Axes[a].N-1 {
			return false
		}
	}
	return true
}

// rates returns the cells per unit of time at some fractions across a cell, given the nodes of a box round it.
func (g Grid) rates(nodes []Node, box Box, at [3]int, fraction [3]float64) (rates [3]float64) {
	index, dims := box.Index(at[0], at[1], at[2]), box.Dims()
	cell := nodes[index]
	for a, stride := range [3]int{1, dims[0], dims[0] * dims[1]} {
		beyond := cell[a]
		if at[a]+1 < box.Max[a] {
			if beyond = nodes[index+stride][a]; isSolid(nodes[index+stride]) {
				beyond = 0
			}
		}
		rates[a] = exact.Lerp(float64(cell[a]), float64(beyond), fraction[a]) / float64(cell[3])
	}
	return rates
}

// edges returns the true way across a cell along each axis, at some fractions of it, with the components that
// the vectors of a grid of nodes have. That of a flat axis has length 1.
func (g Grid) edges(at [3]int, fraction [3]float64) (edges [3]r3.Vector) {
	if g.Points != nil && !g.LonLat {
		corners := g.cells().Corners(at)
		_, edges = curvilinear.Blend(&corners, fraction)
		for a, axis := range g.Axes {
			if edges[a] = exact.Scale(edges[a], cmp.Or(axis.Unit, 1)); axis.N == 1 {
				edges[a] = g.cells().Upward()
			}
		}
		return edges
	}
	radius := cmp.Or(g.Radius, EarthRadius)
	for a, axis := range g.Axes {
		if edges[a] = exact.Basis(a); g.Turned() {
			edges[a] = g.Directions[a]
		}
		switch unit := cmp.Or(axis.Unit, 1); {
		case axis.N == 1:
		case a == 2 && g.Heights != nil:
			i, j, k := at[0], at[1], at[2]
			edges[a].Z = unit * (g.heightIn(i, j, k+1, fraction) - g.heightIn(i, j, k, fraction))
		case a < 2 && g.LonLat:
			edges[a] = exact.Scale(edges[a], axis.Width(at[a])*radius*math.Pi/180)
		default:
			edges[a] = exact.Scale(edges[a], axis.Width(at[a])*unit)
		}
	}
	switch rows := g.Axes[1]; {
	case g.LonLat && g.Points != nil:
		corners := g.cells().Corners([3]int{at[0], at[1]})
		_, ways := curvilinear.NewMap(2, 2, corners[:4]).At([3]float64{fraction[0], fraction[1]})
		x, y := math.Copysign(radius, g.Axes[0].Width(0)), math.Copysign(radius, rows.Width(0))
		along := exact.Unit(ways[0])
		edges[0] = r3.Vector{X: exact.Norm(ways[0]) * x}
		edges[1] = r3.Vector{X: exact.Dot(along, ways[1]) * x, Y: exact.Norm(exact.Cross(along, ways[1])) * y}
	case g.LonLat && g.Axes[0].N > 1:
		_, cos := exact.SinCosPi(exact.Lerp(rows.At(at[1]), rows.At(min(at[1]+1, rows.N-1)), fraction[1]) / 180)
		edges[0].X *= cos
	}
	return edges
}

// velocity is rates as a true vector.
func (g Grid) velocity(nodes []Node, box Box, at [3]int, fraction [3]float64) (v r3.Vector) {
	rates := g.rates(nodes, box, at, fraction)
	for a, edge := range g.edges(at, fraction) {
		v = v.Add(exact.Scale(edge, rates[a]))
	}
	return v
}

// sampleCells is Sample. A point on the face of a solid belongs to the cell beside that.
func (f *Field) sampleCells(cell [3]int, fraction [3]float64) (r3.Vector, bool) {
	grid := f.header.Grid
	for back := range 8 {
		at, across, touches := cell, fraction, true
		for a := range at {
			if back>>a&1 == 1 {
				touches, at[a], across[a] = touches && fraction[a] == 0 && cell[a] > 0, cell[a]-1, 1
			}
		}
		if touches && !isSolid(f.nodes[grid.Box().Index(at[0], at[1], at[2])]) {
			return grid.velocity(f.nodes, grid.Box(), at, across), true
		}
	}
	return r3.Vector{}, false
}

var cellMiddle = [3]float64{0.5, 0.5, 0.5}

// eachNode calls visit for the nodes of a box, from several goroutines.
func eachNode(box Box, visit func(index int, at [3]int)) {
	dims := box.Dims()
	parallel.Each(0, dims[1]*dims[2], nodesPerTask/dims[0], func(from, to int) {
		for row := from; row < to; row++ {
			for i := range dims[0] {
				visit(row*dims[0]+i, [3]int{box.Min[0] + i, box.Min[1] + row%dims[1], box.Min[2] + row/dims[1]})
			}
		}
	})
}

// A cellMask makes more cells solid, and closes the faces that their neighbours hold.
type cellMask struct {
	Source
	// judge returns what tells the cells to mask among the nodes of a box.
	judge func(ctx context.Context, snapshot int, box Box, nodes []Node) (func(at [3]int) bool, error)
}

func (m cellMask) ReadVectors(ctx context.Context, snapshot int, box Box, dst []Node) error {
	header := m.Header()
	if err := header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	around := box.grown(header.Grid.Box())
	nodes, masked := make([]Node, around.Len()), make([]bool, around.Len())
	if err := m.Source.ReadVectors(ctx, snapshot, around, nodes); err != nil {
		return err
	}
	masks, err := m.judge(ctx, snapshot, around, nodes)
	if err != nil {
		return err
	}
	eachNode(around, func(index int, at [3]int) { masked[index] = header.Grid.hasCell(at) && masks(at) })
	dims := around.Dims()
	eachNode(box, func(index int, at [3]int) {
		from := around.Index(at[0], at[1], at[2])
		if dst[index] = nodes[from]; masked[from] || isSolid(nodes[from]) {
			dst[index] = missingNode
			return
		}
		for a, stride := range [3]int{1, dims[0], dims[0] * dims[1]} {
			if at[a] > 0 && masked[from-stride] {
				dst[index][a] = 0
			}
		}
	})
	return nil
}

func maskCellsByScalar(src Source, name string) Source {
	return cellMask{src, func(ctx context.Context, snapshot int, box Box, _ []Node) (func([3]int) bool, error) {
		values := make([]float32, box.Len())
		err := src.ReadScalar(ctx, name, snapshot, box, values)
		return func(at [3]int) bool { return masksNode(values[box.Index(at[0], at[1], at[2])]) }, err
	}}
}

// closeSolids is for a blend of two snapshots, in which a cell is solid if it is in either.
func closeSolids(src Source) Source {
	return cellMask{src, func(_ context.Context, _ int, box Box, nodes []Node) (func([3]int) bool, error) {
		return func(at [3]int) bool { return isSolid(nodes[box.Index(at[0], at[1], at[2])]) }, nil
	}}
}

func maskSlowCells(src Source, speed float64) Source {
	grid := src.Header().Grid
	meter := grid.speedometer()
	return cellMask{src, func(_ context.Context, _ int, box Box, nodes []Node) (func([3]int) bool, error) {
		return func(at [3]int) bool { return meter.speed(grid.velocity(nodes, box, at, cellMiddle)) < speed }, nil
	}}
}

// flattens reports whether a crop to this box leaves one layer of cells along an axis, which is then flat.
func (g Grid) flattens(box Box, a int) bool {
	return g.Staggered && box.Dims()[a] == 1 && g.Axes[a].N > 1
}

// readLayer reads a box of the whole for a crop that flattens some axes. Along those, fluxes give way to the velocity.
func (c cropped) readLayer(ctx context.Context, snapshot int, box Box, dst []Node) error {
	src, flattened := c.whole, c.flattened
	grid, around := src.Header().Grid, box
	var upward r3.Vector
	if grid.Points != nil && !grid.LonLat {
		upward = c.header.Grid.cells().Upward()
	}
	for a, flat := range flattened {
		if flat {
			around.Max[a]++
		}
	}
	nodes := make([]Node, around.Len())
	if err := src.ReadVectors(ctx, snapshot, around, nodes); err != nil {
		return err
	}
	eachNode(box, func(index int, at [3]int) {
		if dst[index] = nodes[around.Index(at[0], at[1], at[2])]; !grid.hasCell(at) {
			return
		}
		rates, edges := grid.rates(nodes, around, at, cellMiddle), grid.edges(at, cellMiddle)
		for a, flat := range flattened {
			if flat {
				length := math.Copysign(exact.Norm(edges[a]), grid.Axes[a].Width(0))
				if upward != (r3.Vector{}) {
					length = exact.Dot(edges[a], upward)
				}
				dst[index][a] = float32(rates[a] * length * float64(dst[index][3]))
			}
		}
	})
	return nil
}
