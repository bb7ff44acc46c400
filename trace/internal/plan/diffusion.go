package plan

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// This file plans the random walk of lines that diffuse.

func (o *Options) diffuses() bool { return o.Diffusivity != r3.Vector{} }

func (p *Plan) planDiffusion() error {
	o, job := &p.Options, p.Job
	switch {
	case !o.diffuses():
		return nil
	case job.Uses(step.Framed):
		return badoption.Errorf("lines cannot diffuse on a spherical, cylindrical or curvilinear grid, " +
			"only on Cartesian and lon/lat ones and on maps")
	}
	job.Features |= step.Diffuses
	job.Limits.Stagnates, job.Limits.Move = false, 0
	job.Diffusion.Stream = step.StreamOf(o.RNG)
	for side := range job.Diffusion.Mirrors {
		mirrors, rows := &job.Diffusion.Mirrors[side], p.Header.Grid.Axes[1]
		if mirrors[2] = 1; job.Uses(step.LonLat) && rows.N > 1 && p.reachesPole(side == 1 == (rows.Width(0) > 0)) {
			mirrors[1] = 1
		}
	}
	if k := o.Diffusivity; job.Uses(step.LonLat|step.Mapped) && job.Axes[2].Nodes > 1 && k.Z == k.X {
		p.Warn("lines diffuse as much across the levels as along them, which no ocean or atmosphere does; "+
			"-diffusivity %g,KZ gives z its own", k.X)
	}
	return nil
}

func (p *Plan) reachesPole(north bool) bool {
	const rounding = 1e-4
	span := p.System.Axes[1].Extent
	return north && span.Hi >= 90-rounding || !north && span.Lo <= rounding-90
}

// spreadTime returns the time in which the walk spreads over the shortest cell, or +Inf.
// In a quarter of it, no kick is longer than that cell.
func (p *Plan) spreadTime() float64 {
	least := math.Inf(1)
	for a, k := range exact.Array(p.Options.Diffusivity) {
		if edge := p.Header.Grid.Axes[a].MinWidth() * p.System.Axes[a].Length; k > 0 {
			least = min(least, edge*edge/(2*k))
		}
	}
	return least
}

// scaleDiffusion sets what follows from the size of the step.
func (p *Plan) scaleDiffusion() {
	job := p.Job
	if !job.Uses(step.Diffuses) {
		return
	}
	for a, k := range exact.Array(p.Options.Diffusivity) {
		job.Diffusion.Spread[a] = float32(math.Sqrt(6 * k / job.Step))
	}
}
