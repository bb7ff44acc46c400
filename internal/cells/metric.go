package cells

import (
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// A metric gives the true areas and volumes of a staggered grid.
// Only their ratios matter, so they count in mean cells, which float32 holds whatever the grid's unit.
type metric struct {
	system *step.System
	// widths has that of the cell after each face, or before the last, over the mean.
	widths [3][]float64
	// gains turns a velocity along each axis into mean cells per unit of time.
	gains [3]float64
	// rows finds that velocity in a vector of a turned grid.
	rows [3][3]float32
}

// A measure belongs to one cell.
type measure struct {
	// fluxes has, for its first face along each axis, what a velocity of 1 through that face adds to its node.
	fluxes [3]float32
	volume float32
	// lean is how far the x face of a map leans towards the x axis.
	lean float32
}

func newMetric(system *step.System) *metric {
	m := &metric{system: system}
	for a, axis := range system.Grid.Axes {
		row := system.Axes[a].Gradient
		if m.widths[a] = []float64{1}; axis.N == 1 {
			row = system.Axes[a].Inverse
		} else {
			mean := (axis.At(axis.N-1) - axis.At(0)) / float64(axis.N-1)
			m.widths[a], m.gains[a] = make([]float64, axis.N), 1/(mean*system.Axes[a].Length)
			for i := range m.widths[a] {
				m.widths[a][i] = axis.Width(min(i, axis.N-2)) / mean
			}
		}
		m.rows[a] = [3]float32{float32(row.X), float32(row.Y), float32(row.Z)}
	}
	return m
}

// factors multiply the areas and the volume that a cell would have on a Cartesian grid.
type factors struct {
	faces        [3]float64
	volume, lean float64
}

// measureRow fills dst for the cells of a row from the node at on.
func (m *metric) measureRow(at [3]int, dst []measure) {
	grid := &m.system.Grid
	dims, f := grid.Dims(), factors{faces: [3]float64{1, 1, 1}, volume: 1}
	if grid.LonLat && grid.Points == nil {
		f = between(grid.Axes[1], at[1])
	}
	dy, dz := m.widths[1][at[1]], m.widths[2][at[2]]
	for n, dx := range m.widths[0][at[0]:][:len(dst)] {
		if grid.Points != nil {
			f = m.onMap(at[0]+n, at[1], at[2])
		}
		volume := float32(dx * dy * dz * f.volume)
		dst[n] = measure{volume: volume, lean: float32(f.lean), fluxes: [3]float32{
			float32(m.gains[0] * dy * dz * f.faces[0]),
			float32(m.gains[1] * dx * dz * f.faces[1]),
			float32(m.gains[2] * dx * dy * f.faces[2]),
		}}
		for a, count := range dims {
			if count == 1 {
				dst[n].fluxes[a] = volume
			}
		}
	}
}

// between returns the factors of a lon/lat cell whose first face has the latitude of node j.
func between(latitudes flow.Axis, j int) factors {
	_, cos := exact.SinCosPi(latitudes.At(j) / 180)
	mean := max(cos, 0x1p-20)
	if cell := min(j, latitudes.N-2); cell >= 0 {
		half := latitudes.Width(cell) / 360
		_, middle := exact.SinCosPi(latitudes.At(cell)/180 + half)
		sin, _ := exact.SinCosPi(half)
		mean = middle * sin / (half * math.Pi)
	}
	return factors{faces: [3]float64{1, max(cos, 0), mean}, volume: mean}
}

// onMap returns the factors of a cell of a map, from the means of those at its corners.
func (m *metric) onMap(i, j, k int) (f factors) {
	grid := &m.system.Grid
	dims := grid.Dims()
	// A last node has no cell, and takes the corners before it for want of others.
	right, above := i+1-2*((i+1)/dims[0]), j+1-2*((j+1)/dims[1])
	for corner, node := range [4][2]int{{i, j}, {right, j}, {i, above}, {right, above}} {
		scales, stretch := m.system.Scales(node[0], node[1]), 1.0
		x, y := float64(scales[0]), float64(scales[2])
		if level := min(k, dims[2]-2); grid.Heights != nil && level >= 0 {
			column := grid.Heights[(level*dims[1]+node[1])*dims[0]+node[0]:]
			stretch = (float64(column[dims[0]*dims[1]]) - float64(column[0])) / grid.Axes[2].Width(level)
		}
		if corner&1 == 0 {
			f.faces[0] += float64(y * stretch / 2)
			f.lean += float64(float64(scales[1]) / 2)
		}
		if corner&2 == 0 {
			f.faces[1] += float64(x * stretch / 2)
		}
		f.faces[2] += float64(x * y / 4)
		f.volume += float64(x * y * stretch / 4)
	}
	return f
}
