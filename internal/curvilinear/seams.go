package curvilinear

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// Seam reports whether the last nodes along an axis lie on the first, as round an O-grid.
func (g Grid) Seam(a int) bool {
	return g.Dims[a] > 3 && g.eachEnd(a, func(first, last r3.Vector, cell float64) bool {
		return coincide(first, last, cell)
	})
}

// NearlyMeets reports whether the last nodes along an axis lie within so many cells of the first.
func (g Grid) NearlyMeets(a int, cells float64) bool {
	return g.Dims[a] > 4 && g.eachEnd(a, func(first, last r3.Vector, cell float64) bool {
		return exact.Norm(last.Sub(first)) <= cells*cell
	})
}

// eachEnd tests the ends of every row along an axis, with the longer of the cells beside them.
func (g Grid) eachEnd(a int, test func(first, last r3.Vector, cell float64) bool) bool {
	rows, n := g.Dims, g.Dims[a]
	rows[a] = 1
	return Each(rows, func(at [3]int) bool {
		node := func(i int) r3.Vector { at[a] = i; return g.Node(at) }
		first, last := node(0), node(n-1)
		return test(first, last, max(exact.Norm(node(1).Sub(first)), exact.Norm(node(n-2).Sub(last))))
	})
}

// coincide allows for points that were written with six digits, unless that would swallow the cell beside them.
func coincide(p, q r3.Vector, cell float64) bool {
	apart := exact.Norm(p.Sub(q))
	return apart <= max(cell/1000, min(exact.Norm(p)/1e5, cell/10))
}

// Cut reports whether a face of an axis folds back onto itself, as in the wake of a C-grid.
func (g Grid) Cut(a int, upper bool) bool {
	for b, n := range g.Dims {
		if b == a || n < 5 || g.Dims[a] == 1 {
			continue
		}
		at := [3]int{g.Dims[0] / 2, g.Dims[1] / 2, g.Dims[2] / 2}
		if at[a] = 0; upper {
			at[a] = g.Dims[a] - 1
		}
		node := func(i int) r3.Vector { at[b] = i; return g.Node(at) }
		cell := exact.Norm(node(1).Sub(node(0)))
		if cell > 0 && coincide(node(0), node(n-1), cell) && coincide(node(1), node(n-2), cell) {
			return true
		}
	}
	return false
}

// Closed returns the grid with its first nodes once more after the last, along some axes.
func (g Grid) Closed(along [3]bool) Grid {
	closed := Grid{Dims: g.Dims}
	for a := range along {
		if along[a] {
			closed.Dims[a]++
		}
	}
	if closed.Dims == g.Dims {
		return g
	}
	Each(closed.Dims, func(at [3]int) bool {
		closed.Points = append(closed.Points, g.Node([3]int{at[0] % g.Dims[0], at[1] % g.Dims[1], at[2] % g.Dims[2]}))
		return true
	})
	return closed
}
