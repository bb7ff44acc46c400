package gpu

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"time"
	"unsafe"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

// pass and counters have twins in kernels/pass.cuh, which says what their fields mean.
type pass struct {
	lines, payloads, queue, next, tickets, parked uint64
	bins, starts, regions, regionStarts           uint64
	counters, earlier, seeds, places, tape        uint64
	stride, first, lineCount, count               int64
	from, to, part                                int64
	rounds, carefulTries                          int32
	parts                                         step.Parts
	curve                                         step.Curve
}

type counters struct {
	running                uint64
	_                      [4]uint64 // taken and parked, which only the kernels read
	seeds, ended, slotsSum uint64
}

const (
	// mostRounds is the longest pass.
	mostRounds = 334
	// A line that is stuck gets careful steps, from the least in the first passes up to the most.
	leastCarefulTries, mostCarefulTries = 4, 128
	// keyBits bounds the bins of the sort. More gained nothing on an H100.
	keyBits = 18
	// These are constants of the kernels that scan the bins.
	binsPerThread, binsPerRegion = 8, 1024
	regions                      = 1 << keyBits / binsPerRegion
	// passesPerPoll is the number of passes that are launched before the host waits to see what is left.
	passesPerPoll = 4
	countersBytes = int64(unsafe.Sizeof(counters{}))
)

// A runner takes parts of one batch through their passes.
type runner struct {
	*Engine
	job      *step.Job
	batch    engine.Batch
	module   cuda.Module
	jobWords []uint64
	pass     pass
	// counters is the address of passesPerPoll of them.
	counters uint64
}

// prepare brings the job and the batch's seeds to the device.
func (e *Engine) prepare(job *step.Job, batch engine.Batch) (*runner, error) {
	start := time.Now()
	module, err := e.owner.Module(job)
	e.meters.Start.Since(start)
	if err != nil {
		return nil, err
	}
	defer e.meters.Upload.Since(time.Now())
	r := &runner{Engine: e, job: job, batch: batch, module: module, jobWords: mirror(e, forKernels(*job), false)}
	if r.pass.parts = job.PartsOf(1); job.Direction == flow.Backward {
		r.pass.parts = job.PartsOf(-1)
	}
	lines := int64(batch.Len(job))
	if !job.Uses(step.Uncached) {
		r.pass.curve = engine.CurveFor(job, min(bits.Len64(uint64(lines)), keyBits))
	}
	bins := int64(max(r.pass.curve.Keys(), binsPerThread))
	for _, need := range []struct {
		pointer *uint64
		name    string
		bytes   int64
	}{
		{&r.pass.lines, "lines", lines * lineBytes},
		{&r.pass.payloads, "payloads", max(lines*PayloadBytes(job), 8)},
		{&r.pass.queue, "queue", 4 * lines},
		{&r.pass.next, "next", 4 * lines},
		{&r.pass.tickets, "tickets", 8 * lines},
		{&r.pass.parked, "parked", 4 * lines},
		{&r.pass.bins, "bins", 4 * bins},
		{&r.pass.starts, "starts", 4 * bins},
		{&r.pass.regions, "regions", 8 * regions},
		{&r.pass.regionStarts, "region starts", 4 * regions},
		{&r.counters, "counters", passesPerPoll * countersBytes},
	} {
		*need.pointer = uint64(e.buffer(need.name, need.bytes))
	}
	if e.err != nil {
		return nil, e.err
	}
	e.work.Zero(cuda.Pointer(r.pass.bins), 4*bins)
	e.work.Zero(cuda.Pointer(r.pass.regions), 8*regions)
	if batch.Seeds != nil {
		return r, r.uploadSeeds()
	}
	return r, e.work.Wait()
}

// uploadSeeds sends the sources, and has the GPU sum their counts for itself.
func (r *runner) uploadSeeds() error {
	seeds := *r.batch.Seeds
	if seeds.Located != nil && r.batch.Row == nil {
		seeds.Points = nil
	}
	last := seeds.Sources[len(seeds.Sources)-1]
	seeds.Sources = slices.Clone(seeds.Sources)
	for i := range seeds.Sources {
		seeds.Sources[i].First = 0
	}
	r.pass.seeds = r.upload("seeds", hostmem.Bytes(mirror(r.Engine, &seeds, true)))
	if r.err != nil {
		return r.err
	}
	r.clearCounters()
	r.launchSupport("sum_counts", 1)
	report, err := r.readCounters()
	if want := last.First + last.Count; err == nil && report.seeds != uint64(want) {
		return fmt.Errorf("the %s counts %d seeds, and the host %d", r.device.Name(), report.seeds, want)
	}
	return err
}

func (r *runner) passWords() []uint64 {
	return hostmem.View[uint64](hostmem.Bytes([]pass{r.pass}))
}

func (r *runner) launch(stream cuda.Stream, kernel string, threads int64) {
	stream.Launch(r.module, kernel, int(threads), append(r.passWords(), r.jobWords...))
}

func (r *runner) launchSupport(kernel string, threads int64) {
	r.work.Launch(r.owner.support, kernel, int(threads), r.passWords())
}

// readCounters waits for all work so far, and returns the counters of the last pass.
func (r *runner) readCounters() (counters, error) {
	memory, err := r.report.grow(r.device, countersBytes)
	if err != nil {
		return counters{}, err
	}
	r.work.Down(memory, cuda.Pointer(r.pass.counters))
	if err := r.work.Wait(); err != nil {
		return counters{}, err
	}
	return hostmem.View[counters](memory)[0], nil
}

