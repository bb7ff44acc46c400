package bench

import (
	"cmp"
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

// A PathRow is one way to trace, for "last" points or whole "lines".
type PathRow struct {
	Output  string `json:"output"`
	Backend string `json:"backend"`
	// Path is one of the CPU's paths, or "tuned", "plain port" or "hardware filter".
	Path    string `json:"path"`
	Threads int    `json:"threads,omitempty"`
	Timing
	// Start and FieldUpload are paid once, by a tracer's first call on a GPU.
	Start       float64 `json:"start_seconds"`
	FieldUpload float64 `json:"field_upload_seconds"`
	// SpeedUp compares Rate with the first row's.
	SpeedUp float64 `json:"speed_up"`
	// PointRate is Points over Seconds.Call.
	PointRate float64  `json:"points_per_second"`
	Error     Accuracy `json:"error_cells"`
	// Bits is "reference" for the first row, and then "same" or "differ".
	// Compared counts the lines that an earlier row had too.
	Bits     string `json:"bits"`
	Compared int    `json:"compared"`
}

func (row PathRow) name() string {
	if row.Threads == 0 {
		return row.Backend + " " + row.Path
	}
	return row.Path + ", " + spell.Counted(row.Threads, "thread")
}

var kernelNames = [...]string{
	tuning.Tuned: "tuned", tuning.PlainPort: "plain port", tuning.HardwareFilter: "hardware filter",
}

// pathSubjects begins with plain Go on one thread, whatever the back end,
// since that is what the others must agree with.
func (b *bench) pathSubjects() []subject {
	s, paths := b.subject(trace.CPU), kernels.Paths()
	s.path, s.config.Threads = paths[0], 1
	subjects := []subject{s}
	for i, path := range paths {
		if s.path, s.config.Threads = path, b.Threads; b.Backend != trace.CUDA && (i > 0 || b.Threads > 1) {
			subjects = append(subjects, s)
		}
	}
	s = b.subject(trace.CUDA)
	for _, s.kernel = range []tuning.Kernel{tuning.Tuned, tuning.PlainPort, tuning.HardwareFilter} {
		if b.hasGPU() && (s.kernel == tuning.Tuned || isPlainBox(b.grid())) {
			subjects = append(subjects, s)
		}
	}
	return subjects
}

func (b *bench) comparePaths(ctx context.Context) error {
	reference, err := b.traceInFloat64(ctx)
	if err != nil {
		return err
	}
	for _, output := range []string{"last", "lines"} {
		if err := b.comparePathsFor(ctx, output, reference); err != nil {
			return err
		}
	}
	b.out.note("steps/s counts sort and kernel, and points/s the call: " +
		"the whole library call on a resident field, from seeds in host memory to results there. " +
		"Phases overlap. The error is the distance of the last point from a float64 trace's, in cells. " +
		"Each line's bits are compared with the first row that traced it.")
	if b.hasGPU() {
		b.out.note("start is paid once: starting CUDA, and compiling kernels unless the driver has kept them. " +
			"upload is that of the seeds. " +
			"The hardware filter has 8-bit weights, so its bits are expected to differ.")
	}
	if b.hasGPU() && !isPlainBox(b.grid()) {
		b.out.note("The plain port and the hardware filter need a uniform 3D grid of nodes along the world's axes.")
	}
	return nil
}

func (b *bench) comparePathsFor(ctx context.Context, output string, reference []kernels.End) error {
	title := map[string]string{"last": "Last points (times in ms)", "lines": "Whole lines (times in ms)"}[output]
	printRow := b.out.table(title,
		column{"path", -20}, column{"seeds ", 9}, column{"steps/s", 7}, column{"speed-up", 8},
		column{"start", 5}, column{"upload", 6},
		column{"sort", 5}, column{"kernel", 6}, column{"download", 8}, column{"call", 5}, column{"points/s", 8},
		column{"error", 7}, column{"99%", 7}, column{"bits", -6})
	var known []uint64
	var first PathRow
	onGPU := map[tuning.Kernel]PathRow{}
	for i, s := range b.pathSubjects() {
		s.options.Last = output == "last"
		row := PathRow{Output: output, Backend: s.config.Backend.String(), Path: cmp.Or(s.path, kernelNames[s.kernel])}
		if s.config.Backend == trace.CPU {
			row.Threads = s.config.Threads
		}
		seen, err := b.measurePath(ctx, s, &row)
		if err != nil {
			return fmt.Errorf("%s: %w", row.name(), err)
		}
		known = b.judgeBits(&row, known, seen, s.kernel != tuning.HardwareFilter)
		if i == 0 {
			first = row
		}
		row.SpeedUp, row.Error = ratio(row.Rate, first.Rate), accuracy(b.grid(), seen.sample, reference)
		if s.config.Backend == trace.CUDA {
			onGPU[s.kernel] = row
		}
		b.Report.Paths = append(b.Report.Paths, row)
		printRow(row.cells(b.allSeeds(s.config.Backend))...)
	}
	if tuned, ok := onGPU[tuning.Tuned]; ok {
		against := ""
		if plain, ok := onGPU[tuning.PlainPort]; ok {
			against = fmt.Sprintf(" The tuned kernel traces at %s the plain port's rate.",
				times(ratio(tuned.Rate, plain.Rate)))
		}
		b.out.note("The field's upload, once, took %s ms.%s", millis(tuned.FieldUpload), against)
	}
	return nil
}

// measurePath fills in a row's times. The run that it fingerprints also grows the buffers for those that are timed.
func (b *bench) measurePath(ctx context.Context, s subject, row *PathRow) (*fingerprint, error) {
	r, err := b.open(s)
	if err != nil {
		return nil, err
	}
	defer r.close()
	cold, err := r.warmUp(ctx)
	if err != nil {
		return nil, err
	}
	if cold.Backend == trace.CUDA {
		row.Start, row.FieldUpload = b.Report.Machine.Driver+cold.Times.Start.Seconds(), cold.Times.Upload.Seconds()
	}
	budget := b.Budget
	if s.path == kernels.Paths()[0] {
		budget /= 3 // plain Go would not get through all seeds anyway, and gains little from more
	}
	count, err := r.fit(ctx, budget)
	if err != nil {
		return nil, err
	}
	seen := &fingerprint{}
	if _, err := r.trace(ctx, count, seen.add); err != nil {
		return nil, err
	}
	row.Timing, err = r.time(ctx, count)
	row.PointRate = ratio(float64(row.Points), row.Seconds.Call)
	return seen, err
}

// judgeBits compares a row's lines with those that are known, and returns these with the new ones that it vouches for.
func (b *bench) judgeBits(row *PathRow, known []uint64, seen *fingerprint, mustAgree bool) []uint64 {
	row.Compared = min(len(known), len(seen.digests))
	line := firstDifference(known, seen.digests)
	switch {
	case len(known) == 0:
		row.Bits = "reference"
	case line < 0:
		row.Bits = "same"
	default:
		row.Bits = "differ"
	}
	switch {
	case !mustAgree:
	case line >= 0:
		b.disagree(&trace.MismatchError{
			ID: int64(line), Step: int(seen.steps[line]),
			Detail: fmt.Sprintf("the bits of %q (%s) are not those of the rows above it", row.name(), row.Output),
		})
	default:
		known = append(known, seen.digests[row.Compared:]...)
	}
	return known
}

func (b *bench) disagree(err error) { b.disagreement = cmp.Or(b.disagreement, err) }

func (row PathRow) cells(allSeeds int) []string {
	median, p99, bits, t := absent, absent, row.Bits, row.Seconds
	if row.Error.Lines > 0 {
		median, p99 = fmt.Sprintf("%.1e", row.Error.Median), fmt.Sprintf("%.1e", row.Error.P99)
	}
	if row.Compared == 0 {
		bits = absent
	}
	return []string{
		row.name(), seedsOf(row.Seeds, allSeeds), perSecond(row.Rate),
		times(row.SpeedUp), millis(row.Start), millis(t.Upload),
		millis(t.Sort), millis(t.Kernel), millis(t.Download), millis(t.Call),
		perSecond(row.PointRate), median, p99, bits,
	}
}
