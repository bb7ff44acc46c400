package job

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// ErrUsage is matched, with errors.Is, by errors in a Spec, as against those of a file or the machine.
// They are what the command ends with the status 2.
var ErrUsage = usage.Err

// An IO joins a job to the program that runs it. Any field may be nil.
// All functions but Progress are called on the goroutine of Run, and an error from one ends the job.
type IO struct {
	// Stdin is what the seeds "-" are read from.
	Stdin io.Reader
	// Seeds, if set, are the seeds "-" instead, which the Spec must then have. They are not copied.
	Seeds *flow.SeedList
	// Stdout is the output "-", which takes CSV and is the default. With neither it nor Spec.Outputs, no results are
	// written. It may return io.EOF once it has had enough, and the job goes on without it.
	// Run waits for a write, even past the end of its context.
	Stdout io.Writer

	// Lines takes the lines of trace, of merge and of a shard of ftle or map, in batches, in seed order.
	// A batch is valid only until it returns.
	Lines func(*flow.Lines) error
	// Samples takes the values of probe in the same way.
	Samples func([]trace.Sample) error
	// FTLE takes the exponents of ftle, or of a merge of its shards. They are the caller's to keep, once Run returns.
	FTLE func(*trace.FTLE) error
	// Map takes the result of map, or of a merge of its shards, in the same way.
	Map func(*flow.Map) error
	// Density has trace sum a density, as Spec.Density does, and takes it in the same way. Other commands have none.
	Density func(*trace.Density) error
	// Backdrop takes what a picture draws behind the lines of trace, once they are traced, for the Schema of
	// [SaveLines]. Unless the Spec has a Slice or a picture, that is empty for all but small fields, since it takes
	// long to find: see [Field.Backdrop].
	Backdrop func(flow.Backdrop)

	// Warn is told at once of the warnings that come before any tracing. Report.Warnings begins with those.
	Warn func(warning string)
	// Progress is told the part of the work that is done, now and then, from any goroutine, unless Spec.Quiet is set.
	// A short job may never call it.
	Progress func(done float64)
}

// expect refuses an IO that has functions for results, but not the one of this name, which would lose them in silence.
func (to IO) expect(name string) error {
	given := map[string]bool{
		"Lines": to.Lines != nil, "Samples": to.Samples != nil, "FTLE": to.FTLE != nil, "Map": to.Map != nil,
	}
	if !given[name] && (given["Lines"] || given["Samples"] || given["FTLE"] || given["Map"]) {
		return usage.Errorf("the results of this job go to IO.%s, and the IO has only functions for others", name)
	}
	return nil
}

const defaultCommand = "trace"

var commands = map[string]func(*runner, context.Context) error{
	"trace": (*runner).trace,
	"probe": (*runner).probe,
	"ftle":  (*runner).ftle,
	"map":   (*runner).mapLines,
	"merge": (*runner).merge,
}

// Run does a job. Bad usage, and an output that cannot be written, are found before any input is read.
//
// The outputs are put in place once all are complete, so after an error older files are as they were. Only Spec.Stats
// is saved later, and only if that fails is there both a Report and an error. A failed check is a
// [*trace.MismatchError].
func Run(ctx context.Context, spec Spec, to IO) (*Report, error) {
	r := &runner{io: to, stdinName: "stdin"}
	defer func() {
		if r.field != nil {
			_ = r.field.Close() // the results are complete, or have been discarded
		}
	}()
	return r.run(ctx, spec)
}

// markUsage marks the errors of other packages that only the Spec can have caused.
func markUsage(err error) error {
	if errors.Is(err, trace.ErrOption) || errors.Is(err, writer.ErrUnknownFormat) {
		return usage.Mark(err)
	}
	return err
}

// A runner is one call of Run. A command takes it through planOutputs, open and start.
type runner struct {
	spec      Spec
	io        IO
	stdinName string
	// onlyBackdrop ends a trace before its lines.
	onlyBackdrop bool

	// These come from the Spec's text.
	reading reader.Options
	sources []grammar.Source
	tracing tracing
	config  trace.Config
	rank    grammar.Rank
	outputs output.Set
	stats   string
	density string
	slice   *grammar.Slice
	// mapValues are those of a map, with the default filled in.
	mapValues []string

	field  *Field
	volume *reader.Volume
	tracer *sharedTracer
	seeds  trace.Seeds
	sink   *output.Sink
	// densityFile is open while the lines are traced.
	densityFile *writer.ScalarFile
	// seedWarnings come from the files of seeds.
	seedWarnings []string

	outcome outcome
	// resumed, if set, stands for a job that had been done before.
	resumed *Report
}

func (r *runner) run(ctx context.Context, spec Spec) (_ *Report, err error) {
	started := time.Now()
	defer func() {
		if err = markUsage(err); r.tracer != nil {
			r.field.release(r.tracer)
		}
	}()
	if r.spec, err = spec.checked(); err != nil {
		return nil, err
	}
	if r.spec.Quiet {
		r.io.Progress = nil
	}
	if err := r.parse(); err != nil {
		return nil, err
	}
	if err := commands[r.spec.Command](r, ctx); err != nil {
		return nil, err
	}
	if r.resumed != nil || r.onlyBackdrop {
		return r.resumed, nil
	}
	o := &r.outcome
	o.options, o.outputs, o.sources, o.total = r.tracing.options, r.outputs.Paths, r.sources, time.Since(started)
	if r.density != "" {
		o.outputs = append(slices.Clone(o.outputs), r.density)
	}
	report := o.report()
	if r.stats == "" {
		return report, nil
	}
	return report, r.outputs.WritePlain(ctx, r.stats, func(w io.Writer) error { return spell.JSON(w, report) })
}

// parse applies the grammars, and refuses options that contradict each other.
func (r *runner) parse() (err error) {
	if r.reading, err = r.spec.ReaderOptions(); err != nil {
		return err
	}
	return cmp.Or(r.parseSeeds(), r.parseShapes(), r.tracing.parse(&r.spec, r.sumsDensity()), r.parseEven(),
		r.parseRunning(), r.parseOutputs())
}

// parsed returns the value of an option, or the zero value if it was not given. It keeps the first error.
func parsed[T any](first *error, name, text string, read func(string) (T, error)) (value T) {
	if text == "" {
		return value
	}
	value, err := read(text)
	if err != nil && *first == nil {
		*first = usage.BadValue(name, text, err)
	}
	return value
}

func (r *runner) warn(warnings ...string) {
	r.outcome.lasting = append(r.outcome.lasting, warnings...)
	r.warnOfRun(warnings...)
}

// warnOfRun is for what has no bearing on the results.
func (r *runner) warnOfRun(warnings ...string) {
	for _, warning := range warnings {
		if r.outcome.warnings = append(r.outcome.warnings, warning); r.io.Warn != nil {
			r.io.Warn(warning)
		}
	}
}
