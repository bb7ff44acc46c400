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

// This file finds the axes of spherical and cylindrical grids by their names.

var (
	polarGeometry = newPattern(`.*(spherical|cylindrical|polar).*|thetaMode`)
	counterName   = newPattern(`n?[ijk]|n[xyz]`)
)

// isPolarName reports whether a name is that of a radius or an angle, other than a longitude or a latitude.
func isPolarName(name string) bool {
	d := loose.Coordinate(name)
	return d == loose.Radius || d == loose.Theta || d == loose.Phi
}

// polarList returns the list of a radius or an angle that lies along a dimension which has no meaning yet, or nil.
func (s *survey) polarList(v *native.Variable, dim native.Dim) *native.Variable {
	if dim.Path == "" || roleOfName(dim.Name) != unknown && !counterName.MatchString(dim.Name) {
		return nil
	}
	for _, c := range slices.Concat(s.referenced(v, "coordinates"), s.near(v, s.lines)) {
		if len(c.Dims) == 1 && spans(c.Dims[0], dim) && c.Opaque == "" && isPolarName(c.Name()) &&
			(!isPolarName(dim.Name) || loose.Coordinate(dim.Name) == loose.Coordinate(c.Name())) {
			return c
		}
	}
	return nil
}

// namedNear returns the variables near v that are named as coordinates, less those that are to it as B/r is to B/phi.
func (s *survey) namedNear(v *native.Variable) []*native.Variable {
	return slices.DeleteFunc(s.near(v, s.named), func(c *native.Variable) bool {
		return c.Group() == v.Group() && slices.Contains(s.named[v.Group()], v) && slices.Equal(c.Shape(), v.Shape())
	})
}

// polarAxes returns the names of v's coordinates, if its grid is spherical or cylindrical.
func (s *survey) polarAxes(v *native.Variable) loose.Polar {
	var entries []loose.Entry
	bare := false
	for _, dim := range v.Dims {
		name := dim.Name
		if c := cmp.Or(s.coordinatesOf(v, dim), s.polarList(v, dim)); c != nil {
			entries = append(entries, loose.EntryOf(c.Name(), []int{dim.Len}))
		}
		entries, bare = append(entries, loose.EntryOf(name, []int{dim.Len})), bare || dim.Path == ""
	}
	for _, c := range s.namedNear(v) {
		entry := loose.EntryOf(c.Name(), c.Shape())
		if entry.Rank == 1 && !bare { // it belongs to other variables, which v is a plane of
			if entry.Rank = 0; !isPolarName(entry.Name) {
				continue
			}
		}
		entries = append(entries, entry)
	}
	polar := loose.FindPolar(entries, s.names[v.Group()], s.user)
	if bare && polar != nil && s.strays(v, polar) {
		return nil
	}
	return polar
}

// strays is [loose.Polar.Strays] for a variable whose dimensions have no names.
func (s *survey) strays(v *native.Variable, polar loose.Polar) bool {
	lengths, shape := map[string]int{}, v.Shape()
	for _, c := range s.namedNear(v) {
		lengths[c.Name()] = length(c)
	}
	times := s.looseAxes(v)[snapshots]
	if len(shape) > 2 && (s.user.Spaced || times != nil && length(times) == shape[0]) {
		shape = shape[1:]
	}
	return polar.Strays(shape, s.names[v.Group()], lengths, s.user)
}

// usePolar gives a dimension the role that its name, or that of its coordinates, has on a polar grid.
func (s *survey) usePolar(v *native.Variable, d *dimension, polar loose.Polar) {
	if polar == nil {
		return
	}
	d.coordinates = cmp.Or(d.coordinates, s.polarList(v, d.Dim))
	axis := polar.Axis(d.Name)
	if d.coordinates != nil && axis == loose.None {
		axis = polar.Axis(d.coordinates.Name())
	}
	if axis != loose.None {
		d.role, d.scalar = alongX+role(axis), true
	} else if d.labelled = loose.Labelled(d.labels); d.labelled != flow.Cartesian {
		d.role, d.labels = components, nil
	}
}

// polarLists is looseAxes on a polar grid.
func (s *survey) polarLists(v *native.Variable, polar loose.Polar) looseAxes {
	axes := looseAxes{}
	if times := s.looseAxes(v)[snapshots]; times != nil && polar.Axis(times.Name()) == loose.None {
		axes[snapshots] = times
	}
	for _, c := range slices.Backward(s.near(v, s.lines)) {
		if axis := polar.Axis(c.Name()); axis != loose.None && s.Kind == native.HDF5 {
			axes[alongX+role(axis)] = c
		}
	}
	return axes
}

