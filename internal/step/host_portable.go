package step

// This file is Sprint once more, for the main job on processors that have no vector path.
// Go keeps arrays in memory and small structs in registers, so it runs several times as fast.

// Sprinter returns Sprint, or a faster function that gives this job the same bits.
func (job *Job) Sprinter() func(line *Line, tape *Tape, place int64, tries int32) int32 {
	if job.Uses(^(Factored | Normalizes | Keeps)) {
		return job.Sprint
	}
	return job.plainSprint
}

type triple struct{ x, y, z float32 }

func tripleOf(v *Vector) triple { return triple{v[0], v[1], v[2]} }

func (t triple) plus(u triple) triple  { return triple{t.x + u.x, t.y + u.y, t.z + u.z} }
func (t triple) minus(u triple) triple { return triple{t.x - u.x, t.y - u.y, t.z - u.z} }
func (t triple) largest() float32      { return greater(greater(abs32(t.x), abs32(t.y)), abs32(t.z)) }
func (t triple) square() float32       { return float32(t.x*t.x) + float32(t.y*t.y) + float32(t.z*t.z) }

func (t triple) times(s float32) triple {
	return triple{float32(t.x * s), float32(t.y * s), float32(t.z * s)}
}

func (t triple) scaled(diagonal *Matrix) triple {
	return triple{float32(diagonal[0][0] * t.x), float32(diagonal[1][1] * t.y), float32(diagonal[2][2] * t.z)}
}

func (t triple) inCell() bool { return max(toBits(t.x), toBits(t.y), toBits(t.z)) < oneBits }

func weighed(k1, k2, k3, k4 triple) triple {
	return triple{weigh(k1.x, k2.x, k3.x, k4.x), weigh(k1.y, k2.y, k3.y, k4.y), weigh(k1.z, k2.z, k3.z, k4.z)}
}

// A walker is a Sampler for an even grid that is held whole.
type walker struct {
	job *Job
	// cell is the line's, and shift the way from there to the cell whose edges along y these are.
	cell, shift  triple
	lower, rises [4]triple
}

// cellAt returns the cell that holds the point offset from the line's cell.
func (w *walker) cellAt(offset triple) triple {
	axes := &w.job.Axes
	return triple{
		clampCell(w.cell.x+floor32(offset.x), axes[0].Last), clampCell(w.cell.y+floor32(offset.y), axes[1].Last),
		clampCell(w.cell.z+floor32(offset.z), axes[2].Last),
	}
}

// enter fetches the cell that holds a point, and returns where in it the point lies.
func (w *walker) enter(offset triple) triple {
	axes, volume, cell := &w.job.Axes, &w.job.Volume, w.cellAt(offset)
	row := int(volume.Dims[0])
	plane := row * int(volume.Dims[1])
	nodes := volume.Layers[0][int(cell.z)*plane+int(cell.y)*row+int(cell.x):]
	x, y, z := min(int(axes[0].Nodes)-1, 1), min(int(axes[1].Nodes)-1, 1)*row, min(int(axes[2].Nodes)-1, 1)*plane
	for edge := range w.lower {
		at := edge%2*x + edge/2*z
		lower, upper := &nodes[at], &nodes[at+y]
		w.lower[edge], w.rises[edge] = triple{lower[0], lower[1], lower[2]}, triple{upper[0] - lower[0], upper[1] - lower[1], upper[2] - lower[2]}
	}
	w.shift = cell.minus(w.cell)
	share := offset.minus(w.shift)
	return triple{saturate(share.x), saturate(share.y), saturate(share.z)}
}

// heading is a Slope's Heading.
func (w *walker) heading(offset triple) triple {
	share := offset.minus(w.shift)
	if !share.inCell() {
		share = w.enter(offset)
	}
	low, high := w.lower[0].plus(w.rises[0].times(share.y)), w.lower[1].plus(w.rises[1].times(share.y))
	low = low.plus(w.lower[2].plus(w.rises[2].times(share.y)).minus(low).times(share.z))
	high = high.plus(w.lower[3].plus(w.rises[3].times(share.y)).minus(high).times(share.z))
	v := low.plus(high.minus(low).times(share.x))
	if !w.job.Uses(Normalizes) {
		return v
	}
	counted := v.scaled(&w.job.Metric)
	level := levellerOf(counted.largest())
	return v.times(level).times(1 / sqrt32(counted.times(level).square()))
}

func (axis *Axis) holds(share float32) bool { return share >= axis.Low && share <= axis.High }

func (job *Job) plainSprint(line *Line, tape *Tape, place int64, tries int32) int32 {
	at, scale := &line.Mark.At, &job.Scale
	w := walker{job: job, cell: tripleOf(&at.Cell), shift: triple{x: fromBits(nanBits)}}
	offset, half, sixth := tripleOf(&at.Offset), float32(line.Share*0.5), float32(line.Share*Sixth)
	for limit := job.CommonSteps(line); tries > 0 && line.Steps < limit; tries-- {
		h1 := w.heading(offset)
		h2 := w.heading(offset.plus(h1.scaled(scale).times(half)))
		h3 := w.heading(offset.plus(h2.scaled(scale).times(half)))
		h4 := w.heading(offset.plus(h3.scaled(scale).times(line.Share)))
		move := weighed(h1.scaled(scale), h2.scaled(scale), h3.scaled(scale), h4.scaled(scale)).times(sixth)
		cell := w.cellAt(offset.plus(move))
		moved := cell.minus(w.cell)
		offset = offset.plus(move).minus(moved)
		if !job.Axes[0].holds(offset.x) || !job.Axes[1].holds(offset.y) || !job.Axes[2].holds(offset.z) || move.largest() < job.Creep ||
			job.Uses(Normalizes) && weighed(h1, h2, h3, h4).times(Sixth).scaled(&job.Metric).square() < LeastHeading {
			break
		}
		w.cell, w.shift = cell, w.shift.minus(moved)
		at.Cell[0], at.Cell[1], at.Cell[2], at.Offset[0], at.Offset[1], at.Offset[2] = cell.x, cell.y, cell.z, offset.x, offset.y, offset.z
		if line.Steps++; job.Uses(Keeps) && job.Due(line.Steps) {
			job.Keep(line, tape, place)
		}
	}
	return tries
}
