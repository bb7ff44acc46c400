package simd

import (
	"math"
	"math/bits"

	"github.com/flowtrace/flowtrace/internal/step"
)

// lowest returns the first lane of a set that is not empty. The remainder spares its callers their bounds checks.
func lowest(lanes laneSet) uint { return uint(bits.TrailingZeros64(lanes)) % blockLanes }

// load spreads lines[i] over lane i of the block, to begin its step afresh.
func (t *tracer) load(i uint) {
	b := t.block
	if b.setLine(i, &t.lines[i]); t.payload(i) != nil {
		b.setPayload(i, t.payload(i))
	}
	b.try.Size[i] = 0
	b.heldCell[0][i] = float32(math.NaN()) // after a try that was handed back, the corners may not be that cell's
	b.places[i] = t.work.Place(int(t.numbers[i]))
}

// unload brings lines[i] up to date with lane i of the block.
func (t *tracer) unload(i uint) {
	if t.block.getLine(i, &t.lines[i]); t.payload(i) != nil {
		t.block.getPayload(i, t.payload(i))
	}
}

func (t *tracer) payload(i uint) *step.Payload { return t.work.Payload(t.numbers[i]) }

// try makes one try for the lines in these lanes, and returns the lanes that it hands back as they were.
func (t *tracer) try(live laneSet) laneSet {
	b := t.block
	b.results, b.lost = results{}, 0
	t.perform(b, t.trying)
	if t.purse != nil {
		t.purse.collect(b)
	}
	if due := live & b.tryStepResult & b.dueResult; due != 0 {
		t.keep(due)
	}
	return live &^ b.tryStepResult
}

// keep is Job.Keep for some lanes.
func (t *tracer) keep(lanes laneSet) {
	b := t.block
	t.perform(b, t.recording)
	b.recorded = lanes & b.tryRecordResult &^ b.lost
	t.perform(b, t.putting)
	for lanes &^= b.recorded; lanes != 0; lanes &= lanes - 1 {
		i := lowest(lanes)
		t.unload(i)
		t.job.Keep(&t.lines[i], t.work.Tape, b.places[i])
	}
}

// settle deals with a lane that a try has handed back. If its cut needs another trial, the lane stays for that.
func (t *tracer) settle(i uint) {
	job, line := t.job, &t.lines[i]
	prefetchLine(address(t.work.Lines[t.numbers[i]:])) // it is probably about to end
	try := step.Try{Size: t.block.try.Size[i]}
	if t.block.getTry(i, &try); try.Size == 0 {
		t.unload(i)
	}
	if t.block.lost>>i&1 != 0 || !job.Exact(line, &try) {
		job.CarefulStep(line, t.payload(i))
	} else if size := t.cut(&t.cuts[i], line, t.payload(i), &try); size != 0 {
		t.block.try.Size[i] = size
		return
	}
	if job.Uses(step.Keeps) {
		job.Keep(line, t.work.Tape, t.block.places[i])
	}
	if line.State.Stop == step.Running {
		t.load(i)
	} else {
		t.retire(i)
	}
}

// cut is CarefulStep with a try's samples. It returns the size of the next trial, or 0 once the step is over.
func (t *tracer) cut(cut *step.Cut, line *step.Line, payload *step.Payload, try *step.Try) float32 {
	if try.Size == 0 {
		if t.job.Rests(line) {
			return 0
		}
		*cut = t.job.BeginCut(line, try)
	}
	if cut.Size == try.Trial.Size {
		before := *line
		if t.job.Continue(cut, line, payload, &try.Trial); cut.Done() {
			t.job.Conclude(cut, &before, line)
		}
	}
	if cut.Done() {
		return 0
	}
	if cut.Size == 0 {
		t.job.CarefulStep(line, payload) // no try can ask for that
	}
	return cut.Size
}
