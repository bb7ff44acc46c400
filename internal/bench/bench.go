package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace"
)

// The standard workload, and how long it is given.
const (
	StandardNodes     = 256
	standardCPUSeeds  = 200_000
	standardGPUSeeds  = 1 << 20
	standardSteps     = 1000
	standardTriangles = 500_000
	standardRepeats   = 3
	standardBudget    = time.Second
)

// A Plan says what to measure. Zero values mean the standard workload's.
type Plan struct {
	// Source is the field, of which the first snapshot is loaded. Name names it in the report.
	Source flow.Source
	Name   string
	// Normalization is that of all rows but those of the features that set their own.
	Normalization flow.Normalization
	Seeds, Steps  int
	// Triangles is about the size of the mesh among the features.
	Triangles int

	// Backend, unless it is Auto, leaves out the rows of the other back end.
	Backend         trace.Backend
	Device, Threads int
	// Repeats is the most timed runs of a row.
	Repeats int
	// Budget is about the longest that one run may take, and the time after which a row is not repeated.
	Budget time.Duration
	// Sections are some of Sections.
	Sections []string
}

var sections = []struct {
	name      string
	byDefault bool
	run       func(*bench, context.Context) error
}{
	{"paths", true, (*bench).comparePaths},
	{"sweep", true, (*bench).sweepSeeds},
	{"features", true, (*bench).compareFeatures},
	{"maps", true, (*bench).timeMaps},
	{"threads", false, (*bench).scaleThreads},
	{"growth", false, (*bench).growWork},
	{"jobs", false, (*bench).timeJobs},
}

// Sections returns the names of all sections, in the order in which they run.
func Sections() (names []string) {
	for _, section := range sections {
		names = append(names, section.name)
	}
	return names
}

// A Report holds all that was measured. Times are in seconds.
type Report struct {
	Version  string       `json:"version,omitempty"`
	Machine  Machine      `json:"machine"`
	Workload Workload     `json:"workload"`
	Paths    []PathRow    `json:"paths,omitempty"`
	Sweep    []SweepRow   `json:"sweep,omitempty"`
	Features []FeatureRow `json:"features,omitempty"`
	Maps     []MapRow     `json:"maps,omitempty"`
	Threads  []ThreadRow  `json:"threads,omitempty"`
	Growth   []GrowthRow  `json:"growth,omitempty"`
	Jobs     []JobRow     `json:"jobs,omitempty"`
}

// A Workload is what every row traces, or traces a part of.
type Workload struct {
	Field     string `json:"field"`
	Dims      [3]int `json:"dims"`
	Normalize string `json:"normalize"`
	// Step is a quarter of a cell, in the field's units.
	Step     float64 `json:"step"`
	Steps    int     `json:"steps"`
	CPUSeeds int     `json:"cpu_seeds"`
	GPUSeeds int     `json:"gpu_seeds"`
	Repeats  int     `json:"repeats"`
	Budget   float64 `json:"budget_seconds"`
}

// A bench is one run of a Plan.
type bench struct {
	Plan
	Report Report
	out    printer
	field  *flow.Field
	points []r3.Vector
	// disagreement is the first difference in bits. The run goes on, to show which other rows have it.
	disagreement error
}

// Run measures, and writes tables to out as their rows come. If bits disagree, it returns the report
// together with an error that wraps a *trace.MismatchError.
func Run(ctx context.Context, plan Plan, out io.Writer) (*Report, error) {
	plan.Normalization = cmp.Or(plan.Normalization, flow.NormalizeNodes)
	plan.Steps, plan.Triangles = cmp.Or(plan.Steps, standardSteps), cmp.Or(plan.Triangles, standardTriangles)
	plan.Repeats, plan.Budget = cmp.Or(plan.Repeats, standardRepeats), cmp.Or(plan.Budget, standardBudget)
	plan.Threads = parallel.Threads(plan.Threads)
	b := &bench{Plan: plan, out: printer{to: out}}
	if err := b.prepare(ctx); err != nil {
		return nil, err
	}
	for _, section := range sections {
		if slices.Contains(plan.Sections, section.name) || len(plan.Sections) == 0 && section.byDefault {
			if err := section.run(b, ctx); err != nil {
				return nil, fmt.Errorf("%s: %w", section.name, err)
			}
		}
	}
	return &b.Report, cmp.Or(b.disagreement, b.out.err)
}

