package step

import "github.com/flowtrace/flowtrace/flow"

// A Position is a cell, as whole numbers, and the way from its first node, in grid units.
type Position struct {
	Cell, Offset Vector
}

// States of a line beside the reasons for which it ends.
const (
	Running               = flow.NotTraced
	Waiting     flow.Stop = 100 // for the brick that it Wants, or for the snapshots around its time
	InsideSolid flow.Stop = 101 // reported as masked
)

// A Mark is what a line knows at one of its points.
type Mark struct {
	At Position
	// Turns counts the periods that the line has gone round.
	Turns [3]int32
	Stop  flow.Stop
	Face  flow.Face
	// Surface is the mesh on which the line ended, or the solid on which it began, plus 1.
	Surface uint16
	// T is only kept up while steps are Timed, and once the line has ended. Job.TimeOf is always right.
	T float64
	// Length is never negative.
	Length float64
	// Clock is the travel time, if the job is Clocked, and otherwise the T at which the line began.
	Clock float64
}

// A Line is one seed on its way in one direction. It has no padding, so lines compare as bytes.
type Line struct {
	Mark Mark
	// Seed is where it began. A probe leaves its vector in Seed.Offset.
	Seed         Position
	Steps, Limit int32
	// Share is the next step as a multiple of Job.Step: 1, or -1 on the way backward, unless steps are Adaptive.
	Share float32
	// Wants is the brick for which the line is Waiting, plus 1.
	Wants int32
}

// Sign returns 1 for a line that goes forward, and -1 for one that goes backward.
func (line *Line) Sign() float64 {
	if line.Share < 0 {
		return -1
	}
	return 1
}

// TimeOf returns the line's t.
func (job *Job) TimeOf(line *Line) float64 {
	if job.Uses(Timed) || line.Mark.Stop != Running && line.Mark.Stop != Waiting {
		return line.Mark.T
	}
	return job.countedTime(line, line.Steps)
}

// countedTime multiplies, since a sum of a million steps would drift. Adding 0 turns -0 into 0.
func (job *Job) countedTime(line *Line, steps int32) float64 {
	if job.outOfTime(steps) {
		return float64(line.Sign() * job.MaxTime)
	}
	return float64(float64(line.Sign()*float64(steps))*job.Step) + 0
}

// Unlimited stands for no limit on time or length.
const Unlimited = 1e308

// outOfTime reports whether so many counted steps use up the time limit.
func (job *Job) outOfTime(steps int32) bool { return steps >= job.TimeSteps && job.MaxTime < Unlimited }
