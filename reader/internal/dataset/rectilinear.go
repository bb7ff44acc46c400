package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

var inOrder = [3]int{0, 1, 2}

func pick(values, from [3]int) [3]int {
	return [3]int{values[from[0]], values[from[1]], values[from[2]]}
}

// rectilinear returns the grid that the points form if each of x, y and z follows one index, and those indices.
func rectilinear(g curvilinear.Grid, stored Kind) (grid flow.Grid, from [3]int, ok bool) {
	if from, ok = followedIndices(g); !ok {
		return grid, from, false
	}
	var coords, slack [3][]float64
	for a, index := range from {
		coords[a] = make([]float64, g.Dims[index])
		for i := range coords[a] {
			var at [3]int
			at[index] = i
			coords[a][i] = exact.Array(g.Node(at))[a]
		}
		grid.Axes[a] = AxisOf(coords[a], stored)
	}
	if grid.Validate() != nil {
		return grid, from, false
	}
	for a := range slack {
		slack[a] = slackAlong(grid, a)
	}
	return grid, from, curvilinear.Each(g.Dims, func(at [3]int) bool {
		p, i, j, k := g.Node(at), at[from[0]], at[from[1]], at[from[2]]
		return math.Abs(p.X-coords[0][i]) <= slack[0][i] && math.Abs(p.Y-coords[1][j]) <= slack[1][j] &&
			math.Abs(p.Z-coords[2][k]) <= slack[2][k]
	})
}

// followedIndices returns the index whose first row runs mostly along each of x, y and z. Flat ones fill the gaps.
func followedIndices(g curvilinear.Grid) (from [3]int, ok bool) {
	from = [3]int{-1, -1, -1}
	for index, n := range g.Dims {
		if n == 1 {
			continue
		}
		var last [3]int
		last[index] = n - 1
		a := g.Node(last).Sub(g.Points[0]).LargestComponent()
		if from[a] >= 0 {
			return from, false
		}
		from[a] = index
	}
	for index, n := range g.Dims {
		if n == 1 {
			from[slices.Index(from[:], -1)] = index
		}
	}
	return from, true
}

// slackAlong returns how far from each coordinate of an axis a point may lie: by the last of six printed digits,
// but no more than a thousandth of the cells beside it, or by float32's rounding, but no more than a hundredth.
func slackAlong(grid flow.Grid, a int) []float64 {
	axis := grid.Axes[a]
	size := max(math.Abs(axis.At(0)), math.Abs(axis.At(axis.N-1)))
	if axis.N == 1 {
		for _, other := range grid.Axes {
			size = max(size, other.Bounds().Length())
		}
		return []float64{size / 1e6}
	}
	slack := make([]float64, axis.N)
	for i := range slack {
		cell := min(math.Abs(axis.Width(max(i-1, 0))), math.Abs(axis.Width(min(i, axis.N-2))))
		slack[i] = max(min(size/1e5, cell/1000), min(math.Abs(axis.At(i))*0x1p-22, cell/100))
	}
	return slack
}

// A readFunc is [Array.Read].
type readFunc = func(ctx context.Context, snapshot int, dst Target) error

// readAside reads a box into memory of its own, for values that must be rearranged on their way to dst.
func readAside(ctx context.Context, read readFunc, snapshot int, aside Target) ([]float32, error) {
	var err error
	if aside.Values, err = hostmem.Make[float32](int64(aside.Box.Len()) * int64(aside.Stride)); err != nil {
		return nil, err
	}
	return aside.Values, read(ctx, snapshot, aside)
}

// transposed returns the Read of an array whose axes are these indices of another.
func transposed(read readFunc, components int, from [3]int) readFunc {
	return func(ctx context.Context, snapshot int, dst Target) error {
		var stored flow.Box
		for a, index := range from {
			stored.Min[index], stored.Max[index] = dst.Box.Min[a], dst.Box.Max[a]
		}
		values, err := readAside(ctx, read, snapshot, Target{Box: stored, Stride: components, Loss: dst.Loss})
		if err != nil {
			return err
		}
		dims, corner := stored.Dims(), dst.Box.Min
		hops := pick([3]int{components, components * dims[0], components * dims[0] * dims[1]}, from)
		boxes.EachRow(dst.Box, func(j, k int) {
			to, at := dst.Box.Index(corner[0], j, k)*dst.Stride, (j-corner[1])*hops[1]+(k-corner[2])*hops[2]
			for range dims[from[0]] {
				for c := range components {
					dst.Values[to+c] = values[at+c]
				}
				to, at = to+dst.Stride, at+hops[0]
			}
		})
		return nil
	}
}
