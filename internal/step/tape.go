package step

import "github.com/flowtrace/flowtrace/flow"

// A Tape takes the points of lines: in the world for KeepsPoints, and as marks for KeepsMarks.
// Lines are traced once to count their points, and again onto a tape with exactly that much room.
type Tape struct {
	Points []Vector
	Marks  []Mark
}

// Slot returns the number of the kept point that a line is at, or on its way to, after so many steps.
func (job *Job) Slot(steps int32) int64 {
	if job.Every == 1 {
		return int64(steps)
	}
	return int64((uint32(steps) + uint32(job.Every) - 1) / uint32(job.Every))
}

// Due reports whether the point after so many steps is kept, even if the line does not end there.
func (job *Job) Due(steps int32) bool { return job.Every == 1 || steps%job.Every == 0 }

// Writes reports whether the line's present point is its own to keep. Of two halves, the forward one keeps the seed.
func (job *Job) Writes(line *Line) bool {
	return line.Share >= 0 || line.Steps > 0 || job.Direction != flow.Both
}

// Keep writes the line's present point into its slot, where a later one may replace it.
// The seed's slot is at place, and the others follow it, or precede it on the way backward.
func (job *Job) Keep(line *Line, tape *Tape, place int64) {
	if !job.Writes(line) {
		return
	}
	if line.Share >= 0 {
		place += job.Slot(line.Steps)
	} else {
		place -= job.Slot(line.Steps)
	}
	if job.Uses(KeepsPoints) {
		point := job.World(&line.Mark)
		tape.Points[place] = Vector{float32(point[0]), float32(point[1]), float32(point[2])}
	} else {
		tape.Marks[place] = job.MarkOf(line)
	}
}

// MarkOf returns the line's mark, with its t. It keeps the stop only where the field is not to be sampled:
// outside, in a solid, and where the line is Waiting, since that point will be kept again.
func (job *Job) MarkOf(line *Line) Mark {
	mark := Mark{At: line.Mark.At, Turns: line.Mark.Turns, T: job.TimeOf(line), Length: line.Mark.Length, Clock: line.Mark.Clock}
	if line.Mark.Stop == flow.StopOutside || line.Mark.Stop == InsideSolid || line.Mark.Stop == Waiting {
		mark.Stop = line.Mark.Stop
	}
	return mark
}

// Sprint makes up to tries common tries at a running line, and keeps its points. It returns the number of tries left,
// which is above 0 if the line needs a careful step.
func (job *Job) Sprint(line *Line, tape *Tape, place int64, tries int32) int32 {
	var s Sampler
	s.Forget()
	for ; tries > 0; tries-- {
		if !job.CommonStep(line, &s) {
			return tries
		}
		if job.Uses(Keeps) && job.Due(line.Steps) {
			job.Keep(line, tape, place)
		}
	}
	return tries
}

// Stride makes one careful try at a running line, and keeps its point.
func (job *Job) Stride(line *Line, tape *Tape, place int64) {
	job.CarefulStep(line)
	if job.Uses(Keeps) {
		job.Keep(line, tape, place)
	}
}
