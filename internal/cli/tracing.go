package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// tracingFlags become trace.Options. Those beside options need a file before they can.
type tracingFlags struct {
	options                trace.Options
	step, minStep, maxStep stepValue
	maxTime                duration
	time                   string
	stopAt, solids         []string
}

type stepValue struct {
	duration
	cells bool
}

func parseStep(text string) (stepValue, error) {
	if share, ok := strings.CutSuffix(strings.TrimSuffix(text, "s"), "cell"); ok {
		number, err := parsePositive(share)
		return stepValue{duration{number: number}, true}, err
	}
	size, err := parseDuration(text)
	if err != nil {
		err = errors.New("give a size above zero, such as 0.1, 0.25cell or 10min")
	}
	return stepValue{duration: size}, err
}

func parseStepLimit(text string) (int, error) {
	steps, err := whole(0, trace.MaxSteps)(text)
	if steps == 0 {
		steps = trace.NoSteps
	}
	return steps, err
}

func (f *tracingFlags) stepping() topic {
	o := &f.options
	return topic{"Steps", []option{
		single("step", "H", &f.step, parseStep, "The step: a length when normalized, a time when not, or a share of a cell. Default: 0.25cell."),
		choice("direction", "forward|backward|both", &o.Direction, []flow.Direction{flow.Forward, flow.Backward, flow.Both},
			"Which way to trace. With both, a line runs from its backward end through the seed. Default: forward."),
		choice("normalize", "nodes|samples|off", &o.Normalization, []flow.Normalization{flow.NormalizeNodes, flow.NormalizeSamples, flow.NormalizeOff},
			"What is scaled to length 1: every stored vector, the interpolated one, or nothing. "+
				"Default: nodes for raw volumes, samples for others, and off with -max-time or -pathlines."),
		choice("method", "rk4|rk45", &o.Method, []trace.Method{trace.RK4, trace.RK45}, "Fixed steps (the default), or steps that adapt to -tol."),
		single("tol", "E", &o.Tolerance, parsePositive, "The error that rk45 allows in a step, in cells. Default: 1e-5."),
		single("min-step", "H", &f.minStep, parseStep, "The least step of rk45."),
		single("max-step", "H", &f.maxStep, parseStep, "The greatest step of rk45. Default: 1cell."),
		single("time", "T", &f.time, parseInstant, "The time to start at: a number, 6h, or a date. Default: the first snapshot's."),
		toggle("pathlines", &o.Pathlines, "Follow the field through time, linear between snapshots."),
		single("periodic", "x,y:dup,z", &o.Periodic, parsePeriodic, "These axes wrap round. The period is n nodes, or n-1 with :dup, where the last repeats the first."),
	}}
}

func (f *tracingFlags) stopping() topic {
	o := &f.options
	return topic{"Stops", []option{
		single("steps", "N", &o.Steps, parseStepLimit, "At most N steps each way. Default: 1000, or a million with -max-time or -max-length."),
		single("max-time", "T", &f.maxTime, parseDuration, "Stop after this travel time, each way."),
		single("max-length", "L", &o.MaxLength, parsePositive, "Stop at this length, each way."),
		single("min-speed", "S", &o.MinSpeed, parseNonNegative, "Stop below this speed, in the file's units."),
		toggle("stop-closed", &o.StopClosed, "Stop a line that comes back within half a step of its seed."),
		several("stop-at", "MESH", &f.stopAt, parseText, "Stop at this STL or OBJ surface; may be repeated."),
		several("solid", "MESH", &f.solids, parseText, "Treat the inside of this closed surface as missing; may be repeated."),
	}}
}

