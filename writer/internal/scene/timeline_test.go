package scene

import (
	"math"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
)

func TestATimelineHasRoundMomentsBetweenItsEnds(t *testing.T) {
	dated := flow.Units{Time: "s", Epoch: "2024-02-28 23:00"}
	for _, c := range []struct {
		units               flow.Units
		first, length       float64
		start, second, last string
	}{
		{flow.Units{}, -0.1, 0.1, "t = −0.1000", "t = −0.0999", "t = 0.0000"},
		{flow.Units{Time: "s"}, day, 10 * day, "t = 1.00 days", "t = 1.01 days", "t = 11.00 days"},
		{dated, 420, 2 * day, "2024-02-28 23:07", "2024-02-28 23:10", "2024-03-01 23:07"},
		{dated, 0, 3600, "2024-02-28 23:00:00", "2024-02-28 23:00:05", "2024-02-29 00:00:00"},
	} {
		sample := Sample{
			Schema:   &flow.Schema{Pathlines: true, Units: c.units},
			channels: []channel{{name: "t", base: c.first + c.length, values: []float32{0, float32(-c.length)}}},
		}
		line := sample.Timeline()
		moments := line.Moments
		first, last := moments[0], moments[len(moments)-1]
		if first != (Tick{0, c.start}) || moments[1].Label != c.second || last != (Tick{1, c.last}) ||
			len(moments) > timelineParts+2 || math.Abs(line.At(0)-1) > 1e-12 || line.At(1) != 0 {
			t.Errorf("of %d moments, the first are %v and the last is %v", len(moments), moments[:2], last)
		}
	}
}
