package gpu

import (
	"context"
	"fmt"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// pass and counters have twins in kernels/pass.cuh, which says what their fields mean.
type pass struct {
	lines, queue, next, tickets, parked    uint64
	bins, starts, regions, regionStarts    uint64
	counters, earlier, seeds, places, tape uint64
	stride, first, lineCount, count        int64
	rounds, carefulTries                   int32
	curve                                  step.Curve
}

type counters struct {
	running                uint64
	_                      uint64 // parked, which only the kernels read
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

// A runner takes parts of one batch through their passes, on one track.
type runner struct {
	*Engine
	*track
	job      *step.Job
	module   cuda.Module
	jobWords []uint64
	pass     pass
	// lines is the address of all the batch's, and counters that of passesPerPoll of them.
	lines, counters uint64
}

func (r *runner) lineAt(number int) cuda.Pointer {
	return cuda.Pointer(r.lines + uint64(int64(number)*lineBytes))
}

func (r *runner) passWords() []uint64 {
	return hostmem.View[uint64](hostmem.Bytes([]pass{r.pass}))
}

func (r *runner) launch(kernel string, threads int64) {
	r.stream.Launch(r.module, kernel, int(threads), append(r.passWords(), r.jobWords...))
}

func (r *runner) launchSupport(kernel string, threads int64) {
	r.stream.Launch(r.owner.support, kernel, int(threads), r.passWords())
}

// readCounters waits for all work so far, and returns the counters of the last pass.
func (r *runner) readCounters() (counters, error) {
	memory, err := r.report.grow(r.device, countersBytes)
	if err != nil {
		return counters{}, err
	}
	r.stream.Down(memory, cuda.Pointer(r.pass.counters))
	if err := r.stream.Wait(); err != nil {
		return counters{}, err
	}
	return hostmem.View[counters](memory)[0], nil
}

// clearCounters readies the counters of the passes up to the next poll.
func (r *runner) clearCounters() {
	r.pass.counters, r.pass.earlier = r.counters, 0
	r.stream.Zero(cuda.Pointer(r.counters), passesPerPoll*countersBytes)
}

// run traces the batch's lines from one number up to another, and returns the sum of the slots in which they end.
func (r *runner) run(ctx context.Context, from, to int) (uint64, error) {
	lines := int64(to - from)
	r.pass.lines, r.pass.first, r.pass.lineCount = uint64(r.lineAt(from)), int64(from), lines
	r.pass.count, r.pass.carefulTries = lines, leastCarefulTries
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
		r.meters.Sort.Add(r.stream.Timed())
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
			r.launch("begin", r.pass.count)
		} else {
			r.launch("common_steps", r.pass.count)
			r.launch("careful_steps", min(r.pass.count, r.wave()))
		}
		// The lines that still run are queued in order of place, by the tickets that they drew.
		r.stream.StartTimer()
		r.launchSupport("scan_bins", int64(max(r.pass.curve.Keys()/binsPerThread, 1)))
		r.launchSupport("scan_regions", regions/binsPerThread)
		r.launchSupport("scatter", r.pass.count)
		r.stream.StopTimer()
		r.pass.queue, r.pass.next = r.pass.next, r.pass.queue
	}
	r.launch("tally", min(r.pass.lineCount, r.wave()))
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
	if job.Uses(step.Adaptive) {
		rounds /= 3 // its steps are about a cell, and a round covers half of one
	}
	if job.Uses(step.StopsAtMeshes) {
		rounds /= 2 // near a triangle a line loses the rest of its pass
	}
	return int32(rounds)
}
