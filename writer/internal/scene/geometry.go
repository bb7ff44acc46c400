package scene

import (
	"cmp"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// This file is all that pictures and pages know of coordinate systems.

// frameOf returns the frame of a grid's coordinate system, whose box is not yet fitted to the domain.
func frameOf(grid flow.Grid) Frame {
	f := Frame{grid: grid, Axes: worldAxes(grid), Aligned: !grid.Turned(), west: westOf(grid)}
	if grid.LonLat {
		f.LengthUnit = "m"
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
	}
	return span
}

func westOf(grid flow.Grid) float64 {
	if grid.Longitudes().IsFull() {
		return grid.Axes[0].Bounds().Lo
	}
	return grid.Axes[0].Bounds().Center() - 180
}

// onMap brings a point that has gone round the globe back onto the map, and returns the number of laps.
func (f *Frame) onMap(world r3.Vector) (_ r3.Vector, laps float64) {
	if !f.grid.LonLat {
		return world, 0
	}
	laps = math.Floor((world.X - f.west) / 360)
	world.X -= 360 * laps
	return world, laps
}

func worldAxes(grid flow.Grid) [3]Axis {
	axes := [3]Axis{
		{name: "x", direction: r3.Vector{X: 1}, unit: 1},
		{name: "y", direction: r3.Vector{Y: 1}, unit: 1},
		{name: "z", direction: r3.Vector{Z: 1}, unit: 1},
	}
	if grid.Turned() {
		return axes
	}
	for a, axis := range grid.Axes {
		if axis.NoLength {
			axes[a].unit, axes[a].downwards = 0, a == 2 // pressure falls with height
		} else if axis.Unit > 0 {
			axes[a].unit = axis.Unit
		}
	}
	if grid.LonLat {
		latitude := grid.Axes[1].Bounds().Center() * math.Pi / 180
		axes[0].name, axes[0].compass, axes[0].unit = "longitude", "WE", max(math.Cos(latitude), 0.25)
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
		switch {
		case grid.Axes[a].NoLength:
			step[a] = 0
		case grid.LonLat && a < 2:
			step[a] *= cmp.Or(grid.Radius, flow.EarthRadius) * math.Pi / 180
		default:
			step[a] *= cmp.Or(grid.Axes[a].Unit, 1)
		}
	}
	if grid.LonLat {
		step[0] *= math.Cos((from.Y + to.Y) / 2 * math.Pi / 180)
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
