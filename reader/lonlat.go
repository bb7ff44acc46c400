package reader

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Each of these has a pattern for longitude and one for latitude.
var (
	degreeUnits = [2]*regexp.Regexp{
		regexp.MustCompile(`(?i)^(deg|degrees?|°)[ _]?(e|east|w|west)$`),
		regexp.MustCompile(`(?i)^(deg|degrees?|°)([ _]?(n|north|south)|[ _]s)$`),
	}
	degreeNames = [2]*regexp.Regexp{
		regexp.MustCompile(`(?i)(^|[^a-z])x?(lons?|long|longitudes?)($|[^a-z])`),
		regexp.MustCompile(`(?i)(^|[^a-z])[xy]?(lats?|latitudes?)($|[^a-z])`),
	}
	backwardDegrees = regexp.MustCompile(`(?i)^(deg|degrees?|°)([ _]?(w|west|south)|[ _]s)$`)
	polarName       = regexp.MustCompile(`(?i)^(phi|theta|colat|colatitude|azimuth)$`)
)

// namedLike reports whether an axis is named like longitude (0) or latitude (1).
func namedLike(label dataset.Label, which int) bool {
	return degreeNames[which].MatchString(label.Name) || degreeNames[which].MatchString(label.StandardName)
}

// hasAngleUnits reports whether an axis's units show it to be longitude (0) or latitude (1).
func hasAngleUnits(label dataset.Label, which int) bool {
	rotated := strings.HasPrefix(label.StandardName, "grid_")
	isAngle := units.Parse(label.Unit).Dimension == units.Angle
	return !rotated &&
		(degreeUnits[which].MatchString(strings.TrimSpace(label.Unit)) || isAngle && namedLike(label, which))
}

// mayBeDegrees reports whether anything about an axis hints at an angle.
func mayBeDegrees(label dataset.Label) bool {
	dimension := units.Parse(label.Unit).Dimension
	return dimension == units.Angle || strings.HasPrefix(strings.ToLower(label.Unit), "deg") ||
		dimension == units.Unknown && (namedLike(label, 0) || namedLike(label, 1))
}

// settleCoords decides whether grid is a lon/lat grid. Where that is in doubt, tracing is refused.
func settleCoords(grid *flow.Grid, v *variable, coords string, info *Info) error {
	labels := v.Labels
	doubtful := slices.IndexFunc(labels[:], mayBeDegrees)
	polar := slices.IndexFunc(labels[:], func(label dataset.Label) bool {
		name := polarName.MatchString(label.Name) // theta is also potential temperature
		return name && (label.Unit == "" || mayBeDegrees(label))
	})
	switch {
	case coords == "cartesian":
	case (coords == "lonlat" || hasAngleUnits(labels[0], 1)) && namedLike(labels[0], 1) && namedLike(labels[1], 0):
		return fmt.Errorf("%s: x is %q and y is %q, but a lon/lat grid needs longitude along x; check -axes",
			v.path(), labels[0].Name, labels[1].Name)
	case coords == "lonlat" && strings.HasPrefix(labels[0].StandardName, "projection_"):
		return fmt.Errorf("%s: the grid is a map projection, and -coords lonlat needs the longitude and the latitude "+
			"of each node, which the file lacks; add them as 2D variables", v.path())
	case coords == "lonlat":
		grid.LonLat = true
	case hasAngleUnits(labels[1], 1) && (hasAngleUnits(labels[0], 0) || grid.Axes[0].N == 1):
		grid.LonLat = true
		info.notef("x and y are longitude and latitude, by their units")
	case polar >= 0:
		return fmt.Errorf("%s: the axis %q is an angle, but x is not named as a radius; say -coords spherical or "+
			"-coords cylindrical, or -coords cartesian to take the axes as lengths", v.path(), labels[polar].Name)
	case doubtful >= 0:
		info.refuse(fmt.Errorf("%s: the axis %q may be in degrees, but the units do not make this a lon/lat grid; "+
			"say -coords lonlat or -coords cartesian", v.path(), labels[doubtful].Name))
	default:
		warnOfRadians(*grid, v, info)
	}
	if grid.LonLat {
		placeOnSphere(grid, v, info)
	} else if strings.HasPrefix(labels[0].StandardName, "projection_") {
		info.warnf("the grid is a map projection: " +
			"its map scale is ignored, and the components are taken to lie along its x and y; " +
			"-coords lonlat traces it on the sphere, if it has longitudes and latitudes")
	}
	return nil
}

// placeOnSphere makes x and y of a lon/lat grid degrees east and north, with no jump in the longitudes.
func placeOnSphere(grid *flow.Grid, v *variable, info *Info) {
	for a, label := range v.Labels[:2] {
		switch unit := units.Parse(label.Unit); {
		case backwardDegrees.MatchString(strings.TrimSpace(label.Unit)):
			grid.Axes[a], info.AxisUnits[a] = dataset.Stretch(grid.Axes[a], -1, 0), "degrees"
			info.notef("%c is stored in %s; seeds and points are in degrees east and north", "xyz"[a], label.Unit)
		case unit.Dimension == units.Angle && unit.Size != 1:
			grid.Axes[a], info.AxisUnits[a] = dataset.Stretch(grid.Axes[a], unit.Size, 0), "degrees"
			info.notef("%c is stored in %s; seeds and points are in degrees", "xyz"[a], label.Unit)
		case unit.Dimension != units.Angle && unit.Dimension != units.Unknown && grid.Axes[a].N > 1:
			info.warnf("%s: %c is in %q, but -coords lonlat takes it as degrees", v.path(), "xyz"[a], label.Unit)
		}
	}
	if v.Labels[0].StandardName == "grid_longitude" {
		info.notef("the file has no true longitudes and latitudes, so seeds and points are in its rotated ones")
	}
	grid.Axes[0] = unwrapLongitudes(grid.Axes[0])
	longitudes := grid.Axes[0].Coords
	for _, i := range dataset.LoneGaps(longitudes, 10) {
		info.warnf("%s: no longitude lies between %g and %g, and values are interpolated across that gap; "+
			"-crop takes one side, and a region across the seam needs its longitudes in one run, as in 350 to 370",
			v.path(), longitudes[i], longitudes[i+1])
	}
	noteRadius(*grid, info)
}

func noteRadius(grid flow.Grid, info *Info) {
	if grid.Radius != 0 {
		info.notef("the sphere has the file's radius of %.10g km", grid.Radius/1000)
	}
}

// unwrapLongitudes makes 350, 355, 0, 5 into 350, 355, 360, 365.
func unwrapLongitudes(axis flow.Axis) flow.Axis {
	if slices.IsSorted(axis.Coords) ||
		slices.IsSortedFunc(axis.Coords, func(a, b float64) int { return int(math.Copysign(1, b-a)) }) {
		return axis
	}
	coords := slices.Clone(axis.Coords)
	for i := 1; i < len(coords); i++ {
		coords[i] -= float64(360 * math.Round((coords[i]-coords[i-1])/360))
	}
	unwrapped := dataset.AxisOf(coords, dataset.Float32)
	unwrapped.Margin = axis.Margin
	return unwrapped
}
