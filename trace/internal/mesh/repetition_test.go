package mesh

import (
	"slices"
	"testing"

	"github.com/golang/geo/r1"
)

func TestShifts(t *testing.T) {
	for name, c := range map[string]struct {
		axis     repetition
		from, to float64
		want     []float64
	}{
		"no period":            {repetition{}, 50, 60, []float64{0}},
		"within":               {repetition{period: 10}, 2, 3, []float64{0}},
		"across the seam":      {repetition{period: 10}, -1, 1, []float64{0, 10}},
		"periods away":         {repetition{period: 10}, 72, 73, []float64{-70}},
		"longer than a period": {repetition{period: 10}, -1, 11, []float64{-10, 0, 10}},
		"endless":              {repetition{period: 10}, -1e9, 1e9, []float64{0}},
		"past all precision":   {repetition{period: 10}, 1e300, 1e300, nil},
		"the other convention": {repetition{turn: 360}, -355, -354, []float64{360}},
		"beside a region":      {repetition{turn: 360}, 100, 110, nil},
		"in a sector":          {repetition{period: 11, turn: 360}, 362, 363, []float64{-360}},
	} {
		got := c.axis.shifts(r1.Interval{Lo: c.from, Hi: c.to}, r1.Interval{Hi: 10})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the shifts are %v, want %v", name, got, c.want)
		}
	}
}