// polarMeshgrids is useMeshgrids on a polar grid.
func (s *survey) polarMeshgrids(
	ctx context.Context, v *native.Variable, dims dimensions, polar loose.Polar,
) (loose.Placement, error) {
	var candidates []loose.Candidate
	for _, c := range s.namedNear(v) {
		indices, fits := dims.indicesOf(c)
		if axis := polar.Axis(c.Name()); fits && axis != loose.None && length(c) == 0 && sizeOf(c.Shape()) > 1 {
			meshgrid := s.meshgrid(ctx, c)
			meshgrid.Axis, meshgrid.Degrees = axis, false
			candidates = append(candidates, loose.Candidate{Meshgrid: meshgrid, Indices: indices})
		}
	}
	placement, err := s.placeBy(v, dims, candidates)
	return placement, cmp.Or(err, polar.Check(placement))
}

// fitBothWays reports whether the spatial dimensions have the same lengths backwards, which hides their order.
func (dims dimensions) fitBothWays() bool {
	long := dims.where(func(d dimension) bool { return d.role.spatial() && d.Len > 1 })
	return len(long) > 1 && dims[long[0]].Len == dims[long[len(long)-1]].Len
}

// orderByLengths hands out the spatial roles again so that the lists fit, and warns if they do so in several ways.
func (axes looseAxes) orderByLengths(dims dimensions, asked string) []string {
	var shape []int
	var lists [3]int
	indices := dims.spatial()
	for _, i := range indices {
		shape = append(shape, dims[i].Len)
	}
	for a := range lists {
		if list := axes[alongX+role(a)]; list != nil {
			lists[a] = length(list)
		}
	}
	order, warnings := loose.PolarOrder(shape, lists, asked, "zyx")
	for at, axis := range order {
		dims[indices[at]].role = alongX + role(axis)
	}
	return warnings
}

// placePolar places the flat axes that have a single value, as a slice has, and heeds an attribute such as geometry.
func (s *survey) placePolar(ctx context.Context, array *dataset.Array, v *native.Variable, polar loose.Polar) error {
	for _, c := range s.namedNear(v) {
		a := polar.Axis(c.Name())
		if polar == nil || a == loose.None || sizeOf(c.Shape()) != 1 || array.Grid.Axes[a].N > 1 {
			continue
		}
		values, err := s.read(ctx, c)
		if err != nil {
			return err
		}
		array.Grid.Axes[a] = dataset.AxisOf(values, dataset.Float64)
		array.Labels[a] = labelOf(c, array.Grid.Axes[a])
	}
	geometry := s.geometry(v)
	switch word := strings.ToLower(geometry); {
	case geometry == "" || s.user.Coords != "" || degreesName.MatchString(array.Labels[0].Name):
	case polar == nil || geometry == "thetaMode":
		return fmt.Errorf("its geometry is %q, but its axes are not named so; if x, y and z are the radius and "+
			"the rest in order, say -coords spherical or -coords cylindrical", geometry)
	case strings.Contains(word, "spherical"):
		array.Grid.Coordinates = flow.Spherical
	case strings.Contains(word, "cylindrical"):
		array.Grid.Coordinates = flow.Cylindrical
	}
	return nil
}

// geometry returns an attribute's word for a spherical or cylindrical grid, or "".
func (s *survey) geometry(v *native.Variable) string {
	for _, attributes := range []native.Attributes{v.Attributes, s.Groups[v.Group()], s.Groups["/"]} {
		geometry := cmp.Or(attributes.Text("geometry"), attributes.Text("coordinate_system"))
		if polarGeometry.MatchString(geometry) && !strings.Contains(strings.ToLower(geometry), "stereographic") {
			return geometry
		}
	}
	return ""
}

// unplacedPolar says which dimension of a polar grid has no coordinates, if any: indices are never meant there.
func unplacedPolar(dims dimensions, polar loose.Polar) string {
	for _, i := range dims.spatial() {
		if d := dims[i]; polar != nil && d.Len > 1 && d.coordinates == nil && d.Name != "" {
			return fmt.Sprintf("the dimension %s has no coordinates", d.Name)
		}
	}
	return ""
}
