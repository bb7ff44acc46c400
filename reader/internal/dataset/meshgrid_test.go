package dataset_test

import (
	"math"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

func TestSeparate(t *testing.T) {
	type formula func(i, j float64) float64
	first, second := func(i, _ float64) float64 { return 10 + i }, func(_, j float64) float64 { return -j * j }
	noise := func(i, j float64) float64 { return 1e-16 * i * j }
	for name, c := range map[string]struct {
		xyz   [3]formula
		order dataset.Order // zero if curvilinear
		last  [3]float64
	}{
		"x fastest": {[3]formula{first, second}, dataset.Planar, [3]float64{13, -4, 0}},
		"y fastest": {[3]formula{second, first}, dataset.Order{1, 0, 2, 3}, [3]float64{-4, 13, 0}},
		"x-z plane": {[3]formula{first, noise, second}, dataset.Order{0, 2, 1, 3}, [3]float64{13, 0, -4}},
		"x alone":   {[3]formula{second}, dataset.Order{1, 0, 2, 3}, [3]float64{-4, 3, 0}},
		"rounded": {[3]formula{func(i, j float64) float64 { return i + j/1e3 }}, dataset.Planar,
			[3]float64{3, 2, 0}},
		"sheared":    {xyz: [3]formula{func(i, j float64) float64 { return i + j/20 }, second}},
		"one index":  {xyz: [3]formula{first, first}},
		"a surface":  {xyz: [3]formula{first, second, func(i, j float64) float64 { return i * j }}},
		"not finite": {xyz: [3]formula{first, func(i, j float64) float64 { return j + 0*math.Log(3-i) }}},
	} {
		shape := []int{4, 3}
		var meshgrids [3]dataset.Meshgrid
		for a, f := range c.xyz {
			var values []float64
			for node := 0; node < 12 && f != nil; node++ {
				values = append(values, f(float64(node%4), float64(node/4)))
				meshgrids[a] = dataset.Meshgrid{Shape: shape, Values: slices.Values(values), Stored: dataset.Float64}
			}
		}
		axes, order, ok := dataset.Separate(shape, meshgrids)
		if order != c.order || ok != (c.order != dataset.Order{}) {
			t.Errorf("%s: the order is %v (%t), want %v", name, order, ok, c.order)
		}
		for a, axis := range axes {
			if last := axis.At(axis.N - 1); ok && last != c.last[a] {
				t.Errorf("%s: axis %d ends at %g, want %g", name, a, last, c.last[a])
			}
		}
	}
}
