package reader

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/table"
)

// This file decides whether a grid is spherical or cylindrical, and brings its angles into radians.

// along returns what the names of a variable's axes say that they measure.
func (v *variable) along() [3]loose.Direction {
	return loose.Along([3]string{v.Labels[0].Name, v.Labels[1].Name, v.Labels[2].Name})
}

// axisOf returns the axis that has a direction in these coordinates, or loose.None.
func axisOf(d loose.Direction, coordinates flow.Coordinates) int {
	switch spherical := coordinates == flow.Spherical; {
	case d == loose.Radius:
		return 0
	case d == loose.Theta, spherical && d == loose.Latitude, !spherical && d == loose.Phi:
		return 1
	case spherical && (d == loose.Phi || d == loose.Longitude), !spherical && d == loose.Z:
		return 2
	}
	return loose.None
}

// misfit returns an axis whose name does not go with the coordinates, or -1. Plain x, y and z go with any.
func misfit(along [3]loose.Direction, coordinates flow.Coordinates) int {
	for a, d := range along {
		plain := d == loose.X+loose.Direction(a) && along[0] != loose.Radius
		if d != loose.Unnamed && !plain && axisOf(d, coordinates) != a {
			return a
		}
	}
	return -1
}

// suggested returns the coordinates that the names of the axes and of the components leave possible.
func suggested(along [3]loose.Direction, components []loose.Direction) []flow.Coordinates {
	if along[0] != loose.Radius || !along[1].IsAngle() && !along[2].IsAngle() && components == nil {
		return nil
	}
	possible := slices.DeleteFunc([]flow.Coordinates{flow.Spherical, flow.Cylindrical},
		func(c flow.Coordinates) bool { return misfit(along, c) >= 0 })
	switch has := func(d loose.Direction) bool { return slices.Contains(components, d) }; {
	case len(possible) == 2 && has(loose.Z):
		return possible[1:]
	case len(possible) == 2 && has(loose.Theta) && has(loose.Phi):
		return possible[:1]
	}
	return possible
}

// settleCoordinates finds whether the vectors are spherical or cylindrical, and puts their components in order.
func (c *choice) settleCoordinates(opts Options, info *Info) error {
	lead, directions := c.lead(), c.stored().directions()
	if lead.Grid.Points != nil && !isMap(lead, opts) ||
		slices.ContainsFunc(c.stored(), func(v *variable) bool { return v.problem != nil }) {
		return nil
	}
	var native []loose.Direction
	if loose.AreNative(directions) {
		native = directions
	}
	possible := suggested(lead.along(), native)
	if c.coordinates = cmp.Or(opts.coordinates(), lead.Grid.Coordinates); len(possible) == 1 {
		c.coordinates = cmp.Or(c.coordinates, possible[0])
	}
	switch a := misfit(lead.along(), c.coordinates); {
	case c.coordinates == flow.Cartesian:
		return c.checkCartesian(native, len(possible) > 1, opts)
	case opts.Coords == "lonlat" || lead.Grid.Coordinates != flow.Cartesian && lead.Grid.Coordinates != c.coordinates:
		return fmt.Errorf("%s: the file's grid is %v, which does not go with -coords %s",
			lead.path(), cmp.Or(lead.Grid.Coordinates, c.coordinates), opts.Coords)
	case a >= 0:
		return fmt.Errorf("%s: %c is %q, which is not that axis of a %v grid; check -coords and -axes",
			lead.path(), "xyz"[a], lead.Labels[a].Name, c.coordinates)
	case lead.Grid.Turned():
		return dataset.Unsupported("%s: -coords %s is not supported on a turned grid", lead.path(), opts.Coords)
	}
	var err error
	if native != nil {
		if err = c.sortComponents(c.coordinates, native); err == nil && opts.Field == "" {
			c.warnOfAbsent(info)
		}
	} else if opts.Coords != "cartesian" {
		err = c.doubtComponents(directions, opts, info)
	}
	if opts.Coords == "cartesian" {
		c.coordinates = flow.Cartesian
	}
	return err
}

// checkCartesian asks for the coordinates where names suggest, and do not settle, that they are not Cartesian.
func (c choice) checkCartesian(native []loose.Direction, open bool, opts Options) error {
	lead, guessed := c.lead(), opts.Field == ""
	turning := slices.Contains(native, loose.Theta) || slices.Contains(native, loose.Phi)
	switch {
	case opts.Coords == "cartesian":
	case open:
		return fmt.Errorf("%s: the axes %s and %s may span a meridional plane or a polar one; "+
			"say -coords spherical or -coords cylindrical", lead.path(), lead.Labels[0].Name, lead.Labels[1].Name)
	case native != nil && (guessed || turning && opts.Coords == ""):
		return fmt.Errorf("%s: %s are spherical or cylindrical components, but the axes are not named so; "+
			"say -coords spherical or -coords cylindrical, or -coords cartesian to take them along x, y and z",
			lead.path(), c.spelling())
	}
	return nil
}

// isAngle reports whether an axis is θ or φ.
func isAngle(coordinates flow.Coordinates, a int) bool {
	return coordinates != flow.Cartesian && a == 1 || coordinates == flow.Spherical && a == 2
}

