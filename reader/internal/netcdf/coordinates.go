package netcdf

import (
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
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
		for _, group := range ancestors(v.Group()) {
			if other := s.byPath[path.Join(group, strings.TrimSuffix(name, ":"))]; other != nil {
				found = append(found, other)
				break
			}
		}
	}
	return found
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

// nearby returns the variables of one dimension that may serve as v's coordinates, nearest first.
func (s *survey) nearby(v *native.Variable) (found []*native.Variable) {
	for _, group := range ancestors(v.Group()) {
		for _, within := range []string{"", "grid", "Grid", "mesh", "Mesh", "coords", "coordinates", "axes"} {
			found = append(found, s.lines[path.Join(group, within)]...)
		}
	}
	return found
}

// looseAxes has, by role, the datasets such as x, y, z and t that a plain HDF5 file keeps near a variable.
type looseAxes map[role]*native.Variable

func (s *survey) looseAxes(v *native.Variable) looseAxes {
	axes := looseAxes{}
	for _, c := range slices.Backward(s.nearby(v)) {
		if s.Kind == native.HDF5 && isPlainAxis(c) {
			axes[roleOfVariable(c)] = c
		}
	}
	return axes
}

// claimTime makes time of the first dimension if it is as long as the times, and space has no need of it.
func (axes looseAxes) claimTime(dims dimensions) {
	times := axes[snapshots]
	if times != nil && dims[0].role == unknown && times.Dims[0].Len == dims[0].Len && dims.find(snapshots) < 0 &&
		(dims.room() > 3 || dims.room() == 3 && axes[alongZ] == nil && axes[alongX] != nil) {
		dims[0].role = snapshots
	}
}

// misfits returns the datasets that fit their dimension neither as its nodes nor as the edges of its cells.
func (axes looseAxes) misfits(dims dimensions) (names []string) {
	for _, d := range dims {
		c := axes[d.role]
		if c != nil && d.coordinates == nil && d.role.spatial() && c.Dims[0].Len != d.Len && c.Dims[0].Len != d.Len+1 {
			names = append(names, c.Path[1:])
		}
	}
	return names
}

// exactFits counts the dimensions that are as long as their dataset.
func (axes looseAxes) exactFits(dims dimensions) int {
	return len(dims.where(func(d dimension) bool { return axes[d.role] != nil && axes[d.role].Dims[0].Len == d.Len }))
}

// orient reverses the spatial dimensions of a bare array if only that makes the datasets fit, or fit better.
func (axes looseAxes) orient(dims dimensions) {
	if y := dims.find(alongY); y >= 0 && len(dims.spatial()) == 2 && axes[alongY] == nil &&
		axes[alongZ] != nil && axes[alongZ].Dims[0].Len > 1 {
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
			(c.Dims[0].Len == d.Len || d.role.spatial() && c.Dims[0].Len == d.Len+1) {
			dims[i].coordinates = c
		}
	}
}

// read returns the unpacked values of a variable of at most one dimension. Arrays share them.
func (s *survey) read(ctx context.Context, v *native.Variable) ([]float64, error) {
	if values, ok := s.values[v]; ok {
		return values, nil
	}
	whole := native.Span{Start: make([]int, len(v.Dims)), Count: v.Shape()}
	if v.Obstacle != "" {
		return nil, dataset.Unsupported("its coordinates %q need %s, which is not supported", v.Name(), v.Obstacle)
	} else if whole.Len() > flow.MaxAxisNodes {
		return nil, fmt.Errorf("its coordinates %q have %d values; the limit is %d",
			v.Name(), whole.Len(), flow.MaxAxisNodes)
	}
	p := newPacking(v, s.Kind)
	p.low, p.high = math.Inf(-1), math.Inf(1) // the ranges of longitudes are often those of the other convention
	values := slices.Repeat([]float64{math.NaN()}, whole.Len())
	err := s.Scan(ctx, v, whole, slices.Repeat([]int{1}, len(v.Dims)), func(slab native.Slab) {
		first := append(slab.Start, 0)[0]
		for i, stored := range dataset.Native(p.kind).Values(slab.Data[:slab.Len()*p.kind.Size()]) {
			values[first+i] = p.unpack(stored)
		}
	})
	if err == nil {
		s.values[v] = values
	}
	return values, err
}

// placeAxis sets the axis of a spatial dimension, and its label.
func (s *survey) placeAxis(ctx context.Context, array *dataset.Array, d dimension) error {
	a, c := d.role.axis(), d.coordinates
	array.Labels[a].Name = d.Name
	if c == nil {
		return nil
	}
	values, err := s.read(ctx, c)
	if err != nil {
		return err
	}
	stored := c.Element.Kind
	if newPacking(c, s.Kind).single {
		stored = dataset.Float32
	}
	switch axis := dataset.AxisOf(values, stored); len(values) {
	case d.Len:
		array.Grid.Axes[a] = axis
	case d.Len + 1:
		array.Grid.Axes[a] = dataset.CellAxis(axis)
		s.note(fmt.Sprintf("%s has one value more than the arrays, and is taken as the edges of their cells",
			c.Path[1:]))
	default:
		return fmt.Errorf("%d coordinates (%s) are attached to a dimension of length %d", len(values), c.Path, d.Len)
	}
	array.Labels[a] = dataset.Label{
		Name: c.Name(), Unit: c.Attributes.Text("units"), StandardName: c.Attributes.Text("standard_name"),
		Down: strings.EqualFold(c.Attributes.Text("positive"), "down") ||
			!c.Attributes.Has("positive") && strings.EqualFold(c.Name(), "depth"),
	}
	return nil
}

// times returns the times along a variable's time dimension, or else the one time that the file gives it.
func (s *survey) times(ctx context.Context, v *native.Variable, dims dimensions) (dataset.Times, error) {
	count, c := 1, s.loneTime(v)
	if i := dims.find(snapshots); i >= 0 {
		count, c = dims[i].Len, dims[i].coordinates
	}
	if c == nil {
		return dataset.Times{Count: count}, nil
	}
	values, err := s.read(ctx, c)
	switch unset := slices.IndexFunc(values, math.IsNaN); {
	case err != nil:
		return dataset.Times{}, err
	case len(values) < count:
		return dataset.Times{}, fmt.Errorf("it has %d snapshots, but %s has %d times", count, c.Path, len(values))
	case unset >= 0 && count > 1 && slices.ContainsFunc(values, func(t float64) bool { return !math.IsNaN(t) }):
		return dataset.Times{}, fmt.Errorf("%s has no value for snapshot %d; the file may be unfinished",
			c.Path[1:], unset)
	case unset >= 0:
		return dataset.Times{Count: count}, nil
	}
	return dataset.Times{
		Values: values[:count], Unit: c.Attributes.Text("units"), Calendar: c.Attributes.Text("calendar"),
	}, nil
}

// loneTime returns a scalar time coordinate of v, or nil. A forecast has several, of which the valid time counts.
func (s *survey) loneTime(v *native.Variable) *native.Variable {
	candidates := append(s.referenced(v, "coordinates"),
		s.byPath[path.Join(v.Group(), "time")], s.byPath[path.Join(v.Group(), "t")])
	candidates = slices.DeleteFunc(candidates, func(c *native.Variable) bool {
		return c == nil || c.Opaque != "" || len(c.Dims) > 1 ||
			len(c.Dims) == 1 && c.Dims[0].Len != 1 || roleOfVariable(c) != snapshots
	})
	best := slices.IndexFunc(candidates, func(c *native.Variable) bool {
		return c.Attributes.Text("standard_name") == "time"
	})
	return append(candidates, nil)[max(best, 0)]
}
