package job

import (
	"cmp"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// Package trace has defaults of its own, for its zero Options. A job leaves it none to choose, so that a shard's
// digest is of what was really traced.
const (
	defaultSeeds        = "random:1000"
	defaultStepCells    = 0.25
	defaultSteps        = 1000
	defaultLimitedSteps = 1_000_000
	defaultTolerance    = 1e-5
)

// DefaultNormalization returns how a job normalizes a volume when no option has a say.
func DefaultNormalization(info reader.Info) flow.Normalization {
	return normalization(trace.Options{}, info)
}

// normalization returns the mode that was given, or else the default. Raw volumes are traced as OSUFlow does.
func normalization(o trace.Options, info reader.Info) flow.Normalization {
	switch {
	case o.Normalization != flow.NormalizeAuto:
		return o.Normalization
	case needsTrueVelocity(o):
		return flow.NormalizeOff
	case info.Raw && !info.Grid.LonLat && !slices.Contains(o.Attributes, "time"):
		return flow.NormalizeNodes
	}
	return flow.NormalizeSamples
}

func needsTrueVelocity(o trace.Options) bool { return o.MaxTime > 0 || o.Pathlines }

func stepLimit(o trace.Options) int {
	if o.MaxTime > 0 || o.MaxLength > 0 {
		return cmp.Or(o.Steps, defaultLimitedSteps)
	}
	return cmp.Or(o.Steps, defaultSteps)
}

// withDefaults spells out what was not given. The normalization stays open, since the tracer warns only of a mode
// that nobody chose.
func withDefaults(o trace.Options, header flow.Header) trace.Options {
	o.Step = cmp.Or(o.Step, trace.Step{Size: defaultStepCells, Cells: true})
	o.Steps, o.Every, o.Time = stepLimit(o), max(o.Every, 1), cmp.Or(o.Time, new(header.Time(0)))
	if o.Method == trace.RK45 {
		o.Tolerance = cmp.Or(o.Tolerance, defaultTolerance)
	}
	return o
}
