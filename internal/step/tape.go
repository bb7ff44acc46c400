package step

import "github.com/flowtrace/flowtrace/flow"

// A Tape takes the points of lines: in the world for KeepsPoints, and as states for KeepsStates.
// Lines are traced once to count their points, and again onto a tape with exactly that much room.
type Tape struct {
	Points []Vector
	States []State
}

// Slot returns the number of the kept point that a line is at, or on its way to, after so many steps.
func (job *Job) Slot(steps int32) int64 { return int64(job.slot(steps)) }

func (job *Job) slot(steps int32) int32 {
	if job.Every == 1 || steps == 0 {
		return steps
	}
	return (steps-1)/job.Every + 1
}

// Writes reports whether the line's present point is its own to keep. Of two halves, the forward one keeps the seed.
func (job *Job) Writes(line *Line) bool {
	return line.Size >= 0 || line.Steps > 0 || job.Direction != flow.Both
}

// Due reports whether the line keeps its present point, even if it does not end there.
func (job *Job) Due(line *Line) bool {
	return (job.Every == 1 || line.Steps%job.Every == 0) && job.Writes(line)
}

// An Entry is a line's point on its way to a tape.
type Entry struct {
	// Slot counts from the seed's, and is negative on the way backward.
	Slot int32
	// Point is set for KeepsPoints.
	Point Vector
}

// MakeEntry fills in the entry of the line's present point.
func (job *Job) MakeEntry(line *Line, entry *Entry) {
	if entry.Slot = job.slot(line.Steps); line.Size < 0 {
		entry.Slot = -entry.Slot
	}
	if job.Uses(KeepsPoints) {
		point := job.World(&line.State)
		for a := range 3 {
			entry.Point[a] = float32(point[a])
		}
	}
}

// Keep writes the line's present point into its slot, where a later one may replace it. The seed's slot is at place.
func (job *Job) Keep(line *Line, tape *Tape, place int64) {
	if job.Writes(line) {
		job.write(line, tape, place)
	}
}

// KeepIfDue is Keep for a line that goes on.
func (job *Job) KeepIfDue(line *Line, tape *Tape, place int64) {
	if job.Uses(Keeps) && job.Due(line) {
		job.write(line, tape, place)
	}
}

func (job *Job) write(line *Line, tape *Tape, place int64) {
	var entry Entry
	if job.MakeEntry(line, &entry); job.Uses(KeepsPoints) {
		tape.Points[place+int64(entry.Slot)] = entry.Point
	} else {
		job.CopyState(line, &tape.States[place+int64(entry.Slot)])
	}
}

// StateOf returns the line's state, with its t. It keeps the stop only where the field is not to be sampled:
// outside, in a solid, and where the line is Waiting, since that point will be kept again.
func (job *Job) StateOf(line *Line) State {
	var state State
	job.CopyState(line, &state)
	return state
}

// CopyState is StateOf, into a state's place.
func (job *Job) CopyState(line *Line, state *State) {
	*state = line.State
	state.T, state.Face, state.Surface = job.TimeOf(line), 0, 0
	if stop := line.State.Stop; stop != flow.StopOutside && stop != InsideSolid && stop != Waiting {
		state.Stop = Running
	}
}

// EndPoints stores where each line is in the world, as three float32.
func (job *Job) EndPoints(lines []Line, points []float32) {
	if job.Uses(AxisFeatures) || !job.worldIsCoordinates() {
		for i := range lines {
			for a, x := range job.World(&lines[i].State) {
				points[3*i+a] = float32(x)
			}
		}
		return
	}
	// This needs no arrays, which Go would keep in memory.
	for a := range job.Axes {
		for i := range lines {
			at := &lines[i].State.At
			points[3*i+a] = float32(job.Axes[a].evenCoordinate(at.Cell[a], at.Offset[a]))
		}
	}
}
