package netcdf

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// This file places a projected or rotated grid by its longitudes and latitudes, where the user asks for that.

// A mapping is the longitudes and the latitudes of a map. Their last two indices are those of its plane.
type mapping struct {
	lon, lat *native.Variable
	// xFastest says that their last index is the grid's x.
	xFastest bool
}

var degreesNames = [2]pattern{
	newPattern(`(x|nav_|g|t|u)?(lons?|long|longitudes?)(_.*|2d)?`),
	newPattern(`(x|nav_|g|t|u)?(lats?|latitudes?)(_.*|2d)?`),
}

// holdsTrue reports whether a variable holds longitudes (0) or latitudes (1) of the globe, and not of a rotated one.
func holdsTrue(c *native.Variable, a int) bool {
	standard := c.Attributes.Text("standard_name")
	return c.Opaque == "" && !strings.HasPrefix(standard, "grid_") && !strings.HasPrefix(standard, "projection_") &&
		(degreesNames[a].MatchString(cmp.Or(standard, c.Name())) ||
			unitNames[alongX+role(a)].MatchString(c.Attributes.Text("units")))
}

// plane returns the dimensions that are a variable's last two, or nil.
func (dims dimensions) plane(c *native.Variable) (indices []int) {
	if len(c.Dims) < 2 {
		return nil
	}
	for _, dim := range slices.Backward(c.Dims[len(c.Dims)-2:]) {
		for i, d := range slices.Backward(dims) {
			if spans(dim, d.Dim) && d.Len > 1 && !slices.Contains(indices, i) {
				indices = append(indices, i)
				break
			}
		}
	}
	if len(indices) < 2 {
		return nil
	}
	return indices
}

// findMapping returns v's 2D longitudes and latitudes, if it has no simpler ones, and makes their dimensions x and y.
func (s *survey) findMapping(ctx context.Context, v *native.Variable, dims dimensions) (*mapping, error) {
	if s.user.Coords != "lonlat" {
		return nil, nil
	}
	var found [2]*native.Variable
	for a := range found {
		unfit := func(c *native.Variable) bool { return !holdsTrue(c, a) || dims.plane(c) == nil }
		candidates := slices.DeleteFunc(s.referenced(v, "coordinates"), unfit)
		if len(candidates) == 0 {
			candidates = slices.DeleteFunc(s.near(v, s.blocks), unfit)
		}
		if len(candidates) == 0 || slices.ContainsFunc(dims, func(d dimension) bool {
			return d.placed() && holdsTrue(d.coordinates, a) && degreesNames[a].MatchString(d.coordinates.Name())
		}) {
			return nil, nil
		}
		if found[a] = candidates[0]; len(candidates) > 1 && candidates[1].Group() == found[a].Group() {
			return nil, fmt.Errorf("both %s and %s may place it; its attribute coordinates must name those that do",
				found[a].Name(), candidates[1].Name())
		}
	}
	plane := dims.plane(found[0])
	meshgrids, err := s.followMeshgrids(ctx, v, slices.Clone(dims))
	x := meshgrids.Lines[0].From
	straight := err == nil && !meshgrids.Curved() && x != nil && x.Name == found[0].Path[1:] &&
		meshgrids.Lines[1].From != nil
	if straight || !slices.Equal(plane, dims.plane(found[1])) {
		return nil, nil
	}
	m := &mapping{lon: found[0], lat: found[1]}
	if m.xFastest = dims[plane[0]].role != alongY && dims[plane[1]].role != alongX; !m.xFastest {
		slices.Reverse(plane)
	}
	for a, i := range plane {
		if rival := dims.find(alongX + role(a)); rival >= 0 {
			dims[rival].role = unknown
		}
		dims[i].role = alongX + role(a)
	}
	return m, nil
}

// placeMap gives an array the points of its map, if it has one.
func (s *survey) placeMap(ctx context.Context, array *dataset.Array, v *native.Variable, m *mapping) (err error) {
	if m == nil {
		return nil
	}
	if s.user.Axes != "" {
		return dataset.Unsupported("-axes is not supported on a map, whose %s and %s settle the order of the indices",
			m.lon.Name(), m.lat.Name())
	}
	if s.maps[*m] == nil {
		if s.maps[*m], err = s.readMap(ctx, *m); err != nil {
			return err
		}
	}
	array.Grid.LonLat, array.Grid.Points = true, s.maps[*m]
	if v.Attributes.Number("GRIB_uvRelativeToGrid", 0) == 1 { // cfgrib calls such winds eastward all the same
		array.StandardName = "grid_" + strings.TrimPrefix(array.StandardName, "grid_")
	}
	return nil
}

func (s *survey) readMap(ctx context.Context, m mapping) ([]r3.Vector, error) {
	var planes [2][]float64
	for a, c := range []*native.Variable{m.lon, m.lat} {
		var err error
		if planes[a], err = s.readPlane(ctx, c); err != nil {
			return nil, err
		}
	}
	points, err := hostmem.Make[r3.Vector](int64(len(planes[0])))
	if err != nil {
		return nil, err
	}
	columns := m.lon.Dims[len(m.lon.Dims)-1].Len
	for from := range points {
		to := from
		if !m.xFastest {
			to = from%columns*(len(points)/columns) + from/columns
		}
		points[to] = r3.Vector{X: planes[0][from], Y: planes[1][from]}
		if math.IsNaN(points[to].X + points[to].Y) {
			return nil, fmt.Errorf("its %s or %s is missing at the index %d,%d; a map needs the place of every node",
				m.lon.Name(), m.lat.Name(), from/columns, from%columns)
		}
	}
	return s.user.Blocks.Share(points), nil
}

// readPlane returns longitudes or latitudes in degrees. Those that also have a time, as WRF's do, must stay in place.
func (s *survey) readPlane(ctx context.Context, c *native.Variable) ([]float64, error) {
	if err := unreadable(c); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Name(), err)
	}
	span := native.Span{Start: make([]int, len(c.Dims)), Count: c.Shape()}
	further := span.Count[:len(c.Dims)-2]
	for d := range further {
		further[d] = 1
	}
	first, err := s.readSpan(ctx, c, span)
	if err == nil && sizeOf(c.Shape()) > sizeOf(span.Count) {
		for d := range further {
			span.Start[d] = c.Dims[d].Len - 1
		}
		var last []float64
		if last, err = s.readSpan(ctx, c, span); err == nil && slices.Compare(first, last) != 0 {
			err = dataset.Unsupported("its %s changes with %s; a grid that moves is not supported",
				c.Name(), c.Dims[0].Name)
		}
	}
	if unit := units.Parse(c.Attributes.Text("units")); unit.Dimension == units.Angle {
		for i := range first {
			first[i] *= unit.Size
		}
	}
	return first, err
}
