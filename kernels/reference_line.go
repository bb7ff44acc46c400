package kernels

import (
	"context"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// An integrator moves lines through a velocity, by the rules of a Reference.
type integrator struct {
	Reference
	*velocity
}

// A line is the state of one seed. While it runs, its Stop is StopSteps.
type line struct {
	End
	p    r3.Vector // along the grid's axes
	t, h float64   // h is the next step
}

func (in *integrator) release(seeds []r3.Vector) []line {
	lines := make([]line, len(seeds))
	for i, seed := range seeds {
		if p, inside := in.enter(seed); inside {
			lines[i] = line{End: End{Stop: flow.StopSteps}, p: p, h: in.Step}
		} else {
			lines[i].End = End{Point: seed, Stop: flow.StopOutside}
		}
	}
	return lines
}

func (in *integrator) ends(lines []line, deadline float64) []End {
	ends := make([]End, len(lines))
	for i, l := range lines {
		if l.Stop != flow.StopOutside {
			l.Point = in.grid.World(exact.Array(l.p))
		}
		if l.Stop == flow.StopSteps && l.t == deadline {
			l.Stop = flow.StopTime
		}
		ends[i] = l.End
	}
	return ends
}

// advanceAll steps each line until it ends, or its t is until.
func (in *integrator) advanceAll(ctx context.Context, lines []line, until float64) error {
	return parallel.For(ctx, 0, len(lines), 16, func(from, to int) error {
		for i := from; i < to; i++ {
			for l := &lines[i]; l.Stop == flow.StopSteps && l.Steps < in.Steps && l.t != until; in.try(l, until) {
				if l.Steps%4096 == 0 && ctx.Err() != nil {
					return ctx.Err()
				}
			}
		}
		return ctx.Err()
	})
}

// try takes one step, ends the line, or only shortens its next step.
func (in *integrator) try(l *line, until float64) {
	h, t := l.h, l.t+l.h
	if math.Abs(until-l.t) <= math.Abs(h)*(1+1e-6) { // rounding must not leave a sliver of a step
		h, t = until-l.t, until
	}
	move, estimate := in.step(l, h)
	if math.IsNaN(move.Norm2()) {
		l.Stop = flow.StopMasked
		return
	}
	if in.Tolerance > 0 && !in.control(l, h, estimate) {
		return
	}
	if in.stagnant(l.p, move, h) {
		l.Stop = flow.StopStagnant
		return
	}
	next := l.p.Add(move)
	if in.leaves(l.p, move) {
		l.Stop, next = flow.StopBoundary, in.exit(l, h)
	}
	if next = in.clamp(next); next != l.p || l.Stop == flow.StopSteps && in.unsteady() {
		l.p, l.t = next, t
		l.Steps++
	} else if l.Stop == flow.StopSteps {
		l.Stop = flow.StopStagnant
	}
}

// step returns the move of a step of size h, and RK45's estimate of its error. It changes nothing.
func (in *integrator) step(l *line, h float64) (move, estimate r3.Vector) {
	if in.Tolerance > 0 {
		return in.rk45(l.p, l.t, h)
	}
	return in.rk4(l.p, l.t, h), r3.Vector{}
}

// control sets the line's next step, and reports whether this one stands. One of the least size always does.
func (in *integrator) control(l *line, h float64, estimate r3.Vector) (stands bool) {
	longest := math.Abs(in.Step)
	least := longest * 0x1p-20
	ratio := in.inCellsAt(l.p, estimate) / in.Tolerance
	stands = ratio <= 1 || min(math.Abs(h), math.Abs(l.h)) <= least
	if !stands || h == l.h { // a step that was shortened to land says little about the next
		l.h = math.Copysign(min(max(math.Abs(h)*stepFactor(ratio), least), longest), in.Step)
	}
	return stands
}

// stagnant reports whether a step gets nowhere: unit vectors that cancel, or a move too small for the tracer's float32.
func (in *integrator) stagnant(p, move r3.Vector, h float64) bool {
	switch {
	case in.Normalization == flow.NormalizeSamples:
		return in.length(p, move) < math.Abs(h)/2
	case in.Duration > 0 || in.unsteady(): // a slow line lasts its time
		return false
	}
	return in.inCells(move)*(in.Step/h) < 0x1p-24
}

// leaves reports whether a move ends past a face. On that face, a mere trace of outward motion is a line that slides.
func (in *integrator) leaves(p, move r3.Vector) bool {
	next := p.Add(move)
	if next == in.clamp(next) {
		return false
	}
	from, to := exact.Array(p), exact.Array(next)
	for a, face := range exact.Array(in.clamp(next)) {
		if to[a] != face && (from[a] != face || math.Abs(to[a]-face)*in.axes[a].perCell > 1e-6*in.inCells(move)) {
			return true
		}
	}
	return false
}

// exit shortens a step that leaves the domain, by bisection, and returns its end, just past the face.
// For a line that is on that face already, it returns the line's point.
func (in *integrator) exit(l *line, h float64) r3.Vector {
	short, long := 0.0, h
	for range 44 {
		middle := (short + long) / 2
		if move, _ := in.step(l, middle); in.leaves(l.p, move) {
			long = middle
		} else {
			short = middle
		}
	}
	move, _ := in.step(l, long)
	next := l.p.Add(move)
	if in.inCells(in.clamp(next).Sub(l.p)) < 1e-9 {
		return l.p
	}
	return next
}
