package step

// A Plan is the size of a Timed step, and the t at which it ends.
type Plan struct {
	T float64
	// Share is 0 where the line has no time left within the window.
	Share float32
	// Lands says that the step was fitted to end on a snapshot or on the time limit.
	Lands bool
}

const (
	// stretch lets a step grow a little to land, where it would otherwise leave a sliver.
	stretch = 1 + 0x1p-12
	// timeSlack is the share of a step within which two times are the same.
	timeSlack = 0x1p-30
)

// deadline returns the t at which the line runs out of time.
func (job *Job) deadline(line *Line) float64 {
	if line.Share < 0 {
		return greater64(job.birth(line)-job.MaxTime, job.Series[0])
	}
	return lesser64(job.birth(line)+job.MaxTime, job.Series[1])
}

func (job *Job) birth(line *Line) float64 {
	if job.Uses(Unsteady) {
		return line.Mark.Clock
	}
	return 0
}

// Plan fits the line's next Timed step between its time and the next snapshot or its deadline.
func (job *Job) Plan(line *Line) Plan {
	t, sign, deadline := line.Mark.T, line.Sign(), job.deadline(line)
	barrier := lesser64(deadline, job.Window[1])
	if line.Share < 0 {
		barrier = greater64(deadline, job.Window[0])
	}
	whole := float64(float64(line.Share) * job.Step)
	room := float64((barrier - t) * sign)
	if t < job.Window[0] || t > job.Window[1] || room <= 0 || float64((deadline-t)*sign) <= float64(job.Step*timeSlack) {
		return Plan{T: t}
	}
	if room > float64(abs64(whole)*stretch) {
		return Plan{T: t + whole, Share: line.Share}
	}
	return Plan{T: barrier, Share: float32(float64(greater(float32(room/job.Step), leastNormal)) * sign), Lands: true}
}

// A Verdict says whether an Adaptive step stands, and how long the next try is.
type Verdict struct {
	Next     float32
	Accepted bool
	// Lost says that the step moved less than its own error, as happens round a sink.
	Lost bool
}

const (
	// leastGain is how many times its error a step must move, where lines stall. Otherwise steps grow round a sink
	// until they are unstable, and the line hovers there for ever.
	leastGain = 32
	// A try shorter than settledMove cells that still has settledError of it as its error is at a zero of the field.
	settledMove, settledError = 0x1p-20, 0x1p-10
)

// AdaptiveCreep returns the move, in cells, above which Judge knows only the Tolerance, and no line is settled.
func (job *Job) AdaptiveCreep() float32 {
	return greater(float32(job.Tolerance*(leastGain+1)), 2*settledMove)
}

func settled(move, errors Vector) bool {
	return greater(move.largest(), errors.largest()) < settledMove && errors.largest() > float32(move.largest()*settledError)
}

// Judge applies the step control to a trial's move and error, both in cells.
func (job *Job) Judge(line *Line, plan Plan, move, errors Vector) Verdict {
	size, worst, tolerance := abs32(plan.Share), errors.largest(), job.Tolerance
	if job.Stalls && !job.Uses(Normalizes) {
		tolerance = lesser(move.largest()/leastGain, tolerance)
	}
	// Dividing a float's bits by 5 takes its fifth root to within 6%, which is all that step control needs.
	root := fromBits(uint32(oneBits + (int32(toBits(tolerance))-int32(toBits(worst)))/5))
	factor := clamp(float32(root*0.9), 0.2, 5)
	verdict := Verdict{Accepted: worst <= tolerance, Lost: move.largest() < worst}
	if job.CellBound {
		cells := sqrt32(move.dot(move))
		factor = lesser(0.95/cells, factor)
		verdict.Accepted = verdict.Accepted && cells <= 1
	}
	verdict.Accepted = verdict.Accepted || size <= float32(job.LeastShare*1.001)
	verdict.Next = float32(clamp(float32(size*factor), job.LeastShare, job.MostShare) * float32(line.Sign()))
	if verdict.Accepted && plan.Lands {
		verdict.Next = line.Share
	}
	return verdict
}
