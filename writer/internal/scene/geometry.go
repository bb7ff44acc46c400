package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// This file tells the coordinate systems apart. Those that are curved have their shapes in round.go and curvilinear.go.

// frameFor returns the frame whose box just holds the domain of some lines.
func frameFor(schema *flow.Schema) Frame {
	grid := schema.Grid
	f := Frame{grid: grid, Axes: worldAxes(grid), Curved: space.Kind(grid) != ""}
	f.Aligned = !grid.Turned() && !f.Curved
	if grid.LonLat {
		f.west = westOf(grid)
	}
	switch phi := grid.Coordinates.Phi(); {
	case phi >= 0:
		f.fit(f.shapeRound(math.Abs(schema.Periods[phi]), schema.Seam[phi] != 0))
	case f.Curved && grid.LonLat:
		f.fit(f.shapeMap())
	case f.Curved:
		f.fit(f.shapeBlock())
	default:
		f.seam = schema.Seam
		f.fit(f.shapeBox())
	}
	return f
}

// extent returns the coordinates along an axis of the grid that are drawn as the domain.
func (f *Frame) extent(a int) r1.Interval {
	axis := f.grid.Axes[a]
	span := axis.Bounds()
	if axis.N == 1 {
		span = r1.IntervalFromPoint(axis.At(0))
	}
	if a == 0 && f.grid.Longitudes().IsFull() {
		span.Hi = span.Lo + 360
	} else if period := f.seam[a]; period > span.Length() && axis.N > 1 && axis.Width(0) < 0 {
		span.Lo = span.Hi - period
	} else if period > span.Length() && axis.N > 1 {
		span.Hi = span.Lo + period
	}
	return span
}

func westOf(grid flow.Grid) float64 {
	if grid.Longitudes().IsFull() {
		return grid.Bounds()[0].Lo
	}
	return grid.Bounds()[0].Center() - 180
}

// Locate returns where a point in the grid's coordinates is drawn, for Place.
// It brings one that has gone round the globe back onto the map, and returns the number of laps.
func (f *Frame) Locate(point r3.Vector) (world r3.Vector, laps float64) {
	if f.azimuthal != nil {
		return f.azimuthal.project(point), 0
	}
	if !f.grid.LonLat {
		return f.grid.Coordinates.ToCartesian(point), 0
	}
	laps = math.Floor((point.X - f.west) / 360)
	point.X -= 360 * laps
	return point, laps
}

// Torn reports whether neighbours that Locate has put at these x lie on opposite edges of a map.
func (f *Frame) Torn(xs ...float64) bool { return f.grid.LonLat && slices.Max(xs)-slices.Min(xs) > 180 }

func worldAxes(grid flow.Grid) [3]Axis {
	axes := [3]Axis{
		{name: "x", direction: r3.Vector{X: 1}, unit: 1},
		{name: "y", direction: r3.Vector{Y: 1}, unit: 1},
		{name: "z", direction: r3.Vector{Z: 1}, unit: 1},
	}
	if grid.Turned() || grid.Coordinates != flow.Cartesian {
		axes[2].downwards = grid.Axes[2].Down && grid.Directions[2].Z > 0
		return axes
	}
	for a, axis := range grid.Axes {
		if axis.NoLength {
			axes[a].unit, axes[a].downwards = 0, a > 0 // pressure falls with height
		} else if axis.Unit > 0 {
			axes[a].unit = axis.Unit
		}
	}
	axes[2].downwards = axes[2].downwards || grid.Axes[2].Down
	if grid.LonLat {
		axes[0].degrees, axes[1].degrees = true, true
		axes[0].name, axes[0].compass, axes[0].unit = "longitude", "WE", parallelShare(grid.Bounds()[1].Center())
		axes[1].name, axes[1].compass, axes[1].unit = "latitude", "SN", 1
		axes[2].unit = 0
	}
	return axes
}

// distance measures a short step in the unit of the attribute length, the short way across any seam.
func distance(schema *flow.Schema, from, to r3.Vector) float64 {
	grid, step := &schema.Grid, exact.Array(to.Sub(from))
	if grid.Turned() {
		return turnedDistance(schema, exact.Vector(step))
	}
	for a := range step {
		if period := schema.Seam[a]; period > 0 {
			step[a] = math.Remainder(step[a], period)
		}
	}
	if c := grid.Coordinates; c != flow.Cartesian {
		return c.ToCartesian(from.Add(exact.Vector(step))).Distance(c.ToCartesian(from))
	}
	degrees := exact.Vector(step)
	for a, axis := range grid.Axes {
		if step[a] *= cmp.Or(axis.Unit, 1); axis.NoLength {
			step[a] = 0
		}
	}
	if grid.LonLat { // along a great circle, since a step may pass a pole
		_, _, start := curvilinear.Compass(from)
		_, _, end := curvilinear.Compass(from.Add(degrees))
		step[0], step[1] = start.Angle(end).Radians()*cmp.Or(grid.Radius, flow.EarthRadius), 0
	}
	return exact.Vector(step).Norm() / grid.LengthUnit()
}

func turnedDistance(schema *flow.Schema, step r3.Vector) float64 {
	for a, period := range schema.Seam {
		if period > 0 {
			turns := math.Round(exact.Inverse(schema.Grid.Directions)[a].Dot(step) / period)
			step = step.Sub(schema.Grid.Directions[a].Mul(turns * period))
		}
	}
	return step.Norm()
}
