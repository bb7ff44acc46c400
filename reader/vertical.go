package reader

import (
	"math"
	"path"
	"regexp"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
)

var (
	verticalStandardName = regexp.MustCompile(`^(upward|downward)_(air|sea_water)_velocity$`)
	omegaStandardName    = regexp.MustCompile(`^(lagrangian_tendency_of_air_pressure|omega|` +
		`vertical_air_velocity_expressed_as_tendency_of_pressure|vertical_pressure_velocity)$`)
	verticalName = regexp.MustCompile(`(?i)^(w|wo|wa|ww|wap|omega|dzdt|up|down|(up|down)ward.*|vert(ical)?|` +
		`w_?(wnd|wind|vel|velocity)|vert(ical)?_?(vel|velocity|wind)|[uvb]_?z)$`)
)

func isVerticalVelocity(v *variable) bool { return verticalStandardName.MatchString(v.StandardName) }

// isOmega reports whether v is the vertical velocity on pressure levels.
func isOmega(v *variable) bool {
	return omegaStandardName.MatchString(v.StandardName) ||
		verticalName.MatchString(path.Base(v.Name)) && units.ParseRate(v.Unit).Dimension == units.Pressure
}

// beside reports whether v lies in the group of u, on as many nodes.
func (v *variable) beside(u *variable) bool {
	return path.Dir(v.Name) == path.Dir(u.Name) && v.Grid.Dims() == u.Grid.Dims()
}

// withVertical returns the components with the w that goes with them by its meaning, whatever it is called:
// on pressure levels that is omega. One that could not be traced with them is left for warnOfVertical.
func withVertical(parts, scalars catalog) catalog {
	u := parts[0]
	fitting := func(is func(*variable) bool) catalog {
		return scalars.where(func(v *variable) bool {
			return v.beside(u) && is(v) && len(v.steps) == len(u.steps) && gridsDiffer(u.Array, v.Array, false) == ""
		})
	}
	omegas, ws := fitting(isOmega), fitting(isVerticalVelocity)
	isWind := eastward.MatchString(u.StandardName) || units.ParseRate(u.Unit).Dimension == units.Length
	z, flat := u.Labels[2], u.Grid.Axes[2].N == 1
	onPressure := !flat && units.Parse(z.Unit).Dimension == units.Pressure
	onHeights := flat || !onPressure && !countsLevels(z)
	switch {
	case isWind && onPressure && len(omegas) == 1 && (len(parts) == 2 || !isOmega(parts[2])):
		return catalog{u, parts[1], omegas[0]}
	case eastward.MatchString(u.StandardName) && onHeights && len(parts) == 2 && len(ws) == 1:
		return catalog{u, parts[1], ws[0]}
	}
	return parts
}

// warnOfVertical notices a vertical component that was left out of a choice of two.
func (c catalog) warnOfVertical(chosen choice, info *Info) {
	lead := chosen.lead()
	at := slices.IndexFunc(c, func(v *variable) bool {
		return v.Components == 1 && v.Grid.Axes[2].N > 1 && !slices.Contains(chosen.parts, v) &&
			(isOmega(v) || isVerticalVelocity(v) || verticalName.MatchString(v.Name))
	})
	if len(chosen.parts) == 2 && lead.Grid.Axes[2].N > 1 && at >= 0 {
		info.warnf("%s: w is taken as 0, although %s may be a vertical component; say -field %s or -field %[3]s,%s",
			c[at].path(), c[at].label(), chosen.spelling(), c[at].Name)
	}
}

var oceanPressure = regexp.MustCompile(`(?i)sea_water|^d(eci)?bars?$`)

// putOnSurface gives seeds with only a longitude and a latitude the level nearest the surface.
// Model levels count from either end, and stay for the user to choose. Among Heights, the tracer finds the surface.
func (v *Volume) putOnSurface(seeds *flow.SeedList) {
	grid, z := v.info.Grid, v.vertical
	if dims := grid.Dims(); !grid.LonLat || slices.Contains(dims[:], 1) || countsLevels(z) || grid.Heights != nil {
		return
	}
	inAir := units.Parse(z.Unit).Dimension == units.Pressure &&
		!oceanPressure.MatchString(z.Unit) && !oceanPressure.MatchString(z.StandardName)
	surface := grid.Axes[2].At(0)
	for k := range grid.Axes[2].N {
		if level := grid.Axes[2].At(k); math.Abs(level) > math.Abs(surface) == inAir {
			surface = level
		}
	}
	seeds.Planar = false
	for i := range seeds.Points {
		seeds.Points[i].Z = surface
	}
}
