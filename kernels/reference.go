package kernels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// A Reference traces in float64, on a Cartesian or lon/lat grid without Points: by default with classic RK4,
// and with no axis wrapping round. It is a yardstick: its last bits may differ between processors.
// A line that reaches a pole ends there, with a longitude that means nothing.
type Reference struct {
	// Normalization is NormalizeNodes, which needs a field that has been normalized, NormalizeSamples or NormalizeOff.
	Normalization flow.Normalization
	// Step is what one step adds to t, as in flow.Schema. A negative step traces backward.
	Step float64
	// Steps is the most steps that a line takes.
	Steps int
	// Duration, if positive, ends a line with StopTime once t has changed by that much, whatever t measures.
	Duration float64
	// Tolerance, if positive, chooses Dormand and Prince's RK45, and is the error that it allows in a step, in cells
	// along each axis. Step is then the first step and the longest, so with +Inf every step is that long.
	Tolerance float64
	// Periods has the length, in its own coordinate, after which each axis repeats, or 0: 360 for the globe's
	// longitude. If that is the distance between the first node and the last, the first stands for both.
	// If it is more, one more cell joins the last node to the first. Only a globe may have nodes beyond it,
	// which are not used. Points are not wrapped into the domain.
	Periods [3]float64
}

// An End is where and why a line ended.
type End struct {
	// Point is the last point, in world coordinates.
	Point r3.Vector
	// Steps counts the steps taken, a shortened last one included.
	Steps int
	// Stop is StopSteps, StopTime, StopBoundary, StopStagnant, StopMasked or StopOutside.
	Stop flow.Stop
}

// Trace returns the end of each seed's streamline. It uses all processors.
func (r Reference) Trace(ctx context.Context, field *flow.Field, seeds []r3.Vector) ([]End, error) {
	if field.Nodes() == nil {
		return nil, errors.New("the reference needs a field")
	}
	if r.Normalization == flow.NormalizeNodes && !field.Normalized() {
		return nil, errors.New("the normalization nodes needs a field that has been normalized")
	}
	grid := field.Header().Grid
	if err := r.validate(grid); err != nil {
		return nil, err
	}
	in := integrator{r, newVelocity(grid, r.Normalization, r.Periods)}
	in.snapshots[0].nodes = field.Nodes()
	lines := in.release(seeds)
	if err := in.advanceAll(ctx, lines, r.deadline()); err != nil {
		return nil, err
	}
	return in.ends(lines, r.deadline()), nil
}

// Pathlines is Trace through a field that is linear in time between the snapshots of src, from the time start.
// It needs NormalizeOff. A step is shortened to land on each snapshot, and the last one ends a line with StopTime.
// It holds two snapshots at a time.
func (r Reference) Pathlines(ctx context.Context, src flow.Source, start float64, seeds []r3.Vector) ([]End, error) {
	if src == nil || src.Header().Snapshots() < 2 || r.Normalization != flow.NormalizeOff {
		return nil, errors.New("the reference's pathlines need at least two snapshots, and the normalization off")
	}
	header := src.Header()
	if err := header.Validate(); err != nil {
		return nil, err
	}
	if err := r.validate(header.Grid); err != nil {
		return nil, err
	}
	times := header.Times
	if first, last := times[0], times[len(times)-1]; !(start >= first && start <= last) {
		return nil, fmt.Errorf("the time %g lies outside the series, which runs from %g to %g", start, first, last)
	}
	in := integrator{r, newVelocity(header.Grid, r.Normalization, r.Periods)}
	lines, reached := in.release(seeds), 0.0
	for _, i := range r.snapshotsFrom(times, start) {
		in.snapshots = [2]snapshot{in.snapshots[1]}
		field, err := flow.Load(ctx, src, i)
		if err != nil {
			return nil, err
		}
		in.snapshots[1] = snapshot{times[i] - start, field.Nodes()}
		if in.snapshots[0].nodes == nil {
			continue
		}
		reached = math.Copysign(min(math.Abs(times[i]-start), math.Abs(r.deadline())), r.Step)
		if err := in.advanceAll(ctx, lines, reached); err != nil {
			return nil, err
		}
		if reached == r.deadline() {
			break
		}
	}
	return in.ends(lines, reached), nil
}

// snapshotsFrom lists the snapshots in the order of tracing, from the last one that is not ahead of start.
func (r Reference) snapshotsFrom(times []float64, start float64) []int {
	order := make([]int, len(times))
	for i := range order {
		order[i] = i
	}
	if r.Step < 0 {
		slices.Reverse(order)
	}
	for len(order) > 1 && (times[order[1]]-start)*math.Copysign(1, r.Step) <= 0 {
		order = order[1:]
	}
	return order
}

// deadline returns the t at which lines run out of time. It counts from 0 at the seeds.
func (r Reference) deadline() float64 { return math.Copysign(cmp.Or(r.Duration, math.Inf(1)), r.Step) }

func (r Reference) validate(grid flow.Grid) error {
	if grid.Coordinates != flow.Cartesian || grid.Points != nil {
		return errors.New("the reference cannot trace a spherical, cylindrical or curvilinear grid, or a map")
	}
	if grid.Staggered {
		return errors.New("the reference cannot trace a staggered grid")
	}
	switch {
	case r.Normalization == flow.NormalizeAuto || r.Normalization > flow.NormalizeOff:
		return errors.New("the reference needs the normalization nodes, samples or off")
	case r.Step == 0 || !(math.Abs(r.Step) <= math.MaxFloat64) || r.Steps < 0:
		return fmt.Errorf("the reference cannot take %d steps of %g", r.Steps, r.Step)
	case !(r.Duration >= 0 && r.Tolerance >= 0):
		return fmt.Errorf("the duration is %g and the tolerance %g; each must be 0 or more", r.Duration, r.Tolerance)
	}
	for a, period := range r.Periods {
		along := grid.Axes[a]
		fits := seamCells(along, along.N-1, period) > -sameNode || grid.LonLat && a == 0 && period == 360
		if period != 0 && !(period > 0 && period <= math.MaxFloat64 && fits) {
			return fmt.Errorf("the %c axis, from %g to %g, cannot have a period of %g",
				"xyz"[a], along.At(0), along.At(along.N-1), period)
		}
	}
	return nil
}
