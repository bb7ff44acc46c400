package job

import (
	"cmp"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// tracing becomes trace.Options. What lies beside them needs the volume before it can.
type tracing struct {
	options                                              trace.Options
	step, minStep, maxStep, maxTime, maxLength, interval grammar.Span
	time                                                 string
	section                                              *grammar.Section
}

func (t *tracing) parse(s *Spec, density bool) (err error) {
	t.step = parsed(&err, "step", s.Step, grammar.Step)
	t.minStep = parsed(&err, "min-step", s.MinStep, grammar.Step)
	t.maxStep = parsed(&err, "max-step", s.MaxStep, grammar.Step)
	t.maxTime = parsed(&err, "max-time", s.MaxTime, grammar.Duration)
	t.maxLength = parsed(&err, "max-length", s.MaxLength, grammar.Length)
	t.interval = parsed(&err, "interval", s.Interval, grammar.Duration)
	t.time = parsed(&err, "time", s.Time, grammar.Instant)
	t.section = parsed(&err, "section", s.Section, grammar.SectionOf)
	o := &t.options
	*o = trace.Options{
		Tolerance: s.Tol, MinSpeed: s.MinSpeed, StopClosed: s.StopClosed, Pathlines: s.Pathlines,
		Last: s.Last, Every: s.Every, Wrap: s.Wrap, RNG: s.RNG, Crossings: s.Crossings,
		Density: density, Diffusivity: parsed(&err, "diffusivity", s.Diffusivity, grammar.Diffusivity),
		Walls:     map[string]trace.Walls{"zero": trace.WallsZero, "slip": trace.WallsSlip}[s.Walls],
		Periodic:  parsed(&err, "periodic", s.Periodic, grammar.Periodic),
		Direction: map[string]flow.Direction{"backward": flow.Backward, "both": flow.Both}[s.Direction],
		Method:    map[string]trace.Method{"rk45": trace.RK45}[s.Method],
		Check:     map[string]trace.Check{"all": trace.CheckAll, "off": trace.CheckOff}[s.Check],
		Interpolate: map[string]trace.Interpolation{
			"linear": trace.InterpolateLinear, "faces": trace.InterpolateFaces,
		}[s.Interpolate],
		Normalization: map[string]flow.Normalization{
			"nodes": flow.NormalizeNodes, "samples": flow.NormalizeSamples, "off": flow.NormalizeOff,
		}[s.Normalize],
	}
	if s.Steps != nil {
		o.Steps = cmp.Or(*s.Steps, trace.NoSteps)
	}
	for _, names := range s.Attr {
		o.Attributes = output.Union(o.Attributes, parsed(&err, "attr", names, grammar.Names)...)
	}
	if err != nil {
		return err
	}
	return t.check()
}

// check refuses options that contradict each other.
func (t *tracing) check() error {
	if err := t.convertUnits(nil); err != nil {
		return err
	}
	o := t.options
	needsOff := needsTrueVelocity(o)
	timedStep, measuredStep := t.stepUnits()
	comparable := o.MaxStep.Size > 0 && o.MinStep.Cells == o.MaxStep.Cells && !timedStep && !measuredStep
	switch {
	case needsOff && o.Normalization != flow.NormalizeAuto && o.Normalization != flow.NormalizeOff:
		return usage.Errorf("-max-time and -pathlines follow the true velocity, so they cannot go with -normalize %v",
			o.Normalization)
	case o.Method != trace.RK45 && o.Tolerance+o.MinStep.Size+o.MaxStep.Size > 0:
		return usage.Errorf("-tol, -min-step and -max-step need -method rk45")
	case o.Crossings > 0 && o.Section == nil:
		return usage.Errorf("-crossings needs -section, which names the surface to cross")
	case o.Every > 1 && o.Section != nil:
		return usage.Errorf("-section keeps only crossings and ends, so it cannot go with -every")
	case comparable && o.MinStep.Size > o.MaxStep.Size:
		return usage.Errorf("-min-step is above -max-step")
	case needsOff || o.Normalization != flow.NormalizeAuto: // or else the volume has a say
		return cmp.Or(t.checkStepUnits(normalization(o, reader.Info{})), o.Validate())
	}
	return o.Validate()
}

func (t *tracing) stepUnits() (timed, measured bool) {
	return t.step.Time+t.minStep.Time+t.maxStep.Time != "", t.step.Length+t.minStep.Length+t.maxStep.Length != ""
}

// checkStepUnits refuses a step whose unit is not that of t.
func (t *tracing) checkStepUnits(mode flow.Normalization) error {
	switch timed, measured := t.stepUnits(); {
	case timed && mode != flow.NormalizeOff:
		return usage.Errorf("a step is a time only with -normalize off, -max-time or -pathlines; " +
			"give a length, or a share of a cell")
	case measured && mode == flow.NormalizeOff:
		if t.options.Normalization == flow.NormalizeAuto && !needsTrueVelocity(t.options) {
			return usage.Errorf("with -interval, -density or -interpolate faces, lines follow the true velocity, " +
				"so a step is no length; give a time, or a share of a cell")
		}
		return usage.Errorf("with -normalize off, -max-time or -pathlines a step is no length; " +
			"give a time, or a share of a cell")
	}
	return nil
}

// convertUnits fills in the options that may have a unit. Without a volume they serve only to be validated.
func (t *tracing) convertUnits(volume *reader.Volume) error {
	o := &t.options
	o.Step.Cells, o.MinStep.Cells, o.MaxStep.Cells = t.step.Cells, t.minStep.Cells, t.maxStep.Cells
	for _, option := range []struct {
		name  string
		given grammar.Span
		dst   *float64
	}{
		{"step", t.step, &o.Step.Size}, {"min-step", t.minStep, &o.MinStep.Size},
		{"max-step", t.maxStep, &o.MaxStep.Size}, {"max-time", t.maxTime, &o.MaxTime},
		{"max-length", t.maxLength, &o.MaxLength}, {"interval", t.interval, &o.Interval},
	} {
		var err error
		if *option.dst, err = option.given.In(volume); err != nil {
			return usage.Errorf("-%s: %w", option.name, err)
		}
	}
	if t.section != nil {
		var err error
		if o.Section, err = t.section.In(volume); err != nil {
			return usage.BadValue("section", t.section.Text, err)
		}
	}
	if volume == nil || t.time == "" {
		return nil
	}
	start, err := volume.ParseTime(t.time)
	if err != nil {
		return usage.Errorf("-time: %w", err)
	}
	o.Time = &start
	return nil
}
