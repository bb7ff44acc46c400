package polyline

import (
	"fmt"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

func TestRuns(t *testing.T) {
	swapped := flow.Grid{Directions: [3]r3.Vector{{Y: 1}, {X: -1}, {Z: 1}}}
	for want, schema := range map[string]flow.Schema{
		"0-4 ":             {},
		"0-2 2-4 ":         {Seam: [3]float64{10, 0, 0}},
		"0-3 3-4 ":         {Seam: [3]float64{10, 0, 0}, Grid: swapped},
		"0-1 1-2 2-3 3-4 ": {Last: true},
	} {
		lines := &flow.Lines{
			Schema: &schema, Offsets: []int64{0, 4},
			Points: flow.Floats{F32: []float32{8, 7, 0, 9, 8, 0, 0, 9, 0, 1, 0, 0}},
		}
		got := ""
		for from, to := range NewBreaker(&schema).Runs(lines, 0) {
			got += fmt.Sprintf("%d-%d ", from, to)
		}
		if got != want {
			t.Errorf("got the runs %q, want %q", got, want)
		}
	}
}
