package picture

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// A kind says what lies between the values of nodes.
type kind uint8

const (
	smooth      kind = iota
	ridged           // a sign, and a magnitude whose thin ridges matter most
	categorical      // nothing: the values are codes
)

// A quantity has a value for each node of a grid.
type quantity struct {
	name  string
	kind  kind
	count int
	at    func(node int) float32             // x fastest; NaN where there is none
	scale func(shown []float32) *scene.Scale // nil for the usual one
	// level, if set, is the index along z that a volume shows as a map, or in a view in place of its middle.
	level *int
	// share is that of the sum of all values which lies on that level.
	share float64
	// behind says what the nodes' places and times are. It is set once the picture is begun.
	behind *backdrop.Backdrop
	// keepsValues says that a node shows its value, if it has one, even on land. A density's nodes reach into the sea.
	keepsValues bool
}

// Scalar draws one value for each node of grid, x fastest, with NaN where there is none. A 2D grid is drawn flat,
// and a 3D one as its middle slices, in their true shape. One sphere or cylinder is unrolled into a map, and one row
// of nodes gives a plot. Options.Color is not used. A "density" is one of lines, and 0 is where none came.
func Scalar(ctx context.Context, w io.Writer, grid flow.Grid, name string, values []float32, opts Options) error {
	q := quantity{name: name, count: len(values), at: func(node int) float32 { return values[node] }}
	if name == "density" && !slices.ContainsFunc(values, func(value float32) bool { return !(value >= 0) }) {
		q.scale = func(shown []float32) *scene.Scale { return scene.NewDensityScale(name, q.behind.Unit, shown) }
		q.keepsValues = true
		q.at = func(node int) float32 { return cmp.Or(values[node], float32(math.NaN())) }
		if grid.LonLat && grid.Validate() == nil && len(values) == grid.Box().Len() {
			level, share := fullestLevel(values, grid.Axes[2].N)
			q.level, q.share = &level, share
		}
	}
	return q.draw(ctx, w, grid, opts)
}

// fullestLevel returns the one with the greatest sum, and its share of all.
// Drifters may miss the middle one, as a spill at the surface does.
func fullestLevel(values []float32, levels int) (level int, share float64) {
	sums, size, all := make([]float64, levels), len(values)/levels, 0.0
	for n, value := range values {
		sums[n/size] += float64(value)
		all += float64(value)
	}
	return slices.Index(sums, slices.Max(sums)), slices.Max(sums) / all
}

func (q *quantity) draw(ctx context.Context, w io.Writer, grid flow.Grid, opts Options) error {
	view, err := opts.check()
	if err != nil {
		return err
	}
	if err := grid.Validate(); err != nil {
		return err
	}
	if q.count != grid.Box().Len() {
		return fmt.Errorf("%q has %d values for %d nodes", q.name, q.count, grid.Box().Len())
	}
	behind, err := backdrop.Decode(opts.Backdrop)
	if q.behind = behind; err == nil {
		err = q.explain(grid, behind)
	}
	var caption string
	if err == nil && opts.Slice != nil {
		grid, caption, err = q.cut(grid, *opts.Slice)
	} else if err == nil && q.level != nil && view == nil && len(longAxes(grid)) == 3 {
		grid, caption = q.cutFullestLevel(grid)
	}
	if err != nil {
		return err
	}
	if q.scale == nil {
		q.scale = func(shown []float32) *scene.Scale { return scene.NewNodeScale(q.name, shown, behind.Units) }
	}
	if len(longAxes(grid)) < 2 {
		return q.plot(ctx, w, grid, opts)
	}
	var frame scene.Frame
	caption = cmp.Or(caption, q.flatPlaces(grid))
	if grid.Coordinates != flow.Cartesian && grid.Axes[0].N == 1 {
		frame, grid = q.unroll(grid)
	} else {
		frame = scene.NewFrame(grid)
		frame.Name(behind.Units)
	}
	sheets := middleSheets(grid, q)
	shown := sheets[0].values
	if len(sheets) > 1 {
		places := []string{q.place(grid, sheets[0].across, sheets[0].node)}
		for _, s := range sheets[1:] {
			shown, places = slices.Concat(shown, s.values), append(places, q.place(grid, s.across, s.node))
		}
		if caption = "Slices at " + strings.Join(places, ", "); grid.Turned() {
			caption += " along the grid's axes"
		}
	}
	scale := q.scale(shown)
	if err := scale.Fix(opts.Range.Span()); err != nil {
		return err
	}
	addCauses(&scale.Legend, shown, behind.Missing, opts.Light)
	fig, err := newFigure(&frame, frame.View(view), &scale.Legend, q.dated(caption), opts, detail(&frame, grid))
	if err != nil {
		return err
	}
	var shapes []shape
	for _, s := range sheets {
		shapes = append(shapes, s.project(fig, grid, scale))
	}
	drawn, err := fig.render(ctx, false, shapes...)
	if err != nil {
		return err
	}
	return encode(ctx, w, fig.compose(drawn, nil).RGBA)
}

