package trace

import (
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

func (c *call) warn(format string, args ...any) {
	c.summary.Warnings = append(c.summary.Warnings, fmt.Sprintf(format, args...))
}

func boxText(box [3]r1.Interval) string {
	return fmt.Sprintf("x %.6g to %.6g, y %.6g to %.6g, z %.6g to %.6g", box[0].Lo, box[0].Hi, box[1].Lo, box[1].Hi, box[2].Lo, box[2].Hi)
}

const (
	// inspectedCells are drawn to judge the field by. Of a field in bricks, leastInspected must be in memory.
	inspectedCells, leastInspected = 2000, 50
	// Normalizing the nodes bends a field if it turns the vector at the centre of this share of its cells by this angle.
	// It does in 62% of VTK's carotid, in none of OSUFlow's tornado, and in 6% of an ABC flow on only 8³ nodes.
	bentShare, bentDegrees = 0.1, 10.0
	// A field seems to have solids if creepingShare of its moving nodes lie within a factor of ten of one speed,
	// under creepingSpeed of the fast nodes', and only gapShare as many in the next factor of ten. A jet that fades out has no such gap.
	creepingShare, creepingSpeed, gapShare = 0.1, 3e-3, 0.05
)

// inspect looks at some cells, once, for the kinds of field in which normalized lines mislead.
func (c *call) inspect() {
	if c.inspected || c.probing || c.schema.Normalization == flow.NormalizeOff {
		return
	}
	var speeds []float64
	cells, bent := 0, 0
	for i := range int64(inspectedCells) {
		var cell step.Vector
		for a, axis := range c.job.Axes {
			cell[a] = float32(math.Floor(step.Random(0, i, int64(a)) * float64(axis.Last+1)))
		}
		indices, held := c.job.CornerIndices(cell)
		if !held {
			continue
		}
		var stored, actual r3.Vector
		nodes := c.job.Volume.Layers[0]
		for _, index := range indices {
			v := vectorOf(nodes[index])
			stored, actual = stored.Add(v), actual.Add(exact.Scale(v, float64(nodes[index][3])))
		}
		if speed := exact.Norm(vectorOf(nodes[indices[0]])) * float64(nodes[indices[0]][3]); speed > 0 {
			speeds = append(speeds, speed)
		}
		if actual.Norm() > 0 {
			if cells++; stored.Angle(actual).Degrees() > bentDegrees {
				bent++
			}
		}
	}
	if c.inspected = cells >= leastInspected; !c.inspected {
		return
	}
	if share := float64(bent) / float64(cells); share > bentShare && c.options.Normalization == flow.NormalizeAuto {
		c.warn("the speed jumps between neighbouring nodes, so normalizing the nodes bends the lines in %.0f%% of the cells; -normalize samples follows the true direction", 100*share)
	}
	c.suggestMask(speeds)
}

func (c *call) suggestMask(speeds []float64) {
	if len(speeds) < leastInspected || c.options.MinSpeed > 0 {
		return
	}
	slices.Sort(speeds)
	below := func(speed float64) float64 {
		count, _ := slices.BinarySearch(speeds, speed)
		return float64(count)
	}
	slow := creepingSpeed * speeds[len(speeds)*98/100]
	creep := speeds[int(below(slow))/2]
	creeping, gap := below(10*creep)-below(creep/10), below(100*creep)-below(10*creep)
	if all := float64(len(speeds)); creep < slow && creeping > creepingShare*all && gap < gapShare*creeping {
		c.warn("%.0f%% of the moving nodes are nearly at rest, and normalized lines run through them at full pace; if they are solids, use -mask speed:%.1g",
			100*below(30*creep)/all, 30*creep)
	}
}
