package step

// nearSeed reports whether a move might close the line, as it can only from within one and a half moves of the seed.
// It is far cheaper than closes. On a Warped grid it counts in cells, and a line closes only where both say so.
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
		toSeed[a], chord[a] = float64(toSeed[a]*axis.Weight), float64(float64(move[a])*axis.Weight)
	}
	return nearestPart(toSeed, chord)
}

// closesInSpace is closes where grid units tell nothing of lengths.
//
// cuda:noinline
func (job *Job) closesInSpace(line Line, move Vector) float32 {
	seed, end, landing := line.State, line.State, job.landWithin(&line.State.At, move)
	seed.At, end.At = line.Seed, landing.At
	apart := job.GridPoint(&line.State.At).minus(job.GridPoint(&line.Seed))
	for a := range 3 {
		if job.Uses(PeriodicX << a) {
			seed.Turns[a] += int32(floor64(apart[a]/job.Axes[a].Span + 0.5))
			end.Turns[a] += int32(landing.Turns[a])
		}
	}
	from := job.inSpace(line.State)
	return nearestPart(job.inSpace(seed).minus(from), job.inSpace(end).minus(from))
}

func nearestPart(toSeed, chord Point) float32 {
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
