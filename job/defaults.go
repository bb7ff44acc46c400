package job

import (
	"cmp"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

const defaultSeeds = "random:1000"

// DefaultNormalization returns how a job normalizes a volume when no option has a say.
func DefaultNormalization(info reader.Info) flow.Normalization {
	return normalization(trace.Options{}, info)
}

// normalization returns the mode that was given, or else the default. Raw Cartesian volumes are traced as OSUFlow does.
func normalization(o trace.Options, info reader.Info) flow.Normalization {
	switch {
	case o.Normalization != flow.NormalizeAuto:
		return o.Normalization
	case needsTrueVelocity(o) || defaults.CountsTime(o.Interval, o.Density),
		info.Grid.Staggered || o.Interpolate == trace.InterpolateFaces:
		return flow.NormalizeOff
	case info.Raw && !info.Grid.LonLat && info.Grid.Coordinates == flow.Cartesian &&
		!slices.Contains(o.Attributes, "time"):
		return flow.NormalizeNodes
	}
	return flow.NormalizeSamples
}

func needsTrueVelocity(o trace.Options) bool {
	return defaults.NeedsTrueVelocity(o.MaxTime, o.Pathlines)
}

func stepLimit(o trace.Options) int {
	return defaults.StepLimit(o.Steps, o.MaxTime, o.MaxLength, o.Crossings)
}

// withDefaults spells out what was not given, so that a shard's digest is of what was really traced.
// The normalization stays open, since the tracer warns only of a mode that nobody chose.
func withDefaults(o trace.Options, header flow.Header) trace.Options {
	o.Step = cmp.Or(o.Step, trace.Step{Size: defaults.StepCells, Cells: true})
	o.Steps, o.Every = stepLimit(o), max(o.Every, 1)
	o.Time = new(defaults.StartTime(o.Time, header, o.Pathlines, o.Direction))
	if o.Method == trace.RK45 {
		o.Tolerance = cmp.Or(o.Tolerance, defaults.Tolerance)
	}
	return o
}
