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

// mayCircle is the cheap test for hold.
func (job *Job) mayCircle(at *Position, trial *Trial) bool {
	may := false
	if job.Uses(Staggered) && rarely(trial.Exit.Part < briefPart) {
		sides := job.edgeSides(at)
		may = sides.dot(sides) >= 2
	}
	return may
}

// hold gives the sampler the two axes round whose edge a line would go after a trial, if there are such.
func (s *Sampler) hold(job *Job, line *Line, trial *Trial) {
	sides, out := job.edgeSides(&line.State.At), trial.Exit.Sides
	for b := range 3 {
		var next Vector
		next[b] = pick(out[b] == 0, sides[b], 0)
		if round := out.plus(next); round.dot(round) == 2 && s.held.largest() == 0 && s.absent == 0 {
			found := job.passesRound(*line, out, next)
			if s.absent = found.absent; found.passes {
				s.held = round.scaled(round)
			}
		}
	}
}

// A circuit says whether a line passes round an edge, unless a brick on its way is absent.
type circuit struct {
	passes bool
	absent int32
}

// passesRound follows the flow out through one face, on through the next, and back through both.
//
// cuda:noinline
func (job *Job) passesRound(line Line, out, next Vector) circuit {
	var s Sampler
	landing, when := Landing{At: line.State.At}, job.firstStage(&line).When
	for turn := 0; turn < 3; turn++ {
		for a := range 3 {
			if out[a] != 0 && job.endsAt(a, landing.At.Cell[a], out[a] > 0) {
				return circuit{}
			}
			job.passFace(&landing, a, out[a], 0)
		}
		back := out.times(-1)
		out, next = next, back
		s.Forget()
		if s.reach(job, landing.At, true); !(float32(s.cellRates(job, when, true).dot(out)*line.sign()) > 0) {
			return circuit{absent: s.absent}
		}
	}
	return circuit{passes: true}
}
