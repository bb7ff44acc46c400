package step

// Corners are the nodes of a cell, x fastest.
type Corners [8]Node

// Rises are the differences along the four edges of a cell that run along y, x fastest.
type Rises [4]Vector

// A Sampler keeps the corners of the last cell that it sampled, since most samples fall in the same one.
// It serves one line. Forget makes it ready.
type Sampler struct {
	corners [2]Corners
	// rises go with the corners, unless the sampler is careful.
	rises [2]Rises
	// cell is the cell that it holds, width its size, and shift the way there from the line's own cell, or NaN.
	cell, width, shift Vector
	// share is where the last sample lay in that cell.
	share Vector
	// wants is the first brick that was found absent, plus 1. missing is set by a careful sample that needed a missing node.
	wants   int32
	missing bool
}

// Forget empties the sampler.
func (s *Sampler) Forget() {
	s.shift[0] = fromBits(nanBits)
	s.wants, s.missing = 0, false
}

// oneBits orders as 1 does among the bits of floats, with negatives and NaN above it.
const oneBits = 0x3F800000

// visit moves the sampler to the point that lies offset from the start of a cell, clamped to the domain.
func (s *Sampler) visit(job *Job, from, offset Vector, careful bool) {
	if !job.Uses(Uncached) {
		s.share = offset.minus(s.shift)
		for a := range 3 {
			if job.Uses(UnevenX << a) {
				s.share[a] /= s.width[a]
			}
		}
		if max(toBits(s.share[0]), toBits(s.share[1]), toBits(s.share[2])) < oneBits {
			return
		}
	}
	var cell Vector
	for a := range 3 {
		spot := job.locate(a, from[a], offset[a])
		cell[a], s.width[a], s.shift[a], s.share[a] = spot.Cell, spot.Width, spot.Moved, saturate(spot.Share)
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

// follow keeps the sampler's cell in view from a line that has moved to another.
func (s *Sampler) follow(job *Job, moved Vector) {
	for a := range 3 {
		if job.Uses(UnevenX<<a) && float32(s.shift[a]*moved[a]) < 0 {
			s.Forget() // it is two cells away, and a walk rounds after each
		}
	}
	s.shift = s.shift.minus(moved)
}

func (s *Sampler) load(job *Job, layer int32, address *Address, careful bool) {
	job.fetch(layer, address, &s.corners[layer])
	if !careful {
		s.corners[layer].rise(&s.rises[layer])
	}
}

// lack notes an absent brick, and makes samples NaN.
func (s *Sampler) lack(brick int32) {
	if s.wants == 0 {
		s.wants = brick + 1
	}
	for c := range 3 {
		s.corners[0][0][c] = fromBits(nanBits)
	}
}

func (c *Corners) rise(rises *Rises) {
	for i := range 3 {
		rises[0][i], rises[1][i], rises[2][i], rises[3][i] = c[2][i]-c[0][i], c[3][i]-c[1][i], c[6][i]-c[4][i], c[7][i]-c[5][i]
	}
}

// blendRising is trilinear: along y, then z, then x, the order that suits the vector paths' loads.
func (c *Corners) blendRising(rises *Rises, share Vector) Vector {
	var v Vector
	for i := range 3 {
		low := lerp(c[0][i]+float32(share[1]*rises[0][i]), c[4][i]+float32(share[1]*rises[2][i]), share[2])
		high := lerp(c[1][i]+float32(share[1]*rises[1][i]), c[5][i]+float32(share[1]*rises[3][i]), share[2])
		v[i] = lerp(low, high, share[0])
	}
	return v
}

func (c *Corners) blend(share Vector) Vector {
	var rises Rises
	c.rise(&rises)
	return c.blendRising(&rises, share)
}

// blendChannel blends one element of the corners, without those of weight zero.
func (c *Corners) blendChannel(i int, share Vector) float32 {
	low := lerpCarefully(lerpCarefully(c[0][i], c[2][i], share[1]), lerpCarefully(c[4][i], c[6][i], share[1]), share[2])
	high := lerpCarefully(lerpCarefully(c[1][i], c[3][i], share[1]), lerpCarefully(c[5][i], c[7][i], share[1]), share[2])
	return lerpCarefully(low, high, share[0])
}

// blendCarefully is blend, wherever that is finite.
func (c *Corners) blendCarefully(share Vector) Vector {
	v := c.blend(share)
	if v.finite() {
		return v
	}
	return Vector{c.blendChannel(0, share), c.blendChannel(1, share), c.blendChannel(2, share)}
}

// restored returns the corners as they were before normalizing.
func (c *Corners) restored() Corners {
	var restored Corners
	for corner := range 8 {
		for i := range 3 {
			restored[corner][i] = float32(c[corner][i] * c[corner][3])
		}
	}
	return restored
}

// stored returns the blend of the stored vectors, at a share of the way from the first layer to the second.
func (s *Sampler) stored(job *Job, when float32, careful bool) Vector {
	var v, later Vector
	switch {
	case careful:
		v = s.corners[0].blendCarefully(s.share)
	case job.Uses(Filtered):
		v = s.filtered(job)
	default:
		v = s.corners[0].blendRising(&s.rises[0], s.share)
	}
	if !job.Uses(Unsteady) {
		return v
	}
	if careful {
		later = s.corners[1].blendCarefully(s.share)
	} else {
		later = s.corners[1].blendRising(&s.rises[1], s.share)
	}
	now := Vector{lerp(v[0], later[0], when), lerp(v[1], later[1], when), lerp(v[2], later[2], when)}
	if careful && !now.finite() {
		return Vector{lerpCarefully(v[0], later[0], when), lerpCarefully(v[1], later[1], when), lerpCarefully(v[2], later[2], when)}
	}
	return now
}

// actual returns the field's own vector, given the stored one at the same place.
func (s *Sampler) actual(job *Job, stored Vector, careful bool) Vector {
	if !job.Uses(Factored) {
		return stored
	}
	restored := s.corners[0].restored()
	if careful {
		return restored.blendCarefully(s.share)
	}
	return restored.blend(s.share)
}

// A Slope is what the field says at one stage of a step.
type Slope struct {
	// Move is in grid units per step.
	Move Vector
	// Heading is the vector that is followed: of length 1, if the job Normalizes.
	Heading Vector
	// Pace is the length of the vector that is followed, Speed that of the true one, and Slowness their ratio.
	Pace, Speed, Slowness float32
}

// MostSlowness keeps sums of Slowness finite.
const MostSlowness = 0x1p125

// A Stage is one place and time at which a step samples the field.
type Stage struct {
	Offset Vector
	When   float32
	// First says that it is the step's start.
	First bool
}

func (s *Sampler) slope(job *Job, cell Vector, stage Stage, careful bool) Slope {
	s.visit(job, cell, stage.Offset, careful)
	v := s.stored(job, saturate(stage.When), careful)
	if careful && !v.finite() {
		s.missing = true
	}
	var slope Slope
	slope.Heading = v
	if job.Uses(Normalizes) {
		counted := job.apply(&job.Metric, v)
		level := counted.leveller()
		counted = counted.times(level)
		size := sqrt32(counted.dot(counted))
		slope.Heading, slope.Pace, slope.Speed = v.times(level).times(1/size), 1, size/level
		if careful && !slope.Heading.finite() {
			slope.Heading, slope.Pace = Vector{}, 0
		}
	} else {
		if job.Uses(Measured | Clocked) {
			slope.Pace = job.apply(&job.Metric, v).length()
		}
		if job.Uses(Clocked) || job.Uses(MinSpeed) && stage.First {
			slope.Speed = job.apply(&job.Metric, s.actual(job, v, careful)).length()
		}
	}
	if job.Uses(Clocked) && slope.Speed != 0 {
		slope.Slowness = lesser(MostSlowness, slope.Pace/slope.Speed)
	}
	slope.Move = job.apply(&job.Scale, slope.Heading)
	if job.Uses(LonLat) {
		slope.Move[0] /= cosLatitude(job.Latitudes[int32(cell[1])] + float32(stage.Offset[1]*job.Degrees))
	}
	return slope
}

// longestMove keeps the sums of an absurdly long step finite, so that it can still be cut at a face.
const longestMove = 0x1p100

// carefulSlope is slope for any place. It notes in the sampler what kept it from an answer.
func (s *Sampler) carefulSlope(job *Job, cell Vector, stage Stage) Slope {
	if s.missing || s.wants != 0 {
		return Slope{}
	}
	slope := s.slopeApart(job, cell, stage)
	for a := range 3 {
		slope.Move[a] = clamp(slope.Move[a], -longestMove, longestMove)
	}
	return slope
}
