package kernels

import (
	"cmp"
	"math"
	"sort"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

const metresPerDegree = flow.EarthRadius * math.Pi / 180

// A velocity is the right-hand side of the reference's equation. Its points are coordinates along the grid's
// axes: world coordinates, but for a turn, which RK4 commutes with.
type velocity struct {
	grid          flow.Grid
	nodes         []flow.Node
	normalization flow.Normalization
	axes          [3]axis
	toAxes        matrix // splits a world vector along the grid's axes
	toRates       matrix // turns a stored vector into coordinates per unit of t, at the equator
	toTangent     matrix // keeps the part of a stored vector that counts towards its length
	toLength      matrix // does that for a change of coordinates, at the equator
}

type axis struct {
	flow.Axis
	bounds  r1.Interval
	perCell float64 // 1 over the shortest cell
	stride  int     // to the next node, or 0 on a flat axis
}

// A matrix is its columns.
type matrix [3]r3.Vector

func (m *matrix) times(v r3.Vector) r3.Vector {
	return m[0].Mul(v.X).Add(m[1].Mul(v.Y)).Add(m[2].Mul(v.Z))
}

func newVelocity(field *flow.Field, normalization flow.Normalization) *velocity {
	grid := field.Header().Grid
	v := &velocity{grid: grid, nodes: field.Nodes(), normalization: normalization}
	identity := matrix{{X: 1}, {Y: 1}, {Z: 1}}
	directions := identity
	if grid.Turned() {
		directions = grid.Directions
	}
	stepUnit := grid.LengthUnit()
	if normalization == flow.NormalizeOff {
		stepUnit = 1
	}
	rows, stride := exact.Inverse(directions), 1
	for a, along := range grid.Axes {
		v.axes[a] = axis{Axis: along, bounds: r1.IntervalFromPoint(along.At(0))}
		v.toTangent[a] = grid.Tangent(identity[a])
		var perUnit float64
		if along.N > 1 {
			unit := cmp.Or(along.Unit, 1)
			if grid.LonLat && a < 2 {
				unit = metresPerDegree
			}
			unit /= stepUnit
			v.axes[a] = axis{along, along.Bounds(), 1 / along.MinWidth(), stride}
			v.toLength[a], perUnit = grid.Tangent(directions[a]).Mul(unit), 1/unit
		}
		for c, share := range exact.Array(rows[a]) {
			v.toAxes[c] = v.toAxes[c].Add(identity[a].Mul(share))
			v.toRates[c] = v.toRates[c].Add(identity[a].Mul(share * perUnit))
		}
		stride *= along.N
	}
	// What crosses a flat grid is dropped at right angles to it, wherever its flat axis points.
	for a := range grid.Axes {
		grid.Axes[a].NoLength = false
	}
	alongAxes := v.toRates
	for c := range v.toRates {
		v.toRates[c] = alongAxes.times(grid.Tangent(identity[c]))
	}
	return v
}

// enter returns a seed's coordinates. A seed up to a thousandth of a cell outside is put on the face.
func (v *velocity) enter(seed r3.Vector) (p r3.Vector, inside bool) {
	p = v.toAxes.times(seed.Sub(v.grid.Offset))
	if v.grid.LonLat {
		p.X -= 360 * math.Round((p.X-v.axes[0].bounds.Center())/360)
	}
	return v.clamp(p), v.inCells(p.Sub(v.clamp(p))) <= 1e-3
}

func (v *velocity) clamp(p r3.Vector) r3.Vector {
	return r3.Vector{X: clamp(p.X, v.axes[0].bounds), Y: clamp(p.Y, v.axes[1].bounds), Z: clamp(p.Z, v.axes[2].bounds)}
}

// clamp turns NaN into the lower bound, so that it never becomes an index.
func clamp(x float64, bounds r1.Interval) float64 {
	switch {
	case x > bounds.Hi:
		return bounds.Hi
	case x >= bounds.Lo:
		return x
	}
	return bounds.Lo
}

func (v *velocity) inCells(move r3.Vector) float64 {
	return max(math.Abs(move.X)*v.axes[0].perCell, math.Abs(move.Y)*v.axes[1].perCell, math.Abs(move.Z)*v.axes[2].perCell)
}

func (v *velocity) length(p, move r3.Vector) float64 {
	if v.grid.LonLat {
		move.X *= math.Cos(p.Y * math.Pi / 180)
	}
	return v.toLength.times(move).Norm()
}

// at returns the rate at which the coordinates change at p, or at the nearest point of the domain.
// It is NaN where a missing value is needed.
func (v *velocity) at(p r3.Vector) r3.Vector {
	vector := v.sample(p)
	if v.normalization == flow.NormalizeSamples {
		if speed := v.toTangent.times(vector).Norm(); speed > 0 {
			vector = vector.Mul(1 / speed)
		}
	}
	rate := v.toRates.times(vector)
	if v.grid.LonLat {
		rate.X /= math.Cos(clamp(p.Y, v.axes[1].bounds) * math.Pi / 180)
	}
	return rate
}

// sample is trilinear, and leaves out corners of weight zero.
func (v *velocity) sample(p r3.Vector) (sum r3.Vector) {
	i, x := v.axes[0].locate(p.X)
	j, y := v.axes[1].locate(p.Y)
	k, z := v.axes[2].locate(p.Z)
	dx, dy, dz := v.axes[0].stride, v.axes[1].stride, v.axes[2].stride
	add := func(index int, weight float64) {
		if weight > 0 {
			node := &v.nodes[index]
			if v.normalization != flow.NormalizeNodes {
				weight *= float64(node[3])
			}
			sum = sum.Add(r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}.Mul(weight))
		}
	}
	first := i*dx + j*dy + k*dz
	add(first, (1-x)*(1-y)*(1-z))
	add(first+dx, x*(1-y)*(1-z))
	add(first+dy, (1-x)*y*(1-z))
	add(first+dy+dx, x*y*(1-z))
	add(first+dz, (1-x)*(1-y)*z)
	add(first+dz+dx, x*(1-y)*z)
	add(first+dz+dy, (1-x)*y*z)
	add(first+dz+dy+dx, x*y*z)
	return sum
}

// locate returns the cell nearest to x, and how far across it x lies, from 0 to 1.
func (a *axis) locate(x float64) (cell int, share float64) {
	switch {
	case a.N == 1:
		return 0, 0
	case a.Coords == nil:
		index := clamp((x-a.Origin)/a.Spacing, r1.Interval{Hi: float64(a.N - 1)})
		cell = min(int(index), a.N-2)
		return cell, index - float64(cell)
	}
	ascending := a.Coords[1] > a.Coords[0]
	cell = sort.Search(a.N-2, func(i int) bool { return (a.Coords[i+1] > x) == ascending })
	return cell, clamp((x-a.Coords[cell])/(a.Coords[cell+1]-a.Coords[cell]), r1.Interval{Hi: 1})
}
