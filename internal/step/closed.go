package step

import "github.com/flowtrace/flowtrace/flow"

// homeward reports whether a move might come near the seed. It is far cheaper than Closes.
func (job *Job) homeward(line *Line, move Vector) bool {
	if move.largest() > 1 {
		return true
	}
	for a := range 3 {
		axis := &job.Axes[a]
		cells := abs32(line.Mark.At.Cell[a] - line.Seed.Cell[a])
		if job.Uses(PeriodicX << a) {
			cells = lesser(cells, (axis.Last+1)-cells)
		}
		if cells > axis.Homing {
			return false
		}
	}
	return true
}

// Closes returns the part of a move at which it is nearest to the seed, if the seed lies ahead and the move
// comes within half its own length of it. That is above 1 if it ends short of the seed. Otherwise it returns 0.
func (job *Job) Closes(line *Line, move Vector) float32 {
	home := job.GridPoint(&line.Seed).minus(job.GridPoint(&line.Mark.At))
	var chord Point
	for a := range 3 {
		axis := &job.Axes[a]
		if job.Uses(PeriodicX << a) {
			home[a] -= float64(floor64(home[a]/axis.Span+0.5) * axis.Span)
		}
		home[a], chord[a] = float64(home[a]*axis.Weight), float64(float64(move[a])*axis.Weight)
	}
	ahead, square := home.dot(chord), chord.dot(chord)
	if !(ahead > 0) {
		return 0
	}
	part := ahead / square
	miss := home.plusTimes(chord, -lesser64(part, 1))
	if miss.dot(miss) > float64(square*0.25) {
		return 0
	}
	return float32(part)
}

// cutAtSeed cuts a trial where it comes back to the seed, unless the event at its end comes first. It returns the first event.
func (job *Job) cutAtSeed(line *Line, trial *Trial, event Event) Event {
	if job.Uses(Closing) {
		if part := job.Closes(line, trial.Move); part > 0 && (part < 1 || event.Stop == Running) {
			*trial = trial.part(lesser(part, 1))
			return Event{Stop: flow.StopClosed}
		}
	}
	return event
}
