package plot3d

import (
	"context"
	"fmt"
	"io"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// A grid with neither record marks nor a count of blocks has the header and the size of a raw volume.
// Only its numbers tell them apart.

// checkNoBareGrid returns an error if a file that comes alone is such a grid.
func (c candidate) checkNoBareGrid(ctx context.Context) error {
	for _, l := range c.layouts {
		if l.kind != grid || l.rank != 3 || !l.mayBeRaw() || l.dims[0] < 3 || min(l.dims[1], l.dims[2]) < 2 {
			continue
		}
		for _, l.byPlanes = range []bool{false, true} {
			var found bool
			_ = l.with(ctx, func(r io.ReaderAt) error { found = l.formsCells(r); return nil })
			if found {
				return fmt.Errorf("%s: by its header, its size and its numbers it is %v, which needs a solution or "+
					"function file; give that too, or -layout planar if it is a raw volume after all", c.path, l)
			}
		}
	}
	return nil
}

// formsCells reports whether, in some rows, nearly all cells have the same handedness and go on as the one before did.
// Vectors that are stored node by node zigzag instead.
func (l layout) formsCells(r io.ReaderAt) bool {
	const samples, longest = 3, 1 << 10
	n := min(l.dims[0], longest)
	var all, right, left int
	for sample := range samples * samples {
		j := (l.dims[1] - 1) * (2*(sample%samples) + 1) / (2 * samples)
		k := (l.dims[2] - 1) * (2*(sample/samples) + 1) / (2 * samples)
		row, beside, above := l.row(r, n, j, k), l.row(r, n, j+1, k), l.row(r, n, j, k+1)
		for i := 1; i < n-1; i++ {
			edge := row[i+1].Sub(row[i])
			volume := exact.Dot(edge, exact.Cross(beside[i].Sub(row[i]), above[i].Sub(row[i])))
			switch all++; {
			case !(exact.Dot(edge, row[i].Sub(row[i-1])) > 0):
			case volume > 0:
				right++
			case volume < 0:
				left++
			}
		}
	}
	return 10*max(right, left) > 9*all
}

// row returns the first n points of one. Coordinates that cannot be read are 0.
func (l layout) row(r io.ReaderAt, n, j, k int) []r3.Vector {
	var coordinates [3][]float64
	for a := range coordinates {
		coordinates[a] = make([]float64, n)
		_ = l.decode(r, l.real, l.offset(a, j, k), coordinates[a])
	}
	points := make([]r3.Vector, n)
	for i := range points {
		points[i] = r3.Vector{X: coordinates[0][i], Y: coordinates[1][i], Z: coordinates[2][i]}
	}
	return points
}
