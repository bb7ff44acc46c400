package loose

import (
	"slices"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A grid that follows a terrain has lists for x and y, and a meshgrid for z alone. Since Z is also a mixture fraction
// or a reflectivity, it only counts if it rises or falls all along every column.

// MayBeHeights reports whether an array of this name and shape could be such a z.
func MayBeHeights(name string, shape []int) bool {
	return letterZ.MatchString(name) && len(long(shape)) >= 3
}

// BesideLists returns [Candidate.Columns] for heights of this shape, by the lengths of the lists x and y, or nil.
// Where those leave a choice, the indices run as the user has asked, "xyz" or "zyx", or else as is usual.
func BesideLists(shape []int, nx, ny int, asked, usual string) []int {
	shape = slices.DeleteFunc(slices.Clone(shape), func(n int) bool { return n == 1 })
	if len(shape) != 3 || nx < 2 || ny < 2 {
		return nil
	}
	order := []int{dataset.X, dataset.Y, dataset.Z}
	if asked == "zyx" || asked == "" && usual == "zyx" {
		slices.Reverse(order)
	}
	return Order(shape, order, [3]int{nx, ny, shape[0] + shape[1] + shape[2] - nx - ny}, asked != "")
}

// overTerrain makes the grid curvilinear if its one meshgrid has such heights.
func (p *Placement) overTerrain(c Candidate) error {
	up := slices.Index(c.Columns, dataset.Z)
	if up < 0 {
		return nil
	}
	if monotonic, err := c.monotonic(long(c.Shape)[up]); !monotonic {
		return err
	}
	err := p.bend([]Candidate{c}, c.Indices[up:][:1])
	p.listed = map[int]int{}
	for n, axis := range c.Columns {
		p.listed[c.Indices[n]] = axis
	}
	return err
}

// monotonic reports whether the values rise everywhere along an index, or else fall everywhere.
func (m *Meshgrid) monotonic(index int) (bool, error) {
	if known, ok := m.monotonicAlong[index]; ok {
		return known, nil
	}
	faster, hop := m.Shape[index+1:], 1
	if m.Fortran {
		faster = m.Shape[:index]
	}
	for _, n := range faster {
		hop *= n
	}
	var below []float64
	at, rises, falls := 0, true, true
	err := m.Read(func(value float64) bool {
		if at < hop {
			below = append(below, value)
		} else if at/hop%m.Shape[index] > 0 {
			rises, falls = rises && value > below[at%hop], falls && value < below[at%hop]
		}
		below[at%hop] = value
		at++
		return rises || falls
	})
	if err != nil {
		return false, err
	}
	if m.monotonicAlong == nil {
		m.monotonicAlong = map[int]bool{}
	}
	m.monotonicAlong[index] = rises || falls
	return rises || falls, nil
}