// clearCounters readies the counters of the passes up to the next poll.
func (r *runner) clearCounters() {
	r.pass.counters, r.pass.earlier = r.counters, 0
	r.work.Zero(cuda.Pointer(r.counters), passesPerPoll*countersBytes)
}

// load brings lines that resume to the device, and clears the payloads of new ones.
func (r *runner) load(from, to int) error {
	if r.batch.Seeds != nil {
		if bytes := int64(to-from) * PayloadBytes(r.job); bytes > 0 {
			r.work.Zero(cuda.Pointer(r.pass.payloads), bytes)
		}
		return nil
	}
	defer r.meters.Upload.Since(time.Now())
	if r.upload("lines", hostmem.Bytes(r.batch.Lines[from:to])); r.job.Uses(step.Payloads) {
		r.upload("payloads", hostmem.Bytes(r.batch.Payloads[from:to]))
	}
	return cmp.Or(r.err, r.work.Wait())
}

// run traces the batch's lines from one number up to another, and returns the sum of the slots in which they end.
func (r *runner) run(ctx context.Context, from, to int) (uint64, error) {
	if err := r.load(from, to); err != nil {
		return 0, err
	}
	defer r.meters.Trace.Since(time.Now())
	lines := int64(to - from)
	r.pass.first, r.pass.lineCount, r.pass.count, r.pass.carefulTries = int64(from), lines, lines, leastCarefulTries
	var report counters
	for begun := false; r.pass.count > 0; begun = true {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		r.launchPasses(begun)
		var err error
		if report, err = r.readCounters(); err != nil {
			return 0, err
		}
		if report.running > uint64(r.pass.count) {
			return 0, fmt.Errorf("the %s has %d lines running of %d", r.device.Name(), report.running, r.pass.count)
		}
		r.meters.Sort.Add(r.work.Timed())
		r.meters.Finished.Add(r.pass.count - int64(report.running))
		r.pass.count, r.pass.carefulTries = int64(report.running), min(2*r.pass.carefulTries, mostCarefulTries)
	}
	if report.ended != uint64(lines) {
		return 0, fmt.Errorf("the %s has ended %d lines of %d", r.device.Name(), report.ended, lines)
	}
	return report.slotsSum, nil
}

// launchPasses launches some passes, of which the very first begins the lines.
// If no line runs after them, all are counted.
func (r *runner) launchPasses(begun bool) {
	r.clearCounters()
	r.pass.rounds = r.rounds()
	for i := range passesPerPoll {
		if i > 0 {
			r.pass.counters, r.pass.earlier = r.pass.counters+uint64(countersBytes), r.pass.counters
		}
		if i == 0 && !begun {
			r.launch(r.work, "begin", r.pass.count)
		} else {
			r.launchSteps()
		}
		// The lines that still run are queued in order of place, by the tickets that they drew.
		r.work.StartTimer()
		r.launchSupport("scan_bins", int64(max(r.pass.curve.Keys()/binsPerThread, 1)))
		r.launchSupport("scan_regions", regions/binsPerThread)
		r.launchSupport("scatter", r.pass.count)
		r.work.StopTimer()
		r.pass.queue, r.pass.next = r.pass.next, r.pass.queue
	}
	r.launch(r.work, "tally", min(max(r.pass.lineCount, int64(len(r.job.Density.Sums))), r.wave()))
}

// wave returns about the number of threads that the card runs at once.
func (r *runner) wave() int64 { return 1024 * int64(r.device.Processors()) }

// launchSteps gives the queued lines their steps. A kernel leaves the card half idle while its last blocks end,
// so half a wave of lines goes on the side stream, and the careful steps of all others fill that time.
func (r *runner) launchSteps() {
	part := func(stream cuda.Stream, number, from, to int64) {
		r.pass.part, r.pass.from, r.pass.to = number, from, to
		r.launch(stream, "common_steps", min(to-from, r.inFlight()))
		r.launch(stream, "careful_steps", min(to-from, r.wave()))
	}
	if r.pass.count < 2*r.wave() {
		part(r.work, 0, 0, r.pass.count)
		return
	}
	r.side.Follow(r.work)
	part(r.work, 0, r.wave()/2, r.pass.count)
	part(r.side, 1, 0, r.wave()/2)
	r.work.Follow(r.side)
}

// inFlight returns the most lines that run at once. Where they lie far apart, their cells must still fit the L2 cache.
func (r *runner) inFlight() int64 {
	axes := &r.job.Axes
	if nodes := int64(axes[0].Nodes) * int64(axes[1].Nodes) * int64(axes[2].Nodes); nodes > 64*r.pass.lineCount {
		return r.wave() / 2
	}
	return r.pass.count
}

// rounds returns the length of a pass. A long one leaves the lanes of finished lines idle, and a short one spends more
// on its start and its tail.
func (r *runner) rounds() int32 {
	job := r.job
	if job.Uses(step.Uncached) {
		return 1 << 12 // the baselines run a seed to its end in one launch
	}
	if r.pass.count <= r.wave()/2 {
		return mostRounds // the card has lanes to spare
	}
	rounds := min(max(job.Axes[0].Nodes, job.Axes[1].Nodes, job.Axes[2].Nodes, 160), mostRounds)
	switch {
	case job.Uses(step.Staggered):
		rounds = rounds * 7 / 16 // a ninth faster on an H100 at 256³
	case job.Uses(step.Adaptive):
		rounds /= 3 // its steps are about a cell, and a round covers half of one
	case job.Uses(step.Diffuses):
		rounds = mostRounds // a round is a single step
	}
	if job.Uses(step.StopsAtMeshes) {
		rounds /= 2 // near a triangle a line loses the rest of its pass
	}
	return int32(rounds)
}
