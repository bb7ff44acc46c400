package trace

import (
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
)

// A Step is the size of a step: a length when the field is normalized, and a time when it is not.
type Step struct {
	// Size is in the field's own units, unless Cells is set. Zero means the default.
	Size float64
	// Cells makes Size a fraction of the smallest cell edge among the axes with motion; on a lon/lat grid, of the
	// latitude spacing. For true velocity it is the time in which no node moves further than that part of its cell,
	// in any snapshot that lines can reach.
	Cells bool
}

// A Method is a way to integrate.
type Method uint8

// The methods.
const (
	RK4  Method = iota // classic Runge-Kutta, with a fixed step
	RK45               // Dormand-Prince, which adapts the step to Options.Tolerance
)

// A Period says whether an axis wraps round.
type Period uint8

// The ways to wrap.
const (
	NotPeriodic Period = iota
	Periodic           // the period is n nodes, or the box of cell data: one more cell joins the ends
	PeriodicDup        // the period is n-1 nodes: the last repeats the first
)

// Walls say what a missing node is to a field that is trilinear.
type Walls uint8

// The walls. With the last two, a seed is masked only if all the nodes that it needs are missing.
const (
	WallsStop Walls = iota // a line that needs it ends
	WallsZero              // it is at rest
	WallsSlip              // it is at rest across the wall, and the flow is free along it
)

// A Check says which seeds are traced a second time, in plain Go, and compared bit for bit.
type Check uint8

// The checks.
const (
	CheckSample Check = iota // up to 1024, evenly spread, and of long lines only the first stretch
	CheckAll
	CheckOff
)

// A Shard is one part of a job: the seeds Index, Index+Count, Index+2×Count and so on.
// Ids and random seeds are those of the whole job. The zero Shard is the whole job.
type Shard struct {
	Index, Count int
}

// Limits on Options.
const (
	// MaxSteps is the most steps that a line can take each way.
	MaxSteps = math.MaxInt32
	// NoSteps, as Options.Steps, gives lines of the seed alone.
	NoSteps = -1
	// MaxMeshes is the most meshes that one call can have.
	MaxMeshes = math.MaxUint16
)

// Options say how to trace. The zero value gives whole lines, forward, with at most 1000 RK4 steps of a quarter cell.
type Options struct {
	// Direction says which way to trace.
	Direction flow.Direction
	// Normalization says what is scaled to length 1. NormalizeAuto means NormalizeNodes once the nodes have
	// been normalized, NormalizeOff with MaxTime, Pathlines, Interval, Density or the flow between faces,
	// and NormalizeSamples otherwise.
	// NormalizeNodes needs normalized nodes, and the other two need true ones.
	Normalization flow.Normalization

	// Interpolate says what the field is between the source's values. With faces, NormalizeAuto means NormalizeOff.
	Interpolate Interpolation

	// Method is the way to integrate.
	Method Method
	// Step is the step of RK4, and the first step of RK45. The default is a quarter of a cell.
	Step Step
	// Tolerance is the error that RK45 allows in one step, in cells. The default is 1e-5.
	Tolerance float64
	// MinStep and MaxStep bound the steps of RK45. By default none is longer than a cell.
	MinStep, MaxStep Step

	// Steps is the most steps each way. The default is 1000, or a million with MaxTime, MaxLength or Crossings.
	Steps int
	// MaxTime and MaxLength, if positive, end a line after that travel time or at that length, each way.
	MaxTime, MaxLength float64
	// MinSpeed, if positive, ends a line as stagnant where the true speed is below it.
	MinSpeed float64
	// StopClosed ends a line that comes back within half a step of its seed.
	StopClosed bool
	// StopAt ends a line where it first meets one of these meshes, which may be exact shapes: see [flow.Shape].
	StopAt []*flow.Mesh
	// Solids are closed meshes that end lines too, and whose inside counts as missing.
	Solids []*flow.Mesh

	// Section, if set, keeps only the ends of each line and the points where it crosses that surface. They are found
	// as exactly as exits are, and have the attribute [flow.CrossingAttribute]. A seed is no crossing.
	Section *flow.Section
	// Crossings, if positive, ends a line at that crossing of the Section, each way.
	Crossings int

	// Walls say what a missing node is. Between faces it is a solid cell, whatever they say.
	Walls Walls
	// Diffusivity adds a random walk, whose variance along each axis grows by twice that per unit of time. It is drawn
	// from RNG, the seed's number and the step, and is reflected at walls and at the z faces of the domain.
	// It needs MaxTime, Pathlines or NormalizeOff.
	Diffusivity r3.Vector

	// Periodic says which axes wrap round. The longitude of a grid that spans the globe does by itself.
	Periodic [3]Period
	// Wrap brings the points of periodic axes back into the domain.
	Wrap bool

	// Time is the time at which lines start, and at which a steady trace takes the field.
	// Nil means the first snapshot's, or for backward pathlines the last one's.
	Time *float64
	// Pathlines follows the field through time, linear between snapshots.
	Pathlines bool

	// Last keeps only the ends of each line.
	Last bool
	// Every, if above 1, keeps only the points whose step is a multiple of it, and the ends.
	Every int
	// Interval, if positive, keeps only the points at the multiples of that time from each line's start, and the ends.
	Interval float64
	// Density asks for [Summary.Density]. That of a shard has only its own lines.
	Density bool
	// Wide asks for float64 points. They are float64 anyway where float32 cannot resolve a thousandth of a cell.
	Wide bool
	// Attributes names more values for each point: "velocity", "speed", "length", "time", "vorticity", "t",
	// "cartesian" or a scalar of the source. Length and time count from the seed, and are never negative.
	// "face" sets Schema.Faces.
	Attributes []string

	// RNG picks the stream from which random seeds and random walks are drawn.
	RNG uint64
	// Shard is the part of the seeds to trace.
	Shard Shard
	// Check says how much to trace a second time.
	Check Check
	// Progress, if set, is told the fraction of the work that is done, about ten times a second,
	// from another goroutine.
	Progress func(done float64)
	// Counted, if set, is told the number of points before the first batch, from another goroutine.
	// It is not called where the CPU would have to trace lines once more for that, or the field be read once more.
	Counted func(points int64)
}

