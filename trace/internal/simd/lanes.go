package simd

import (
	"math"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/step"
)

func (v *vector) at(i uint) step.Vector { return step.Vector{v[0][i], v[1][i], v[2][i]} }

func (v *vector) set(i uint, to step.Vector) { v[0][i], v[1][i], v[2][i] = to[0], to[1], to[2] }

func (p *pose) position(i uint) step.Position {
	return step.Position{Cell: p.cell.at(i), Offset: p.offset.at(i)}
}

// copyTo sets the parts of a mark that a pose has.
func (p *pose) copyTo(mark *step.Mark, i uint) {
	for a := range 3 {
		mark.At.Cell[a], mark.At.Offset[a], mark.Turns[a] = p.cell[a][i], p.offset[a][i], p.turns[a][i]
	}
	mark.T, mark.Length, mark.Clock = p.t[i], p.length[i], p.clock[i]
}

// load spreads lines[i] over lane i of the block.
func (t *tracer) load(i uint) {
	job, b, line := t.job, t.block, &t.lines[i]
	mark := &line.Mark
	t.cutting &^= 1 << i
	b.heldCell[0][i] = float32(math.NaN()) // after a try that was handed back, the corners may not be that cell's
	b.now.cell.set(i, mark.At.Cell)
	b.now.offset.set(i, mark.At.Offset)
	for a, turns := range mark.Turns {
		b.now.turns[a][i] = turns
	}
	b.now.t[i], b.now.length[i], b.now.clock[i] = mark.T, mark.Length, mark.Clock
	b.share[i], b.size[i], b.steps[i], b.limit[i] = line.Share, line.Share, line.Steps, job.CommonSteps(line)
	if job.Uses(step.Closing) {
		b.seedCell.set(i, line.Seed.Cell)
		b.seedOffset.set(i, line.Seed.Offset)
	}
	if job.Uses(step.Timed) {
		b.deadline[i], b.barrier[i] = job.Barriers(line)
	}
	if job.Uses(step.Keeps) {
		slot := line.Steps/job.Every + 1
		// A product past the int32s turns negative, and is never due.
		b.due[i], b.ways[i] = slot*job.Every, int64(line.Sign())
		b.slots[i] = t.work.Place(int(t.numbers[i])) + b.ways[i]*int64(slot)
	}
}

// unload brings lines[i] up to date with lane i of the block.
func (t *tracer) unload(i uint) {
	line := &t.lines[i]
	t.block.now.copyTo(&line.Mark, i)
	line.Share, line.Steps = t.block.share[i], t.block.steps[i]
}

// keep is Job.Keep for lanes that have just moved to a point that is due.
func (t *tracer) keep(lanes laneSet) {
	job, b, every := t.job, t.block, t.job.Every
	if job.Uses(step.KeepsPoints) {
		t.world(b)
		t.keepPoints(b, lanes, address(t.work.Tape.Points), len(t.work.Tape.Points), every)
		return
	}
	for marks := t.work.Tape.Marks; lanes != 0; lanes &= lanes - 1 {
		i := lowest(lanes)
		mark := &marks[b.slots[i]]
		t.prefetchLine(b, address(marks)+uintptr(b.slots[i]+2*b.ways[i])*unsafe.Sizeof(*mark))
		b.now.copyTo(mark, i)
		mark.Stop, mark.Face, mark.Surface = 0, 0, 0
		if !job.Uses(step.Timed) {
			t.lines[i].Steps = b.steps[i]
			mark.T = job.TimeOf(&t.lines[i])
		}
		b.slots[i] += b.ways[i]
		b.due[i] += every
	}
}
