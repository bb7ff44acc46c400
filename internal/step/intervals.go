package step

// With CutsAtIntervals, steps are fitted to the multiples of Job.Interval from a line's start, as they are to
// snapshots. Those are a section in time: Line.Crossings counts them, and Line.Side says whether it stands on one.

// multiple returns the t at which a line has gone for so many intervals.
func (job *Job) multiple(line *Line, count int32) float64 {
	return job.Release(&line.State) + float64(float64(float64(count)*job.Interval)*line.Sign())
}

// reachTime gives a line that has moved its new t.
func (job *Job) reachTime(line *Line, t float64) {
	if line.State.T = t; job.Uses(CutsAtIntervals) {
		line.Side = 0
		if t == job.multiple(line, line.Crossings+1) {
			line.Side, line.Crossings = atCrossing, line.Crossings+1
		}
	}
}
