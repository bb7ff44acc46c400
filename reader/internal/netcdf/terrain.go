package netcdf

import (
	"slices"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// mayBeHeights reports whether a variable could be the z of a grid that follows a terrain. A geopotential is none.
func mayBeHeights(c *native.Variable) bool {
	unit := c.Attributes.Text("units")
	return loose.MayBeHeights(c.Name(), c.Shape()) && (unit == "" || units.Parse(unit).Dimension == units.Length)
}

// columns returns [loose.Candidate.Columns] for a meshgrid that spans these of v's dimensions.
func (s *survey) columns(v, c *native.Variable, dims dimensions, indices []int) (axes []int) {
	lists := s.looseAxes(v)
	for _, d := range dims {
		if d.coordinates != nil && (d.role != alongZ || d.placed()) {
			lists[d.role] = d.coordinates
		}
	}
	x, y := lists[alongX], lists[alongY]
	if !mayBeHeights(c) || x == nil || y == nil || lists[alongZ] != nil || inDegrees(x) || inDegrees(y) {
		return nil
	}
	if dims.find(alongX) < 0 && dims.find(alongY) < 0 {
		return loose.BesideLists(c.Shape(), length(x), length(y), s.user.Axes, "zyx")
	}
	for _, i := range indices {
		switch r := dims[i].role; {
		case r.spatial():
			axes = append(axes, r.axis())
		case r == unknown && dims.room() == 3:
			axes = append(axes, alongZ.axis())
		default:
			axes = append(axes, loose.None)
		}
	}
	if !slices.Contains(axes, alongX.axis()) || !slices.Contains(axes, alongY.axis()) {
		return nil
	}
	return axes
}
