package netcdf

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// A placing is what a file says of where one variable's values lie, apart from its dimensions.
type placing struct {
	polar     loose.Polar
	mapping   *mapping
	lists     looseAxes
	meshgrids loose.Placement
	crooked   error // why the meshgrids make no axes
	// plain leaves it to the caller to judge and to place the grid.
	plain bool
}

// array describes a variable by the CF conventions, or by its shape where it follows none.
func (s *survey) array(ctx context.Context, v *native.Variable) dataset.Array {
	p := placing{polar: s.polarAxes(v), lists: s.looseAxes(v)}
	dims := s.declared(v, p.polar)
	switch {
	case unreadable(v) != nil:
	case p.polar != nil:
		p.lists = s.polarLists(v, p.polar)
		p.meshgrids, p.crooked = s.polarMeshgrids(ctx, v, dims, p.polar)
	default:
		if p.mapping, p.crooked = s.findMapping(ctx, v, dims); p.mapping == nil && p.crooked == nil {
			p.meshgrids, p.crooked = s.useMeshgrids(ctx, v, dims)
		}
	}
	p.lists.claimTime(dims)
	i := dims.componentIndex()
	if i < 0 || s.partner(v) != nil && dims.room() > 3 {
		return s.arrayWith(ctx, v, dims, p) // u, v and w of two or three snapshots are no vectors each
	}
	asVectors := slices.Clone(dims)
	asVectors[i].role = components
	array := s.arrayWith(ctx, v, asVectors, p)
	if dims.room() == 3 {
		scalar := s.arrayWith(ctx, v, dims, p)
		array.AsScalar = &scalar
	}
	return array
}

func (s *survey) arrayWith(ctx context.Context, v *native.Variable, dims dimensions, p placing) dataset.Array {
	array := dataset.Array{
		Name: v.Path[1:], Components: 1, Type: cmp.Or(v.Opaque, v.Element.Kind.String()),
		Unit: v.Attributes.Text("units"), StandardName: v.Attributes.Text("standard_name"),
		LongName: v.Attributes.Text("long_name"), Positive: positive(v),
		OrderAssumed: v.Attributes.Text("index_order") == "assumed", // as Python marks bare arrays
	}
	if s.byPath["/"+v.Name()] == nil {
		array.Aliases = []string{v.Name()}
	}
	unsettled := s.arrange(&array, dims, p)
	size, coordinates := [3]int{1, 1, 1}, flow.Cartesian
	for _, d := range dims {
		if d.role.spatial() {
			size[d.role.axis()] = d.Len
		} else if d.role == components {
			array.Components, coordinates = d.Len, d.labelled
		}
	}
	array.Grid = dataset.IndexGrid(size)
	array.Grid.Coordinates = coordinates
	array.Auxiliary = len(dims.spatial()) < 2 && len(dims) > 1 && unsettled == nil
	var unfit error
	if !p.plain {
		unfit = s.unfitGrid(v, dims, p.mapping)
		array.Warnings = append(array.Warnings, s.gridWarnings(v, dims, p.mapping)...)
	}
	array.Unsupported = cmp.Or(unreadable(v), unfit, p.crooked, unsettled)
	if array.Unsupported == nil {
		array.Unsupported = cmp.Or(s.place(ctx, &array, v, dims),
			s.placePolar(ctx, &array, v, p.polar), s.placeMap(ctx, &array, v, p.mapping))
	}
	for a, line := range p.meshgrids.Lines {
		if line.From != nil && line.Nodes.N == 1 && size[a] == 1 {
			array.Grid.Axes[a] = line.Nodes
		}
	}
	if p.mapping == nil {
		array.Unplaced = cmp.Or(s.unplaced(v, dims, p.meshgrids), unplacedPolar(dims, p.polar))
	}
	values := s.newReader(v, dims, newPacking(v, s.Kind))
	array.Read, array.OnCard, array.Sequential = values.read, values.onCard(ctx), values.sequential()
	p.meshgrids.Curve(&array, dims.axes(), s.user.Blocks)
	return array
}

// arrange gives every dimension its role, and the coordinates that lie loose in the file.
func (s *survey) arrange(array *dataset.Array, dims dimensions, p placing) (err error) {
	bare := len(dims.spatial()) == 0
	if array.Warnings, err = dims.settle(s.user); err != nil {
		return err
	}
	if bare {
		p.lists.orient(dims)
	}
	var order []int
	for _, i := range dims.spatial() {
		order = append(order, dims[i].role.axis())
	}
	switch {
	case p.meshgrids.Settles():
		array.Warnings = append(array.Warnings, p.meshgrids.Overruled(s.user.Axes, order)...)
	case s.user.Axes != "":
		dims.order(s.user.Axes)
	case bare && len(order) > 1 && order[0] != dataset.X:
		s.note("where the file does not name its axes, the last index is taken as x (-axes xyz makes it the first)")
	}
	if bare && p.polar != nil && (p.lists.misfits(dims) != nil || dims.fitBothWays()) {
		array.Warnings = append(array.Warnings, p.lists.orderByLengths(dims, s.user.Axes)...)
	}
	p.lists.attach(dims)
	if names := p.lists.misfits(dims); names != nil {
		array.Warnings = append(array.Warnings, fmt.Sprintf(
			"%s does not fit the shape %v of %s, and is not used as its coordinates",
			strings.Join(names, ", "), dims, array.Name))
	}
	return nil
}

// unreadable says why a variable's values cannot be had, if they cannot.
func unreadable(v *native.Variable) error {
	switch shape := v.Shape(); {
	case v.Opaque != "":
		return dataset.Unsupported("it holds %s, which is not supported", v.Opaque)
	case v.Obstacle != "":
		return dataset.Unsupported("%s is not supported", v.Obstacle)
	case slices.Contains(shape, 0):
		return fmt.Errorf("it has the shape %v, and so no values", shape)
	case slices.ContainsFunc(shape, func(n int) bool { return n > flow.MaxAxisNodes }):
		return fmt.Errorf("it has the shape %v; the limit for a dimension is %d", shape, flow.MaxAxisNodes)
	}
	return nil
}

// place sets an array's coordinates and times.
func (s *survey) place(ctx context.Context, array *dataset.Array, v *native.Variable, dims dimensions) error {
	for _, i := range dims.spatial() {
		if err := s.placeAxis(ctx, array, dims[i]); err != nil {
			return err
		}
	}
	s.setRadius(array, v)
	return s.placeInTime(ctx, array, v, dims)
}

// positive returns a variable's attribute of that name: "up", "down" or "".
func positive(v *native.Variable) string {
	if way := strings.ToLower(v.Attributes.Text("positive")); way == "up" || way == "down" {
		return way
	}
	return ""
}
