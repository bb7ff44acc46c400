package netcdf

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// meshAxis returns the axis along which a variable of several dimensions would place nodes, or loose.None.
func meshAxis(c *native.Variable) int {
	switch r := statedRole(c.Attributes); {
	case r == alongX || r == alongY:
		return r.axis()
	case !degreesName.MatchString(c.Name()):
		return loose.Axis(c.Name())
	case strings.Contains(strings.ToLower(c.Name()), "lon"):
		return dataset.X
	}
	return dataset.Y
}

// isOpen reports whether a meshgrid may place a dimension.
func (d dimension) isOpen() bool { return d.role <= alongZ && d.Len > 1 && !d.placed() }

// useMeshgrids gives roles and nodes to the dimensions that meshgrids follow, of those that have no coordinates.
// A curvilinear grid also takes those whose coordinates only number its nodes.
func (s *survey) useMeshgrids(ctx context.Context, v *native.Variable, dims dimensions) (loose.Placement, error) {
	if numbered := dims.where(func(d dimension) bool { return s.onlyNumbers(ctx, v, d) }); numbered != nil {
		bare := slices.Clone(dims)
		for _, i := range numbered {
			bare[i].coordinates = nil
		}
		if placement, err := s.followMeshgrids(ctx, v, bare); err == nil && placement.Curved() {
			for i, d := range bare {
				dims[i], dims[i].coordinates = d, cmp.Or(d.coordinates, dims[i].coordinates)
			}
			return placement, nil
		}
	}
	return s.followMeshgrids(ctx, v, dims)
}

// onlyNumbers reports whether a dimension's coordinates would yield to meshgrids: they have no unit and no telling
// name, and they count the nodes, or else the variable names a meshgrid as its coordinates.
func (s *survey) onlyNumbers(ctx context.Context, v *native.Variable, d dimension) bool {
	c := d.coordinates
	replaces := func(m *native.Variable) bool {
		return isCartesianX(m) || d.role != alongX && d.role != alongY && mayBeHeights(m)
	}
	if !d.placed() || c.Attributes.Has("units") || isPlainAxis(c) ||
		!slices.ContainsFunc(s.near(v, s.blocks), replaces) {
		return false
	}
	if slices.ContainsFunc(s.referenced(v, "coordinates"), replaces) {
		return !isPolarName(c.Name())
	}
	nodes, err := s.nodes(ctx, d)
	return err == nil && nodes.Coords == nil && nodes.Spacing == 1 && (nodes.Origin == 0 || nodes.Origin == 1)
}

func isCartesianX(c *native.Variable) bool {
	return len(c.Dims) > 1 && meshAxis(c) == dataset.X && !inDegrees(c)
}

// inDegrees reports whether a meshgrid holds angles, by its name, its standard name or its unit.
func inDegrees(c *native.Variable) bool {
	unit, standard := c.Attributes.Text("units"), strings.TrimPrefix(c.Attributes.Text("standard_name"), "grid_")
	return degreesName.MatchString(c.Name()) || loose.InDegrees(c.Name()) || loose.InDegrees(standard) ||
		strings.HasPrefix(strings.ToLower(unit), "deg") || units.Parse(unit).Dimension == units.Angle
}

// curvedOrder returns the dimensions that may become x, y and z of a curvilinear grid, in that order.
func (dims dimensions) curvedOrder(axes string) []int {
	order := dims.where(dimension.isOpen)
	if axes != "xyz" {
		slices.Reverse(order)
	}
	if axes == "" && !slices.ContainsFunc(order, func(i int) bool { return dims[i].role == unknown }) {
		slices.SortFunc(order, func(i, j int) int { return int(dims[i].role - dims[j].role) })
	}
	return order
}

// axes returns the axis of each dimension, which is none of the three if it is not spatial.
func (dims dimensions) axes() (axes []int) {
	for _, d := range dims {
		axes = append(axes, d.role.axis())
	}
	return axes
}

