package plan

import (
	"context"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

const (
	// inspectedCells are drawn to judge the field by. Of a field in bricks, leastInspected must be in memory.
	inspectedCells, leastInspected = 2000, 50
	// Normalizing the nodes bends a field if it turns the vector at the centre of this fraction of its cells by this
	// angle. It does in 62% of VTK's carotid, in none of OSUFlow's tornado, and in 6% of an ABC flow on only 8³ nodes.
	bentFraction, bentDegrees = 0.1, 10.0
	// A field seems to have solids if creepingFraction of its moving nodes lie within a factor of ten of one speed,
	// under creepingSpeed of the fast nodes', and only gapFraction as many in the next factor of ten.
	// A jet that fades out has no such gap.
	creepingFraction, creepingSpeed, gapFraction = 0.1, 3e-3, 0.05
)

// A survey is what some cells say of a field.
type survey struct {
	// cells counts those in which something moves, and bent those among them that normalizing the nodes bends.
	cells, bent int
	// speeds are those of moving nodes, in ascending order.
	speeds []float64
}

// A surveyKey has the last cell, which a periodic axis moves.
type surveyKey step.Vector

// Inspect looks at some cells, once, for the kinds of field in which normalized lines mislead.
// whole is the layer in view, if that holds all of the field.
func (p *Plan) Inspect(ctx context.Context, view *volume.HostView, whole *volume.Layer) error {
	if p.inspected || p.Job.Uses(step.Probing|step.Staggered) || p.Schema.Normalization == flow.NormalizeOff {
		return nil
	}
	lastCell := step.Vector{p.Job.Axes[0].Last, p.Job.Axes[1].Last, p.Job.Axes[2].Last}
	found, err := volume.Remember(whole, surveyKey(lastCell), func() (survey, error) {
		return p.survey(ctx, view, lastCell)
	})
	if p.inspected = found.cells >= leastInspected; !p.inspected {
		return err
	}
	fraction := float64(found.bent) / float64(found.cells)
	if fraction > bentFraction && p.Options.Normalization == flow.NormalizeAuto {
		p.Warn("the speed jumps between neighbouring nodes, so normalizing the nodes bends the lines "+
			"in %.0f%% of the cells; -normalize samples follows the true direction", 100*fraction)
	}
	p.suggestMask(found.speeds)
	return err
}

func (p *Plan) survey(ctx context.Context, view *volume.HostView, lastCell step.Vector) (survey, error) {
	drawn := make([]step.Vector, inspectedCells)
	for i := range drawn {
		for a, last := range lastCell {
			drawn[i][a] = float32(math.Floor(step.Random(0, int64(i), int64(a)) * float64(last+1)))
		}
	}
	var speeds []float64
	cells, bent := 0, 0
	err := view.EachHeld(ctx, p.Job, 0, drawn, func(_ int, corners *step.Corners) {
		var stored, actual r3.Vector
		for _, node := range corners {
			v := vectorOf(node)
			stored, actual = stored.Add(v), actual.Add(exact.Scale(v, float64(node[3])))
		}
		first := corners[0]
		if speed := exact.Norm(p.Header.Grid.Tangent(vectorOf(first))) * float64(first[3]); speed > 0 {
			speeds = append(speeds, speed)
		}
		if actual.Norm() > 0 {
			if cells++; stored.Angle(actual).Degrees() > bentDegrees {
				bent++
			}
		}
	})
	slices.Sort(speeds)
	return survey{cells, bent, speeds}, err
}

func (p *Plan) suggestMask(speeds []float64) {
	if len(speeds) < leastInspected || p.Options.MinSpeed > 0 {
		return
	}
	below := func(speed float64) float64 {
		count, _ := slices.BinarySearch(speeds, speed)
		return float64(count)
	}
	slow := creepingSpeed * speeds[len(speeds)*98/100]
	creep := speeds[int(below(slow))/2]
	creeping, gap := below(10*creep)-below(creep/10), below(100*creep)-below(10*creep)
	if all := float64(len(speeds)); creep < slow && creeping > creepingFraction*all && gap < gapFraction*creeping {
		p.Warn("%.0f%% of the moving nodes are nearly at rest, and normalized lines run through them at full pace; "+
			"if they are solids, use -mask speed:%.1g with -interpolate faces, which takes lines round them",
			100*below(30*creep)/all, 30*creep)
	}
}
