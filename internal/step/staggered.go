package step

// On a Staggered grid, the rate at which a line crosses its cell along each axis is linear between the two faces:
//
//	dξ/dt = lerp(F_low, F_high, ξ) / volume
//
// That needs no angles, and keeps a stream function. It jumps from cell to cell, so all the stages of a step take the
// flow of the line's own cell, even where they lie past it, and the step is then cut at a face: see crossing.go.

// A Staggering has what turns such rates into moves and into true vectors.
type Staggering struct {
	// Paces has the time of a step of size 1, or 0 along a flat axis.
	Paces Vector
	// Edges has the true vector of one grid unit along each axis, where scale factors are 1.
	// On a Curvilinear grid it has only the normal of a flat one.
	Edges Matrix
	// Inset has the grid units, where scale factors are 1, by which rounding can move a point on a globe.
	Inset Vector
}

// pointOf returns a line's point in the world. On a globe the flow presses many lines against a coast,
// so their points keep far enough within their cells to stay there when they are rounded.
func (job *Job) pointOf(line *Line) Point {
	state := line.State
	if job.Uses(Staggered) && job.Uses(LonLat|Mapped) {
		at, inset := &state.At, job.Staggering.Inset
		if job.Uses(Mapped) {
			inset = inset.scaled(job.perScale(at.Cell, at.Offset))
		}
		for a := range 2 {
			width := job.Width(a, at.Cell[a])
			margin := lesser(inset[a], float32(width*0x1p-9))
			at.Offset[a] = pick(line.Steps > 0, clamp(at.Offset[a], margin, width-margin), at.Offset[a])
		}
	}
	return job.World(&state)
}

// Fluxes are those through the first and the last face of a cell along each axis. NaN stands for a solid.
type Fluxes struct {
	Low, High Vector
	Volume    float32
}

// A cellFlow is the flow in a cell, in grid units per unit of time: Low + Rise × offset.
type cellFlow struct {
	low, rise Vector
	// high has the sign of the flow at the last faces.
	high Vector
}

// fluxes returns those of the cell that was visited, in one layer.
func (s *Sampler) fluxes(layer int) Fluxes {
	c := &s.corners[layer]
	return Fluxes{Vector{c[0][0], c[0][1], c[0][2]}, Vector{c[1][0], c[2][1], c[4][2]}, c[0][3]}
}

// fitFlows works out the flow in the cell that was visited, which is this one.
func (s *Sampler) fitFlows(job *Job, cell Vector) {
	for layer := range 2 {
		if layer == 0 || job.Uses(Unsteady) {
			fluxes, flow := s.fluxes(layer), &s.flows[layer]
			perVolume := 1 / fluxes.Volume
			for a := range 3 {
				flow.high[a] = pick(finite(fluxes.High[a]), fluxes.High[a], 0)
				flow.low[a] = float32(fluxes.Low[a] * perVolume)
				if flow.rise[a] = float32((flow.high[a] - fluxes.Low[a]) * perVolume); job.Uses(UnevenX << a) {
					flow.low[a] = float32(flow.low[a] * job.Width(a, cell[a]))
				}
			}
		}
	}
}

func (flow *cellFlow) at(offset Vector) Vector {
	for a := range 3 {
		offset[a] = fma32(flow.rise[a], offset[a], flow.low[a])
	}
	return offset
}

// cellRates returns the flow at the sampler's position, in grid units per unit of time.
func (s *Sampler) cellRates(job *Job, when float32, careful bool) Vector {
	rates := s.flows[0].at(s.at.Offset)
	if job.Uses(Unsteady) {
		rates = blendInTime(rates, s.flows[1].at(s.at.Offset), saturate(when), careful)
	}
	return rates
}

// trueVelocity is the inverse of gridVelocity, for rates at the sampler's position. It is what the line really does,
// which differs from what a file says where the file's cell sizes differ from those of its corners.
func (s *Sampler) trueVelocity(job *Job, rates Vector) Vector {
	at, v := &s.at, rates.scaled(job.Staggering.Edges.diagonal())
	switch {
	case job.Uses(Curvilinear):
		shape, spans := s.frame.cells.shape(job, at.Cell), job.Geometry.Places.Spans
		edges := Matrix{shape.difference(0, at.Offset), shape.difference(1, at.Offset), shape.difference(2, at.Offset)}
		v = edges.blend(rates.scaled(spans)).times(float32(job.Geometry.Unit)).plus(job.Staggering.Edges.blend(rates))
	case job.Uses(Turned):
		v = job.Staggering.Edges.blend(rates)
	case job.Uses(LonLat):
		v[0] = float32(v[0] * CosLatitude(job.latitude(at.Cell, at.Offset)))
	case job.Uses(Mapped):
		v = job.fromChart(v, at.Cell, at.Offset)
	}
	return v
}

// letsOut reports whether any layer has a flow out through a face of the cell, for a line that goes this way in time.
func (s *Sampler) letsOut(job *Job, a int, upper bool, sign float32) bool {
	out := float32(pick(upper, s.flows[0].high[a], -s.flows[0].low[a])*sign) > 0
	if job.Uses(Unsteady) {
		out = either(out, float32(pick(upper, s.flows[1].high[a], -s.flows[1].low[a])*sign) > 0)
	}
	return out
}
