package simd

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/processor"
)

// Paths returns the vector paths that this processor has, with the fastest last.
func Paths() []string { return processor.Paths()[1:] }

// A try is step.Job.TryStep for the jobs that have all the fixed features, and may have those that are offered.
type try struct {
	offered, fixed step.Features
	write          func(*tracer)
}

// tryFor returns the first of the generated tries that suits a job, or nil.
func tryFor(job *step.Job) func(*tracer) {
	for _, try := range tries {
		if job.Features&^try.offered == try.fixed {
			return try.write
		}
	}
	return nil
}

// Suits reports whether Run can trace the job.
func Suits(job *step.Job) bool {
	if tryFor(job) == nil || job.Uses(step.Unsteady) && !(job.WhenStep() <= math.MaxFloat32) {
		return false
	}
	dims, held := job.Volume.Dims, heldNodes(job)
	if job.Uses(step.Diffuses) && held > math.MaxInt32/2 { // wallPass gathers by twice the index
		return false
	}
	return held >= int64(dims[0])*int64(dims[1])*int64(dims[2]) && held <= math.MaxUint32 &&
		int64(len(job.Geometry.Places.Nodes)) <= math.MaxUint32
}

// Run traces lines of the work on one of Paths until none is left, for a job that it Suits.
// It holds at most most lines at a time, so that a few are spread over all the goroutines that run it.
func Run(ctx context.Context, path string, work *Work, most int) error {
	t, err := newTracer(path, work)
	if err != nil {
		return err
	}
	if work.Job.Uses(step.Deposits) {
		t.purse = &purse{density: &work.Job.Density}
		defer t.purse.empty()
	}
	return t.run(ctx, min(max(most, 1), blockLanes))
}

// A tracer takes lines through one block. Those that are running fill its first lanes.
type tracer struct {
	vectorPath
	job   *step.Job
	work  *Work
	block *block

	layers [2]uintptr
	padded [3][]float32
	// trying makes a try, recording the records of the points that it reaches, and putting writes them.
	trying, recording, putting script
	// draft is the script that is being written, and stage counts the stages in it.
	draft script
	stage int
	// landed says that the script of a try has landed its step.
	landed bool

	// waiting has the lines that have been taken from the work, and have no lane yet.
	waiting []int32
	running uint
	// lines has what the block does not of each lane's line, and numbers its number in the work.
	lines   [blockLanes]step.Line
	numbers [blockLanes]int32
	// cuts has the step of each lane whose try asks for a size.
	cuts [blockLanes]step.Cut
	// purse is nil unless the job deposits.
	purse *purse
}

func newTracer(path string, work *Work) (*tracer, error) {
	job := work.Job
	if !slices.Contains(Paths(), path) || !Suits(job) {
		return nil, fmt.Errorf("the path %q cannot trace this job", path)
	}
	t := &tracer{vectorPath: *paths[path], job: job, work: work, block: new(block), padded: paddedWidths(job)}
	t.layers = [2]uintptr{address(job.Volume.Layers[0]), address(job.Volume.Layers[1])}
	b := t.block
	b.constants = constantsOf(job, &t.padded)
	b.prepare(job)
	if t.trying = t.script((*tracer).beginTry, tryFor(job)); job.Uses(step.Keeps) {
		b.planMoves(job, work.Tape)
		t.trying = append(t.trying, t.script((*tracer).due)...)
		t.recording = t.script((*tracer).beginRecord, (*tracer).signedSlot, (*tracer).tryRecord)
		t.putting = t.script((*tracer).putRecords)
	}
	for i := range blockLanes {
		// No node has the index -1, so every lane enters a cell at first.
		b.index[i], b.shapeIndex[i] = -1, -1
		b.nodeOffsets[i] = int32(uintptr(i%4)*unsafe.Sizeof(row{}) + uintptr(i/4)*nodeBytes)
		for a := range 3 {
			b.hops[a][i], b.widthsCell[a][i] = b.axes[a].hop, -1
		}
	}
	return t, nil
}

func (t *tracer) run(ctx context.Context, lanes int) error {
	for t.running < uint(lanes) && t.admit(t.running) {
		t.running++
	}
	for t.running > 0 && ctx.Err() == nil {
		t.block.lanes = uint32(t.running)
		// From the top down, so that the line which fills a gap has had its turn.
		for lanes := t.try(^laneSet(0) >> (blockLanes - t.running)); lanes != 0 && ctx.Err() == nil; {
			i := uint(bits.Len64(lanes) - 1)
			lanes &^= 1 << i
			t.settle(i)
		}
	}
	return ctx.Err()
}

// admit puts the next line of the work into a lane, and reports whether there was one.
func (t *tracer) admit(i uint) bool {
	if len(t.waiting) == 0 {
		if t.waiting = t.work.Take(); len(t.waiting) == 0 {
			return false
		}
	}
	t.numbers[i], t.waiting = t.waiting[0], t.waiting[1:]
	t.lines[i] = t.work.Lines[t.numbers[i]]
	if len(t.waiting) > 0 {
		prefetchLine(address(t.work.Lines[t.waiting[0]:]))
	}
	t.load(i)
	return true
}

// retire gives the lane of a line that has stopped to a new line, or else to the one from the top lane.
func (t *tracer) retire(i uint) {
	t.work.Lines[t.numbers[i]] = t.lines[i]
	if t.admit(i) {
		return
	}
	if t.running--; i < t.running {
		t.unload(t.running)
		t.lines[i], t.numbers[i] = t.lines[t.running], t.numbers[t.running]
		t.load(i)
	}
}
