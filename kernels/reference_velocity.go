package kernels

import (
	"cmp"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// A velocity is the right-hand side of the reference's equation. Its points are coordinates along the grid's
// axes: world coordinates, but for a turn, which a Runge-Kutta step commutes with.
type velocity struct {
	grid          flow.Grid
	snapshots     [2]snapshot // a steady field has only the first
	normalization flow.Normalization
	axes          [3]axis
	toAxes        matrix // splits a world vector along the grid's axes
	toRates       matrix // turns a stored vector into coordinates per unit of t, at the equator
	toTangent     matrix // keeps the part of a stored vector that counts towards its length
	toLength      matrix // does that for a change of coordinates, at the equator
}

// A snapshot is the nodes at one t.
type snapshot struct {
	t     float64
	nodes []flow.Node
}

// A matrix is its columns.
type matrix [3]r3.Vector

func (m *matrix) times(v r3.Vector) r3.Vector {
	return m[0].Mul(v.X).Add(m[1].Mul(v.Y)).Add(m[2].Mul(v.Z))
}

func newVelocity(grid flow.Grid, normalization flow.Normalization, periods [3]float64) *velocity {
	v := &velocity{grid: grid, normalization: normalization}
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
		v.axes[a] = newAxis(along, periods[a], stride)
		v.toTangent[a] = grid.Tangent(identity[a])
		var perUnit float64
		if along.N > 1 {
			unit := cmp.Or(along.Unit, 1)
			if grid.LonLat && a < 2 {
				unit = cmp.Or(grid.Radius, flow.EarthRadius) * math.Pi / 180
			}
			unit /= stepUnit
			v.toLength[a], perUnit = grid.Tangent(directions[a]).Mul(unit), 1/unit
		}
		for c, entry := range exact.Array(rows[a]) {
			v.toAxes[c] = v.toAxes[c].Add(identity[a].Mul(entry))
			v.toRates[c] = v.toRates[c].Add(identity[a].Mul(entry * perUnit))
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
		p.X -= 360 * math.Round((p.X-v.axes[0].centre)/360)
	}
	return v.clamp(p), v.inCells(p.Sub(v.clamp(p))) <= 1e-3
}

func (v *velocity) clamp(p r3.Vector) r3.Vector {
	return r3.Vector{X: clamp(p.X, v.axes[0].bounds), Y: clamp(p.Y, v.axes[1].bounds), Z: clamp(p.Z, v.axes[2].bounds)}
}

// inCells returns the most that a move covers along any axis, in shortest cells.
func (v *velocity) inCells(move r3.Vector) (most float64) {
	for a, x := range exact.Array(move) {
		most = max(most, math.Abs(x)*v.axes[a].perCell)
	}
	return most
}

// inCellsAt is inCells, in widths of the cell that holds p.
func (v *velocity) inCellsAt(p, move r3.Vector) (most float64) {
	for a, x := range exact.Array(move) {
		if along := &v.axes[a]; along.N > 1 {
			cell, _ := along.locate(exact.Array(p)[a])
			most = max(most, math.Abs(x/along.Width(cell)))
		}
	}
	return most
}

func (v *velocity) length(p, move r3.Vector) float64 {
	if v.grid.LonLat {
		move.X *= math.Cos(p.Y * math.Pi / 180)
	}
	return v.toLength.times(move).Norm()
}

// at returns the rate at which the coordinates change at p and t, or at the nearest point of the domain.
// It is NaN where a missing value is needed.
func (v *velocity) at(p r3.Vector, t float64) r3.Vector {
	vector := v.sample(p, t)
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

func (v *velocity) unsteady() bool { return v.snapshots[1].nodes != nil }

// sample is linear in time. It leaves out a snapshot whose weight is zero, but for the rounding of t.
func (v *velocity) sample(p r3.Vector, t float64) r3.Vector {
	from, to := &v.snapshots[0], &v.snapshots[1]
	weight := (t - from.t) / (to.t - from.t)
	switch {
	case !v.unsteady() || weight < 1e-14:
		return v.trilinear(from.nodes, p)
	case weight > 1-1e-14:
		return v.trilinear(to.nodes, p)
	}
	return v.trilinear(from.nodes, p).Mul(1 - weight).Add(v.trilinear(to.nodes, p).Mul(weight))
}

// trilinear leaves out corners of weight zero.
func (v *velocity) trilinear(nodes []flow.Node, p r3.Vector) (sum r3.Vector) {
	i0, i1, x := v.axes[0].bracket(p.X)
	j0, j1, y := v.axes[1].bracket(p.Y)
	k0, k1, z := v.axes[2].bracket(p.Z)
	add := func(index int, weight float64) {
		if weight > 0 {
			node := &nodes[index]
			if v.normalization != flow.NormalizeNodes {
				weight *= float64(node[3])
			}
			sum = sum.Add(r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}.Mul(weight))
		}
	}
	add(i0+j0+k0, (1-x)*(1-y)*(1-z))
	add(i1+j0+k0, x*(1-y)*(1-z))
	add(i0+j1+k0, (1-x)*y*(1-z))
	add(i1+j1+k0, x*y*(1-z))
	add(i0+j0+k1, (1-x)*(1-y)*z)
	add(i1+j0+k1, x*(1-y)*z)
	add(i0+j1+k1, (1-x)*y*z)
	add(i1+j1+k1, x*y*z)
	return sum
}