func (b *bench) prepare(ctx context.Context) (err error) {
	if b.Report.Machine, err = inspectMachine(ctx, b.Plan); err != nil {
		return err
	}
	if b.field, err = flow.Load(ctx, b.Source, 0); err != nil {
		return err
	}
	if b.Normalization == flow.NormalizeNodes {
		b.field.Normalize()
	}
	step, err := b.defaultStep(ctx, b.field, b.Normalization)
	if err != nil {
		return err
	}
	w := Workload{
		Field: b.Name, Dims: b.grid().Dims(), Normalize: b.Normalization.String(), Step: step, Steps: b.Steps,
		CPUSeeds: cmp.Or(b.Seeds, standardCPUSeeds), GPUSeeds: cmp.Or(b.Seeds, standardGPUSeeds),
		Repeats: b.Repeats, Budget: b.Budget.Seconds(),
	}
	b.Report.Workload = w
	b.out.labelled("field", "%s, %d × %d × %d nodes, -normalize %s",
		w.Field, w.Dims[0], w.Dims[1], w.Dims[2], w.Normalize)
	b.out.labelled("work",
		"random seeds from a list, %d on the CPU and %d on a GPU; forward, at most %d RK4 steps of 0.25 cell",
		w.CPUSeeds, w.GPUSeeds, w.Steps)
	b.out.labelled("timing",
		"the best of up to %d runs; a row marked * took only the first seeds, to keep a run within about %v",
		w.Repeats, b.Budget)
	b.Report.Machine.print(&b.out)
	return nil
}

func (b *bench) grid() flow.Grid { return b.field.Header().Grid }

// defaultStep returns the size that a quarter of a cell comes to in a field.
func (b *bench) defaultStep(ctx context.Context, field *flow.Field, mode flow.Normalization) (float64, error) {
	s := b.subject(trace.CPU)
	s.source, s.options.Normalization, s.options.Step = field, mode, trace.Step{}
	r, err := b.open(s)
	if err != nil {
		return 0, err
	}
	defer r.close()
	summary, err := r.trace(ctx, 1, nil)
	if err != nil {
		return 0, err
	}
	return summary.Schema.Step, nil
}

func (b *bench) hasGPU() bool { return b.Report.Machine.GPU != "" }

// backends returns those that get rows.
func (b *bench) backends() (backends []trace.Backend) {
	if b.Backend != trace.CUDA {
		backends = append(backends, trace.CPU)
	}
	if b.hasGPU() {
		backends = append(backends, trace.CUDA)
	}
	return backends
}

// allSeeds returns the seeds of a row that has time for all.
func (b *bench) allSeeds(backend trace.Backend) int {
	if backend == trace.CUDA {
		return b.Report.Workload.GPUSeeds
	}
	return b.Report.Workload.CPUSeeds
}

// seeds returns the first seeds of the list. They are the same in every run.
func (b *bench) seeds(count int) (_ []r3.Vector, err error) {
	if count <= len(b.points) {
		return b.points[:count], nil
	}
	if b.points, err = hostmem.Make[r3.Vector](int64(count)); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot list %d seeds", count), err)
	}
	grid, random := b.grid(), rand.New(rand.NewPCG(1, 2))
	x, y, z := grid.Axes[0].Bounds(), grid.Axes[1].Bounds(), grid.Axes[2].Bounds()
	for i := range b.points {
		b.points[i] = grid.World([3]float64{
			x.Lo + float64(random.Float64()*x.Length()),
			y.Lo + float64(random.Float64()*y.Length()),
			z.Lo + float64(random.Float64()*z.Length()),
		})
	}
	return b.points, nil
}

// isPlainBox reports whether a grid is uniform, Cartesian, not turned, and has cells along all three axes.
func isPlainBox(grid flow.Grid) bool {
	odd := func(axis flow.Axis) bool { return axis.N < 3 || axis.Coords != nil || axis.Margin != [2]float64{} }
	return !grid.LonLat && !grid.Turned() && !isWarped(grid) && !slices.ContainsFunc(grid.Axes[:], odd)
}

func isWarped(grid flow.Grid) bool { return grid.Coordinates != flow.Cartesian || grid.Points != nil }
