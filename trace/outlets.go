package trace

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/flowtrace/flowtrace/flow"
)

// An Outlet is a face or a mesh at which lines of one weighted source ended. It has the distribution of their travel
// times from the seed, weighted by flux: the residence-time distribution. Times are true under any normalization.
type Outlet struct {
	// Source indexes Schema.Sources.
	Source int
	// Face is the face of the domain, or NoFace for a mesh.
	Face flow.Face
	// Surface indexes Schema.Meshes, and is -1 for a face.
	Surface int
	// Ends is the count, and Flux the sum of those lines' weights.
	Ends int64
	Flux float64

	all timeBin
	// bins is a histogram, whose keys are the leading bits of times. Its size follows their range, not their number.
	bins map[uint32]timeBin
}

// binShift leaves 9 bits of a float64's fraction, so that the times in a bin differ by less than 0.2%.
const binShift = 52 - 9

// A timeBin sums the weights of some lines, and their products with the times.
type timeBin struct{ flux, moment float64 }

func (b timeBin) with(weight, time float64) timeBin {
	return timeBin{b.flux + weight, b.moment + float64(weight*time)}
}

func (b timeBin) mean() float64 { return b.moment / b.flux }

// MeanTime returns the mean travel time. It is NaN if there is no flux.
func (o Outlet) MeanTime() float64 { return o.all.mean() }

// TimeQuantile returns, to within 0.2%, the travel time by which a share of the flux has arrived: 0.5 gives the median.
// It is NaN if there is no flux, or the share is not between 0 and 1.
func (o Outlet) TimeQuantile(share float64) float64 {
	if !(share >= 0 && share <= 1) {
		return math.NaN()
	}
	var bin timeBin
	var arrived float64
	for _, key := range slices.Sorted(maps.Keys(o.bins)) {
		bin = o.bins[key]
		if arrived += bin.flux; share < 1 && arrived >= share*o.all.flux {
			break
		}
	}
	return bin.mean()
}

func (o *Outlet) add(weight, time float64) {
	o.Ends++
	if !(weight > 0) {
		return
	}
	if math.IsNaN(time) { // it was too long to be summed
		time = math.Inf(1)
	}
	key := uint32(math.Float64bits(math.Abs(time)) >> binShift)
	o.Flux, o.all, o.bins[key] = o.Flux+weight, o.all.with(weight, time), o.bins[key].with(weight, time)
}

// addOutlets counts the ends of a batch at their outlets, in seed order, so that no sum depends on how a job was split.
func addOutlets(outlets []Outlet, lines *flow.Lines) []Outlet {
	for i, times := range lines.Times {
		for half, end := range lines.Ends[i] {
			if math.IsNaN(lines.Weights[i]) || end.Stop != flow.StopBoundary && end.Stop != flow.StopSurface {
				continue
			}
			key := fateOf(int(lines.Sources[i]), end)
			if end.Stop == flow.StopSurface {
				end.Face = flow.NoFace
			}
			at, found := sort.Find(len(outlets), func(at int) int {
				o := &outlets[at]
				return cmp.Or(key.source-o.Source, key.surface-o.Surface, int(end.Face)-int(o.Face))
			})
			if !found {
				outlet := Outlet{Source: key.source, Face: end.Face, Surface: key.surface, bins: map[uint32]timeBin{}}
				outlets = slices.Insert(outlets, at, outlet)
			}
			outlets[at].add(lines.Weights[i], times[half])
		}
	}
	return outlets
}
