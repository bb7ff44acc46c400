package step

// The features of the sampler. A fast path of the CPU takes only jobs with those that its own sampler lists.
const (
	Paged     Features = firstSamplerFeature << iota // the volume is a cache of bricks
	Unsteady                                         // the field is linear in time between two layers
	UnitNodes                                        // nodes are normalized, so that a true vector needs their factors
	Uncached                                         // a baseline: every sample fetches its eight corners
	Filtered                                         // a baseline: the texture unit interpolates
	Staggered                                        // the nodes hold fluxes through the faces of cells
	Walls                                            // missing nodes are at rest
	Slip                                             // and the flow slides along them

	// TwoLayers are the features whose volume has a second layer.
	TwoLayers = Unsteady | CarriesIntegrals
	// NeedTrueVectors are the features that use more than the vector that lines follow.
	NeedTrueVectors = ratesNeedSpeed | eventsNeedSpeed | SampledColumns | Probing
)

// A Sampler gives the field at any place near a line. It holds the last cell that it sampled,
// since most samples fall in the same one. It serves one line. Forget makes it ready.
//
// A careful sample leaves out corners of weight zero, which may be missing, and cannot overflow.
// Any other has the same bits, or is not finite.
type Sampler struct {
	// The second layer is the later snapshot, the integrands, or with UnitNodes the first before it was normalized.
	// Only careful samples use the corners.
	corners [2]Corners
	layers  [2]Trilinear
	// cell is the cell that it holds, and width its size.
	// shift is the way there from the line's own cell, or NaN, and turns the periods on the way by which it entered.
	cell, width, shift, turns Vector
	// fraction is where the last sample lay in that cell.
	fraction Vector
	// absent is the first brick that was not there, plus 1.
	absent int32
	// missing says that a careful sample needed a missing node.
	missing bool

	// On a Staggered grid, flows has the cell of each layer, and the last sample lay at a position and had rates.
	flows [2]cellFlow
	at    Position
	rates Vector
	// held has 1 for the axes along which a careful step keeps its line on an edge.
	held Vector

	frame Frame
	// farthest is the most cells that a careful stage of this trial has lain from the line, with LocalSteps.
	farthest float32

	// For a payload, the last stage lay at offset, and gave reading. lastHeading is its heading in the frame.
	offset, lastHeading Vector
	reading             Reading
	// tube is that at the step's start, and firstChange has the rates there.
	tube        Tube
	firstChange Change
}

// Forget empties the sampler.
func (s *Sampler) Forget() {
	s.shift[0] = fromBits(nanBits)
	s.absent, s.missing = 0, false
	s.frame.Forget()
}

// visit moves the sampler to the point that lies offset from the start of the line's cell, clamped to the domain.
func (s *Sampler) visit(job *Job, from, offset Vector) {
	if job.Uses(Staggered) { // where it is only ever asked for the line's own cell
		if s.shift[0]+s.shift[1]+s.shift[2] != 0 {
			s.cell, s.shift = from, Vector{}
			s.load(job, from)
		}
	} else if job.Uses(Uncached) || !s.holds(job, offset) {
		s.enter(job, from, offset)
	}
}

// reach is visit for a position, or for a stage after one that it has reached in the same cell of a Staggered grid.
func (s *Sampler) reach(job *Job, at Position, anew bool) {
	if s.at = at; !job.Uses(Staggered) {
		s.visit(job, at.Cell, at.Offset)
	} else if anew {
		s.visit(job, at.Cell, Vector{})
		s.fitFlows(job, at.Cell)
	}
}

// holds is visit, if it reports that the point lies in the cell that is held.
func (s *Sampler) holds(job *Job, offset Vector) bool {
	s.fraction = offset.minus(s.shift)
	for a := range 3 {
		if job.Uses(UnevenX << a) {
			s.fraction[a] /= s.width[a]
		}
	}
	return max(toBits(s.fraction[0]), toBits(s.fraction[1]), toBits(s.fraction[2])) < oneBits
}

// enter is visit for any point.
func (s *Sampler) enter(job *Job, from, offset Vector) {
	for a := range 3 {
		var found Location
		job.locate(a, from[a], offset[a], &found)
		s.cell[a], s.width[a], s.shift[a], s.turns[a] = found.Cell, found.Width, found.Moved, found.Turns
		s.fraction[a] = job.withinField(a, found.Fraction)
	}
	s.load(job, from)
}

// Stand moves the sampler to a position, in its own cell even where rounding has put it on that cell's far side.
// It reports whether the cell's brick is there.
func (s *Sampler) Stand(job *Job, at *Position) bool {
	s.Forget()
	s.at, s.cell, s.fraction = *at, at.Cell, job.fractions(at)
	if s.load(job, at.Cell); job.Uses(Staggered) {
		s.fitFlows(job, at.Cell)
	}
	return s.absent == 0
}

