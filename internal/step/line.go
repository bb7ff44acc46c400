package step

import "github.com/flowtrace/flowtrace/flow"

// A Position is a cell, as whole numbers, and the way from its first node, in grid units.
type Position struct {
	Cell, Offset Vector
}

// What a line's Stop can be, beside the reasons for which it ends.
const (
	Running               = flow.NotTraced
	Waiting     flow.Stop = 100 // for its Brick, or for the snapshots around its time
	InsideSolid flow.Stop = 101 // reported as masked
)

// A State is what a line knows at one of its points.
type State struct {
	At Position
	// Turns counts the periods that the line has gone round.
	Turns [3]int32
	Stop  flow.Stop
	Face  flow.Face
	// Surface is the mesh on which the line ended, or the solid on which it began, plus 1.
	Surface uint16
	// T is only kept up with UnequalSteps, and once the line has ended. Job.TimeOf is always right.
	T       float64
	Carried Carried
}

// A Line is one seed on its way in one direction. It has no padding, so lines compare as bytes.
type Line struct {
	State State
	// Seed is where it began. A probe leaves its vector in Seed.Offset.
	Seed            Position
	Steps, MaxSteps int32
	// Size is the next step as a multiple of Job.Step: 1, or -1 on the way backward, unless steps are Adaptive.
	Size float32
	// Brick is the one for which the line is Waiting, plus 1.
	Brick int32
	// Crossings counts those of the job's Section, and Side says where the line is from it. See also intervals.go.
	Crossings int32
	Side      float32
	// Number is that of its seed in the whole job, if it Diffuses, and Weight what it Deposits.
	Number uint32
	Weight float32
}

// Sign returns 1 for a line that goes forward, and -1 for one that goes backward.
func (line *Line) Sign() float64 { return float64(line.sign()) }

func (line *Line) sign() float32 { return pick(line.Size < 0, -1, 1) }

// TimeOf returns the line's t.
func (job *Job) TimeOf(line *Line) float64 {
	if job.Uses(UnequalSteps) || line.State.Stop != Running && line.State.Stop != Waiting {
		return line.State.T
	}
	return job.countedTime(line, line.Steps)
}

// countedTime multiplies, since a sum of a million steps would drift. Adding 0 turns -0 into 0.
func (job *Job) countedTime(line *Line, steps int32) float64 {
	if job.outOfTime(steps) {
		return float64(line.Sign() * job.Limits.Time)
	}
	return float64(float64(line.Sign()*float64(steps))*job.Step) + 0
}

// landed returns a state that has been taken to a landing.
func (job *Job) landed(state State, landing *Landing) State {
	state.At = landing.At
	for a := range 3 {
		if job.Uses(PeriodicX << a) {
			state.Turns[a] += int32(landing.Turns[a])
		}
	}
	return state
}

// move takes the line along a trial, in all but its t.
func (job *Job) move(line *Line, trial *Trial, landing *Landing) {
	if job.Uses(CutsAtSection) {
		line.Side = job.Section.sideAfter(line, job.passage(line, trial.Move, landing))
	}
	line.State = job.landed(line.State, landing)
	if !job.hops(line, trial) {
		line.Steps++
	}
	for i := range carriedValues {
		if job.carries(i) {
			line.State.Carried[i] = job.carriedAfter(line, trial, i)
		}
	}
}
