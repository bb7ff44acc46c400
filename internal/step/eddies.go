package step

// The four cells round an edge of a Staggered grid may pass a line on to each other. Where the flow also converges,
// as at the sea's surface, it winds onto that edge in ever shorter steps, and time would stand still. So a line that
// is very near such an edge stays there, and moves only along it.

const (
	// nearEdge is the fraction of a cell within which a line is on an edge.
	nearEdge = 0x1p-10
	// A trial that leaves its cell within briefPart is worth a look.
	briefPart = 0x1p-8
)

// edgeSides returns 1 or -1 along each axis on which a position is at the last or the first face of its cell.
func (job *Job) edgeSides(at *Position) Vector {
	sides := job.inCells(at, at.Offset)
	for a := range 3 {
		sides[a] = pick(sides[a] < nearEdge, -1, pick(sides[a] > 1-nearEdge, 1, 0))
		sides[a] = pick(job.Staggering.Paces[a] == 0, 0, sides[a])
	}
	return sides
}

// mayCircle is the cheap test for circles.
func (job *Job) mayCircle(at *Position, trial *Trial) bool {
	may := false
	if job.Uses(Staggered) && rarely(trial.Exit.Part < briefPart) {
		sides := job.edgeSides(at)
		may = sides.dot(sides) >= 2
	}
	return may
}

// circles returns 1 along the two axes round whose edge a line would go after a trial, or else zero.
func (s *Sampler) circles(job *Job, line *Line, trial *Trial) Vector {
	sides, when := job.edgeSides(&line.State.At), job.firstStage(line).When
	for b := range 3 {
		out := trial.Exit.Sides
		var next Vector
		next[b] = pick(out[b] == 0, sides[b], 0)
		round := out.plus(next)
		if round = round.scaled(round); round.dot(round) == 2 && s.passesRound(job, line, out, next, when) {
			return round
		}
	}
	return Vector{}
}

// passesRound reports whether the flow leads out through one face, on through the next, and back through both.
func (s *Sampler) passesRound(job *Job, line *Line, out, next Vector, when float32) bool {
	landing := Landing{At: line.State.At}
	for range 3 {
		for a := range 3 {
			if out[a] != 0 && job.endsAt(a, landing.At.Cell[a], out[a] > 0) {
				return false
			}
			job.passFace(&landing, a, out[a], 0)
		}
		back := out.times(-1)
		out, next = next, back
		s.shift[0] = fromBits(nanBits)
		if s.reach(job, landing.At, true); !(float32(s.cellRates(job, when, true).dot(out)*line.sign()) > 0) {
			return false
		}
	}
	return true
}
