package curvilinear

import (
	"math"
	"sort"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// Volumes spreads points evenly through a grid's cells, or over them if it is flat. Folded cells get none.
//
// The density at an index is the volume that a whole cell would have at that rate. A cell is drawn by its peak density,
// and a place in it is kept by its own share of that peak, so that points are even within a tapered cell too.
type Volumes struct {
	grid Grid
	// normal is that of a planar grid. On a sphere each point is its own.
	normal   r3.Vector
	onSphere bool
	// sums has the peak densities of the cells up to and including each.
	sums []float64
}

// Volumes measures a grid, which lies in a plane if it is flat.
func (g Grid) Volumes() *Volumes { return (&Volumes{grid: g, normal: g.Normal()}).measure() }

// Volumes measures a map's areas on the sphere.
func (m Map) Volumes() *Volumes { return (&Volumes{grid: m.Grid, onSphere: true}).measure() }

func (v *Volumes) measure() *Volumes {
	cells := v.grid.Cells()
	v.sums = make([]float64, cells[0]*cells[1]*cells[2])
	parallel.Each(0, len(v.sums), 1<<12, func(from, to int) {
		for i := from; i < to; i++ {
			corners := v.corners(i)
			v.sums[i] = v.peak(&corners)
		}
	})
	// Most cells have the grid's own handedness, and the others are inside out.
	var votes, sum float64
	for _, peak := range v.sums {
		if peak != 0 {
			votes += math.Copysign(1, peak)
		}
	}
	for i, peak := range v.sums {
		if peak > 0 == (votes >= 0) {
			sum += math.Abs(peak)
		}
		v.sums[i] = sum
	}
	return v
}

func (v *Volumes) corners(cell int) [8]r3.Vector {
	cells := v.grid.Cells()
	row := cell / cells[0]
	return v.grid.Corners([3]int{cell % cells[0], row % cells[1], row / cells[1]})
}

// density has the sign of the edges' handedness.
func (v *Volumes) density(point r3.Vector, edges [3]r3.Vector) float64 {
	if !v.onSphere {
		return v.grid.Volume(edges, v.normal)
	}
	length := exact.Norm(point)
	return v.grid.Volume(edges, point) / (length * length * length)
}

// peak returns the greatest density at a cell's corners and its middle, with its sign, or 0 if the signs differ.
func (v *Volumes) peak(c *[8]r3.Vector) float64 {
	// Where an edge has collapsed, as on an axis, the density is 0 but for the rounding of the points.
	const rounding = 1e-3
	low := v.density(Blend(c, [3]float64{0.5, 0.5, 0.5}))
	high := low
	for i := range c {
		density := v.density(c[i], [3]r3.Vector{c[i|1].Sub(c[i&^1]), c[i|2].Sub(c[i&^2]), c[i|4].Sub(c[i&^4])})
		low, high = min(low, density), max(high, density)
	}
	switch {
	case low >= -rounding*high:
		return high
	case high <= -rounding*low:
		return low
	}
	return 0
}

// Empty reports whether every cell is folded or collapsed. Such a grid has no Point.
func (v *Volumes) Empty() bool {
	total := v.sums[len(v.sums)-1]
	return !(total > 0 && total <= math.MaxFloat64)
}

// Point returns the point that some draws give, each uniform in [0, 1). On a map it is a direction.
func (v *Volumes) Point(draw func(number int64) float64) (point r3.Vector) {
	// Even a cell that comes to a point keeps one try in three.
	const mostTries, drawsPerTry = 64, 5
	total := v.sums[len(v.sums)-1]
	for n := int64(0); n < mostTries*drawsPerTry; n += drawsPerTry {
		wanted := min(float64(draw(n)*total), math.Nextafter(total, 0))
		cell := sort.Search(len(v.sums), func(i int) bool { return v.sums[i] > wanted })
		peak, corners := v.sums[cell], v.corners(cell)
		if cell > 0 {
			peak -= v.sums[cell-1]
		}
		var edges [3]r3.Vector
		point, edges = Blend(&corners, [3]float64{draw(n + 1), draw(n + 2), draw(n + 3)})
		if draw(n+4)*peak < math.Abs(v.density(point, edges)) {
			break
		}
	}
	return point
}
