package curvilinear

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// Seam reports whether the last nodes along an axis lie on the first, as round an O-grid.
func (g Grid) Seam(a int) bool { return g.returnsAt(a, g.Dims[a]-1) }

// Period returns after how many nodes along an axis the first come again, or 0. A few more may follow them, as a halo.
func (g Grid) Period(a int) int {
	const widestHalo = 8
	for last := g.Dims[a] - 1; last >= g.Dims[a]-1-widestHalo; last-- {
		if g.returnsAt(a, last) {
			return last
		}
	}
	return 0
}

func (g Grid) returnsAt(a, last int) bool {
	return last > 2 && g.eachEnd(a, last, func(first, last, _ r3.Vector, cell float64) bool {
		return coincide(first, last, cell)
	})
}

// NearlyMeets reports whether the last nodes along an axis head for the first, and lie within so many cells of them.
func (g Grid) NearlyMeets(a int, cells float64) bool {
	return g.Dims[a] > 4 && g.eachEnd(a, g.Dims[a]-1, func(first, last, heading r3.Vector, cell float64) bool {
		gap := first.Sub(last)
		return exact.Norm(gap) <= cells*cell && exact.Dot(gap, heading) >= 0 || coincide(first, last, cell)
	})
}

// eachEnd tests every row along an axis, up to a last node: its ends, its last edge, and its longer end cell.
func (g Grid) eachEnd(a, last int, test func(first, last, heading r3.Vector, cell float64) bool) bool {
	rows := g.Dims
	rows[a] = 1
	return Each(rows, func(at [3]int) bool {
		node := func(i int) r3.Vector { at[a] = i; return g.Node(at) }
		heading := node(last).Sub(node(last - 1))
		return test(node(0), node(last), heading, max(exact.Norm(node(1).Sub(node(0))), exact.Norm(heading)))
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

// Closed returns one period of the grid along some axes, with its first nodes once more after the last.
// Where a period is 0, the axis stays as it is.
func (g Grid) Closed(periods [3]int) Grid {
	closed := Grid{Dims: g.Dims}
	for a, period := range periods {
		if periods[a] = g.Dims[a]; period > 0 {
			closed.Dims[a], periods[a] = period+1, period
		}
	}
	if closed.Dims == g.Dims {
		return g
	}
	Each(closed.Dims, func(at [3]int) bool {
		node := [3]int{at[0] % periods[0], at[1] % periods[1], at[2] % periods[2]}
		closed.Points = append(closed.Points, g.Node(node))
		return true
	})
	return closed
}
