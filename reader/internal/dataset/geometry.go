package dataset

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// IndexGrid returns a grid whose nodes lie at 0 to n-1.
func IndexGrid(dims [3]int) flow.Grid {
	return flow.UniformGrid(dims, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})
}

// AxisOf returns the axis with these coordinates, which it may keep. The axis is uniform if they are even
// to within the rounding of the kind they were stored as, and a hundredth of a cell.
func AxisOf(coords []float64, stored Kind) flow.Axis {
	n := len(coords)
	switch n {
	case 0:
		return flow.Axis{}
	case 1:
		return flow.Axis{N: 1, Origin: coords[0], Spacing: 1}
	}
	even := flow.Axis{N: n, Origin: coords[0], Spacing: (coords[n-1] - coords[0]) / float64(n-1)}
	rounding := 0x1p-48 // leaves room for the arithmetic that made the coordinates
	if stored == Float32 {
		rounding = 0x1p-22
	}
	slack := min(rounding*max(math.Abs(coords[0]), math.Abs(coords[n-1])), math.Abs(even.Spacing)/100)
	for i, x := range coords {
		if !(math.Abs(x-even.At(i)) <= slack) {
			return flow.Axis{N: n, Origin: coords[0], Coords: coords}
		}
	}
	return even
}

// CellAxis returns the axis of the centres of the cells between these edges. Its margins keep the whole
// extent in the domain. A flat axis of edges stays as it is.
func CellAxis(edges flow.Axis) flow.Axis {
	if edges.N <= 1 {
		return edges
	}
	cells := edges
	cells.N--
	cells.Origin = edges.At(0) + float64(edges.Width(0)/2)
	cells.Margin = [2]float64{math.Abs(edges.Width(0)) / 2, math.Abs(edges.Width(edges.N-2)) / 2}
	if edges.Coords != nil {
		cells.Coords = make([]float64, cells.N)
		for i := range cells.Coords {
			cells.Coords[i] = edges.At(i) + float64(edges.Width(i)/2)
		}
	}
	return cells
}

// Turn returns the grid whose point with axis coordinates c lies at offset + Σ c[a]×directions[a].
// The directions may have any length. Where each lies along its own axis of the world, the result has
// plain axes, which descend where a direction is negative. Grid.Validate finds directions that are unfit.
func Turn(axes [3]flow.Axis, offset r3.Vector, directions [3]r3.Vector) flow.Grid {
	diagonal := true
	for a, direction := range directions {
		across := exact.Array(direction)
		across[a] = 0
		diagonal = diagonal && exact.Norm(exact.Vector(across)) <= 1e-12*exact.Norm(direction)
	}
	var grid flow.Grid
	for a, direction := range directions {
		if diagonal {
			grid.Axes[a] = Stretch(axes[a], exact.Array(direction)[a], exact.Array(offset)[a])
		} else {
			grid.Axes[a] = Stretch(axes[a], exact.Norm(direction), 0)
			grid.Directions[a], grid.Offset = exact.Unit(direction), offset
		}
	}
	return grid
}

// Normal returns a third direction for a grid that has two.
func Normal(a, b r3.Vector) r3.Vector {
	if a.Z == 0 && b.Z == 0 {
		return r3.Vector{Z: 1}
	}
	return exact.Unit(exact.Cross(a, b))
}

// Padded returns the vector that starts with these one to three components.
func Padded(components []float64) r3.Vector {
	var all [3]float64
	copy(all[:], components)
	return exact.Vector(all)
}

// Stretch returns the axis with every coordinate x moved to shift + scale×x.
func Stretch(axis flow.Axis, scale, shift float64) flow.Axis {
	axis.Origin, axis.Spacing = shift+float64(scale*axis.Origin), scale*axis.Spacing
	axis.Margin = [2]float64{math.Abs(scale) * axis.Margin[0], math.Abs(scale) * axis.Margin[1]}
	if old := axis.Coords; old != nil {
		axis.Coords = make([]float64, len(old))
		for i, x := range old {
			axis.Coords[i] = shift + float64(scale*x)
		}
	}
	return axis
}

// LoneGaps returns the cells between coordinates that are more than so many times as wide as both their neighbours.
func LoneGaps(coords []float64, times float64) (cells []int) {
	width := func(i int) float64 { return math.Abs(coords[i+1] - coords[i]) }
	for i := 1; i+2 < len(coords); i++ {
		if width(i) > times*max(width(i-1), width(i+1)) {
			cells = append(cells, i)
		}
	}
	return cells
}
