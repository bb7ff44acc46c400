package step

import "github.com/flowtrace/flowtrace/flow"

// nearSurface returns the slab of the triangles that a move might meet, or 0 if there are none, or -1 if it is too long to tell.
func (job *Job) nearSurface(at *Position, move Vector) int32 {
	m := &job.Surfaces
	if move.largest() > m.Reach {
		return -1
	}
	return m.Bins[(int32(at.Cell[2])>>m.BinShift*m.BinDims[1]+int32(at.Cell[1])>>m.BinShift)*m.BinDims[0]+int32(at.Cell[0])>>m.BinShift]
}

// MayCross reports whether a move that crosses no seam needs a careful look at the triangles. It is far cheaper than that look.
func (job *Job) MayCross(at *Position, move Vector) bool {
	index := job.nearSurface(at, move)
	if index <= 0 || job.Uses(Adaptive) {
		return index != 0
	}
	slab := &job.Surfaces.Slabs[index]
	from := slab.Normal.dot(job.GridPoint(at))
	to := from + slab.Normal.dot(Point{float64(move[0]), float64(move[1]), float64(move[2])})
	return (from >= slab.Low || to >= slab.Low) && (from <= slab.High || to <= slab.High)
}

// longestNearSurface bounds an Adaptive step near triangles, in cells. Only its chord is tested, and a long step bulges far from that.
const longestNearSurface = 0.25

// keepShort applies that bound to the verdict on a try of this size that moves so many cells.
func (job *Job) keepShort(line *Line, size, cells float32, verdict *Verdict) {
	most := greater(float32(size*(0.95*longestNearSurface))/cells, job.LeastShare)
	verdict.Next = float32(lesser(most, abs32(verdict.Next)) * float32(line.Sign()))
	if cells > longestNearSurface && size > float32(job.LeastShare*1.001) {
		verdict.Accepted = false
	}
}

const (
	// A step that ends less than this from its tangent, in grid units, lies within a quarter of it from its chord.
	straightEnough = 0x1p-11
	// A shorter step is drawn out by overshoot, so that it still meets the surface, up to mostBends times.
	overshoot, mostBends = 1.25, 3
)

// cutAtSurface cuts a trial where it meets a surface, and returns the first event. Its chord decides whether it does, which is
// watertight. A curved step is then taken again up to there, so that the end lies on the line as well as on the triangle.
func (job *Job) cutAtSurface(line *Line, s *Sampler, first *Slope, trial *Trial, event Event) Event {
	whole, candidate, surface := trial.Share, *trial, uint16(0)
	straight := trial.Move.minus(first.Move.times(whole)).largest() < straightEnough
	for bends := int32(0); bends <= mostBends; bends++ {
		hit := job.meet(line, candidate.Move, bends == 0 && event.Stop == flow.StopBoundary)
		if hit.Surface == 0 {
			break
		}
		before := trial.Share
		surface, *trial = hit.Surface, candidate.part(saturate(float32(hit.Part)))
		if straight || bends == mostBends || trial.Share == 0 || abs32(trial.Share-before) <= float32(closeEnough*abs32(before)) {
			break
		}
		shorter := s.attemptCarefully(job, line, first, trial.Share)
		candidate = shorter.part(lesser(overshoot, whole/trial.Share))
		if s.missing || s.wants != 0 || !job.land(&line.Mark.At, candidate.Move).Inside {
			s.missing = false // the chord's answer stands
			break
		}
	}
	if surface == 0 || s.wants != 0 {
		return event
	}
	line.Mark.Surface = surface
	return Event{Stop: flow.StopSurface}
}
