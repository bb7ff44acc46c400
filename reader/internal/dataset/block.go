package dataset

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// A Block is the nodes of a file that lists a point for each. It places the file's arrays: on a rectilinear grid
// if the points form one, and else on a curvilinear one.
type Block struct {
	dims [3]int // as in the file
	// from has the file's index for each axis of the grid.
	from    [3]int
	nodes   flow.Grid
	centres func() (*centres, error)
}

// NewBlock returns the block with these points, first index fastest, which it may keep.
// They were stored as this kind. Its errors do not name the file.
func NewBlock(dims [3]int, points []r3.Vector, stored Kind) (*Block, error) {
	if at := slices.IndexFunc(points, func(p r3.Vector) bool { return !exact.Finite(p) }); at >= 0 {
		return nil, fmt.Errorf("the node %d,%d,%d lies at %g,%g,%g, which is no place", at%dims[0],
			at/dims[0]%dims[1], at/dims[0]/dims[1], points[at].X, points[at].Y, points[at].Z)
	}
	b, listed := &Block{dims: dims}, curvilinear.Grid{Dims: dims, Points: points}
	var straight bool
	if b.nodes, b.from, straight = rectilinear(listed, stored); straight {
		return b, nil
	}
	b.from = flatAlongNormal(listed)
	b.nodes = flow.CurvilinearGrid(pick(dims, b.from), points) // a flat axis can move without moving a point
	b.centres = sync.OnceValues(func() (*centres, error) {
		return newCentres(curvilinear.Grid{Dims: b.nodes.Dims(), Points: points})
	})
	return b, nil
}

// flatAlongNormal returns the order of the indices in which a plane of constant x, y or z is flat along that axis,
// as a rectilinear one is. Two components, or two names, then mean the same on both.
func flatAlongNormal(g curvilinear.Grid) [3]int {
	from := inOrder[:]
	for a, part := range exact.Array(g.Normal()) {
		if flat := g.Flat(); math.Abs(part) > 1-1e-9 {
			from = slices.Insert(slices.Delete(slices.Clone(from), flat, flat+1), a, flat)
		}
	}
	return [3]int(from)
}

// Dims returns how many values an array has along each of the file's indices, on the nodes or on the cells.
func (b *Block) Dims(cells bool) [3]int {
	if cells {
		return curvilinear.Grid{Dims: b.dims}.Cells()
	}
	return b.dims
}

// Place gives its Grid to an array whose Read goes by the file's indices, and makes Read go by the grid's.
func (b *Block) Place(array *Array) error {
	array.Grid, array.AsScalar = b.nodes, nil
	if b.from != inOrder {
		array.Read, array.OnCard = transposed(array.Read, array.Components, b.from), nil
	}
	switch {
	case !array.Cells:
	case b.nodes.Points == nil:
		for a, axis := range b.nodes.Axes {
			array.Grid.Axes[a] = CellAxis(axis)
		}
	default:
		centres, err := b.centres()
		if err != nil {
			return err
		}
		array.Grid = flow.CurvilinearGrid(centres.Dims, centres.Points)
		array.Read, array.OnCard = centres.padded(array.Read, array.Components), nil
	}
	return nil
}
