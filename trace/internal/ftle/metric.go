package trace

import (
	"cmp"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// An ftleMetric gives an FTLE the true lengths in a field's grid.
type ftleMetric struct {
	sphere  bool
	spanned [3]bool      // the axes that have motion and length
	columns [3]r3.Vector // what measure makes of the world's x, y and z
	axes    [3]r3.Vector // what it makes of one coordinate unit along each of the grid's axes
	frame   orthoFrame   // of axes; the sphere has one for each node instead
}

func directionOfAxis(grid flow.Grid, a int) r3.Vector {
	if grid.Turned() {
		return grid.Directions[a]
	}
	return [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}[a]
}

func newFTLEMetric(grid flow.Grid) ftleMetric {
	m := ftleMetric{sphere: grid.LonLat}
	rows := exact.Inverse([3]r3.Vector{directionOfAxis(grid, 0), directionOfAxis(grid, 1), directionOfAxis(grid, 2)})
	for a, axis := range grid.Axes {
		m.spanned[a] = axis.N > 1 && !axis.NoLength
		if !m.spanned[a] {
			continue
		}
		m.axes[a] = directionOfAxis(grid, a)
		if !grid.LonLat || a == 2 {
			m.axes[a] = exact.Scale(m.axes[a], cmp.Or(axis.Unit, 1))
		}
		for c, share := range exact.Array(rows[a]) {
			m.columns[c] = m.columns[c].Add(exact.Scale(m.axes[a], share))
		}
	}
	m.frame = newOrthoFrame(m.axes, m.spanned)
	return m
}

// measure puts a difference of world coordinates into one unit of length. Degrees stay degrees.
func (m *ftleMetric) measure(v r3.Vector) r3.Vector { return mixColumns(&m.columns, v) }

func mixColumns(columns *[3]r3.Vector, v r3.Vector) r3.Vector {
	return exact.Scale(columns[0], v.X).Add(exact.Scale(columns[1], v.Y)).Add(exact.Scale(columns[2], v.Z))
}

// sphereSlopes returns the derivatives of a line's seed and end along axis a, in metres east, north and up.
// Both come from the same differences, so that a rigid rotation shows no stretching at all.
func (m *ftleMetric) sphereSlopes(latitude float64, a int, reaches, weights [2]float64, move r3.Vector, neighbours [2]r3.Vector) (start, end r3.Vector) {
	for side, weight := range weights {
		apart := exact.Scale(m.axes[a], reaches[side])
		start = start.Add(exact.Scale(greatCircle(latitude, apart), weight))
		end = end.Add(exact.Scale(greatCircle(latitude+move.Y, apart.Add(neighbours[side].Sub(move))), weight))
	}
	return start, end
}

// greatCircle returns the way to a point that lies some degrees east and north, and some metres up:
// the great circle's first heading, with its length.
func greatCircle(latitude float64, apart r3.Vector) r3.Vector {
	sinFrom, cosFrom := exact.SinCosPi(latitude / 180)
	sinTo, cosTo := exact.SinCosPi((latitude + apart.Y) / 180)
	sinEast, cosEast := exact.SinCosPi(apart.X / 180)
	way := r3.Vector{X: cosTo * sinEast, Y: float64(cosFrom*sinTo) - float64(sinFrom*cosTo*cosEast)}
	if sin := exact.Norm(way); sin > 0 {
		cos := float64(sinFrom*sinTo) + float64(cosFrom*cosTo*cosEast)
		way = exact.Scale(way, flow.EarthRadius*exact.Angle(sin, cos)/sin)
	}
	way.Z = apart.Z
	return way
}

// An orthoFrame says how to combine the derivatives along the grid's axes into derivatives
// along directions of length 1 at right angles. It is zero for an axis that takes no part.
type orthoFrame [3]r3.Vector

// newOrthoFrame is Gram-Schmidt on the derivatives of the seeds.
func newOrthoFrame(starts [3]r3.Vector, spanned [3]bool) (frame orthoFrame) {
	var units [3]r3.Vector
	for a, start := range starts {
		if !spanned[a] {
			continue
		}
		mix := directionOfAxis(flow.Grid{}, a)
		for b := range a {
			along := exact.Dot(start, units[b])
			start, mix = start.Sub(exact.Scale(units[b], along)), mix.Sub(exact.Scale(frame[b], along))
		}
		scale := 1 / exact.Norm(start)
		units[a], frame[a] = exact.Scale(start, scale), exact.Scale(mix, scale)
	}
	return frame
}

// greatestStretchSquared returns the greatest eigenvalue of the Cauchy-Green tensor, given the derivatives of the ends.
func (f *orthoFrame) greatestStretchSquared(ends *[3]r3.Vector) float64 {
	x, y, z := mixColumns(ends, f[0]), mixColumns(ends, f[1]), mixColumns(ends, f[2])
	return greatestEigenvalue(exact.Dot(x, x), exact.Dot(y, y), exact.Dot(z, z), exact.Dot(x, y), exact.Dot(x, z), exact.Dot(y, z))
}

// greatestEigenvalue is for a symmetric matrix. Shifted by its mean eigenvalue and scaled by their spread, the matrix
// has the greatest eigenvalue 1 + y, where y²(y + 3) = 2 + det and y lies between 0 and 1.
func greatestEigenvalue(xx, yy, zz, xy, xz, yz float64) float64 {
	mean := (xx + yy + zz) / 3
	a, b, c := r3.Vector{X: xx - mean, Y: xy, Z: xz}, r3.Vector{X: xy, Y: yy - mean, Z: yz}, r3.Vector{X: xz, Y: yz, Z: zz - mean}
	spread := math.Sqrt((exact.Dot(a, a) + exact.Dot(b, b) + exact.Dot(c, c)) / 6)
	if spread <= mean*0x1p-60 {
		return mean
	}
	target := 2 + exact.Dot(a, exact.Cross(b, c))/(spread*spread*spread)
	var y float64
	if target > 0 {
		s := math.Sqrt(target)
		y = float64(s * (0.5767 + float64(s*(float64(0.0061*s)-0.0505)))) // a fit, good to 0.2%
		for range 2 {
			y -= (float64(y*y*(y+3)) - target) / (3 * y * (y + 2))
		}
	}
	return mean + float64(spread*(1+y))
}
