package reader

import "github.com/flowtrace/flowtrace/internal/card/strided"

// onCard says where on a GPU the vectors of each snapshot are, as [Volume.restrict] leaves them.
// It returns nil if only the host can read a part of them. The mask is the name of a scalar, or empty.
func (s *source) onCard(mask string, slow float64, corner [3]int) (snapshots []strided.Vectors) {
	complete := s.turning == nil
	locate := func(at step, component int) strided.Values {
		if complete = complete && at.array.OnCard != nil; !complete {
			return strided.Values{}
		}
		return at.array.OnCard(at.snapshot, component).From(corner)
	}
	for snapshot := 0; snapshot < s.header.Snapshots() && complete; snapshot++ {
		vectors := strided.Vectors{Scales: [3]float64{1, 1, 1}, Slow: slow}
		for c := range vectors.Components {
			if part := s.vectors.component(c); part != nil {
				vectors.Components[c] = locate(part.steps[snapshot], min(c, part.Components-1))
				vectors.Scales[c] = s.scale[c]
			}
		}
		if steps := s.scalars[mask]; steps != nil {
			vectors.Mask = locate(steps[min(snapshot, len(steps)-1)], 0)
		}
		snapshots = append(snapshots, vectors)
	}
	if !complete {
		return nil
	}
	return snapshots
}
