package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// A Period is a trace.Period.
type Period uint8

// The ways to wrap.
const (
	NotPeriodic Period = iota
	Periodic           // one more cell joins the last node to the first
	PeriodicDup        // the last node repeats the first
)

// planAxes gives the job the grid.
func (p *Plan) planAxes() {
	job, grid := p.Job, p.Header.Grid
	for a, axis := range grid.Axes {
		job.Volume.Dims[a] = int32(axis.N)
		if axis.N == 1 {
			job.Axes[a] = flatAxis(grid, a)
			continue
		}
		job.Axes[a] = stepAxis(axis, p.Options.Periodic[a], p.System.Axes[a].Circle)
		if job.Axes[a].Widths != nil {
			job.Features |= step.UnevenX << a
		}
		if job.Axes[a].Span > 0 {
			job.Features |= step.PeriodicX << a
		}
	}
	p.System.Place(job, grid)
	p.weighAxes()
}

// flatAxis is for an axis of one node. Nothing moves along it, but meshes are measured in its unit too.
func flatAxis(grid flow.Grid, a int) step.Axis {
	unit := min(grid.Axes[0].MinWidth(), grid.Axes[1].MinWidth(), grid.Axes[2].MinWidth())
	if math.IsInf(unit, 1) {
		unit = 1
	}
	return step.Axis{Origin: grid.Axes[a].At(0), Unit: unit, Nodes: 1, High: 1, Seam: 2}
}

// nodeSpan returns the way from the first node to the last, with its sign.
func nodeSpan(axis flow.Axis) float64 { return axis.At(axis.N-1) - axis.At(0) }

// closingCell returns the width of the cell that joins the ends of a Periodic axis, where no circle sets it.
func closingCell(axis flow.Axis) float64 { return float64((axis.Width(0) + axis.Width(axis.N-2)) / 2) }

// circlePeriod says how the nodes of an axis close a circle of this length, if they do.
func circlePeriod(axis flow.Axis, circle float64) Period {
	switch gap := circle - math.Abs(nodeSpan(axis)); {
	case circle == 0:
		return NotPeriodic
	case math.Abs(gap) < math.Abs(axis.Width(0))/100:
		return PeriodicDup
	case gap > 0:
		return Periodic
	}
	return NotPeriodic // the ends overlap, so there is no one seam
}

// Periods returns the coordinate after which the field repeats along each axis, or 0.
func Periods(grid flow.Grid, periodic [3]Period) (periods [3]float64) {
	system := step.SystemOf(grid)
	for a, axis := range grid.Axes {
		switch {
		case axis.N == 1:
		case system.Axes[a].Circle > 0:
			periods[a] = system.Axes[a].Circle
		case periodic[a] == Periodic:
			periods[a] = math.Abs(nodeSpan(axis) + closingCell(axis))
		case periodic[a] == PeriodicDup:
			periods[a] = math.Abs(nodeSpan(axis))
		}
	}
	return periods
}

// stepAxis is for an axis of several nodes. If they close a circle, it wraps without being asked.
func stepAxis(from flow.Axis, period Period, circle float64) step.Axis {
	natural := circlePeriod(from, circle)
	period = cmp.Or(period, natural)
	axis := step.Axis{Origin: from.At(0), Nodes: float32(from.N), High: 1, Seam: 2}
	cells, first, last := from.N-1, from.Width(0), from.Width(from.N-2)
	axis.Unit, axis.Coords = math.Copysign(from.MinWidth(), first), from.Coords
	if period == Periodic {
		cells++
		seam := closingCell(from)
		if natural == Periodic {
			seam = math.Copysign(circle, first) - nodeSpan(from)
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

// weighAxes sets what the test for closed lines needs: how long a grid unit is along each axis.
func (p *Plan) weighAxes() {
	var lengths [3]float64
	for a, axis := range p.System.Axes {
		if axis.Spans {
			lengths[a] = math.Abs(p.Job.Axes[a].Unit) * axis.Length
		}
	}
	weights := exact.Unit(exact.Scale(exact.Vector(lengths), 1/slices.Max(lengths[:])))
	for a, weight := range exact.Array(weights) {
		if weight > 0 {
			p.Job.Axes[a].Weight = weight
		}
	}
}

// rates returns the matrix that turns a vector into grid units along each axis.
func (p *Plan) rates() (rows [3]r3.Vector) {
	for a := range rows {
		rows[a] = p.rate(a, a)
	}
	return rows
}

// rate returns the row that gives a vector's motion along an axis, in the grid units of unitAxis.
func (p *Plan) rate(a, unitAxis int) r3.Vector {
	if p.Header.Grid.Axes[a].N == 1 {
		return r3.Vector{}
	}
	return exact.Scale(p.System.Axes[a].Gradient, 1/(p.Job.Axes[unitAxis].Unit*p.System.Axes[unitAxis].Length))
}
