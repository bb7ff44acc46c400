package step

// nearSeed reports whether a move might close the line, as it can only from within one and a half moves of the seed.
// It is far cheaper than closes.
func (job *Job) nearSeed(line *Line, move Vector) bool {
	var weights, sizes Vector
	for a := range 3 {
		weights[a], sizes[a] = float32(job.Axes[a].Weight), abs32(move[a])
	}
	near, reach := true, float32(1.6*sizes.dot(weights))
	for a := range 3 {
		axis, at := &job.Axes[a], &line.State.At
		// slack is far more than float32 loses of a short way, across the seam or not.
		cells, slack := at.Cell[a]-line.Seed.Cell[a], 0x1p-12+float32(float32(axis.Span)*0x1p-20)
		if job.Uses(UnevenX << a) {
			slack = 1 // whole cells are counted, and each is at least a grid unit wide
		} else {
			cells += at.Offset[a] - line.Seed.Offset[a]
		}
		if cells = abs32(cells); job.Uses(PeriodicX << a) {
			cells = lesser(cells, (axis.Last+1)-cells)
		}
		near = both(near, float32((cells-slack)*weights[a]) <= reach)
	}
	return near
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
