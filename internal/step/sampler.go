package step

// The features of the sampler. A fast path of the CPU takes only jobs with those that its own sampler lists.
const (
	Paged     Features = firstSamplerFeature << iota // the volume is a cache of bricks
	Unsteady                                         // the field is linear in time between two layers
	UnitNodes                                        // nodes are normalized, so that a true vector needs their factors
	Uncached                                         // a baseline: every sample fetches its eight corners
	Filtered                                         // a baseline: the texture unit interpolates
)

// A Sampler gives the field at any place near a line. It keeps the corners of the last cell that it sampled,
// since most samples fall in the same one. It serves one line. Forget makes it ready.
//
// A careful sample leaves out corners of weight zero, which may be missing, and cannot overflow.
// Any other has the same bits, or is not finite.
type Sampler struct {
	corners [2]Corners
	// differences go with the corners, unless samples are careful.
	differences [2]Differences
	// cell is the cell that it holds, width its size, and shift the way there from the line's own cell, or NaN.
	cell, width, shift Vector
	// fraction is where the last sample lay in that cell.
	fraction Vector
	// absent is the first brick that was not there, plus 1.
	absent int32
	// missing says that a careful sample needed a missing node.
	missing bool
}

// Forget empties the sampler.
func (s *Sampler) Forget() {
	s.shift[0] = fromBits(nanBits)
	s.absent, s.missing = 0, false
}

// visit moves the sampler to the point that lies offset from the start of the line's cell, clamped to the domain.
func (s *Sampler) visit(job *Job, from, offset Vector, careful bool) {
	if !job.Uses(Uncached) {
		s.fraction = offset.minus(s.shift)
		for a := range 3 {
			if job.Uses(UnevenX << a) {
				s.fraction[a] /= s.width[a]
			}
		}
		if max(toBits(s.fraction[0]), toBits(s.fraction[1]), toBits(s.fraction[2])) < oneBits {
			return
		}
	}
	var cell Vector
	for a := range 3 {
		var found Location
		job.locate(a, from[a], offset[a], &found)
		cell[a], s.width[a], s.shift[a], s.fraction[a] = found.Cell, found.Width, found.Moved, saturate(found.Fraction)
	}
	s.cell = cell
	address := job.address(from, cell)
	if job.Uses(Paged) && address.Slot < 0 {
		s.lack(address.Brick)
		return
	}
	s.load(job, 0, &address, careful)
	if job.Uses(Unsteady) {
		s.load(job, 1, &address, careful)
	}
}

// follow keeps the sampler's cell in view from a line that is about to move to a landing.
func (s *Sampler) follow(job *Job, from *Position, to *Landing) {
	for a := range 3 {
		if job.Uses(UnevenX<<a) && float32(s.shift[a]*to.Moved[a]) < 0 {
			s.Forget() // it is two cells away, and a walk rounds after each
		}
	}
	s.shift = s.shift.minus(to.Moved)
	if job.Uses(Paged) && job.Volume.brickOf(from.Cell) != job.Volume.brickOf(to.At.Cell) {
		s.Forget() // where a line waits must not depend on what a sampler happens to hold
	}
}

func (s *Sampler) load(job *Job, layer int32, address *Address, careful bool) {
	job.fetch(layer, address, &s.corners[layer])
	if !careful {
		s.corners[layer].differ(&s.differences[layer])
	}
}

// lack notes an absent brick, and makes samples NaN.
func (s *Sampler) lack(brick int32) {
	if s.absent == 0 {
		s.absent = brick + 1
	}
	for c := range 3 {
		s.corners[0][0][c] = fromBits(nanBits)
	}
}

// blend returns the stored vector of one layer, at the point that was visited.
func (s *Sampler) blend(job *Job, layer int, careful bool) Vector {
	switch {
	case careful:
		return s.corners[layer].blendCarefully(s.fraction)
	case job.Uses(Filtered):
		return s.filtered(job)
	}
	return s.corners[layer].blendWith(&s.differences[layer], s.fraction)
}

// blendRestored is blend for the first layer, as it was before normalizing.
func (s *Sampler) blendRestored(careful bool) Vector {
	restored := s.corners[0].Restored()
	if careful {
		return restored.blendCarefully(s.fraction)
	}
	return restored.blend(s.fraction)
}

// stored returns the stored vector at the point that was visited, at a fraction of the way between the layers.
func (s *Sampler) stored(job *Job, when float32, careful bool) Vector {
	v := s.blend(job, 0, careful)
	if job.Uses(Unsteady) {
		v = blendInTime(v, s.blend(job, 1, careful), saturate(when), careful)
	}
	if careful && !v.finite() {
		s.missing = true
	}
	return v
}

func blendInTime(v, later Vector, when float32, careful bool) Vector {
	now := Vector{lerp(v[0], later[0], when), lerp(v[1], later[1], when), lerp(v[2], later[2], when)}
	if careful && !now.finite() {
		for i := range 3 {
			now[i] = lerpCarefully(v[i], later[i], when)
		}
	}
	return now
}

// probe returns the field's own vector at a stage.
func (s *Sampler) probe(job *Job, cell Vector, stage Stage) Vector {
	s.visit(job, cell, stage.Offset, true)
	if job.Uses(UnitNodes) {
		return s.blendRestored(true)
	}
	return s.stored(job, stage.When, true)
}