func (s *survey) followMeshgrids(ctx context.Context, v *native.Variable, dims dimensions) (loose.Placement, error) {
	if !slices.ContainsFunc(dims, dimension.isOpen) {
		return loose.Placement{}, nil
	}
	var candidates []loose.Candidate
	listed := s.referenced(v, "coordinates")
	for _, c := range slices.Concat(listed, s.near(v, s.blocks)) {
		axis := meshAxis(c)
		siblings := loose.Axis(v.Name()) != loose.None && c.Group() == v.Group() // as B/y is to B/x
		if len(c.Dims) < 2 || c.Opaque != "" || axis == loose.None || c == v || siblings || sizeOf(c.Shape()) == 0 ||
			slices.ContainsFunc(dims, func(d dimension) bool { return d.role.axis() == axis && d.placed() }) {
			continue
		}
		isOpen := func(i int) bool { return dims[i].isOpen() }
		if indices, ok := dims.indicesOf(c); ok && (indices == nil || slices.ContainsFunc(indices, isOpen)) {
			sure := axis != dataset.Z && (slices.Contains(listed, c) || holdsDegrees(c))
			candidates = append(candidates, loose.Candidate{
				Meshgrid: s.meshgrid(ctx, c), Indices: indices, Sure: sure, Columns: s.columns(v, c, dims, indices),
			})
		}
	}
	return s.placeBy(v, dims, candidates)
}

// placeBy gives roles and nodes to the dimensions that these meshgrids follow.
func (s *survey) placeBy(v *native.Variable, dims dimensions, candidates []loose.Candidate) (loose.Placement, error) {
	placement, err := loose.Place(v.Shape(), candidates, dims.curvedOrder(s.user.Axes))
	for a, line := range placement.Lines {
		if r := alongX + role(a); line.From != nil && line.Index != loose.None && dims[line.Index].isOpen() {
			if rival := dims.find(r); rival >= 0 {
				dims[rival].role = unknown
			}
			d := &dims[line.Index]
			d.role, d.coordinates, d.nodes = r, s.byPath["/"+line.From.Name], &line.Nodes
		}
	}
	for _, i := range dims.undecided() {
		if a := placement.AxisOf(i); a != loose.None && dims[i].Len > 1 && dims.find(alongX+role(a)) < 0 {
			dims[i].role = alongX + role(a)
		}
	}
	return placement, err
}

// indicesOf returns which of the dimensions each long one of a meshgrid is, or nil where only the shapes can tell.
func (dims dimensions) indicesOf(c *native.Variable) (indices []int, fits bool) {
	for _, dim := range c.Dims {
		i := slices.IndexFunc(dims, func(d dimension) bool { return spans(dim, d.Dim) })
		switch {
		case dim.Path == "":
			return nil, true
		case dim.Len > 1 && i < 0:
			return nil, false
		case dim.Len > 1:
			indices = append(indices, i)
		}
	}
	return indices, indices != nil
}

func (s *survey) meshgrid(ctx context.Context, c *native.Variable) *loose.Meshgrid {
	if s.meshgrids[c] == nil {
		s.meshgrids[c] = &loose.Meshgrid{
			Name: c.Path[1:], Axis: meshAxis(c), Shape: c.Shape(), Stored: s.stored(c), Degrees: inDegrees(c),
			Read: func(yield func(float64) bool) error { return s.each(ctx, c, yield) },
		}
	}
	return s.meshgrids[c]
}

// unplaced says why the nodes may not be meant to lie at their indices, along an axis that has no coordinates.
func (s *survey) unplaced(v *native.Variable, dims dimensions, placement loose.Placement) string {
	var bare, counted [3]bool
	for _, i := range dims.spatial() {
		bare[dims[i].role.axis()] = dims[i].Len > 1 && dims[i].coordinates == nil
		counted[dims[i].role.axis()] = dims[i].Len > 1 && !dims[i].placed()
	}
	for name := range strings.FieldsSeq(v.Attributes.Text("coordinates")) {
		r := roleOfName(name)
		needed := r.spatial() && counted[r.axis()] || r == unknown && (counted[0] || counted[1])
		if needed && s.lookUp(v, name) == nil {
			return fmt.Sprintf("%s names the coordinates %s, which the file lacks", v.Name(), name)
		}
	}
	var hint string
	if bare[dataset.X] || bare[dataset.Y] {
		hint = s.geometryHint(v)
	}
	return placement.Doubt(bare, hint)
}

// geometryHint returns an attribute or a variable near v with a name such as "spacing", or "".
func (s *survey) geometryHint(v *native.Variable) string {
	names := slices.Sorted(maps.Keys(v.Attributes))
	for _, group := range ancestors(v.Group()) {
		names = append(names, slices.Sorted(maps.Keys(s.Groups[group]))...)
	}
	for _, c := range s.near(v, s.hints) {
		names = append(names, path.Base(c.Path))
	}
	for _, name := range names {
		if loose.GeometryName.MatchString(name) {
			return name
		}
	}
	return ""
}
