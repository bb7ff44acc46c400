package step

// A Location is a place along one axis.
type Location struct {
	Cell, Offset, Width float32
	// Fraction is Offset over the cell's width. It lies in [0, 1], except before the first cell and past the last.
	Fraction float32
	// Moved is what the search took off the offset, or NaN if it rounded more than once, or was not kept.
	Moved float32
	// Turns is the number of periods that it went round.
	Turns float32
}

// FarthestWrap bounds the offset along a periodic axis, so that cell numbers stay exact and searches end.
const FarthestWrap = 1 << 20

// locate finds the cell that holds the point offset grid units from the start of cell.
// Like other hot functions, it fills in its result: Go would copy one in larger pieces than it wrote, which stalls.
func (job *Job) locate(a int, cell, offset float32, found *Location) {
	*found = Location{}
	if job.Uses(PeriodicX<<a) && job.Uses(UnevenX<<a) && !(abs32(offset) >= 0) {
		offset = 0 // a NaN, from a missing node, would be clamped and then walk a million cells
	}
	if job.Uses(PeriodicX << a) {
		offset = clamp(offset, -FarthestWrap, FarthestWrap)
	}
	if job.Uses(UnevenX << a) {
		job.walk(a, cell, offset, found)
		return
	}
	last := job.Axes[a].Last
	found.Cell = cell + floor32(offset)
	if !job.Uses(PeriodicX << a) {
		found.Cell = clampCell(found.Cell, last)
	}
	found.Moved = found.Cell - cell
	found.Offset = offset - found.Moved
	found.Width, found.Fraction = 1, found.Offset
	if job.Uses(PeriodicX<<a) && (found.Cell < 0 || found.Cell > last) {
		found.Turns = floor32(found.Cell / (last + 1))
		found.Cell = clampCell(found.Cell-float32(found.Turns*(last+1)), last)
	}
}

// walk is locate on an uneven axis.
func (job *Job) walk(a int, cell, offset float32, found *Location) {
	axis := &job.Axes[a]
	wraps := job.Uses(PeriodicX << a)
	at, last := int32(cell), int32(axis.Last)
	width := axis.Widths[at]
	for offset >= width && (at < last || wraps) {
		offset -= width
		found.Moved = firstMove(found.Moved, width)
		at++
		if wraps && at > last {
			at = 0
			found.Turns++
		}
		width = axis.Widths[at]
	}
	for offset < 0 && (at > 0 || wraps) {
		at--
		if wraps && at < 0 {
			at = last
			found.Turns--
		}
		width = axis.Widths[at]
		offset += width
		found.Moved = firstMove(found.Moved, -width)
	}
	found.Cell, found.Offset, found.Width, found.Fraction = float32(at), offset, width, offset/width
}

func firstMove(before, move float32) float32 {
	if before == 0 {
		return move
	}
	return fromBits(nanBits)
}

// A Landing is where a move ends.
type Landing struct {
	At           Position
	Moved, Turns Vector
	// Inside is false past a face, and for NaN.
	Inside bool
}

func (job *Job) land(from *Position, move Vector) Landing {
	var landing Landing
	inside := true
	for a := range 3 {
		var found Location
		job.locate(a, from.Cell[a], from.Offset[a]+move[a], &found)
		landing.At.Cell[a], landing.At.Offset[a] = found.Cell, found.Offset
		landing.Moved[a], landing.Turns[a] = found.Moved, found.Turns
		inside = both(inside, both(found.Fraction >= job.Axes[a].Low, found.Fraction <= job.Axes[a].High))
		// The clamp of a periodic axis would hide a NaN.
		inside = both(inside, !both(job.Uses(PeriodicX<<a), !(abs32(move[a]) < FarthestWrap)))
	}
	landing.Inside = inside
	return landing
}

// landOf returns where a trial ends. On a Staggered grid it must have been cut at its Exit.
func (job *Job) landOf(from *Position, trial *Trial) Landing {
	if job.Uses(Staggered) {
		return job.landInCell(from, trial)
	}
	return job.land(from, trial.Move)
}

func (job *Job) crossesSeam(landing *Landing) bool {
	crosses := false
	for a := range 3 {
		crosses = crosses || job.Uses(PeriodicX<<a) && landing.Turns[a] != 0
	}
	return crosses
}

// landWithin is land for a move that passes a face by no more than rounding, and is put back onto it.
func (job *Job) landWithin(from *Position, move Vector) Landing {
	landing := job.land(from, move)
	for a := range 3 {
		width := job.Width(a, landing.At.Cell[a])
		fraction := landing.At.Offset[a] / width
		if fraction < job.Axes[a].Low {
			landing.At.Offset[a] = float32(job.Axes[a].Low * width)
		} else if fraction > job.Axes[a].High {
			landing.At.Offset[a] = float32(job.Axes[a].High * width)
		}
	}
	return landing
}
