package step

// With LocalSteps, RK4 takes a part of the cell that the line is in, judged by its first slope. That misjudges a field
// which changes much within the step: near one of its zeros, where the step would last for ever, or where cells are far
// thinner across the line than along it. So the line's Size caps the step, and follows how much its slopes differed.

const (
	// A trial stands up to mostExcess. The next aims at 1.
	mostExcess = 2
	// leastLocal keeps a Size from vanishing in a cell that has all but collapsed.
	leastLocal = 0x1p-80
)

// proposedSize returns the size of a line's next step, before it is fitted to a time.
func (job *Job) proposedSize(line *Line, try *Try) float32 {
	if job.Uses(LocalSteps) {
		return float32(greater(lesser(job.Control.Cells/try.Cells, abs32(line.Size)), leastLocal) * line.sign())
	}
	return line.Size
}

// excess returns how many times too much the slopes of a step differ. It grows as the square of the step.
// drift is the change from the first slope to the last, in cells.
func (f *Frame) excess(job *Job, slopes *[4]Vector, size float32, drift Vector) float32 {
	cells := job.Control.Cells
	excess := float32(drift.largest() * (1 / cells))
	if !job.Uses(UnitSamples) {
		// Where the field's gradient is k, the two middle slopes differ by (k × step / 2)² of their size.
		// What the rounding of places makes of them, as on a wall at rest, does not count.
		share := greater(float32(float32(cells*cells)*0.25), 0x1p-14)
		rounding := float32(placeRounding*pick(job.Uses(Curvilinear), f.cells.extent, 1)) / abs32(size)
		allowed := greater(float32(greater(slopes[0].largest(), slopes[1].largest())*share), rounding)
		excess = greater(slopes[2].minus(slopes[1]).largest()/allowed, excess)
	}
	return excess
}

func (job *Job) judgeLocal(line *Line, plan Plan, trial *Trial) Verdict {
	control, size := &job.Control, abs32(plan.Size)
	factor := inverseRoot(greater(lesser(trial.Excess, 64), 1.0/16))
	// The least step may have been stretched to fit a time, and would be again.
	verdict := Verdict{
		Accepted: either(trial.Excess <= mostExcess, size <= float32(control.MinSize*sizeSlack)),
		Next:     float32(clamp(float32(size*factor), control.MinSize, control.MaxSize) * line.sign()),
	}
	if verdict.Accepted && plan.Fitted {
		verdict.Next = line.Size
	}
	return verdict
}

// shrinksLocal halves the line's Size after a trial of this size had no answer so many cells away, unless that is
// as near as a step is meant to reach, and reports whether it did. A fold is approached more closely.
func (job *Job) shrinksLocal(line *Line, size, cells float32, folded bool) bool {
	if !(cells > pick(folded, nearFold, float32(job.Control.Cells*mostExcess))) || abs32(size) <= leastLocal {
		return false
	}
	line.Size = float32(size * 0.5)
	return true
}