// longAxes lists the axes that have more than one node.
func longAxes(grid flow.Grid) []int {
	return slices.DeleteFunc([]int{0, 1, 2}, func(a int) bool { return grid.Axes[a].N == 1 })
}

// detail returns the pixels that the longest side of a flat frame needs to show every node, or 0 for another frame.
// Where cells are few pixels wide, they are a whole number.
func detail(frame *scene.Frame, grid flow.Grid) float64 {
	const fewest, most, wideCell = 1000, 4096, 4
	if !frame.Flat {
		return 0
	}
	pixels := 0.0
	for side, a := range longAxes(grid) {
		cells := float64(grid.Axes[a].N - 1)
		if frame.Aligned {
			cells /= 2 * float64(frame.Half()[side])
		}
		pixels = max(pixels, cells)
	}
	if cell := math.Ceil(fewest / pixels); cell <= wideCell {
		return min(cell*pixels, most)
	}
	return usualBox
}

// middleSheets returns the plane of a flat grid, or the middle planes of any other.
func middleSheets(grid flow.Grid, q *quantity) (sheets []*sheet) {
	for a := 2; a >= 0; a-- {
		if grid.Axes[a].N == 1 {
			return []*sheet{cutSheet(grid, q, a, 0)}
		}
	}
	for a, axis := range grid.Axes {
		span := axis.Bounds()
		levels := []float64{span.Center()}
		switch {
		case a == 0 && grid.Coordinates != flow.Cartesian:
			levels[0] = span.Lo // any other would hide what lies within
		case a == grid.Coordinates.Phi() && axis.GoesRound(space.Turn):
			levels = []float64{span.Lo, span.Lo + space.Turn/2}
		case a == 2 && q.level != nil:
			levels[0] = axis.At(*q.level)
		}
		for _, level := range levels {
			sheets = append(sheets, cutSheet(grid, q, a, level))
		}
	}
	return sheets
}

// place says where the nodes with an index along an axis lie.
func (q *quantity) place(grid flow.Grid, a, node int) string {
	if step.HasPoints(grid, a) || grid.Heights != nil {
		return fmt.Sprintf("%c = %d", "ijk"[a], node)
	}
	return scene.PlaceOf(&grid, q.behind.Units, a, grid.Axes[a].At(node))
}

// dated adds to a caption when the values are, if that is known.
func (q *quantity) dated(caption string) string {
	period := scene.PeriodOf(q.behind)
	if caption == "" || period == "" {
		return caption + period
	}
	return caption + "; " + period
}

// flatPlaces says where a grid lies along the axes that have one node, if those are the world's.
func (q *quantity) flatPlaces(grid flow.Grid) string {
	var places []string
	for a, axis := range grid.Axes {
		if axis.N == 1 && grid.Points == nil && !grid.Turned() {
			places = append(places, q.place(grid, a, 0))
		}
	}
	if places == nil {
		return ""
	}
	return "At " + strings.Join(places, ", ")
}

// unroll returns the chart of a grid that has one radius, and its nodes there. It brings the values into their order.
func (q *quantity) unroll(round flow.Grid) (scene.Frame, flow.Grid) {
	phi, dims := round.Coordinates.Phi(), round.Dims()
	if phis := &round.Axes[phi]; phis.GoesRound(space.Turn) && phis.Bounds().Length() < 0.99997*space.Turn {
		closed := make([]float64, phis.N+1) // the first nodes close the circle
		for i := range phis.N {
			closed[i] = phis.At(i)
		}
		closed[phis.N] = closed[0] + math.Copysign(space.Turn, phis.Width(0))
		*phis = flow.Axis{N: len(closed), Coords: closed}
	}
	spans := [3]r1.Interval{1: round.Axes[1].Bounds(), 2: round.Axes[2].Bounds()}
	frame, readings := scene.Unroll(round, round.Axes[0].At(0), spans)
	chart := flow.Grid{Axes: [3]flow.Axis{2: {N: 1}}}
	for side, reading := range readings {
		from, to := round.Axes[reading.Axis], &chart.Axes[side]
		for i := range from.N {
			to.N, to.Coords = from.N, append(to.Coords, reading.Of(from.At(i)))
		}
		for end, margin := range from.Margin {
			to.Margin[end] = math.Abs(reading.Of(margin) - reading.Of(0))
		}
	}
	at, width, strides := q.at, chart.Axes[0].N, [3]int{1: 1, 2: dims[1]}
	q.at = func(node int) float32 { return at(node%width%dims[phi]*strides[phi] + node/width*strides[3-phi]) }
	return frame, chart
}
