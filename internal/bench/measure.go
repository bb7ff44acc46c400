package bench

import (
	"context"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

// A subject is one way to trace.
type subject struct {
	source flow.Source
	config trace.Config
	// path and kernel are as in tuning.Choice.
	path    string
	kernel  tuning.Kernel
	options trace.Options
	// seeds, if set, gives about so many in place of the workload's list.
	seeds func(count int) trace.Seeds
}

// subject returns a back end's best way to trace the workload for its last points.
func (b *bench) subject(backend trace.Backend) subject {
	step := trace.Step{Size: b.Report.Workload.Step}
	if isWarped(b.grid()) {
		step = trace.Step{} // it follows the cells
	}
	return subject{
		source: b.field, config: trace.Config{Backend: backend, Device: b.Device, Threads: b.Threads},
		options: trace.Options{
			Normalization: b.Normalization, Step: step,
			Steps: b.Steps, Last: true, Check: trace.CheckOff,
		},
	}
}

// A runner is a subject with a tracer of its own, which keeps the field resident from its first call on.
type runner struct {
	subject
	bench  *bench
	tracer *trace.Tracer
}

func (b *bench) open(s subject) (*runner, error) {
	tracer, err := trace.New(s.source, s.config)
	if err == nil && s.options.Normalization == flow.NormalizeNodes {
		err = tracer.NormalizeNodes()
	}
	return &runner{subject: s, bench: b, tracer: tracer}, err
}

func (r *runner) close() { _ = r.tracer.Close() } // it only frees memory

// trace makes one call, on the first seeds.
func (r *runner) trace(ctx context.Context, count int, each func(*flow.Lines) error) (*trace.Summary, error) {
	if err := r.bench.out.err; err != nil {
		return nil, err // nobody reads the rest
	}
	var seeds trace.Seeds
	if r.seeds != nil {
		seeds = r.seeds(count)
	} else {
		points, err := r.bench.seeds(count)
		if err != nil {
			return nil, err
		}
		seeds = trace.Points(points...)
	}
	choice := tuning.From(ctx)
	choice.Path, choice.Kernel = r.path, r.kernel
	return r.tracer.Trace(tuning.With(ctx, choice), seeds, r.options, each)
}

// fewestSeeds is the count below which a row's seeds are not halved, however slow it is.
const fewestSeeds = 64

// warmUp makes a small call, which loads the field, and on a GPU starts it and compiles the kernels.
func (r *runner) warmUp(ctx context.Context) (*trace.Summary, error) {
	return r.trace(ctx, min(fewestSeeds, r.bench.allSeeds(r.config.Backend)), nil)
}

// fit returns the most seeds that can be traced within a time, out of all, a half of them, a quarter and so on.
// Few seeds are slow to trace, having no neighbours to share cells with, so it works its way up.
func (r *runner) fit(ctx context.Context, budget time.Duration) (int, error) {
	all := r.bench.allSeeds(r.config.Backend)
	for tried := min(4*fewestSeeds, all); ; {
		summary, err := r.trace(ctx, tried, nil)
		if err != nil {
			return 0, err
		}
		perSeed := max(summary.Times.Trace, summary.Times.Download).Seconds() / float64(tried)
		count := halvedToFit(all, budget.Seconds()/perSeed)
		if count == all || count <= 16*tried {
			return count, nil
		}
		tried = count / 8
	}
}

// halvedToFit lets a count exceed the most by half, so that runs take about their budget and not always less.
func halvedToFit(count int, most float64) int {
	for float64(count) > 1.5*most && count >= 2*fewestSeeds {
		count /= 2
	}
	return count
}

// A Timing is the best of a row's runs.
type Timing struct {
	Seeds int `json:"seeds"`
	// Steps counts those really taken.
	Steps  int64 `json:"steps"`
	Points int64 `json:"points"`
	// Rate is Steps over Seconds.Trace.
	Rate    float64 `json:"steps_per_second"`
	Seconds Phases  `json:"seconds"`
}

// Phases are those of the run that traced fastest, but for Call and Prepare, which are the least of any run.
type Phases struct {
	// Prepare indexes meshes.
	Prepare float64 `json:"prepare"`
	Upload  float64 `json:"upload"`
	// Trace is Sort and Kernel together.
	Trace    float64 `json:"trace"`
	Sort     float64 `json:"sort"`
	Kernel   float64 `json:"kernel"`
	Download float64 `json:"download"`
	// Call is the whole library call, from seeds in host memory to results there.
	Call float64 `json:"call"`
}

// runsAgain reports whether a row that has spent this time on so many runs gets another.
func (b *bench) runsAgain(runs int, spent time.Duration) bool {
	return runs < b.Repeats && (runs == 0 || spent < b.Budget)
}

// time repeats a call until it has used its repeats or its budget.
func (r *runner) time(ctx context.Context, count int) (best Timing, _ error) {
	if _, err := r.bench.seeds(count); err != nil {
		return best, err
	}
	var spent time.Duration
	for run := 0; r.bench.runsAgain(run, spent); run++ {
		summary, err := r.trace(ctx, count, nil)
		if err != nil {
			return best, err
		}
		spent += summary.Times.Total
		if timing := timingOf(summary); run == 0 {
			best = timing
		} else {
			best = better(best, timing)
		}
	}
	return best, nil
}

func timingOf(summary *trace.Summary) Timing {
	t := summary.Times
	return Timing{
		Seeds: int(summary.Seeds), Steps: summary.Steps, Points: summary.Points,
		Rate: ratio(float64(summary.Steps), t.Trace.Seconds()),
		Seconds: Phases{
			Prepare: t.Prepare.Seconds(), Upload: t.Upload.Seconds(), Trace: t.Trace.Seconds(), Sort: t.Sort.Seconds(),
			Kernel: (t.Trace - t.Sort).Seconds(), Download: t.Download.Seconds(), Call: t.Total.Seconds(),
		},
	}
}

func better(a, b Timing) Timing {
	if b.Seconds.Trace < a.Seconds.Trace {
		a, b = b, a
	}
	a.Seconds.Call, a.Seconds.Prepare = min(a.Seconds.Call, b.Seconds.Call), min(a.Seconds.Prepare, b.Seconds.Prepare)
	return a
}

// ratio is zero where there is none, as in a field at rest: JSON has no NaN.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
