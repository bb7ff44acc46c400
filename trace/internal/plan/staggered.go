package plan

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// This file has what is particular to grids that hold fluxes.

// planStaggering tells the job what one grid unit along each axis is in the world.
func (p *Plan) planStaggering() {
	if !p.Header.Grid.Staggered {
		return
	}
	p.Job.Features |= step.Staggered
	for a, axis := range p.System.Axes {
		edge := axis.Direction
		switch spans := p.Job.Axes[a].Nodes > 1; {
		case p.Job.Uses(step.Curvilinear) && spans:
			edge = r3.Vector{}
		case p.Job.Uses(step.Curvilinear):
			edge = curvilinear.Grid{Dims: p.Header.Grid.Dims(), Points: p.Header.Grid.Points}.Upward()
		case spans:
			edge = exact.Scale(edge, p.Job.Axes[a].Unit*axis.Length)
		}
		p.Job.Staggering.Edges[a] = step.Vector{float32(edge.X), float32(edge.Y), float32(edge.Z)}
	}
}

// insetPoints tells the job how far rounding can move a point on a globe.
func (p *Plan) insetPoints() {
	job := p.Job
	if !job.Uses(step.Staggered) || !job.Uses(step.LonLat|step.Mapped) {
		return
	}
	var length float64
	if bounds := &p.System.Bounds; !p.Schema.Wide {
		length = max(spacingIn(bounds[0]), spacingIn(bounds[1])) * job.Geometry.Radius * math.Pi / 180
	}
	for a := range 2 {
		if job.Axes[a].Nodes > 1 {
			inset := float32(math.Abs(length * job.Geometry.Derivatives[a][a]))
			job.Staggering.Inset[a] = max(inset, 0x1p-20*job.WidestAlong(a))
		}
	}
}

// paceStaggering takes the time of a step of size 1, or with unit vectors its length.
func (p *Plan) paceStaggering(travel float64) {
	for a, axis := range p.Job.Axes {
		if axis.Nodes > 1 {
			p.Job.Staggering.Paces[a] = float32(travel)
		}
	}
}

// boundStaggeredSteps keeps every step within a part of its cell, since the flow of that cell says nothing of the next.
// A step that is not given in cells only bounds them further.
func (p *Plan) boundStaggeredSteps() {
	o, control := &p.Options, &p.Job.Control
	if o.Adaptive {
		if control.Cells == 0 || control.Cells > defaults.StepCells {
			control.Cells = defaults.StepCells
		}
		return
	}
	*control = step.Control{Cells: defaults.StepCells, MinSize: 0x1p-60, MaxSize: 1}
	if o.Step.Cells {
		control.Cells, control.MaxSize = float32(min(max(o.Step.Size, 0x1p-20), 1)), 0x1p80
		p.Schema.StepCells = float64(control.Cells)
	}
}

// fastestFace returns the square of the most cells that the flow through a first face crosses in a unit of time,
// in some rows of a box. The last nodes are no cells, and their volume means nothing.
func (s *speedScan) fastestFace(box flow.Box, nodes []flow.Node, from, to int) (most float64) {
	dims := box.Dims()
	for row := from; row < to; row++ {
		if box.Min[1]+row%dims[1] == s.cells[1] || box.Min[2]+row/dims[1] == s.cells[2] {
			continue
		}
		for _, node := range nodes[row*dims[0]:][:min(dims[0], s.cells[0]-box.Min[0])] {
			for a, moves := range s.moves {
				if rate := float64(node[a]) / float64(node[3]); moves && rate*rate > most {
					most = rate * rate
				}
			}
		}
	}
	return most
}

// shortestInterval returns the least time between two snapshots, which no step of a pathline exceeds.
func (p *Plan) shortestInterval() float64 {
	least, times := math.Inf(1), p.Header.Times
	for i := 1; i < len(times) && p.Options.Pathlines; i++ {
		least = min(least, times[i]-times[i-1])
	}
	return least
}

// NeedsSmoothField refuses something that the flow between faces cannot give.
func (p *Plan) NeedsSmoothField(what string) error {
	if !p.Job.Uses(step.Staggered) {
		return nil
	}
	return badoption.Errorf("%s cannot go with -interpolate faces, whose flow jumps from cell to cell; "+
		"use -interpolate linear", what)
}
