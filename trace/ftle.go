package trace

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/ftle"
	"github.com/flowtrace/flowtrace/trace/internal/lattice"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
)

// An FTLE is a field of finite-time Lyapunov exponents: ln(σ)/T, where σ is the most that the flow
// stretches any direction at a node in the time T. Forward, its ridges repel; backward, they attract.
//
// σ comes from central differences between the ends of neighbouring lines, in true lengths: along great circles
// on a lon/lat grid, across a seam, and within each level of an axis that has no length.
//
// A line that leaves the domain, needs a missing value or meets a mesh does not last the time T. Its node has
// no value, and its neighbours take one-sided differences, as nodes on a face do. A node that is left with no
// neighbour along some axis has no value either, nor has one on a pole, an axis or a collapsed edge.
// A line that rests on a zero of the field does last.
type FTLE struct {
	// Grid places the values.
	Grid flow.Grid
	// Values has one exponent for each node, x fastest, in 1 per unit of time. It is NaN where there is none.
	Values []float32
	// Missing counts the NaNs in Values.
	Missing int64
	// Backdrop tells a picture why those nodes have no value.
	Backdrop flow.Backdrop
}

// An FTLEJob is [Tracer.FTLE] in parts, for work that is traced in shards: trace its Seeds with its Options,
// give all the lines to Add, and take the Result. Beside the result it holds only a few planes of end points.
type FTLEJob struct {
	options Options
	lattice *ftle.Lattice
	flowMap *ftle.FlowMap // made by the first Add, since a shard needs none
	threads int
}

// NewFTLEJob plans the FTLE of a source with this header. See [Tracer.FTLE] for dims and options.
// To add lines that were traced elsewhere, the header's Grid and the options' MaxTime and Periodic are enough.
func NewFTLEJob(header flow.Header, dims [3]int, options Options) (*FTLEJob, error) {
	return newFTLEJob(header, dims, nil, options)
}

// NewFTLEJobWithin is [NewFTLEJob] for [Tracer.FTLEWithin].
func NewFTLEJobWithin(header flow.Header, dims [3]int, corner, opposite r3.Vector, options Options) (*FTLEJob, error) {
	return newFTLEJob(header, dims, &lattice.Box{corner, opposite}, options)
}

func newFTLEJob(header flow.Header, dims [3]int, box *lattice.Box, options Options) (*FTLEJob, error) {
	if err := validateFTLE(options); err != nil {
		return nil, err
	}
	if err := header.Validate(); err != nil {
		return nil, err
	}
	if err := checkSeriesLasts(header, options); err != nil {
		return nil, err
	}
	system := step.SystemOf(header.Grid)
	nodes, err := ftle.NewLattice(system, dims, box, plan.Periods(system, options.periods()))
	if err != nil {
		return nil, err
	}
	options.Normalization, options.Last, options.Wide = flow.NormalizeOff, true, true
	options.Wrap, options.Every, options.Interval, options.Attributes = false, 0, 0, nil
	if options.Steps == 0 {
		options.Steps = MaxSteps
	}
	return &FTLEJob{options: options, lattice: nodes}, nil
}

func validateFTLE(o Options) error {
	if err := o.Validate(); err != nil {
		return err
	}
	switch {
	case o.MaxTime == 0:
		return badoption.Errorf("an FTLE needs the time over which to follow the flow")
	case o.Direction == flow.Both:
		return badoption.Errorf("an FTLE is either forward or backward, not both")
	case o.MaxLength > 0 || o.MinSpeed > 0 || o.StopClosed || o.Steps == NoSteps:
		return badoption.Errorf("an FTLE needs lines that last the whole time, " +
			"so they cannot stop at a length, at a speed, when closed or after no steps")
	case o.Diffusivity != r3.Vector{}:
		return badoption.Errorf("an FTLE compares neighbouring lines, so they cannot diffuse")
	case o.Section != nil:
		return badoption.Errorf("an FTLE keeps only the ends of its lines, so it takes no section")
	}
	return nil
}

// checkSeriesLasts refuses pathlines that would run out of snapshots.
func checkSeriesLasts(header flow.Header, o Options) error {
	if !o.Pathlines {
		return nil
	}
	first, last := header.Time(0), header.Time(header.Snapshots()-1)
	start, span := defaults.StartTime(o.Time, header, true, o.Direction), o.MaxTime
	if o.Direction == flow.Backward {
		span = -span
	}
	slack := float64(1e-7 * o.MaxTime) // 0.1 + 0.2 is past 0.3, and files keep times in float32
	if min(start, start+span) < first-slack || max(start, start+span) > last+slack {
		return fmt.Errorf("the FTLE needs the field from the time %g to %g, but the series runs from %g to %g",
			start, start+span, first, last)
	}
	return nil
}

var errNotPlanned = errors.New("the FTLE job is nil, or did not come from trace.NewFTLEJob")

func (j *FTLEJob) planned() bool { return j != nil && j.options.MaxTime > 0 }

// Grid returns the grid that the result will have.
func (j *FTLEJob) Grid() flow.Grid {
	if !j.planned() {
		return flow.Grid{}
	}
	return j.lattice.Result
}

// Seeds returns the seeds to trace.
func (j *FTLEJob) Seeds() Seeds {
	if !j.planned() {
		return Seeds{}
	}
	return Nodes(j.lattice.Seeds).withResult(j.lattice.Bytes())
}

// Options returns the options to trace them with.
func (j *FTLEJob) Options() Options {
	if !j.planned() {
		return Options{}
	}
	return j.options
}

// Add takes the next lines, in seed order and with none left out. It can be passed to [Tracer.Trace].
func (j *FTLEJob) Add(lines *flow.Lines) error {
	if !j.planned() {
		return errNotPlanned
	}
	schema := cmp.Or(lines, &flow.Lines{}).Schema
	if schema == nil || !schema.Last || schema.Direction == flow.Both ||
		schema.Normalization != flow.NormalizeOff || wrapped(schema) {
		return errors.New("these lines were not traced with the options of an FTLE")
	}
	if j.flowMap == nil {
		flowMap, err := ftle.NewFlowMap(j.lattice, j.options.MaxTime, j.threads)
		if err != nil {
			return fmt.Errorf("an FTLE of %v nodes does not fit: %w", j.Grid().Dims(), err)
		}
		j.flowMap = flowMap
	}
	return j.flowMap.Add(lines)
}

// wrapped reports whether lines have lost count of their periods. A map's longitudes always wrap, and name one place.
func wrapped(schema *flow.Schema) bool {
	seams := schema.Seam
	if schema.Grid.Points != nil {
		seams[0] = 0
	}
	return seams != [3]float64{}
}

// Result returns the exponents, once every seed's line has been added.
func (j *FTLEJob) Result() (*FTLE, error) {
	if !j.planned() {
		return nil, errNotPlanned
	}
	added := 0
	if j.flowMap != nil {
		added = j.flowMap.Added()
	}
	if want := j.lattice.Seeds.Box().Len(); added != want {
		return nil, fmt.Errorf("the FTLE has the lines of only %d of its %d seeds", added, want)
	}
	values, missing := j.flowMap.Result()
	return &FTLE{Grid: j.Grid(), Values: values, Missing: missing, Backdrop: j.flowMap.Backdrop(j.Grid())}, nil
}
