package step

// nearSeed reports whether a move might close the line, as it can only from within one and a half moves of the seed.
// It is far cheaper than closes. On a Warped grid, both count in cells, and a line closes only where both say so.
func (job *Job) nearSeed(line *Line, move Vector) bool {
	var weights, reaches, sizes, cells Vector
	var slack float32
	for a := range 3 {
		axis, at := &job.Axes[a], &line.State.At
		weights[a], sizes[a], cells[a] = float32(axis.Weight), abs32(move[a]), at.Cell[a]-line.Seed.Cell[a]
		if job.Uses(Warped) {
			weights[a], sizes[a] = 1, sizes[a]/job.Width(a, at.Cell[a])
		}
		reaches[a] = float32(1.6 * weights[a])
		// This is far more than float32 loses of a short way, across the seam or not.
		slack += float32(weights[a] * (0x1p-12 + float32(float32(axis.Span)*0x1p-20)))
		if job.Uses(UnevenX << a) {
			cells[a] = abs32(cells[a])
		} else {
			cells[a] = abs32(cells[a] + (at.Offset[a] - line.Seed.Offset[a]))
		}
		if job.Uses(PeriodicX << a) {
			cells[a] = lesser(cells[a], (axis.Last+1)-cells[a])
		}
		if job.Uses(UnevenX << a) {
			cells[a]-- // those between the two are each at least a grid unit wide
		}
		cells[a] = float32(cells[a] * weights[a])
	}
	return greater(greater(cells[0], cells[1]), cells[2]) <= sizes.dot(reaches)+slack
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
		weight := axis.Weight
		if job.Uses(Warped) {
			weight = float64(job.cellWeight(&line.State.At, a))
		}
		toSeed[a], chord[a] = float64(toSeed[a]*weight), float64(float64(move[a])*weight)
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

// cellWeight returns the cells in a grid unit along an axis. Those round a Polar grid's axis vanish on it.
func (job *Job) cellWeight(at *Position, a int) float32 {
	weight := 1 / job.Width(a, at.Cell[a])
	if arms := &job.Geometry.Arms; a == 1 && job.Uses(Polar) {
		weight = float32(weight * lesser(job.polarFrameAt(at).radius/arms.LeastRadius, 1))
	} else if a == 2 && job.Uses(Spherical) {
		weight = float32(weight * lesser(job.polarFrameAt(at).sin/arms.LeastSine, 1))
	}
	return weight
}
