package trace

import (
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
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
	// Normalizing the nodes bends a field if it turns this share of its cells by this angle.
	// The carotid of the VTK data turns 60% of them; the tornado and the ABC flow under 1%.
	bentShare, bentDegrees = 0.1, 5.0
	// A field seems to have solids if this share of its moving nodes is this much slower than its fast ones.
	creepingShare, creepingSpeed = 0.2, 1e-2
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
			stored, actual = stored.Add(v), actual.Add(v.Mul(float64(nodes[index][3])))
		}
		if speed := vectorOf(nodes[indices[0]]).Norm() * float64(nodes[indices[0]][3]); speed > 0 {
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
	slow := creepingSpeed * speeds[len(speeds)*9/10]
	count, _ := slices.BinarySearch(speeds, slow)
	if share := float64(count) / float64(len(speeds)); share > creepingShare {
		c.warn("%.0f%% of the moving nodes are nearly at rest, and normalized lines run through them at full pace; if they are solids, use -mask speed:%.1g", 100*share, slow)
	}
}
