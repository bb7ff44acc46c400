package reader

import (
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// This file has what is particular to a grid whose nodes have points of their own.

// pointsDiffer says how the points of two grids with as many nodes differ by more than rounding, if they do.
// Where b is flat and a is not, b is a plan of a, such as a land mask, and its height does not count.
func pointsDiffer(a, b flow.Grid) string {
	switch {
	case (a.Points == nil) != (b.Points == nil):
		return "only one is curvilinear"
	case len(a.Points) == 0 || &a.Points[0] == &b.Points[0]:
		return ""
	}
	var difference string
	dims, plan := b.Dims(), a.Dims() != b.Dims()
	dims[2] = len(b.Points) / (dims[0] * dims[1]) // a map has one level of points
	curvilinear.Each(dims, func(at [3]int) bool {
		p, q := a.Points[a.Box().Index(at[0], at[1], at[2])], b.Points[b.Box().Index(at[0], at[1], at[2])]
		if plan {
			q.Z = p.Z
		}
		if p != q && p.Distance(q) > max(shortestEdge(curvilinear.Grid{Dims: dims, Points: b.Points}, at)/100,
			p.Norm()*0x1p-23) {
			difference = fmt.Sprintf("node %d,%d,%d at %g,%g,%g against %g,%g,%g; moving and multi-block grids "+
				"are not supported", at[0], at[1], at[2], p.X, p.Y, p.Z, q.X, q.Y, q.Z)
		}
		return difference == ""
	})
	return difference
}

// shortestEdge returns the least distance from a node to the next along an axis.
func shortestEdge(g curvilinear.Grid, at [3]int) float64 {
	shortest := math.Inf(1)
	for a, n := range g.Dims {
		next := at
		if next[a]++; next[a] == n {
			next[a] -= 2
		}
		if n > 1 {
			shortest = min(shortest, g.Node(at).Distance(g.Node(next)))
		}
	}
	return shortest
}

// nativeName matches components along a grid's own curved axes. PLUTO and Idefix number theirs.
var nativeName = regexp.MustCompile(`(?i)^(r|theta|phi|(u|v|b|e|j|vel|velocity|mom|momentum)[-_ ]?` +
	`(r|rho|rad|radial|t|th|theta|p|ph|phi|tan|tangential|azimuthal|xi|eta|zeta|x[123])|` +
	`(radial|tangential|azimuthal|circumferential)[-_ ]?(vel|velocity)?)$`)

// shareUnit gives the flat axis of a curvilinear grid the unit of the others, which must have the same.
func shareUnit(grid *flow.Grid, v *variable) error {
	if grid.Points == nil || grid.LonLat {
		return nil
	}
	first := slices.IndexFunc(grid.Axes[:], func(axis flow.Axis) bool { return axis.N > 1 })
	for a := first + 1; a < 3 && first >= 0; a++ {
		if axis := grid.Axes[a]; axis.N > 1 && (axis.NoLength || axis.Unit != grid.Axes[first].Unit) {
			return dataset.Unsupported("%s: %c is in %q and %c in %q, which is not supported on a curvilinear grid; "+
				"give them one unit of length",
				v.path(), "xyz"[first], v.Labels[first].Unit, "xyz"[a], v.Labels[a].Unit)
		}
	}
	for a := range grid.Axes {
		grid.Axes[a].Unit = grid.Axes[max(first, 0)].Unit
	}
	return nil
}

// checkCurvilinear refuses what does not go with points that are Cartesian.
func (c choice) checkCurvilinear(opts Options) error {
	lead := c.lead()
	switch {
	case lead.Grid.Points == nil:
		return nil
	case opts.Origin != nil || opts.Spacing != nil:
		return dataset.Unsupported("%s: -origin and -spacing are not supported on a curvilinear grid, "+
			"whose nodes have places of their own", lead.path())
	case opts.Coords == "cartesian", isMap(lead, opts):
		return nil
	case opts.Coords != "":
		return dataset.Unsupported("%s: -coords %s is not supported on a curvilinear grid, "+
			"whose points and vectors are Cartesian", lead.path(), opts.Coords)
	}
	if a := slices.IndexFunc(lead.Labels[:], mayBeDegrees); a >= 0 {
		return dataset.Unsupported("%s: %q may be in degrees, which is not supported on this curvilinear grid; "+
			"-coords lonlat traces it on the sphere, and -coords cartesian takes it as a length",
			lead.path(), lead.Labels[a].Name)
	}
	for _, v := range c.stored() {
		names := append([]string{path.Base(v.Name)}, v.ComponentNames...)
		if at := slices.IndexFunc(names, nativeName.MatchString); at >= 0 {
			return dataset.Unsupported("%s: by its name %q lies along the grid's own axes, which is not supported on "+
				"a curvilinear grid; -coords cartesian takes the components as along x, y and z", v.path(), names[at])
		}
	}
	return nil
}
