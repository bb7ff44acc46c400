package scalar

import (
	"math"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

type triple struct{ x, y, z float32 }

func (t triple) minus(u triple) triple { return triple{t.x - u.x, t.y - u.y, t.z - u.z} }

func plusTimes(t, u triple, s float32) triple {
	return triple{exact.FMA32(u.x, s, t.x), exact.FMA32(u.y, s, t.y), exact.FMA32(u.z, s, t.z)}
}

// A sampler is step.Sampler for an even grid that is held whole.
type sampler struct {
	job  *step.Job
	cell triple
	// terms is its step.Trilinear.
	terms [8]triple
}

func newSampler(job *step.Job) sampler {
	return sampler{job: job, cell: triple{x: float32(math.NaN())}}
}

// visitAndBlend0 samples the first layer at an offset from a cell.
func (s *sampler) visitAndBlend0(cellX, cellY, cellZ, offsetX, offsetY, offsetZ float32) (x, y, z float32) {
	from, offset := triple{cellX, cellY, cellZ}, triple{offsetX, offsetY, offsetZ}
	at := offset.minus(s.cell.minus(from))
	// Negative numbers and NaN have greater bits than 1.
	if max(math.Float32bits(at.x), math.Float32bits(at.y), math.Float32bits(at.z)) >= math.Float32bits(1) {
		axes := &s.job.Axes
		cell := triple{
			clamp(from.x+floor(offset.x), axes[0].Last),
			clamp(from.y+floor(offset.y), axes[1].Last),
			clamp(from.z+floor(offset.z), axes[2].Last),
		}
		s.fetch(cell)
		at = offset.minus(cell.minus(from))
		at = triple{clamp(at.x, 1), clamp(at.y, 1), clamp(at.z, 1)}
	}
	t := &s.terms
	low, rise := plusTimes(t[0], t[1], at.x), plusTimes(t[4], t[5], at.x)
	low, rise = plusTimes(low, plusTimes(t[2], t[3], at.x), at.y), plusTimes(rise, plusTimes(t[6], t[7], at.x), at.y)
	v := plusTimes(low, rise, at.z)
	return v.x, v.y, v.z
}

func floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// clamp turns NaN into 0.
func clamp(x, high float32) float32 {
	x = pick(x > 0, x, 0)
	return pick(x < high, x, high)
}

func (s *sampler) fetch(cell triple) {
	axes, volume := &s.job.Axes, &s.job.Volume
	row := int(volume.Dims[0])
	plane := row * int(volume.Dims[1])
	nodes := volume.Layers[0][int(cell.z)*plane+int(cell.y)*row+int(cell.x):]
	x, y, z := min(int(axes[0].Nodes)-1, 1), min(int(axes[1].Nodes)-1, 1)*row, min(int(axes[2].Nodes)-1, 1)*plane
	t := &s.terms
	for edge, at := range [4]int{0, y, z, y + z} {
		lower, upper := &nodes[at], &nodes[at+x]
		t[2*edge] = triple{lower[0], lower[1], lower[2]}
		t[2*edge+1] = triple{upper[0] - lower[0], upper[1] - lower[1], upper[2] - lower[2]}
	}
	t[2], t[3], t[6], t[7] = t[2].minus(t[0]), t[3].minus(t[1]), t[6].minus(t[4]), t[7].minus(t[5])
	t[4], t[5], t[6], t[7] = t[4].minus(t[0]), t[5].minus(t[1]), t[6].minus(t[2]), t[7].minus(t[3])
	s.cell = cell
}
