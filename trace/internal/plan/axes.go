package plan

import (
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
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
		job.Axes[a] = stepAxis(axis, p.Options.Periodic[a], &p.System.Axes[a])
		if job.Axes[a].Widths != nil {
			job.Features |= step.UnevenX << a
		}
		if job.Axes[a].Span > 0 {
			job.Features |= step.PeriodicX << a
		}
	}
	p.System.Place(job)
	p.weighAxes()
	for a, period := range Periods(p.System, p.Options.Periodic) {
		if !p.hasPoints(a) {
			p.Schema.Periods[a] = period
		}
	}
	p.warnOfSectors()
}

// flatAxis is for an axis of one node. Nothing moves along it, but meshes are measured in its unit too.
func flatAxis(grid flow.Grid, a int) step.Axis {
	unit := min(grid.Axes[0].MinWidth(), grid.Axes[1].MinWidth(), grid.Axes[2].MinWidth())
	if math.IsInf(unit, 1) {
		unit = 1
	}
	return step.Axis{Origin: grid.Axes[a].At(0), Unit: unit, Nodes: 1, High: 1, Seam: 2}
}

// stepAxis is for an axis of several nodes.
func stepAxis(from flow.Axis, period Period, system *step.SystemAxis) step.Axis {
	nodes, length := onePeriod(from, period, system)
	axis := step.Axis{
		Origin: nodes.At(0), Unit: math.Copysign(nodes.MinWidth(), nodes.Width(0)), Coords: nodes.Coords,
		Nodes: float32(nodes.N), Last: float32(nodes.N - 2), High: 1, Seam: 2,
	}
	for i := range len(axis.Coords) - 1 {
		axis.Widths = append(axis.Widths, float32(nodes.Width(i)/axis.Unit))
	}
	first, last := math.Abs(nodes.Width(0)), math.Abs(nodes.Width(nodes.N-2))
	if length == 0 {
		axis.Low, axis.High = float32(0-from.Margin[0]/first), float32(1+from.Margin[1]/last)
		return axis
	}
	// A stored copy of the first node may differ from it, and a brick across the seam has room for only one of them.
	axis.Nodes = max(axis.Nodes-1, 2)
	if axis.Span = float64(nodes.N - 1); axis.Coords != nil {
		axis.Span = nodeSpan(nodes) / axis.Unit
	}
	if nodes.N > from.N && from.Margin[0] > 0 {
		axis.Seam = float32(1 - from.Margin[0]/last)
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
	if p.Job.Uses(step.Framed) {
		return p.frameRate(a)
	}
	if p.Header.Grid.Axes[a].N == 1 {
		return r3.Vector{}
	}
	return exact.Scale(p.System.Axes[a].Gradient, 1/(p.Job.Axes[unitAxis].Unit*p.System.Axes[unitAxis].Length))
}
