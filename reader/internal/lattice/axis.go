package lattice

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A ruler has the distinct values of one coordinate, in order.
type ruler struct {
	values []float64
	// rank has the index in values of each row's.
	rank []int32
	// digit is what lastDigit returns. It is set for coordinates alone.
	digit float64
}

func newRuler(column []float64) ruler {
	ranks := map[float64]int32{}
	for _, x := range column {
		ranks[x+0] = 0
	}
	r := ruler{values: slices.Sorted(maps.Keys(ranks)), rank: make([]int32, len(column))}
	for i, x := range r.values {
		ranks[x] = int32(i)
	}
	for row, x := range column {
		r.rank[row] = ranks[x]
	}
	return r
}

func (r ruler) extent() float64 { return r.values[len(r.values)-1] - r.values[0] }

// tolerances returns the distances up to which values may be one but for rounding, largest first and 0 last.
// Each is far smaller than the next larger gap. On a plane's own axis that is the size of the whole.
func (r ruler) tolerances(size float64) []float64 {
	gaps := gapsOf(r.values)
	slices.Sort(gaps)
	tolerances := []float64{0}
	for i, gap := range gaps {
		if i+1 < len(gaps) && gaps[i+1] > 8*gap || i+1 == len(gaps) && r.extent() < 1e-5*size {
			tolerances = append(tolerances, gap)
		}
	}
	slices.Reverse(tolerances)
	return tolerances[max(len(tolerances)-5, 0):]
}

func gapsOf(values []float64) []float64 {
	gaps := make([]float64, len(values)-1)
	for i := range gaps {
		gaps[i] = values[i+1] - values[i]
	}
	return gaps
}

// joinAcrossSeam makes 170 to 180 and -180 to -170 into 170 to 190.
func joinAcrossSeam(longitudes []float64) {
	sorted := newRuler(longitudes).values
	for i, gap := range gapsOf(sorted) {
		if closing := 360 - (sorted[len(sorted)-1] - sorted[0]); gap > 180 && closing >= 0 && len(sorted) > 3 {
			for row, x := range longitudes {
				if x <= sorted[i] {
					longitudes[row] += 360
				}
			}
		}
	}
}

// A division is the nodes of an axis, and the node of each of a ruler's values.
type division struct {
	coords []float64
	node   []int32
	// skipped has the coordinates of the planes with no rows that were put in.
	skipped []float64
}

// divide makes one node of values that lie within a tolerance of each other. It fails where they spread further than
// rounding would take them: a hundredth of the next cell, or the last printed digit if that is still small beside it.
func (r ruler) divide(tolerance float64) (_ division, ok bool) {
	d := division{node: make([]int32, len(r.values))}
	for first, i := 0, 0; i < len(r.values); i++ {
		d.node[i] = int32(len(d.coords))
		cell := math.Inf(1)
		if i+1 < len(r.values) {
			cell = r.values[i+1] - r.values[i]
		}
		if cell <= tolerance {
			continue
		} else if first > 0 {
			cell = min(cell, r.values[first]-r.values[first-1])
		}
		if r.values[i]-r.values[first] > max(cell/100, min(1.5*r.digit, cell/8)) {
			return d, false
		}
		d.coords, first = append(d.coords, r.values[(first+i)/2]), i+1
	}
	if n := len(d.coords); n > 1 { // no row lies outside
		d.coords[0], d.coords[n-1] = r.values[0], r.values[len(r.values)-1]
	}
	return d.withSkippedPlanes(), true
}

// withSkippedPlanes fills the gaps of an axis that is even but for single gaps of several cells.
func (d division) withSkippedPlanes() division {
	gaps := gapsOf(d.coords)
	if len(gaps) < 3 {
		return d
	}
	cell := slices.Sorted(slices.Values(gaps))[len(gaps)/2]
	isOne := func(i int) bool { return i >= 0 && i < len(gaps) && math.Abs(gaps[i]/cell-1) < 0.02 }
	filled, moved := division{coords: d.coords[:1:1], node: slices.Clone(d.node)}, make([]int32, len(d.coords))
	for i, gap := range gaps {
		cells := math.Round(gap / cell)
		if !isOne(i) && (!isOne(i-1) || !isOne(i+1) || cells < 2 || math.Abs(gap/cell-cells) > 0.05 ||
			cells > float64(10*len(gaps)-len(filled.skipped))) {
			return d
		}
		for n := 1.0; n < cells; n++ {
			x := d.coords[i] + gap*n/cells
			filled.coords, filled.skipped = append(filled.coords, x), append(filled.skipped, x)
		}
		moved[i+1], filled.coords = int32(len(filled.coords)), append(filled.coords, d.coords[i+1])
	}
	for i, node := range d.node {
		filled.node[i] = moved[node]
	}
	return filled
}

// axis is even if the coordinates are so to within the last digit that was printed, and a twentieth of a cell.
func (d division) axis(r ruler) flow.Axis {
	axis, n := dataset.AxisOf(d.coords, dataset.Float32), len(d.coords)
	if axis.Coords == nil {
		return axis
	}
	even := flow.Axis{N: n, Origin: d.coords[0], Spacing: (d.coords[n-1] - d.coords[0]) / float64(n-1)}
	slack := min(r.digit, even.Spacing/20)
	for i, x := range d.coords {
		if !(math.Abs(x-even.At(i)) <= slack) {
			return axis
		}
	}
	return even
}

// lastDigit returns the unit of the last digit of the largest value, whether decimals or digits were counted in print.
func (r ruler) lastDigit() float64 {
	digits, finest, largest := 0, math.MaxInt, math.MinInt
	for _, x := range r.values {
		if x != 0 {
			mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
			power, _ := strconv.Atoi(exponent)
			decimals := max(len(mantissa)-2, 0)
			digits, finest, largest = max(digits, decimals), min(finest, power-decimals), max(largest, power)
		}
	}
	return math.Pow10(max(min(finest, 0), largest-max(digits, 2)))
}
