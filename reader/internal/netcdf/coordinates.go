package netcdf

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// ancestors returns a group and those that hold it, nearest first.
func ancestors(group string) []string {
	groups := []string{group}
	for group != "/" && group != "." {
		group = path.Dir(group)
		groups = append(groups, group)
	}
	return groups
}

// referenced returns the variables that one of v's attributes lists.
func (s *survey) referenced(v *native.Variable, attribute string) (found []*native.Variable) {
	for name := range strings.FieldsSeq(v.Attributes.Text(attribute)) {
		if other := s.lookUp(v, strings.TrimSuffix(name, ":")); other != nil {
			found = append(found, other)
		}
	}
	return found
}

// lookUp returns the variable that a name means to v, or nil.
func (s *survey) lookUp(v *native.Variable, name string) *native.Variable {
	for _, group := range ancestors(v.Group()) {
		if other := s.byPath[path.Join(group, name)]; other != nil {
			return other
		}
	}
	return nil
}

// coordinatesOf returns the variable that places the nodes along a declared dimension, or nil.
func (s *survey) coordinatesOf(v *native.Variable, dim native.Dim) *native.Variable {
	if dim.Path == "" {
		return nil
	}
	along := func(c *native.Variable) bool {
		return c != nil && c.Opaque == "" && len(c.Dims) == 1 &&
			(c.Dims[0].Path == dim.Path || s.Kind == native.HDF5 && c.Path == dim.Path)
	}
	for _, at := range []string{path.Join(v.Group(), dim.Name), dim.Path} {
		if along(s.byPath[at]) {
			return s.byPath[at]
		}
	}
	for _, c := range s.referenced(v, "coordinates") {
		if along(c) && roleOfVariable(c) != unknown {
			return c
		}
	}
	for _, c := range slices.Concat(s.lines[v.Group()], s.lines[path.Dir(dim.Path)]) {
		named := roleOfName(dim.Name)
		if along(c) && isPlainAxis(c) && (named == unknown || named == roleOfVariable(c)) {
			return c
		}
	}
	return nil
}

// isPlainAxis reports whether a variable is surely meant as coordinates. "T" is more often a temperature.
func isPlainAxis(v *native.Variable) bool {
	return v.Attributes.Has("axis") || plainAxisName.MatchString(v.Name()) && v.Name() != "T"
}

// near returns those of the variables, by group, that may serve as v's coordinates, nearest first.
func (s *survey) near(v *native.Variable, byGroup map[string][]*native.Variable) (found []*native.Variable) {
	for _, group := range ancestors(v.Group()) {
		for _, within := range []string{"", "grid", "Grid", "mesh", "Mesh", "coords", "coordinates", "axes"} {
			found = append(found, byGroup[path.Join(group, within)]...)
		}
	}
	return found
}

// looseAxes has, by role, the datasets such as x, y, z and t that a plain HDF5 file keeps near a variable.
type looseAxes map[role]*native.Variable

// length returns that of a list, which MATLAB stores with two indices.
func length(list *native.Variable) int { return loose.ListLength(list.Shape()) }

func (s *survey) looseAxes(v *native.Variable) looseAxes {
	axes := looseAxes{}
	for _, c := range slices.Backward(s.near(v, s.lines)) {
		if s.Kind == native.HDF5 && isPlainAxis(c) {
			axes[roleOfVariable(c)] = c
		}
	}
	return axes
}

// claimTime makes time of the first dimension if it is as long as the times, and space has no need of it.
func (axes looseAxes) claimTime(dims dimensions) {
	times, meshed := axes[snapshots], slices.ContainsFunc(dims, func(d dimension) bool { return d.nodes != nil })
	if times != nil && dims[0].role == unknown && length(times) == dims[0].Len && dims.find(snapshots) < 0 &&
		(dims.room() > 3 || dims.room() == 3 && axes[alongZ] == nil && (axes[alongX] != nil || meshed)) {
		dims[0].role = snapshots
	}
}

// misfits returns the datasets that fit their dimension neither as its nodes nor as the edges of its cells.
func (axes looseAxes) misfits(dims dimensions) (names []string) {
	for _, d := range dims {
		c := axes[d.role]
		if c != nil && d.coordinates == nil && d.role.spatial() && length(c) != d.Len && length(c) != d.Len+1 {
			names = append(names, c.Path[1:])
		}
	}
	return names
}

// exactFits counts the dimensions that are as long as their dataset.
func (axes looseAxes) exactFits(dims dimensions) int {
	return len(dims.where(func(d dimension) bool { return axes[d.role] != nil && length(axes[d.role]) == d.Len }))
}

// orient reverses the spatial dimensions of a bare array if only that makes the datasets fit, or fit better.
func (axes looseAxes) orient(dims dimensions) {
	if y := dims.find(alongY); y >= 0 && len(dims.spatial()) == 2 && axes[alongY] == nil &&
		axes[alongZ] != nil && length(axes[alongZ]) > 1 {
		dims[y].role = alongZ
	}
	turned := slices.Clone(dims)
	turned.order("xyz")
	gain := len(axes.misfits(dims)) - len(axes.misfits(turned))
	if gain > 0 || gain == 0 && axes.exactFits(turned) > axes.exactFits(dims) {
		copy(dims, turned)
	}
}

func (axes looseAxes) attach(dims dimensions) {
	for i, d := range dims {
		c := axes[d.role]
		if c != nil && d.coordinates == nil &&
			(length(c) == d.Len || d.role.spatial() && length(c) == d.Len+1) {
			dims[i].coordinates = c
		}
	}
}

// placeAxis sets the axis of a spatial dimension, and its label.
func (s *survey) placeAxis(ctx context.Context, array *dataset.Array, d dimension) error {
	a, c := d.role.axis(), d.coordinates
	array.Labels[a].Name = d.Name
	if c == nil {
		return nil
	}
	axis, err := s.nodes(ctx, d)
	switch {
	case err != nil:
		return err
	case axis.N == d.Len+1:
		axis = dataset.CellAxis(axis)
		s.note(fmt.Sprintf("%s has one value more than the arrays, and is taken as the edges of their cells",
			c.Path[1:]))
	case axis.N != d.Len:
		return fmt.Errorf("%d coordinates (%s) are attached to a dimension of length %d", axis.N, c.Path, d.Len)
	}
	array.Grid.Axes[a], array.Labels[a] = axis, labelOf(c, axis)
	return nil
}

// nodes returns the coordinates of a dimension that has some.
func (s *survey) nodes(ctx context.Context, d dimension) (flow.Axis, error) {
	if d.nodes != nil {
		return *d.nodes, nil
	}
	values, err := s.read(ctx, d.coordinates)
	return dataset.AxisOf(values, s.stored(d.coordinates)), err
}

func labelOf(c *native.Variable, nodes flow.Axis) dataset.Label {
	label := dataset.Label{
		Name: c.Name(), Unit: cmp.Or(c.Attributes.Text("units"), loose.Unit(c.Name())),
		StandardName: c.Attributes.Text("standard_name"),
	}
	label.Down = positive(c) == "down" ||
		positive(c) == "" && loose.IsDepth(cmp.Or(label.StandardName, label.Name), nodes)
	return label
}
