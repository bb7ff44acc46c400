package netcdf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// staggeredNames has the dimensions that models give to the faces of their cells.
var staggeredNames = []struct {
	model  string
	names  pattern
	advice string
}{
	{"WRF", newPattern(`.*_stag`), toOneGrid},
	{"ROMS", newPattern(`(xi|eta)_[uv]|s_w`), " here; name a component on xi_u and one on eta_v, as in -field u,v"},
	{"MITgcm", newPattern(`[xyz]p1|[xy]g|[ij]_g|k_(l|u|p1)`), toOneGrid},
	{"NEMO", newPattern(`depth[uvw]|[xy]_grid_[uvw]`), " alone"},
}

const toOneGrid = "; interpolate the components to one grid"

var (
	degreesName = newPattern(`(x|nav_|g|t|u)?(lon|long|longitude|lat|latitude)(_.*)?`)
	meshName    = newPattern(`n?(nodes?|cells?|edges?|faces?|elem|ele|elements?|points?|vertices)|nod2`)
)

// unfitGrid names a grid that is not rectilinear, or not the same for all components.
func (s *survey) unfitGrid(v *native.Variable, dims dimensions, m *mapping) error {
	if m != nil {
		return s.staggered(v)
	}
	return cmp.Or(s.staggered(v), s.unstructured(v, dims), s.curvilinear(v, dims))
}

func (s *survey) staggered(v *native.Variable) error {
	if other := s.partner(v); other != nil && slices.Equal(longDims(other), longDims(v)) {
		return nil // they have been brought together, if only on a face
	}
	for _, pair := range [][2]string{{"xi_u", "xi_rho"}, {"eta_v", "eta_rho"}} {
		if hasDim(v, pair[0]) && hasDim(v, pair[1]) {
			return dataset.Unsupported("it runs along both %s and %s, as after xarray's where with a condition on "+
				"ROMS's rho points; cut a region with isel instead, and mark land in mask_rho", pair[0], pair[1])
		}
	}
	for _, dim := range longDims(v) {
		for _, known := range staggeredNames {
			if known.names.MatchString(dim.Name) {
				return dataset.Unsupported(
					"its dimension %s puts it on a staggered grid, as %s writes them, which is not supported%s",
					dim.Name, known.model, known.advice)
			}
		}
	}
	return nil
}

func hasDim(v *native.Variable, name string) bool {
	return slices.ContainsFunc(v.Dims, func(dim native.Dim) bool { return dim.Name == name })
}

func longDims(v *native.Variable) []native.Dim {
	return slices.DeleteFunc(slices.Clone(v.Dims), func(dim native.Dim) bool { return dim.Len == 1 })
}

func isDegrees(d dimension) bool { return degreesName.MatchString(d.Name) }

// spans reports whether a dimension of another variable is this one, as far as the file tells.
func spans(other, dim native.Dim) bool { return other.Path == dim.Path && other.Len == dim.Len }

func (s *survey) unstructured(v *native.Variable, dims dimensions) error {
	onMesh := v.Attributes.Has("mesh") && v.Attributes.Has("location") || len(dims) == 1
	for _, d := range dims {
		// Points that each have their own x and y.
		roles := map[role]bool{}
		for _, c := range slices.Concat(s.referenced(v, "coordinates"), s.lines[v.Group()]) {
			if d.Path != "" && len(c.Dims) == 1 && c.Dims[0].Path == d.Path &&
				(isPlainAxis(c) || statedRole(c.Attributes) != unknown) {
				roles[roleOfVariable(c)] = true
			}
		}
		isList := meshName.MatchString(d.Name) && len(dims.spatial()) < 3 && d.coordinates == nil
		onMesh = onMesh || isList || roles[alongX] && roles[alongY] && d.Len > 1 && d.role.spatial()
	}
	if onMesh {
		return dataset.Unsupported("its dimensions %v list scattered points; unstructured grids are not supported",
			dims)
	}
	return nil
}

// curvilinearCoords returns the coordinates that vary along two or more of the dimensions,
// where x or y has none of its own.
func (s *survey) curvilinearCoords(v *native.Variable, dims dimensions) (names []string) {
	unplacedXY := func(d dimension) bool { return (d.role == alongX || d.role == alongY) && !d.placed() }
	if !slices.ContainsFunc(dims, unplacedXY) {
		return nil
	}
	listed := s.referenced(v, "coordinates")
	for _, c := range slices.Concat(listed, s.blocks[v.Group()]) {
		isCoordinate := holdsDegrees(c) || slices.Contains(listed, c) && roleOfVariable(c).spatial()
		shared := dims.where(func(d dimension) bool {
			return d.role.spatial() &&
				slices.ContainsFunc(c.Dims, func(other native.Dim) bool { return spans(other, d.Dim) })
		})
		if len(c.Dims) > 1 && len(shared) > 1 && c != v && isCoordinate && !slices.Contains(names, c.Name()) {
			names = append(names, c.Name())
		}
	}
	return names
}

func holdsDegrees(c *native.Variable) bool {
	r := statedRole(c.Attributes)
	return r == alongX || r == alongY || degreesName.MatchString(c.Name())
}

func (s *survey) curvilinear(v *native.Variable, dims dimensions) error {
	names := s.curvilinearCoords(v, dims)
	if names == nil {
		return nil
	}
	return dataset.Unsupported("its coordinates %s have several dimensions; such a curvilinear grid is not supported, "+
		"unless they are longitudes and latitudes, and -coords lonlat says to trace it on the sphere",
		strings.Join(names, " and "))
}

// gridWarnings lists what is ignored about a grid that can be traced.
func (s *survey) gridWarnings(v *native.Variable, dims dimensions, m *mapping) (warnings []string) {
	if name := s.projection(v, dims); name != "" && m == nil {
		warnings = append(warnings, fmt.Sprintf("the grid is a map projection (%s): its map scale is ignored, "+
			"and the components are taken to lie along its x and y; "+
			"-coords lonlat traces it on the sphere, if it has longitudes and latitudes", name))
	}
	z := dims.find(alongZ)
	if z >= 0 && dims[z].Len > 1 &&
		(dims[z].Name == "s_rho" || dims[z].coordinates != nil && dims[z].coordinates.Attributes.Has("formula_terms")) {
		warnings = append(warnings, fmt.Sprintf(
			"%s is a parametric vertical coordinate; z keeps its values, which are no heights", dims[z].Name))
	}
	return warnings
}

// projection names the map projection of a grid, unless package reader knows of it by the axes' standard names.
func (s *survey) projection(v *native.Variable, dims dimensions) string {
	x := dims.find(alongX)
	if x < 0 || dims[x].coordinates != nil &&
		strings.HasPrefix(dims[x].coordinates.Attributes.Text("standard_name"), "projection_") {
		return ""
	}
	for _, mapping := range s.referenced(v, "grid_mapping") {
		if name := mapping.Attributes.Text("grid_mapping_name"); name != "" && name != "latitude_longitude" {
			return name
		}
	}
	for _, c := range s.referenced(v, "coordinates") {
		if len(c.Dims) > 1 && holdsDegrees(c) && !isDegrees(dims[x]) && dims[x].nodes == nil {
			return "with " + c.Name() + " on a curvilinear grid"
		}
	}
	return ""
}