// load fetches the sampler's cell for a line in the cell from. If its brick is absent, samples are NaN.
func (s *Sampler) load(job *Job, from Vector) {
	address := job.address(from, s.cell)
	if s.lacks(job, &address) {
		s.layers[0][0], s.corners[0][0][3] = unknown(), fromBits(nanBits)
		return
	}
	job.fetch(0, &address, &s.corners[0])
	if job.Uses(TwoLayers) {
		job.fetch(1, &address, &s.corners[1])
	}
	s.fit(job)
}

// lacks reports whether the brick of an address is absent, and notes the first that is.
func (s *Sampler) lacks(job *Job, address *Address) bool {
	lacks := job.Uses(Paged) && address.Slot < 0
	if lacks && s.absent == 0 {
		s.absent = address.Brick + 1
	}
	return lacks
}

// Supply gives the sampler the stored corners of its cell, in place of those of an absent brick.
func (s *Sampler) Supply(job *Job, layers *[2]Corners) {
	s.corners, s.absent = *layers, 0
	if s.fit(job); job.Uses(Staggered) {
		s.fitFlows(job, s.cell)
	}
}

func (s *Sampler) fit(job *Job) {
	if job.Uses(Staggered) {
		return
	}
	restores := job.Uses(UnitNodes) && job.Uses(NeedTrueVectors)
	if restores {
		s.corners[1].restore(&s.corners[0])
	}
	s.layers[0].fit(&s.corners[0])
	if restores || job.Uses(TwoLayers) {
		s.layers[1].fit(&s.corners[1])
	}
	if job.Uses(Walls) {
		if s.fitWalls(job, 0); restores || job.Uses(Unsteady) {
			s.fitWalls(job, 1)
		}
	}
}

// landing returns where a move ends, given the offset of its end, which the sampler holds.
func (s *Sampler) landing(offset Vector) Landing {
	return Landing{At: Position{s.cell, offset.minus(s.shift)}, Moved: s.shift, Turns: s.turns, Inside: true}
}

// follow keeps the sampler's cell in view from a line that is about to move to a landing.
func (s *Sampler) follow(job *Job, from *Position, to *Landing) {
	for a := range 3 {
		if job.Uses(UnevenX<<a) && float32(s.shift[a]*to.Moved[a]) < 0 {
			s.Forget() // it is two cells away, and a walk rounds after each
		}
	}
	s.shift = s.shift.minus(to.Moved)
	if job.leavesBrick(from, &to.At) {
		s.Forget()
	}
}

// leavesBrick reports whether a sampler must look again: where a line waits must not depend on what it happens to hold.
func (job *Job) leavesBrick(from, to *Position) bool {
	return job.Uses(Paged) && job.Volume.brickOf(from.Cell) != job.Volume.brickOf(to.Cell)
}

// blend returns the vector of one layer, at the point that was visited.
func (s *Sampler) blend(job *Job, layer int, careful bool) Vector {
	if job.Uses(Filtered) && !careful {
		return s.filtered(job)
	}
	v := s.layers[layer].at(s.fraction)
	if careful && !v.finite() && s.absent == 0 {
		return s.corners[layer].blendCarefully(s.fraction)
	}
	return v
}

// differences returns the derivatives of one layer along each axis there, times the cell's widths.
func (s *Sampler) differences(layer int, careful bool) Matrix {
	var rows Matrix
	for a := range 3 {
		if rows[a] = s.layers[layer].difference(a, s.fraction); careful && !rows[a].finite() {
			rows[a] = s.corners[layer].differenceCarefully(a, s.fraction)
		}
	}
	return rows
}

// widths returns those of the cell that was visited, along uneven axes.
func (s *Sampler) widths() Vector { return s.width }

// stored returns the stored vector at the point that was visited, at a fraction of the way between the layers.
func (s *Sampler) stored(job *Job, when float32, careful bool) Vector {
	var v Vector
	if job.Uses(Staggered) {
		s.rates = s.cellRates(job, when, careful)
		v = s.trueVelocity(job, s.rates)
	} else if v = s.blend(job, 0, careful); job.Uses(Unsteady) {
		v = blendInTime(v, s.blend(job, 1, careful), saturate(when), careful)
	}
	if careful && !v.finite() {
		s.missing = true
	}
	return v
}

func blendInTime(v, later Vector, when float32, careful bool) Vector {
	now := v.plusTimes(later.minus(v), when)
	if careful && !now.finite() {
		for i := range 3 {
			now[i] = lerpCarefully(v[i], later[i], when)
		}
	}
	return now
}
