package dataset

import (
	"iter"
	"math"

	"github.com/flowtrace/flowtrace/flow"
)

// A Meshgrid is one coordinate of every node of a block, as numpy.meshgrid gives it.
type Meshgrid struct {
	// Shape has the length of each index, fastest first. In a sparse meshgrid all but one are 1.
	Shape []int
	// Values yields the numbers in the order in which they are stored. It is ranged over once.
	Values iter.Seq[float64]
	Stored Kind
}

// Follow returns the index that the meshgrid follows, and its coordinates along that. The index is -1 if all values
// are the same. The result is false if neither holds, which is mostly known after a small part of the values.
func (m Meshgrid) Follow() (axis flow.Axis, index int, ok bool) {
	p := m.profile()
	if p.low == p.high {
		return AxisOf([]float64{p.low}, m.Stored), -1, true
	}
	if index = p.index(); index < 0 || len(p.lines[index]) < m.Shape[index] || math.IsNaN(p.high-p.low) {
		return axis, -1, false
	}
	return AxisOf(p.lines[index], m.Stored), index, true
}

// A profile is what a meshgrid would be if it followed one index alone.
type profile struct {
	// For each index, lines has the values along it from the first node, and strays how far the others lie from them.
	lines, strays [][]float64
	low, high     float64
}

// profile goes through the values. It stops once they can follow no index.
func (m Meshgrid) profile() profile {
	rank := len(m.Shape)
	p := profile{make([][]float64, rank), make([][]float64, rank), math.Inf(1), math.Inf(-1)}
	node, count := make([]int, rank), 0
	for value := range m.Values {
		p.low, p.high = min(p.low, value), max(p.high, value)
		for index, i := range node {
			if i == len(p.lines[index]) {
				p.lines[index], p.strays[index] = append(p.lines[index], value), append(p.strays[index], 0)
			} else if stray := math.Abs(value - p.lines[index][i]); stray > p.strays[index][i] {
				p.strays[index][i] = stray
			}
		}
		for index := range node {
			if node[index]++; node[index] < m.Shape[index] {
				break
			}
			node[index] = 0
		}
		if count++; count&(count-1) == 0 && p.hopeless(m.Shape) {
			break
		}
	}
	return p
}

func (p profile) hopeless(shape []int) bool {
	for index, line := range p.lines {
		if len(line) < min(2, shape[index]) {
			return false
		}
	}
	return p.low != p.high && p.index() < 0
}

// index returns the index that the meshgrid follows, or -1.
func (p profile) index() int {
	for index, line := range p.lines {
		follows := len(line) > 1
		for i := 1; i < len(line) && follows; i++ {
			follows = max(p.strays[index][i-1], p.strays[index][i]) < math.Abs(line[i]-line[i-1])/100
		}
		if follows {
			return index
		}
	}
	return -1
}