// inRadians returns the grid of spherical or cylindrical vectors, with a colatitude in place of a latitude.
func (c choice) inRadians(info *Info) flow.Grid {
	lead := c.lead()
	grid, along := lead.Grid, lead.along()
	if grid.Coordinates = c.coordinates; lead.runsAlongX() {
		info.notef("the file's %s is the axis of the cylinder, and so the last coordinate of seeds and points, "+
			"and z in Cartesian space", lead.Labels[2].Name)
	}
	for a, label := range lead.Labels {
		if !isAngle(c.coordinates, a) {
			continue
		}
		axis, unit := &grid.Axes[a], table.ParseUnit(label.Unit)
		if (along[a] == loose.Latitude || along[a] == loose.Longitude) && label.Unit == "" {
			label.Unit, unit = "degrees", units.Parse("degree")
			if span := axis.Bounds(); axis.N > 1 && max(-span.Lo, span.Hi) < 7 {
				info.refuse(fmt.Errorf("%s: %q has no unit, and may be in degrees or in radians; give it one, "+
					"or name it so, as in %[2]s_deg or %[2]s_rad", lead.path(), label.Name))
			}
		}
		if scale := unit.Size * math.Pi / 180; unit.Dimension == units.Angle && math.Abs(scale-1) > 1e-9 {
			*axis = dataset.Stretch(*axis, scale, 0)
			info.notef("%c is stored in %s; seeds and points are in radians", "xyz"[a], label.Unit)
		} else if unit.Dimension != units.Angle && units.Read(label.Unit, "") != nil && axis.N > 1 {
			info.warnf("%s: %c is in %q, but is taken as an angle in radians; -origin and -spacing place it",
				lead.path(), "xyz"[a], label.Unit)
		}
		if info.AxisUnits[a] = "radians"; along[a] == loose.Latitude {
			*axis, info.AxisNames[a] = dataset.Stretch(*axis, -1, math.Pi/2), "theta"
			info.notef("y is stored as a latitude; seeds and points have the colatitude")
		}
	}
	return grid
}

// completePolar places the flat axes that no file has placed, and doubts angles that do not look like any.
func completePolar(grid *flow.Grid, lead *variable, opts Options, info *Info) {
	if radius := &grid.Axes[0]; radius.N == 1 && radius.At(0) == 0 {
		*radius = flow.Axis{N: 1, Origin: 1, Spacing: 1}
		info.notef("the surface is taken to lie at a radius of 1")
	}
	if theta := &grid.Axes[1]; grid.Coordinates == flow.Spherical && theta.N == 1 && theta.At(0) == 0 {
		*theta = flow.Axis{N: 1, Origin: math.Pi / 2, Spacing: 1}
		info.notef("the plane is taken as that of the equator")
	}
	counts := func(axis flow.Axis) bool {
		return axis.N > 1 && axis.Coords == nil && axis.Origin == 0 && axis.Spacing == 1
	}
	for a, axis := range grid.Axes {
		unplaced := lead.Labels[a].Name == "" && (lead.Labels[0].Name != "" || counts(grid.Axes[0]))
		switch {
		case !isAngle(grid.Coordinates, a) || axis.N == 1:
		case counts(axis) && unplaced && opts.Spacing == nil:
			info.warnf("%s: nothing places the angle %c, so its nodes lie at 0, 1, 2 radians and so on; "+
				"-origin and -spacing place them", lead.path(), "xyz"[a])
		case axis.Bounds().Length() > 2*math.Pi+min(8*math.Abs(axis.Width(0)), 1.01*math.Pi):
			info.warnf("%s: the angle %c spans %g, which is taken as radians although that is well over a turn; "+
				"-origin and -spacing place it", lead.path(), "xyz"[a], axis.Bounds().Length())
		}
	}
}

// warnOfRadians doubts a Cartesian grid whose file does not say so, and whose axes look like a radius and angles.
// Codes that number their axes, as x1, x2 and x3, write every geometry alike, so less is enough there.
func warnOfRadians(grid flow.Grid, lead *variable, info *Info) {
	numbered := lead.Labels[0].Name == "x1"
	if grid.Points != nil || grid.Turned() || !numbered && lead.Labels[0].Name != "" {
		return
	}
	x, y, z := grid.Axes[0].Bounds(), grid.Axes[1].Bounds(), grid.Axes[2].Bounds()
	slack := 1e-5
	if numbered {
		slack = 6e-4 // for limits that were typed, such as 3.14 or 1.57
	}
	// spans is true of a turn or a half, or if numbered of a smaller part, with or without a last plane.
	spans := func(a int) bool {
		axis := grid.Axes[a]
		if axis.N == 1 {
			return false
		}
		return slices.ContainsFunc([]float64{0, math.Abs(axis.Width(0))}, func(closing float64) bool {
			parts := 2 * math.Pi / (axis.Bounds().Length() + closing)
			return parts > 0.5 && (parts < 2.5 || numbered && parts < 16.5) &&
				math.Abs(parts/math.Round(parts)-1) < slack
		})
	}
	colatitudes := r1.Interval{Lo: -1e-5, Hi: math.Pi * (1 + slack)}.ContainsInterval(y)
	off := math.Abs(y.Center() - math.Pi/2)
	roundEquator := colatitudes && (off < 1e-5 || numbered && x.Lo > 0 &&
		(off < 0.075 || min(math.Abs(y.Lo-math.Pi/2), math.Abs(y.Hi-math.Pi/2)) < 1e-3))
	if spans(0) || x.Lo < 0 || x.Lo < grid.Axes[0].MinWidth() && !numbered || grid.Axes[0].N == 1 ||
		!spans(1) && !roundEquator && (!colatitudes || y.Hi == 0 || !spans(2)) {
		return
	}
	info.warnf("%s: the grid is traced as Cartesian, although x from %.4g to %.4g, y from %.4g to %.4g and "+
		"z from %.4g to %.4g look like a radius and angles; say -coords spherical, -coords cylindrical or "+
		"-coords cartesian", lead.path(), x.Lo, x.Hi, y.Lo, y.Hi, z.Lo, z.Hi)
}
