package step

// nearSeed reports whether a move might close the line. It is far cheaper than closes.
func (job *Job) nearSeed(line *Line, move Vector) bool {
	near := true
	for a := range 3 {
		axis := &job.Axes[a]
		cells := abs32(line.State.At.Cell[a] - line.Seed.Cell[a])
		if job.Uses(PeriodicX << a) {
			cells = lesser(cells, (axis.Last+1)-cells)
		}
		near = both(near, cells <= axis.NearSeed)
	}
	return near || move.largest() > 1
}

// closes returns the part of a move at which it is nearest to the seed, if the seed lies ahead and the move
// comes within half its own length of it. That is above 1 if it ends short of the seed. Otherwise it returns 0.
func (job *Job) closes(line *Line, move Vector) float32 {
	toSeed := job.GridPoint(&line.Seed).minus(job.GridPoint(&line.State.At))
	var chord Point
	for a := range 3 {
		axis := &job.Axes[a]
		if job.Uses(PeriodicX << a) {
			toSeed[a] -= float64(floor64(toSeed[a]/axis.Span+0.5) * axis.Span)
		}
		toSeed[a], chord[a] = float64(toSeed[a]*axis.Weight), float64(float64(move[a])*axis.Weight)
	}
	ahead, square := toSeed.dot(chord), chord.dot(chord)
	if !(ahead > 0) {
		return 0
	}
	part := ahead / square
	miss := toSeed.plusTimes(chord, -lesser64(part, 1))
	if miss.dot(miss) > float64(square*0.25) {
		return 0
	}
	return float32(part)
}
