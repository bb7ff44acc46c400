package trace

import (
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// metresPerDegree is the length of a degree of latitude.
const metresPerDegree = flow.EarthRadius * math.Pi / 180

// gridJob returns a job that knows the grid, and nothing else yet.
func gridJob(grid flow.Grid, periodic [3]Period) *step.Job {
	job := &step.Job{}
	if periodic[0] == NotPeriodic {
		periodic[0] = globePeriod(grid)
	}
	for a, axis := range grid.Axes {
		job.Volume.Dims[a] = int32(axis.N)
		job.Axes[a] = stepAxis(grid, a, periodic[a])
		if job.Axes[a].Widths != nil {
			job.Features |= step.UnevenX << a
		}
		if job.Axes[a].Span > 0 {
			job.Features |= step.PeriodicX << a
		}
	}
	if grid.Turned() {
		job.Features |= step.Turned
		job.Geometry.Offset = exact.Array(grid.Offset)
		for a, row := range exact.Inverse(grid.Directions) {
			job.Geometry.Directions[a], job.Geometry.Inverse[a] = exact.Array(grid.Directions[a]), exact.Array(row)
		}
	}
	if grid.LonLat {
		job.Features |= step.LonLat
		job.Geometry.Degrees = float32(job.Axes[1].Unit)
		for j := range grid.Axes[1].N {
			job.Geometry.Latitudes = append(job.Geometry.Latitudes, float32(grid.Axes[1].At(j)))
		}
	}
	for j := range 3 {
		for a, x := range exact.Array(grid.Tangent(basis(j))) {
			job.Geometry.Metric[a][j] = float32(x)
		}
	}
	weighAxes(job, grid)
	return job
}

func basis(a int) r3.Vector { return [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}[a] }

// globePeriod says how the longitudes of a grid close round the globe, if they do.
func globePeriod(grid flow.Grid) Period {
	axis := grid.Axes[0]
	if !grid.Longitudes().IsFull() || axis.N == 1 {
		return NotPeriodic
	}
	gap, cell := 360-math.Abs(axis.At(axis.N-1)-axis.At(0)), math.Abs(axis.Width(0))
	switch {
	case math.Abs(gap) < cell/100:
		return PeriodicDup
	case gap > 0:
		return Periodic
	}
	return NotPeriodic // the ends overlap, so there is no one seam
}

func stepAxis(grid flow.Grid, a int, period Period) step.Axis {
	from := grid.Axes[a]
	axis := step.Axis{Origin: from.At(0), Nodes: float32(from.N), High: 1, Seam: 2}
	if from.N == 1 {
		// Nothing moves along it, but meshes are measured in its unit too.
		if axis.Unit = min(grid.Axes[0].MinWidth(), grid.Axes[1].MinWidth(), grid.Axes[2].MinWidth()); math.IsInf(axis.Unit, 1) {
			axis.Unit = 1
		}
		return axis
	}
	cells, first, last := from.N-1, from.Width(0), from.Width(from.N-2)
	axis.Unit, axis.Coords = math.Copysign(from.MinWidth(), first), from.Coords
	if period == Periodic {
		cells++
		seam := (first + last) / 2
		if a == 0 && globePeriod(grid) == Periodic {
			seam = math.Copysign(360, first) - (from.At(from.N-1) - from.At(0))
		}
		if from.Coords == nil && math.Abs(seam-first) > math.Abs(first)/100 {
			for i := range from.N {
				axis.Coords = append(axis.Coords, from.At(i))
			}
		}
		if axis.Coords != nil {
			axis.Coords = append(slices.Clone(axis.Coords), from.At(from.N-1)+seam)
			axis.Unit = math.Copysign(min(math.Abs(axis.Unit), math.Abs(seam)), first)
		}
		if from.Margin[0] > 0 {
			axis.Seam = float32(1 - from.Margin[0]/math.Abs(seam))
		}
	}
	if period == PeriodicDup && cells > 1 {
		// The copy may differ from the first node, and a brick across the seam has room for only one of them.
		axis.Nodes--
	}
	axis.Last = float32(cells - 1)
	for i := range len(axis.Coords) - 1 {
		axis.Widths = append(axis.Widths, float32((axis.Coords[i+1]-axis.Coords[i])/axis.Unit))
	}
	switch {
	case period == NotPeriodic:
		axis.Low, axis.High = float32(0-from.Margin[0]/math.Abs(first)), float32(1+from.Margin[1]/math.Abs(last))
	case axis.Coords != nil:
		axis.Span = (axis.Coords[cells] - axis.Origin) / axis.Unit
	default:
		axis.Span = float64(cells)
	}
	return axis
}

// coordinateLength returns the length of one unit of an axis's coordinate, in the vectors' unit of length.
// For a longitude it is that at the equator.
func coordinateLength(grid flow.Grid, a int) float64 {
	switch {
	case grid.LonLat && a < 2:
		return metresPerDegree
	case grid.Axes[a].Unit > 0:
		return grid.Axes[a].Unit
	}
	return 1
}

// weighAxes sets what Closing needs: how long a grid unit is along each axis.
func weighAxes(job *step.Job, grid flow.Grid) {
	var weights r3.Vector
	for a, axis := range grid.Axes {
		if axis.N > 1 && !axis.NoLength {
			weights = weights.Add(exact.Scale(basis(a), math.Abs(job.Axes[a].Unit)*coordinateLength(grid, a)))
		}
	}
	weights = exact.Unit(exact.Scale(weights, 1/max(weights.X, weights.Y, weights.Z)))
	for a, weight := range exact.Array(weights) {
		job.Axes[a].Weight, job.Axes[a].NearSeed = 0, flow.MaxAxisNodes
		if weight > 0 {
			// A step closes a line only from within one and a half of its length.
			job.Axes[a].Weight, job.Axes[a].NearSeed = weight, float32(min(1.6/weight+2, flow.MaxAxisNodes))
		}
	}
}

// rates returns the matrix that turns a vector into grid units along each axis.
func rates(job *step.Job, grid flow.Grid) (rows [3]r3.Vector) {
	for a, axis := range grid.Axes {
		if axis.N == 1 {
			continue
		}
		row := basis(a)
		if grid.Turned() {
			// Tangent is symmetric, so it can be applied to the row in place of each vector.
			row = grid.Tangent(exact.Vector(job.Geometry.Inverse[a]))
		}
		rows[a] = exact.Scale(row, 1/(job.Axes[a].Unit*coordinateLength(grid, a)))
	}
	return rows
}

// scaleJob sets all that follows from the size of the step.
func scaleJob(job *step.Job, grid flow.Grid, size float64, mode flow.Normalization) error {
	unit := grid.LengthUnit()
	job.Step = size
	job.ScaleCarried(unit, mode == flow.NormalizeOff)
	travel := size * unit
	if mode == flow.NormalizeOff {
		travel = size
	}
	for a, row := range rates(job, grid) {
		scaled := exact.Array(exact.Scale(row, travel))
		largest := max(math.Abs(scaled[0]), math.Abs(scaled[1]), math.Abs(scaled[2]))
		if row != (r3.Vector{}) && !(largest > 0x1p-132 && largest < math.MaxFloat32) {
			return fmt.Errorf("a step of %g is out of all proportion to cells of %g along %c; change the step, or the field's units",
				size, math.Abs(job.Axes[a].Unit), "xyz"[a])
		}
		job.Geometry.Scale[a] = step.Vector{float32(scaled[0]), float32(scaled[1]), float32(scaled[2])}
	}
	return nil
}

// cellWidths returns, for each axis of the world, the shortest cell that a coordinate along it has to resolve.
func cellWidths(job *step.Job) (widths [3]float64) {
	for a, axis := range job.Axes {
		widths[a] = math.Abs(axis.Unit)
	}
	if least := slices.Min(widths[:]); job.Uses(step.Turned) {
		return [3]float64{least, least, least}
	}
	return widths
}

// needsWide reports whether float32 cannot resolve a thousandth of a cell somewhere in the domain.
func needsWide(job *step.Job, grid flow.Grid) bool {
	for a, span := range grid.Bounds() {
		largest := float32(max(math.Abs(span.Lo), math.Abs(span.Hi)))
		if spacing := math.Nextafter32(largest, float32(math.Inf(1))) - largest; !(float64(spacing) <= cellWidths(job)[a]/1000) {
			return true
		}
	}
	return false
}
