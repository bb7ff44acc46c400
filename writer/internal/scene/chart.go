package scene

import (
	"math"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/spell"
)

// A ChartAxis is one direction of a chart: a flat frame whose x and y are not the world's.
type ChartAxis struct {
	// Name is empty for an axis that has no ruler.
	Name  string
	Range r1.Interval
	// Unit is the true length of a coordinate unit, or 0 if it is foreign to the other axis.
	Unit float64
	// Degrees says that the coordinate is an angle.
	Degrees bool
}

// NewChart returns a frame with x across and y up.
func NewChart(across, up ChartAxis) Frame {
	f := Frame{Flat: true, Aligned: true}
	for a, axis := range [3]ChartAxis{across, up} {
		f.Axes[a] = Axis{name: axis.Name, direction: exact.Basis(a), unit: axis.Unit, degrees: axis.Degrees}
	}
	f.fit([3]r1.Interval{across.Range, up.Range})
	return f
}

// A Reading turns a coordinate of a grid into the one that a chart shows, such as a colatitude into a latitude.
type Reading struct {
	// Axis is the grid's.
	Axis int

	name           string
	degrees        bool
	origin, factor float64
}

// ReadingOf returns the reading of an axis of a grid.
func ReadingOf(grid flow.Grid, a int) Reading {
	r := Reading{Axis: a, name: spell.Axes(grid)[a], factor: 1}
	switch spherical := grid.Coordinates == flow.Spherical; {
	case spherical && a == 1:
		r.name, r.degrees, r.origin, r.factor = "latitude", true, 90, -1/degree
	case spherical && a == 2:
		r.name, r.degrees, r.factor = "longitude", true, 1/degree
	case a == grid.Coordinates.Phi():
		r.degrees, r.factor = true, 1/degree
	case grid.Points != nil || grid.Turned():
		r.name = "the grid's " + r.name
	case grid.LonLat && a < 2:
		r.name, r.degrees = [2]string{"longitude", "latitude"}[a], true
	}
	return r
}

// Of returns what the chart shows for a coordinate.
func (r Reading) Of(coordinate float64) float64 { return r.origin + r.factor*coordinate }

// Over returns the axis of a chart that covers these coordinates of the grid.
func (r Reading) Over(span r1.Interval) ChartAxis {
	shown := r1.IntervalFromPoint(r.Of(span.Lo)).AddPoint(r.Of(span.Hi))
	return ChartAxis{Name: r.name, Range: shown, Unit: 1, Degrees: r.degrees}
}

// Unroll returns the chart of the sphere or the cylinder of a radius, over these coordinates of a grid,
// and the readings across and up. North is up.
func Unroll(grid flow.Grid, radius float64, spans [3]r1.Interval) (Frame, [2]Reading) {
	phi := grid.Coordinates.Phi()
	readings := [2]Reading{ReadingOf(grid, phi), ReadingOf(grid, 3-phi)}
	across, up := readings[0].Over(spans[phi]), readings[1].Over(spans[3-phi])
	if across.Unit = math.Abs(radius) * degree; up.Degrees {
		across.Unit = parallelShare(up.Range.Center())
	}
	return NewChart(across, up), readings
}

// parallelShare returns how long a degree of longitude is drawn at a latitude, in degrees of latitude.
func parallelShare(latitude float64) float64 { return max(math.Cos(latitude*degree), 0.25) }
