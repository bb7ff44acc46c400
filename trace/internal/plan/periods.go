package plan

import (
	"context"
	"math"
	"sort"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A Period is a trace.Period.
type Period uint8

// The ways to wrap.
const (
	NotPeriodic Period = iota
	Periodic           // one more cell joins the last node to the first
	PeriodicDup        // the last node repeats the first
)

// Periods returns the coordinate after which the field repeats along each axis, or 0.
func Periods(system *step.System, periodic [3]Period) (periods [3]float64) {
	for a, axis := range system.Grid.Axes {
		if axis.N > 1 {
			_, periods[a] = onePeriod(axis, periodic[a], &system.Axes[a])
		}
	}
	return periods
}

// PeriodNodes returns those of one period of each axis that wraps, with the first of the next.
func PeriodNodes(system *step.System, periodic [3]Period) (periods [3]flow.Axis, err error) {
	for a, length := range Periods(system, periodic) {
		if length > 0 {
			periods[a], _ = onePeriod(system.Grid.Axes[a], periodic[a], &system.Axes[a])
		}
	}
	return periods, checkPeriods(system, periodic)
}

// onePeriod returns the nodes of one period with the first of the next, and its length.
// An axis that does not wrap stays as it is, and the length is 0. One that goes round wraps there, whatever was asked.
func onePeriod(axis flow.Axis, period Period, system *step.SystemAxis) (_ flow.Axis, length float64) {
	if axis.Periodic && period == NotPeriodic {
		period = Periodic
	}
	if system.Staggered && period == Periodic {
		period = PeriodicDup
	}
	span, closing := math.Abs(nodeSpan(axis)), closingCell(axis)
	// The cell that closes a stretched circle may be its widest.
	nearlyRound := period == Periodic && system.Turn > 0 && system.Turn-span < 1.5*closing
	switch {
	case system.Circle || nearlyRound:
		return oneTurn(axis, system.Turn), system.Turn
	case system.Seam:
		if axis.N -= system.Halo; axis.Coords != nil {
			axis.Coords = axis.Coords[:axis.N]
		}
		return axis, math.Abs(nodeSpan(axis))
	case period == Periodic || system.Joins && system.JoinsUnasked:
		return withCell(axis, closing), span + closing
	case period == PeriodicDup:
		return axis, span
	}
	return axis, 0
}

// nodeSpan returns the way from the first node to the last, with its sign.
func nodeSpan(axis flow.Axis) float64 { return axis.At(axis.N-1) - axis.At(0) }

func hasCells(axis flow.Axis) bool { return min(axis.Margin[0], axis.Margin[1]) > 0 }

// closingCell returns the width of the cell that joins the ends of a Periodic axis.
func closingCell(axis flow.Axis) float64 {
	if hasCells(axis) {
		return axis.Margin[0] + axis.Margin[1]
	}
	return math.Abs(axis.Width(0)+axis.Width(axis.N-2)) / 2
}

// oneTurn closes a circle. It leaves out the halo: the nodes from a turn past the first on.
func oneTurn(axis flow.Axis, turn float64) flow.Axis {
	slack := axis.MinWidth() / 100
	axis.N = sort.Search(axis.N, func(i int) bool { return i > 0 && math.Abs(axis.At(i)-axis.At(0)) > turn-slack })
	return withCell(axis, turn-math.Abs(nodeSpan(axis)))
}

// withCell adds a cell of this width to an axis, which stays even if that is its spacing but for float32's rounding.
func withCell(axis flow.Axis, width float64) flow.Axis {
	first, last := axis.At(0), axis.At(axis.N-1)
	rounding := min(0x1p-21*max(math.Abs(first), math.Abs(last)), width/100)
	if axis.Coords != nil || math.Abs(width-math.Abs(axis.Spacing)) > rounding {
		coords := make([]float64, axis.N, axis.N+1)
		for i := range coords {
			coords[i] = axis.At(i)
		}
		axis.Coords = append(coords, last+math.Copysign(width, axis.Width(0)))
	}
	axis.N++
	return axis
}

// warnOfSectors is for an angle that wraps short of its turn, and is no wedge that fills it.
func (p *Plan) warnOfSectors() {
	for a, period := range p.Schema.Periods {
		turn := p.System.Axes[a].Turn
		switch {
		case period == 0 || math.Abs(math.Remainder(turn, period)) <= turn/1e4:
		case p.Job.Uses(step.Polar):
			p.Warn("-periodic makes %c repeat after %.6g, and no whole number of such wedges fills a turn; "+
				"write %[1]c:dup if the last nodes repeat the first, and %[1]c if they do not", "xyz"[a], period)
		default:
			p.Warn("%c does not go round the sphere, so -periodic makes it repeat after %.6g, and not after %.6g; "+
				"leave it out of -periodic for a regional grid", "xyz"[a], period, turn)
		}
	}
}

// InspectSeams warns where the field's ends show that an axis wraps otherwise than was asked, by a cell in each period.
// The store reads the Given grid.
func (p *Plan) InspectSeams(ctx context.Context, store *volume.Store) error {
	for a, axis := range p.Given.Grid.Axes {
		asked, period := p.Options.Periodic[a], p.Schema.Periods[a]
		if asked == NotPeriodic || axis.N < 3 || p.hasPoints(a) || period == p.System.Axes[a].Turn ||
			p.Given.Grid.Staggered {
			continue
		}
		repeats, differs, err := p.compareEnds(ctx, store, a)
		switch name := "xyz"[a]; {
		case err != nil:
			return err
		case asked == Periodic && repeats && !hasCells(axis): // the cells beside a mirror are alike too
			p.Warn("the last nodes along %c repeat the first, but -periodic %[1]c adds a cell between them, "+
				"for a period of %.6g; -periodic %[1]c:dup makes it %.6[3]g", name, period, math.Abs(nodeSpan(axis)))
		case asked == PeriodicDup && (differs || hasCells(axis) && !repeats):
			p.Warn("the last values along %c are not seen to repeat the first, but -periodic %[1]c:dup drops them, "+
				"for a period of %.6g; -periodic %[1]c makes it %.6[3]g", name, period, period+closingCell(axis))
		}
	}
	return nil
}

// compareEnds looks at some rows along an axis, in the middle of the grid. Their last nodes repeat the first if they
// are far more like them than neighbours are, and differ if they are hardly so. A uniform flow shows neither.
func (p *Plan) compareEnds(ctx context.Context, store *volume.Store, a int) (repeats, differs bool, err error) {
	const mostRows, mostNodes = 8, 1 << 18
	box := p.Given.Grid.Box()
	last, rows := box.Max[a]-1, min(int(math.Sqrt(float64(mostNodes/box.Max[a]))), mostRows)
	if rows == 0 {
		return false, false, nil
	}
	for b, n := range box.Max {
		if b != a && n > rows {
			box.Min[b], box.Max[b] = (n-rows)/2, (n-rows)/2+rows
		}
	}
	nodes := make([]flow.Node, box.Len())
	if err := store.Read(ctx, p.Start, box, nodes); err != nil {
		return false, false, err
	}
	var seam, beside, size float64
	stride := [3]int{1, box.Dims()[0], box.Dims()[0] * box.Dims()[1]}[a]
	for row := range len(nodes) / (last + 1) {
		along := nodes[row/stride*stride*(last+1)+row%stride:]
		apart := func(i, j int) float64 {
			return exact.Norm(trueVector(along[i*stride]).Sub(trueVector(along[j*stride])))
		}
		if across, inner := apart(0, last), min(apart(0, 1), apart(last-1, last)); !math.IsNaN(across + inner) {
			seam, beside, size = seam+across, beside+inner, size+exact.Norm(trueVector(along[0]))
		}
	}
	rounding := size / 1e5
	return beside > rounding && seam < beside/1000, seam > rounding && seam > beside/2, nil
}

func trueVector(node flow.Node) r3.Vector { return exact.Scale(vectorOf(node), float64(node[3])) }
