package reader

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// This file decides whether the components on a map point east and north, or along its axes.

// A frame is what a component is relative to.
type frame int

const (
	gridFrame frame = iota
	// likelyEarthFrame is that of "zonal" in a long name, which some models also say of what lies along the grid.
	likelyEarthFrame
	earthFrame
)

// The pairs have a pattern for the first component and one for the second.
var (
	compassNames = [2]loose.Pattern{
		loose.NewPattern(`.*(east|westward|zonal).*`), loose.NewPattern(`.*(north|southward|merid).*`),
	}
	compassLetters = [2]loose.Pattern{
		loose.NewPattern(`([uv]\d*|vel|.+[-_.])e|u(10)?_?met(10)?|.*earth.*`),
		loose.NewPattern(`([uv]\d*|vel|.+[-_.])n|v(10)?_?met(10)?|.*earth.*`),
	}
	compassWords = [2]loose.Pattern{
		loose.NewPattern(`.*\beast(wards?)?\b.*`), loose.NewPattern(`.*\bnorth(wards?)?\b.*`),
	}
	earthWords = loose.NewPattern(`.*(earth[- ](relative|rotated|oriented|coord|frame)|` +
		`(relative|rotated) to (the )?earth).*`)
	gridWords = loose.NewPattern(`.*(grid[- ](relative|oriented|aligned|east|north|[xy]\b|direction)|` +
		`(along|relative to) (the )?(\w+ )?grid|along[- ]grid|\b[xyij][- ]axis|\([xy]\)).*`)
	// nemoNames are described as zonal and meridional, and lie along the grid.
	nemoNames = loose.NewPattern(`[sv]o(zocrtx|mecrty)`)
	// cellSide says where a value lies, and not where it points.
	cellSide = regexp.MustCompile(`(east|north)(ern)? (cell )?(face|edge|side|boundary|point)`)
)

// namedFrame returns what the names of component 0 or 1 say. A standard name has the last word.
func namedFrame(v *variable, c int) frame {
	name := path.Base(v.Name)
	long := cellSide.ReplaceAllString(strings.ToLower(strings.ReplaceAll(v.LongName, "_", " ")), "")
	switch standard := v.StandardName; {
	case standard != "":
		if compassNames[c].MatchString(standard) && !strings.Contains(standard, "grid_") {
			return earthFrame
		}
	case earthWords.MatchString(long):
		return earthFrame
	case gridWords.MatchString(long), gridWords.MatchString(strings.ReplaceAll(name, "_", " ")),
		nemoNames.MatchString(name):
	case compassNames[c].MatchString(name), compassLetters[c].MatchString(name), compassWords[c].MatchString(long):
		return earthFrame
	case strings.Contains(long, [2]string{"zonal", "meridional"}[c]):
		return likelyEarthFrame
	}
	return gridFrame
}

// followsCompass reports whether the vectors on a map point east and north.
func (c choice) followsCompass(opts Options, info *Info) (bool, error) {
	const taken = "the grid is a map, whose components are taken to point "
	if opts.Frame != "" {
		info.notef(taken+"%s", map[string]string{"earth": "east and north", "grid": "along its axes"}[opts.Frame])
		return opts.Frame == "earth", nil
	}
	least, most := earthFrame, gridFrame
	for index := range 2 {
		if v := c.component(index); v != nil {
			named := namedFrame(v, index)
			if v.Components > 1 {
				named = max(namedFrame(v, 0), namedFrame(v, 1))
			}
			least, most = min(least, named), max(most, named)
		}
	}
	switch {
	case most == gridFrame:
		info.notef(taken + "along its axes; -frame earth takes them as east and north")
	case least == gridFrame:
		return false, fmt.Errorf("%s: of %s, only one is named as eastward or northward, so they may or may not "+
			"follow the map's axes; say -frame earth or -frame grid", c.lead().path(), c.spelling())
	case most == likelyEarthFrame:
		info.warnf("%s: %s is described as %q, and is taken to point east, although some models mean along the grid "+
			"by that; say -frame earth or -frame grid", c.lead().path(), c.lead().label(), c.lead().LongName)
	default:
		info.notef(taken + "east and north, by their names")
	}
	return most != gridFrame, nil
}

// checkFrame is for a grid that is no map, on which nothing can be turned.
func (c choice) checkFrame(grid flow.Grid, opts Options, info *Info) error {
	v := c.lead()
	rotated := grid.LonLat && v.Labels[0].StandardName == "grid_longitude"
	switch {
	case opts.Frame == "earth" && (rotated || !grid.LonLat):
		return fmt.Errorf("%s: -frame earth needs the true longitude and latitude of each node, and -coords lonlat",
			v.path())
	case opts.Frame == "" && rotated && namedFrame(v, 0) == earthFrame:
		info.warnf("%s: %s is named as eastward, but is taken to lie along the rotated grid, as -frame grid confirms; "+
			"with 2D longitudes and latitudes in the file, -coords lonlat turns it", v.path(), v.label())
	}
	return nil
}
