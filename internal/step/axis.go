package step

import "slices"

// The features of an axis are its x form, shifted left by the axis's number.
const (
	UnevenX Features = firstAxisFeature << iota
	UnevenY
	UnevenZ
	PeriodicX
	PeriodicY
	PeriodicZ

	Uneven   = UnevenX | UnevenY | UnevenZ
	Periodic = PeriodicX | PeriodicY | PeriodicZ
)

// An Axis is one axis of the grid, as stepping needs it.
type Axis struct {
	// Coords has the coordinate of every node, and Widths the width of every cell in grid units, if the axis is uneven.
	// Both include the cell that closes a periodic axis.
	Coords []float64
	Widths []float32
	// Origin is the coordinate of node 0, and Unit that of one grid unit. It is negative on a descending axis.
	Origin, Unit float64
	// Span is the period in grid units, or 0.
	Span float64
	// Weight is the length of a grid unit, relative to the other axes.
	Weight float64
	// Last is the number of the last cell, and Nodes the number of nodes that are used, which is 1 on a flat axis.
	// A periodic axis leaves out a last node that repeats the first, so Volume.Dims may be greater.
	Last, Nodes float32
	// Low and High bound the domain, as fractions of the first cell and of the last: 0 and 1, but for margins.
	Low, High float32
	// Before and After are how far the field goes on past the first node and the last, in fractions of their cells.
	// It does so up to a pole, where held components would whirl round it. In any other margin, values hold.
	Before, After float32
	// Seam is the fraction of the last cell past which a wrapped point belongs before the first node.
	Seam float32
}

// Width returns the width of a cell along an axis, in grid units.
func (job *Job) Width(a int, cell float32) float32 {
	if job.Uses(UnevenX << a) {
		return job.Axes[a].Widths[int32(cell)]
	}
	return 1
}

// WidestCell returns the width of the widest cell, in grid units.
func (job *Job) WidestCell() float32 {
	return max(job.WidestAlong(0), job.WidestAlong(1), job.WidestAlong(2))
}

// WidestAlong is WidestCell for one axis.
func (job *Job) WidestAlong(a int) float32 {
	if job.Axes[a].Widths == nil {
		return 1
	}
	return max(slices.Max(job.Axes[a].Widths), 1)
}

// inCells returns a move from a position in widths of its cell.
func (job *Job) inCells(at *Position, move Vector) Vector {
	for a := range 3 {
		if job.Uses(UnevenX<<a) && job.Uses(Staggered) { // whose steps ask several times
			move[a] = float32(move[a] * (1 / job.Width(a, at.Cell[a])))
		} else if job.Uses(UnevenX << a) {
			move[a] /= job.Width(a, at.Cell[a])
		}
	}
	return move
}

// fractions returns how far across its cell a position lies. See withinField for margins.
func (job *Job) fractions(at *Position) Vector {
	cells := job.inCells(at, at.Offset)
	return Vector{job.withinField(0, cells[0]), job.withinField(1, cells[1]), job.withinField(2, cells[2])}
}

// withinField clamps a fraction of a cell to where the field changes, and gives NaN its least value.
func (job *Job) withinField(a int, fraction float32) float32 {
	if axis := &job.Axes[a]; job.Uses(Polar | PolarCaps) {
		return clamp(fraction, 0-axis.Before, 1+axis.After)
	}
	return saturate(fraction)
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

func (axis *Axis) evenCoordinate(cell, offset float32) float64 {
	return axis.Origin + float64((float64(cell)+float64(offset))*axis.Unit)
}

// coordinate returns where a state lies along an axis, in the grid's own coordinate.
func (job *Job) coordinate(state *State, a int) float64 { return job.coordinateOf(state, a, job.Wraps) }

// unwrapped is coordinate with every period that the line has gone round.
func (job *Job) unwrapped(state *State, a int) float64 { return job.coordinateOf(state, a, false) }

func (job *Job) coordinateOf(state *State, a int, wraps bool) float64 {
	axis, cell := &job.Axes[a], state.At.Cell[a]
	fraction, coordinate := float64(state.At.Offset[a]), axis.evenCoordinate(cell, state.At.Offset[a])
	if job.Uses(UnevenX << a) {
		fraction /= float64(job.Width(a, cell))
		start := axis.Coords[int32(cell)]
		coordinate = start + float64(fraction*(axis.Coords[int32(cell)+1]-start))
	}
	if job.Uses(PeriodicX << a) {
		turns := float64(state.Turns[a])
		if wraps {
			turns = float64(pick(cell == axis.Last && fraction > float64(axis.Seam), -1, 0))
		}
		coordinate += float64(float64(turns*axis.Span) * axis.Unit)
	}
	return coordinate
}