func (f *tracingFlags) recording() topic {
	o := &f.options
	addAttributes := func(text string) ([]string, error) {
		names, err := parseNames(text)
		return union(o.Attributes, names...), err
	}
	return topic{"What is kept", []option{
		toggle("last", &o.Last, "Only the end points."),
		single("every", "K", &o.Every, whole(1, trace.MaxSteps), "Only each Kth point, and the ends."),
		single("attr", "a,b", &o.Attributes, addAttributes, "More values for each point: velocity, speed, length, time, vorticity, t, "+
			"or a scalar in the file. For each end: face.").repeatable().suggesting("velocity", "speed", "length", "time", "vorticity", "t", "face"),
		toggle("wrap", &o.Wrap, "Bring the points of periodic axes back into the domain."),
	}}
}

// union returns a copy of names, with those of more that it lacks.
func union(names []string, more ...string) []string {
	names = slices.Clone(names)
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// check refuses flags that contradict each other.
func (f *tracingFlags) check() error {
	if err := f.resolve(nil); err != nil {
		return err
	}
	o := f.options
	needsOff := o.MaxTime > 0 || o.Pathlines
	timedStep := f.step.withUnit + f.minStep.withUnit + f.maxStep.withUnit
	comparable := o.MaxStep.Size > 0 && o.MinStep.Cells == o.MaxStep.Cells && timedStep == ""
	switch {
	case needsOff && o.Normalization != flow.NormalizeAuto && o.Normalization != flow.NormalizeOff:
		return usagef("-max-time and -pathlines follow the true velocity, so they cannot go with -normalize %v", o.Normalization)
	case o.Method != trace.RK45 && o.Tolerance+o.MinStep.Size+o.MaxStep.Size > 0:
		return usagef("-tol, -min-step and -max-step need -method rk45")
	case comparable && o.MinStep.Size > o.MaxStep.Size:
		return usagef("-min-step is above -max-step")
	case timedStep != "" && !needsOff && o.Normalization != flow.NormalizeOff:
		return usagef("a step is a time only with -normalize off, -max-time or -pathlines; give a length, or a share of a cell")
	}
	return o.Validate()
}

// resolve fills in the options that may have a unit of time. Without a volume they serve only to be validated.
func (f *tracingFlags) resolve(volume *reader.Volume) error {
	o := &f.options
	o.Step.Cells, o.MinStep.Cells, o.MaxStep.Cells = f.step.cells, f.minStep.cells, f.maxStep.cells
	for _, flag := range []struct {
		name  string
		given duration
		dst   *float64
	}{
		{"step", f.step.duration, &o.Step.Size}, {"min-step", f.minStep.duration, &o.MinStep.Size},
		{"max-step", f.maxStep.duration, &o.MaxStep.Size}, {"max-time", f.maxTime, &o.MaxTime},
	} {
		var err error
		if *flag.dst, err = flag.given.in(volume); err != nil {
			return usagef("-%s: %w", flag.name, err)
		}
	}
	if volume == nil || f.time == "" {
		return nil
	}
	start, err := volume.ParseTime(f.time)
	if err != nil {
		return usagef("-time: %w", err)
	}
	o.Time = &start
	return nil
}

func (f *tracingFlags) readMeshes(ctx context.Context) (err error) {
	if f.options.StopAt, err = readMeshes(ctx, f.stopAt); err == nil {
		f.options.Solids, err = readMeshes(ctx, f.solids)
	}
	return err
}

func readMeshes(ctx context.Context, paths []string) (meshes []*flow.Mesh, _ error) {
	for _, path := range paths {
		mesh, err := reader.ReadMesh(ctx, path)
		if err != nil {
			return nil, err
		}
		meshes = append(meshes, mesh)
	}
	return meshes, nil
}

// normalizesNodes reports whether nodes is the mode that was given, or the default for this volume.
// The library's own default covers the rest.
func normalizesNodes(o trace.Options, info reader.Info) bool {
	if o.Normalization != flow.NormalizeAuto {
		return o.Normalization == flow.NormalizeNodes
	}
	return info.Raw && !info.Grid.LonLat && o.MaxTime == 0 && !o.Pathlines && !slices.Contains(o.Attributes, "time")
}