// Validate returns an error, which matches ErrOption, if the options are wrong whatever the field.
func (o Options) Validate() error {
	for _, number := range []struct {
		name  string
		value float64
	}{
		{"step", o.Step.Size}, {"least step", o.MinStep.Size}, {"greatest step", o.MaxStep.Size},
		{"tolerance", o.Tolerance}, {"time limit", o.MaxTime}, {"length limit", o.MaxLength},
		{"least speed", o.MinSpeed}, {"interval", o.Interval},
		{"diffusivity", o.Diffusivity.X}, {"diffusivity", o.Diffusivity.Y}, {"diffusivity", o.Diffusivity.Z},
	} {
		if !(number.value >= 0 && number.value <= math.MaxFloat64) {
			return badoption.Errorf("the %s is %g; it must be positive and finite", number.name, number.value)
		}
	}
	if err := o.validateDrift(); err != nil {
		return err
	}
	needsTrueVelocity := defaults.NeedsTrueVelocity(o.MaxTime, o.Pathlines)
	switch shard := o.Shard; {
	case o.Direction > flow.Both || o.Normalization > flow.NormalizeOff || o.Method > RK45 || o.Check > CheckOff ||
		slices.Max(o.Periodic[:]) > PeriodicDup:
		return badoption.Errorf("the direction, normalization, method, check or period is not one of the named values")
	case o.Interpolate > InterpolateFaces:
		return badoption.Errorf("the interpolation is not one of the named values")
	case o.Interpolate == InterpolateFaces && o.Normalization == flow.NormalizeNodes:
		return errUnitFaces
	case o.Steps < NoSteps || o.Steps > MaxSteps:
		return badoption.Errorf("the step limit is %d; it must lie between 0 and %d", o.Steps, MaxSteps)
	case o.Every < 0 || o.Every > MaxSteps:
		return badoption.Errorf("the steps between kept points are %d; they must lie between 1 and %d",
			o.Every, MaxSteps)
	case o.Time != nil && !(math.Abs(*o.Time) <= math.MaxFloat64):
		return badoption.Errorf("the time is %g; it must be finite", *o.Time)
	case shard != Shard{} && (shard.Index < 0 || shard.Index >= shard.Count):
		return badoption.Errorf("there is no shard %d of %d; they count from 0", shard.Index, shard.Count)
	case needsTrueVelocity && o.Normalization != flow.NormalizeAuto && o.Normalization != flow.NormalizeOff:
		return badoption.Errorf("a time limit and pathlines need the true velocity, so the normalization cannot be %v",
			o.Normalization)
	case o.Method == RK4 && (o.Tolerance > 0 || o.MinStep.Size > 0 || o.MaxStep.Size > 0):
		return badoption.Errorf("a tolerance and bounds on the step need the method rk45")
	case o.MinStep.Cells == o.MaxStep.Cells && o.MinStep.Size > o.MaxStep.Size && o.MaxStep.Size > 0:
		return badoption.Errorf("the least step, %g, is above the greatest, %g", o.MinStep.Size, o.MaxStep.Size)
	case o.Crossings < 0 || o.Crossings >= MaxSteps || o.Crossings > 0 && o.Section == nil:
		return badoption.Errorf("the crossings are %d; they need a section, and must lie between 1 and %d",
			o.Crossings, MaxSteps-1)
	case o.Section != nil && o.Every > 1:
		return badoption.Errorf("a section keeps only crossings and ends, and not every %d points", o.Every)
	case o.Section != nil && !placesPlane(o.Section.Point, o.Section.Normal):
		return badoption.Errorf("a section needs a finite point, and a finite normal that is not zero")
	case len(o.StopAt)+len(o.Solids) > MaxMeshes || slices.Contains(o.StopAt, nil) || slices.Contains(o.Solids, nil):
		return badoption.Errorf("there can be at most %d meshes, and none can be nil", MaxMeshes)
	}
	return nil
}

