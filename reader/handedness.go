package reader

import (
	"strings"

	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Every projection has y to the left of x. Where a map's indices have it to the right, its rows are stored top first,
// or its first index is y. Components along the axes then do not lie along the rising indices.

// A bearing is how the axes of a map lie on the sphere, at most of its nodes.
type bearing struct {
	leftHanded bool
	// eastward says that x runs much as the parallels do, so that it can hardly be the projection's y.
	eastward bool
}

func bearingOf(grid flow.Grid, tangentsAt func(node int) [2]r3.Vector) bearing {
	const samples = 32
	nx, ny := grid.Axes[0].N, grid.Axes[1].N
	var left, east int
	for n := range samples * samples {
		node := n/samples*ny/samples*nx + n%samples*nx/samples
		first, second := curvilinear.Headings(grid.Points[node], tangentsAt(node))
		if exact.Cross(r3.Vector{X: first.X, Y: first.Y}, r3.Vector{X: second.X, Y: second.Y}).Z < 0 {
			left++
		}
		if first.X > max(first.Y, -first.Y) {
			east++
		}
	}
	return bearing{leftHanded: left > samples*samples/2, eastward: east > samples*samples*3/4}
}

// isProjected reports whether an axis has the coordinates of a projection, which say which way it rises.
func isProjected(label dataset.Label) bool {
	return units.Parse(label.Unit).Dimension == units.Length ||
		strings.HasPrefix(label.StandardName, "projection_") || strings.HasPrefix(label.StandardName, "grid_")
}

// mend returns what turns the columns of components along the rising indices into those of the stored ones.
// It is nil if they are the same.
func (b bearing) mend(v *variable, opts Options, info *Info) func([2]r2.Point) [2]r2.Point {
	const compass = "-frame earth says that the components point east and north"
	openOrder := v.OrderAssumed && !b.eastward
	switch {
	case openOrder && b.leftHanded:
		info.warnf("%s: the map is left-handed if its first index is x, so the first component is taken to lie along "+
			"the second index; -axes zyx confirms that, -axes xyz denies it, and "+compass, v.path())
		return func(c [2]r2.Point) [2]r2.Point { return [2]r2.Point{c[1], c[0]} }
	case openOrder:
		info.warnf("%s: the first component is taken to lie along the first index of the map, and the second along "+
			"the second; -axes xyz or -axes zyx says which index is x, and "+compass, v.path())
		return nil
	case !b.leftHanded || isProjected(v.Labels[0]) && isProjected(v.Labels[1]):
		return nil
	}
	a, say := 1, info.warnf
	if isProjected(v.Labels[1]) {
		a = 0
	}
	if opts.Frame != "" {
		say = info.notef
	}
	say("%s: the map's indices are left-handed, as when its top row comes first, so %c is taken to rise against its "+
		"index, which puts y to the left of x; -frame grid confirms that, coordinates x and y in metres overrule it, "+
		"and "+compass, v.path(), "xy"[a])
	return func(c [2]r2.Point) [2]r2.Point {
		c[a] = c[a].Mul(-1)
		return c
	}
}
