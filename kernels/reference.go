package kernels

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A Reference traces with classic RK4 in float64, on any grid, with no axis wrapping round.
// It is a yardstick: its last bits may differ between processors.
type Reference struct {
	// Normalization is NormalizeNodes, which needs a field that has been normalized, NormalizeSamples or NormalizeOff.
	Normalization flow.Normalization
	// Step is what one step adds to t, as in flow.Schema. A negative step traces backward.
	Step float64
	// Steps is the most steps that a line takes.
	Steps int
}

// An End is where and why a line ended.
type End struct {
	// Point is the last point, in world coordinates.
	Point r3.Vector
	// Steps counts the steps taken, a shortened last one included.
	Steps int
	// Stop is StopSteps, StopBoundary, StopStagnant, StopMasked or StopOutside.
	Stop flow.Stop
}

// Trace returns the end of each seed's line. It uses all processors.
func (r Reference) Trace(ctx context.Context, field *flow.Field, seeds []r3.Vector) ([]End, error) {
	switch {
	case field == nil:
		return nil, errors.New("the reference needs a field")
	case r.Normalization == flow.NormalizeAuto || r.Normalization > flow.NormalizeOff:
		return nil, errors.New("the reference needs the normalization nodes, samples or off")
	case r.Normalization == flow.NormalizeNodes && !field.Normalized():
		return nil, errors.New("the normalization nodes needs a field that has been normalized")
	case r.Step == 0 || !(math.Abs(r.Step) <= math.MaxFloat64) || r.Steps < 0:
		return nil, fmt.Errorf("the reference cannot take %d steps of %g", r.Steps, r.Step)
	}
	v := newVelocity(field, r.Normalization)
	ends := make([]End, len(seeds))
	err := parallel.For(ctx, 0, len(seeds), 16, func(from, to int) error {
		for i := from; i < to; i++ {
			ends[i] = r.line(ctx, v, seeds[i])
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return ends, nil
}

func (r Reference) line(ctx context.Context, v *velocity, seed r3.Vector) End {
	p, inside := v.enter(seed)
	if !inside {
		return End{Point: seed, Stop: flow.StopOutside}
	}
	end := End{Stop: flow.StopSteps}
	for end.Stop == flow.StopSteps && end.Steps < r.Steps && (end.Steps%4096 != 0 || ctx.Err() == nil) {
		move := v.rk4(p, r.Step)
		next := p.Add(move)
		switch {
		case math.IsNaN(move.Norm2()):
			end.Stop = flow.StopMasked
			continue
		case v.stagnant(p, move, r.Step):
			end.Stop = flow.StopStagnant
			continue
		case v.leaves(p, move):
			end.Stop, next = flow.StopBoundary, v.exit(p, r.Step)
		}
		if next = v.clamp(next); next != p {
			p = next
			end.Steps++
		} else if end.Stop == flow.StopSteps {
			end.Stop = flow.StopStagnant
		}
	}
	end.Point = v.grid.World(exact.Array(p))
	return end
}

// rk4 returns the move of one step from p.
func (v *velocity) rk4(p r3.Vector, h float64) r3.Vector {
	k1 := v.at(p)
	k2 := v.at(p.Add(k1.Mul(h / 2)))
	k3 := v.at(p.Add(k2.Mul(h / 2)))
	k4 := v.at(p.Add(k3.Mul(h)))
	return k1.Add(k4).Add(k2.Add(k3).Mul(2)).Mul(h / 6)
}

// stagnant reports whether a step gets nowhere: unit vectors that cancel, or a move too small for the tracer's float32.
func (v *velocity) stagnant(p, move r3.Vector, h float64) bool {
	if v.normalization == flow.NormalizeSamples {
		return v.length(p, move) < math.Abs(h)/2
	}
	return v.inCells(move) < 0x1p-24
}

// leaves reports whether a move ends past a face. On that face, a mere trace of outward motion is a line sliding along it.
func (v *velocity) leaves(p, move r3.Vector) bool {
	next := p.Add(move)
	if next == v.clamp(next) {
		return false
	}
	from, to := exact.Array(p), exact.Array(next)
	for a, face := range exact.Array(v.clamp(next)) {
		if to[a] != face && (from[a] != face || math.Abs(to[a]-face)*v.axes[a].perCell > 1e-6*v.inCells(move)) {
			return true
		}
	}
	return false
}

// exit shortens a step that leaves the domain, by bisection, and returns its end, just past the face.
// For a point that is on that face already, it returns the point.
func (v *velocity) exit(p r3.Vector, h float64) r3.Vector {
	short, long := 0.0, h
	for range 44 {
		if middle := (short + long) / 2; v.leaves(p, v.rk4(p, middle)) {
			long = middle
		} else {
			short = middle
		}
	}
	next := p.Add(v.rk4(p, long))
	if v.inCells(v.clamp(next).Sub(p)) < 1e-9 {
		return p
	}
	return next
}
