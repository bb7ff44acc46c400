package reader

import (
	"fmt"
	"path"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// This file knows the components of spherical and cylindrical grids by their names.

// nativeTriples returns the vectors with names such as br, btheta and bphi.
func nativeTriples(scalars catalog) (found []triple) {
	byRest := map[string]catalog{}
	var rests []string
	for _, v := range scalars {
		if d, rest := v.component(); d != loose.Unnamed && d != loose.X && d != loose.Y {
			if byRest[rest] = append(byRest[rest], v); len(byRest[rest]) == 1 {
				rests = append(rests, rest)
			}
		}
	}
	for _, rest := range rests {
		parts := byRest[rest]
		slices.SortStableFunc(parts, func(a, b *variable) int { return int(a.direction() - b.direction()) })
		if len(parts) == 4 && parts[3].direction() == loose.Z && parts[0].along()[2] != loose.Z {
			parts = parts[:3] // bz goes with bx and by
		}
		if directions := parts.directions(); len(parts) <= 3 && loose.AreNative(directions) {
			found = append(found, triple{parts: parts, rank: rankOf(parts[0], [3]string{"r"}, rest), native: true})
		}
	}
	return found
}

// component returns the direction in a scalar's name. A format that knows better than that gives it an alias.
func (v *variable) component() (_ loose.Direction, rest string) {
	if v.Grid.Coordinates != flow.Cartesian && len(v.Aliases) == 1 && v.Aliases[0] != path.Base(v.Name) {
		return loose.Component(v.Aliases[0])
	}
	d, rest := loose.Component(v.key(v.Name))
	if d == loose.X && v.runsAlongX() {
		d = loose.Z
	}
	return d, rest
}

// runsAlongX reports whether the file has the name x for the axis of a cylinder.
func (v *variable) runsAlongX() bool {
	return loose.Coordinate(v.Labels[2].Name) == loose.X && v.along()[2] == loose.Z
}

func (v *variable) direction() loose.Direction {
	d, _ := v.component()
	return d
}

// directions returns where each of some scalars points, or nil unless their names differ in just that.
func (c catalog) directions() (directions []loose.Direction) {
	_, common := c[0].component()
	for _, v := range c {
		d, rest := v.component()
		if d == loose.Unnamed || rest != common || v.Components != 1 || slices.Contains(directions, d) {
			return nil
		}
		directions = append(directions, d)
	}
	return directions
}

// suiting leaves out the triples that are not of the grid's kind, where a file has both kinds.
func suiting(triples []triple, hasArrays bool, opts Options) []triple {
	suited := slices.DeleteFunc(slices.Clone(triples), func(t triple) bool {
		polar := opts.coordinates() != flow.Cartesian || t.parts[0].along()[0] == loose.Radius
		return t.native != polar || t.rank == unlikely
	})
	if slices.ContainsFunc(suited, func(t triple) bool { return !t.native }) { // and the others are means, or the like
		return slices.DeleteFunc(suited, func(t triple) bool { return t.native })
	}
	if len(suited) > 0 || hasArrays && !slices.ContainsFunc(triples, func(t triple) bool { return !t.native }) {
		return suited
	}
	return triples
}

// sortComponents puts each of the components that are named for their directions at its axis.
func (c *choice) sortComponents(coordinates flow.Coordinates, directions []loose.Direction) error {
	lead, sorted := c.lead(), make(catalog, 3)
	for i, v := range c.stored() {
		a := axisOf(directions[i], coordinates)
		if a == loose.None || sorted[a] != nil {
			return fmt.Errorf("%s: %s are not the components of a %v grid; check -coords and -field",
				v.path(), c.spelling(), coordinates)
		}
		sorted[a] = v
	}
	dims := lead.Grid.Dims()
	if flat := slices.Index(dims[:], 1); flat >= 0 && sorted[flat] != nil {
		if a := slices.Index(sorted, nil); a >= 0 && dims[a] > 1 && lead.along()[0] != loose.Radius {
			return fmt.Errorf("%s: %s lies along %c, in which the grid is flat, and no component lies along %c; "+
				"name the coordinates, as r and z", lead.path(), sorted[flat].label(), "xyz"[flat], "xyz"[a])
		}
	}
	if c.parts = sorted; sorted[2] == nil {
		c.parts = sorted[:2]
	}
	return nil
}

// warnOfAbsent notices an axis with no component, as when the file of one was forgotten.
func (c choice) warnOfAbsent(info *Info) {
	for a, n := range c.lead().Grid.Dims() {
		if n > 1 && c.component(a) == nil {
			info.warnf("%s: no component along %c was found, so it is taken as 0; -field %s confirms that",
				c.lead().path(), "xyz"[a], c.spelling())
		}
	}
}

// doubtComponents is for components whose names do not show them to be native, on axes whose names do.
func (c choice) doubtComponents(directions []loose.Direction, opts Options, info *Info) error {
	lead, flag := c.lead(), "-coords "+c.coordinates.String()
	cartesian := slices.Contains(directions, loose.X) || slices.Contains(directions, loose.Y)
	switch asked := opts.Coords != ""; {
	case lead.along()[0] != loose.Radius:
	case cartesian && !asked:
		return fmt.Errorf("%s: the grid is %v, but %s are named as Cartesian components; turn them into %s, "+
			"or say %s if they are those already", lead.path(), c.coordinates, c.spelling(), c.nativeWords(), flag)
	case cartesian:
		info.warnf("%s: %s are named as Cartesian components, but %s takes them as %s",
			lead.path(), c.spelling(), flag, c.nativeWords())
	case lead.along()[1] == loose.Latitude && len(c.parts) > 1 && opts.Field == "":
		return fmt.Errorf("%s: the names %s do not tell which component is radial; "+
			"give -field in the order up, north, east", lead.path(), c.spelling())
	case lead.runsAlongX() && len(c.parts) == 1:
		info.warnf("%s: the components of %s are taken as radial, azimuthal and axial, although the axis is named %s; "+
			"arrays such as ur, utheta and ux settle that", lead.path(), lead.label(), lead.Labels[2].Name)
	case lead.runsAlongX() && opts.Field == "":
		return fmt.Errorf("%s: the names %s do not tell which component is axial; "+
			"give -field in the order radial, azimuthal, axial", lead.path(), c.spelling())
	case !asked && lead.Grid.Coordinates == flow.Cartesian:
		info.warnf("%s: the grid is %v, and the components are taken as %s, although their names do not show that; "+
			"%s confirms it", lead.path(), c.coordinates, c.nativeWords(), flag)
	}
	return nil
}

func (c choice) nativeWords() string {
	if c.coordinates == flow.Spherical {
		return "those along r, θ and φ"
	}
	return "those along R, φ and Z"
}

// fitNative brings the components into one unit, and turns one round that points north, against θ.
func (m *measures) fitNative() {
	for c := range m.scale {
		if m.vectors.component(c) != nil {
			m.convert(c)
		}
	}
	v := m.vectors.component(1)
	if v == nil || m.grid.Coordinates != flow.Spherical {
		return
	}
	named, way := v.direction(), direction(v.Array)
	if named == loose.Latitude || way == "north" ||
		named != loose.Theta && way != "south" && v.along()[1] == loose.Latitude {
		m.reverse(1, "northward")
	}
}