func (o Options) validateDrift() error {
	diffuses, off := o.Diffusivity != r3.Vector{}, o.Normalization == flow.NormalizeOff
	switch {
	case o.Walls > WallsSlip:
		return badoption.Errorf("the walls are not one of the named values")
	case defaults.CountsTime(o.Interval, o.Density) && o.Normalization != flow.NormalizeAuto && !off:
		return badoption.Errorf("-interval and -density count time, so they cannot go with -normalize %v",
			o.Normalization)
	case o.Interval > 0 && (o.Every > 1 || o.Section != nil):
		return badoption.Errorf("-interval says which points are kept, so it cannot go with -every or -section")
	case diffuses && !off && !defaults.NeedsTrueVelocity(o.MaxTime, o.Pathlines):
		return badoption.Errorf("-diffusivity needs a time to act over: give -max-time or -pathlines")
	case diffuses && (o.Section != nil || o.StopClosed):
		return badoption.Errorf("a random walk crosses a surface, and comes back, the more often the shorter its " +
			"steps are, so -diffusivity cannot go with -section or -stop-closed")
	}
	return nil
}

func placesPlane(point, normal r3.Vector) bool {
	sum := func(v r3.Vector) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }
	return sum(point) <= math.MaxFloat64 && sum(normal) <= math.MaxFloat64 && sum(normal) >= 0x1p-1022
}

// forPlan returns the options that shape the job.
func (o Options) forPlan() plan.Options {
	return plan.Options{
		Direction: o.Direction, Normalization: o.Normalization, Adaptive: o.Method == RK45, Tolerance: o.Tolerance,
		Step: plan.Step(o.Step), MinStep: plan.Step(o.MinStep), MaxStep: plan.Step(o.MaxStep),
		Steps: o.Steps, MaxTime: o.MaxTime, MaxLength: o.MaxLength, MinSpeed: o.MinSpeed,
		StopClosed: o.StopClosed, StopAt: o.StopAt, Solids: o.Solids, Section: o.Section, Crossings: o.Crossings,
		Periodic: o.periods(), Wrap: o.Wrap, Time: o.Time, Pathlines: o.Pathlines,
		Last: o.Last, Every: o.Every, Interval: o.Interval, Wide: o.Wide,
		Walls:       [...]step.Features{WallsZero: step.Walls, WallsSlip: step.Walls | step.Slip}[o.Walls],
		Diffusivity: o.Diffusivity, RNG: o.RNG, Density: o.Density,
	}
}

func (o Options) periods() (periods [3]plan.Period) {
	for a, period := range o.Periodic {
		periods[a] = [...]plan.Period{Periodic: plan.Periodic, PeriodicDup: plan.PeriodicDup}[period]
	}
	return periods
}
