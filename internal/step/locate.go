package step

// A Spot is a place along one axis.
type Spot struct {
	Cell, Offset, Width float32
	// Share is Offset over the cell's width. It lies in [0, 1], except before the first cell and past the last.
	Share float32
	// Moved is what the search took off the offset, or NaN if it rounded more than once. Turns is the number of periods.
	Moved, Turns float32
}

// farthestWrap bounds the offset along a periodic axis, so that cell numbers stay exact and searches end.
const farthestWrap = 1 << 20

// locate finds the cell that holds the point offset grid units from the start of cell.
func (job *Job) locate(a int, cell, offset float32) Spot {
	if job.Uses(PeriodicX<<a) && job.Uses(UnevenX<<a) && !(abs32(offset) >= 0) {
		offset = 0 // a NaN, from a missing node, would be clamped and then walk a million cells
	}
	if job.Uses(PeriodicX << a) {
		offset = clamp(offset, -farthestWrap, farthestWrap)
	}
	if job.Uses(UnevenX << a) {
		return job.walk(a, cell, offset)
	}
	last := job.Axes[a].Last
	var spot Spot
	spot.Cell = cell + floor32(offset)
	if !job.Uses(PeriodicX << a) {
		spot.Cell = clampCell(spot.Cell, last)
	}
	spot.Moved = spot.Cell - cell
	spot.Offset = offset - spot.Moved
	spot.Width, spot.Share = 1, spot.Offset
	if job.Uses(PeriodicX<<a) && (spot.Cell < 0 || spot.Cell > last) {
		spot.Turns = floor32(spot.Cell / (last + 1))
		spot.Cell = clampCell(spot.Cell-float32(spot.Turns*(last+1)), last)
	}
	return spot
}

// walk is locate on an uneven axis.
func (job *Job) walk(a int, cell, offset float32) Spot {
	axis := &job.Axes[a]
	wraps := job.Uses(PeriodicX << a)
	at, last := int32(cell), int32(axis.Last)
	width := axis.Widths[at]
	var spot Spot
	for offset >= width && (at < last || wraps) {
		offset -= width
		spot.Moved = firstMove(spot.Moved, width)
		at++
		if wraps && at > last {
			at = 0
			spot.Turns++
		}
		width = axis.Widths[at]
	}
	for offset < 0 && (at > 0 || wraps) {
		at--
		if wraps && at < 0 {
			at = last
			spot.Turns--
		}
		width = axis.Widths[at]
		offset += width
		spot.Moved = firstMove(spot.Moved, -width)
	}
	spot.Cell, spot.Offset, spot.Width, spot.Share = float32(at), offset, width, offset/width
	return spot
}

func firstMove(before, move float32) float32 {
	if before == 0 {
		return move
	}
	return fromBits(nanBits)
}

// Width returns the width of a cell along an axis, in grid units.
func (job *Job) Width(a int, cell float32) float32 {
	if job.Uses(UnevenX << a) {
		return job.Axes[a].Widths[int32(cell)]
	}
	return 1
}

// inCells returns a move from a position in widths of its cell.
func (job *Job) inCells(at *Position, move Vector) Vector {
	for a := range 3 {
		if job.Uses(UnevenX << a) {
			move[a] /= job.Width(a, at.Cell[a])
		}
	}
	return move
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
		spot := job.locate(a, from.Cell[a], from.Offset[a]+move[a])
		landing.At.Cell[a], landing.At.Offset[a] = spot.Cell, spot.Offset
		landing.Moved[a], landing.Turns[a] = spot.Moved, spot.Turns
		inside = both(inside, both(spot.Share >= job.Axes[a].Low, spot.Share <= job.Axes[a].High))
		// The clamp of a periodic axis would hide a NaN.
		inside = both(inside, !both(job.Uses(PeriodicX<<a), !(abs32(move[a]) < farthestWrap)))
	}
	landing.Inside = inside
	return landing
}

// landWithin is land for a move that passes a face by no more than rounding, and is put back onto it.
func (job *Job) landWithin(from *Position, move Vector) Landing {
	landing := job.land(from, move)
	for a := range 3 {
		width := job.Width(a, landing.At.Cell[a])
		share := landing.At.Offset[a] / width
		if share < job.Axes[a].Low {
			landing.At.Offset[a] = float32(job.Axes[a].Low * width)
		} else if share > job.Axes[a].High {
			landing.At.Offset[a] = float32(job.Axes[a].High * width)
		}
	}
	return landing
}

// GridPoint returns a position in grid units from node 0.
func (job *Job) GridPoint(at *Position) Point {
	var point Point
	for a := range 3 {
		start := float64(at.Cell[a])
		if job.Uses(UnevenX << a) {
			axis := &job.Axes[a]
			start = (axis.Coords[int32(at.Cell[a])] - axis.Origin) / axis.Unit
		}
		point[a] = start + float64(at.Offset[a])
	}
	return point
}

// World returns where a mark lies in the world.
func (job *Job) World(mark *Mark) Point {
	var coords Point
	for a := range 3 {
		axis := &job.Axes[a]
		cell, share := mark.At.Cell[a], float64(mark.At.Offset[a])
		if job.Uses(UnevenX << a) {
			share /= float64(job.Width(a, cell))
			start := axis.Coords[int32(cell)]
			coords[a] = start + float64(share*(axis.Coords[int32(cell)+1]-start))
		} else {
			coords[a] = axis.Origin + float64((float64(cell)+share)*axis.Unit)
		}
		if job.Uses(PeriodicX << a) {
			turns := float64(mark.Turns[a])
			if job.Wraps {
				turns = 0
				if cell == axis.Last && share > float64(axis.Seam) {
					turns = -1
				}
			}
			coords[a] += float64(float64(turns*axis.Span) * axis.Unit)
		}
	}
	return job.turn(coords)
}

// turn returns the point that has these coordinates along the grid's axes.
func (job *Job) turn(coords Point) Point {
	if !job.Uses(Turned) {
		return coords
	}
	return job.Offset.plusTimes(job.Directions[0], coords[0]).plusTimes(job.Directions[1], coords[1]).plusTimes(job.Directions[2], coords[2])
}

// Unturn is the inverse of turning: it returns the coordinates of a point along the grid's axes.
func (job *Job) Unturn(point Point) Point {
	if !job.Uses(Turned) {
		return point
	}
	from := point.minus(job.Offset)
	return Point{job.Inverse[0].dot(from), job.Inverse[1].dot(from), job.Inverse[2].dot(from)}
}
