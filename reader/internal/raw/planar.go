package raw

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Along an axis of n nodes, 3n numbers at that axis's stride are three lines of the grid in either layout: end to end
// if it is planar, and shuffled if it is interleaved. So both layouts are judged on the same numbers, by whether
// a number is nearer to the next one or to the third after it.

// looksPlanar reports whether numbers that are taken as interleaved are clearly smoother as planar ones.
// The first axis along which they vary decides.
func (s sample) looksPlanar() bool {
	random := rand.New(rand.NewPCG(1, 1))
	width, stride := int64(s.Element.Kind.Size()), int64(1)
	for _, length := range s.Box.Max {
		n := int64(length)
		lines := s.data.Size() / width / (3 * n * stride) * stride
		tries := min(lines, 32, 1<<17/n)
		if stride > 1 {
			tries = min(tries, 4, 1<<12/n) // each number costs a read
		}
		var v votes
		var last []float64
		for try := range tries {
			from, to := try*lines/tries, (try+1)*lines/tries
			line := from + random.Int64N(to-from)
			values := s.line(line/stride*3*n*stride+line%stride, stride, 3*n)
			if !slices.Equal(values, last) { // a copy is no new evidence
				v.add(values)
			}
			last = values
		}
		if v != (votes{}) || tries == 0 {
			return n >= 4 && v.planar(float64(n))
		}
		stride *= n
	}
	return false
}

// line returns count numbers, from number first on.
func (s sample) line(first, stride, count int64) (values []float64) {
	width := int64(s.Element.Kind.Size())
	if stride == 1 {
		return s.Element.Values(s.read(first*width, count*width))
	}
	for i := range count {
		values = append(values, s.Element.Values(s.read((first+i*stride)*width, width))...)
	}
	return values
}

// votes are counted for each place in an interleaved node. Even where u = v = w, the step from w to the next u is
// no smaller than that from node to node, so only planar numbers win in all three.
type votes struct {
	won, lost [3]float64
	// These say that the lines of each layout are not all straight.
	planarBends, interleavedBends bool
}

func (v *votes) add(a []float64) {
	bends := func(i, step int) bool {
		return math.Abs(a[i+step]-a[i]-(a[i]-a[i-step])) > math.Abs(a[i+step]-a[i])/10
	}
	n := len(a) / 3
	for i := 0; n > 1 && i+1 < len(a); i++ {
		next := i + 1
		if next%n == 0 { // a planar line ends here
			next = i - 1
		} else if i%n > 0 && bends(i, 1) {
			v.planarBends = true
		}
		if i+3 >= len(a) {
			continue
		}
		switch planar, interleaved := math.Abs(a[next]-a[i]), math.Abs(a[i+3]-a[i]); {
		case planar < interleaved:
			v.won[i%3]++
		case planar > 0 && planar >= interleaved: // neither is missing
			v.lost[i%3]++
		}
		v.interleavedBends = v.interleavedBends || i >= 3 && bends(i, 3)
	}
}

// planar asks for straight lines, or else for a majority that noise does not reach.
// Short lines need a larger one, since they may all be much alike.
func (v *votes) planar(n float64) bool {
	for place, won := range v.won {
		if won == 0 || v.planarBends && won < 8+float64(v.lost[place]*(1.3+7/n)) {
			return false
		}
	}
	return v.interleavedBends
}
