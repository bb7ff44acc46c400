package loose

import (
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// follow finds the index that the meshgrid follows, if it is straight, and its coordinates along that.
// That it is not is mostly known after a small part of the values.
func (m *Meshgrid) follow() error {
	if m.read {
		return m.err
	}
	stored := slices.Clone(m.Shape) // fastest first
	if !m.Fortran {
		slices.Reverse(stored)
	}
	var p profile
	p, m.err = m.profile(stored)
	m.read, m.index = true, None
	switch index := p.index(); {
	case p.low == p.high:
		m.nodes, m.straight = dataset.AxisOf([]float64{p.low}, m.Stored), true
	case index >= 0 && len(p.lines[index]) >= stored[index] && !math.IsNaN(p.high-p.low):
		m.nodes, m.straight, m.index = dataset.AxisOf(p.lines[index], m.Stored), true, index
		if !m.Fortran {
			m.index = len(stored) - 1 - index
		}
	}
	return m.err
}

// A profile is what a meshgrid would be if it followed one index alone.
type profile struct {
	// For each index, lines has the values along it from the first node, and strays how far the others lie from them.
	lines, strays [][]float64
	low, high     float64
}

// profile goes through the values. It stops once they can follow no index.
func (m *Meshgrid) profile(shape []int) (profile, error) {
	rank := len(shape)
	p := profile{make([][]float64, rank), make([][]float64, rank), math.Inf(1), math.Inf(-1)}
	node, count := make([]int, rank), 0
	err := m.Read(func(value float64) bool {
		p.low, p.high = min(p.low, value), max(p.high, value)
		for index, i := range node {
			if i == len(p.lines[index]) {
				p.lines[index], p.strays[index] = append(p.lines[index], value), append(p.strays[index], 0)
			} else if stray := math.Abs(value - p.lines[index][i]); stray > p.strays[index][i] {
				p.strays[index][i] = stray
			}
		}
		for index := range node {
			if node[index]++; node[index] < shape[index] {
				break
			}
			node[index] = 0
		}
		count++
		return count&(count-1) != 0 || !p.hopeless(shape)
	})
	return p, err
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
