package step

// A Control sets the size of Controlled steps.
type Control struct {
	// Tolerance is in cells. MinSize and MaxSize bound a line's Size.
	Tolerance, MinSize, MaxSize float32
	// Cells is the part of a cell that LocalSteps take. Unless it is 0, it also bounds an Adaptive step.
	Cells float32
}

// A Verdict says whether a trial stands, and the size of the next.
type Verdict struct {
	Next     float32
	Accepted bool
	// Lost says that the step moved less than its own error, as happens round a sink.
	Lost bool
}

const (
	// leastGain is how many times its error a step must move, where lines stagnate. Otherwise steps grow round a sink
	// until they are unstable, and the line hovers there for ever.
	leastGain = 32
	// A trial shorter than settledMove cells that still has settledError of it as its error is at a zero of the field.
	settledMove, settledError = 0x1p-20, 0x1p-10
	// A line ends at a fold once it cannot take a step of nearFold cells.
	nearFold = 0x1p-6
	// sizeSlack is the factor within which a size has reached a bound.
	sizeSlack = 1.001
	// longestNearSurface bounds a step near triangles, in cells.
	// Only its chord is tested, and a long step bulges far from that.
	longestNearSurface = 0.25
)

// SettledMove returns the move, in cells, above which no Adaptive line has settled.
func (job *Job) SettledMove() float32 {
	return greater(float32(job.Control.Tolerance*(leastGain+1)), 2*settledMove)
}

// judge applies the step control to a trial.
func (job *Job) judge(line *Line, plan Plan, trial *Trial) Verdict {
	if !job.Uses(Adaptive) {
		return job.judgeLocal(line, plan, trial)
	}
	control, move, errors := &job.Control, trial.Cells, trial.Error
	size, worst, tolerance := abs32(plan.Size), errors.largest(), control.Tolerance
	if job.Limits.Stagnates && !job.Uses(UnitSamples) {
		tolerance = lesser(float32(move.largest()*(1.0/leastGain)), tolerance)
	}
	// Dividing a float's bits by 5 takes its fifth root to within 6%, which is all that step control needs.
	root := fromBits(uint32(oneBits + (int32(toBits(tolerance))-int32(toBits(worst)))/5))
	factor := clamp(float32(root*0.9), 0.2, 5)
	verdict := Verdict{Accepted: worst <= tolerance, Lost: move.largest() < worst}
	if control.Cells != 0 {
		cells := sqrt32(move.dot(move))
		factor = lesser(float32(0.95*control.Cells)/cells, factor)
		verdict.Accepted = verdict.Accepted && cells <= control.Cells
	}
	verdict.Accepted = verdict.Accepted || size <= float32(control.MinSize*sizeSlack)
	verdict.Next = float32(clamp(float32(size*factor), control.MinSize, control.MaxSize) * line.sign())
	if verdict.Accepted && plan.Fitted {
		verdict.Next = line.Size
	}
	return verdict
}

// judgeCarefully is judge for any job, with the rules that no common step meets.
func (job *Job) judgeCarefully(line *Line, plan Plan, trial *Trial) Verdict {
	at := &line.State.At
	cells := job.inCells(at, trial.Move)
	verdict := Verdict{Next: line.Size, Accepted: true, Lost: cells.largest() < StagnantMove}
	if !job.Uses(Controlled) {
		return verdict
	}
	creeps := verdict.Lost && (job.Uses(LocalSteps) || abs32(plan.Size) >= job.Control.MaxSize)
	verdict = job.judge(line, plan, trial)
	if verdict.Lost = verdict.Lost || creeps; !job.Uses(Adaptive) {
		return verdict
	}
	if job.Limits.Stagnates && !job.Uses(UnitSamples) && settled(cells.largest(), trial.Error.largest()) {
		verdict.Accepted, verdict.Lost = true, true
	}
	if job.Uses(StopsAtMeshes) && job.nearSurface(at, trial.Move) != 0 {
		job.keepShort(line, abs32(plan.Size), trial.Cells.largest(), &verdict)
	}
	return verdict
}

func settled(move, worst float32) bool {
	return greater(move, worst) < settledMove && worst > float32(move*settledError)
}

// keepShort applies longestNearSurface to the verdict on a trial of this size that moves so many cells.
func (job *Job) keepShort(line *Line, size, cells float32, verdict *Verdict) {
	most := greater(float32(size*(0.95*longestNearSurface))/cells, job.Control.MinSize)
	verdict.Next = float32(lesser(most, abs32(verdict.Next)) * line.sign())
	if cells > longestNearSurface && size > float32(job.Control.MinSize*sizeSlack) {
		verdict.Accepted = false
	}
}

// shrinks halves the line's Size after an Adaptive trial of this size needed a missing node, and reports whether
// it did. So a line comes as near to them as its first step would, and to within half a cell. A fold may lie beside
// its way only, and is approached more closely.
func (job *Job) shrinks(line *Line, size float32, velocity Vector, folded bool) bool {
	cells := pick(folded, nearFold, 0.5)
	least := greater(job.Control.MinSize, lesser(cells/job.inCells(&line.State.At, velocity).largest(), 1))
	if !(abs32(size) > float32(least*sizeSlack)) {
		return false
	}
	line.Size = float32(greater(float32(abs32(size)*0.5), least) * line.sign())
	return true
}
