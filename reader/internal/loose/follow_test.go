package loose

import (
	"math"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

func TestWhichIndexAMeshgridFollows(t *testing.T) {
	const constant, crooked = -1, -2
	for name, c := range map[string]struct {
		value func(i, j float64) float64
		index int
		last  float64
	}{
		"the fastest": {func(i, _ float64) float64 { return 10 + i }, 0, 13},
		"the slowest": {func(_, j float64) float64 { return -j * j }, 1, -4},
		"constant":    {func(_, _ float64) float64 { return 7 }, constant, 7},
		"rounded":     {func(i, j float64) float64 { return i + j/1e3 }, 0, 3},
		"sheared":     {func(i, j float64) float64 { return i + j/20 }, crooked, 0},
		"not finite":  {func(i, j float64) float64 { return j + 0*math.Log(3-i) }, crooked, 0},
	} {
		var values []float64
		for node := range 12 {
			values = append(values, c.value(float64(node%4), float64(node/4)))
		}
		m := Meshgrid{Shape: []int{4, 3}, Fortran: true, Stored: dataset.Float64}
		m.Read = func(yield func(float64) bool) error {
			slices.Values(values)(yield)
			return nil
		}
		if err := m.follow(); err != nil {
			t.Fatal(err)
		}
		axis, index, ok := m.nodes, m.index, m.straight
		if ok != (c.index != crooked) || ok && (index != c.index || axis.At(axis.N-1) != c.last) {
			t.Errorf("%s: got %+v along %d (%t)", name, axis, index, ok)
		}
	}
}
