package step

// A Plan is the size of a line's next step, and the t at which it ends.
type Plan struct {
	T float64
	// Size is 0 where the line has no time left within the window.
	Size float32
	// Fitted says that the step was made to end at a time: a snapshot's, the limit, or that of a point or a kick.
	Fitted bool
	// Kick is the size for which the kick after the step stands, where those keep to a clock of their own.
	Kick float32
}

const (
	// stretch lets a step grow a little to fit, where it would otherwise leave a sliver.
	stretch = 1 + 0x1p-12
	// timeSlack is the part of a step within which two times are the same.
	timeSlack = 0x1p-30
)

// plan fits the line's next step between its time and the next snapshot or its deadline.
func (job *Job) plan(line *Line, size float32) Plan {
	if job.Uses(UnequalSteps) {
		return job.planUnequal(line, size)
	}
	plan := Plan{T: job.countedTime(line, line.Steps+1), Size: line.Size}
	if job.outOfTime(line.Steps + 1) {
		plan.Size = float32(job.Limits.LastSize * line.Size)
	}
	return plan
}

func (job *Job) planUnequal(line *Line, size float32) Plan {
	t, sign, deadline := line.State.T, line.Sign(), job.deadline(line)
	barrier := lesser64(deadline, job.Window[1])
	if line.Size < 0 {
		barrier = greater64(deadline, job.Window[0])
	}
	if job.Uses(CutsAtIntervals) {
		barrier = sooner(barrier, job.multiple(line, line.Crossings+1), sign)
	}
	if job.clocksKicks() {
		barrier = sooner(barrier, job.tick(line, 1), sign)
	}
	whole, room := float64(float64(size)*job.Step), float64((barrier-t)*sign)
	plan := Plan{T: t + whole, Size: size}
	if rarely(room <= float64(abs64(whole)*stretch)) {
		plan = Plan{T: barrier, Size: float32(greater(float32(room/job.Step), leastNormal) * line.sign()), Fitted: true}
		if job.clocksKicks() {
			plan.Kick = float32(abs64(barrier-job.lastKick(line)) / job.Step)
		}
	}
	if t < job.Window[0] || t > job.Window[1] || room <= 0 || job.pastDeadline(line) {
		plan.Size = 0
	}
	return plan
}

// sooner returns the time that comes first to a line of this sign.
func sooner(t, other, sign float64) float64 {
	if float64((t-other)*sign) > 0 {
		return other
	}
	return t
}

// timeAfter returns a line's t after a trial that may be shorter than was planned.
func (job *Job) timeAfter(line *Line, plan Plan, trial *Trial) float64 {
	if trial.Size == plan.Size {
		return plan.T
	}
	return line.State.T + float64(float64(trial.Size)*job.Step)
}

// deadline returns the t at which a line with UnequalSteps runs out of time.
func (job *Job) deadline(line *Line) float64 {
	release := job.Release(&line.State)
	if line.Size < 0 {
		return greater64(release-job.Limits.Time, job.Series[0])
	}
	return lesser64(release+job.Limits.Time, job.Series[1])
}

func (job *Job) pastDeadline(line *Line) bool {
	return float64((job.deadline(line)-line.State.T)*line.Sign()) <= float64(job.Step*timeSlack)
}

// outOfTime reports whether so many equal steps use up the time limit.
func (job *Job) outOfTime(steps int32) bool {
	return steps >= job.Limits.TimeSteps && job.Limits.Time < Unlimited
}
