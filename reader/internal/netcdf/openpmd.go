package netcdf

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// A meshComponent is one component of an openPMD mesh record, in one iteration.
type meshComponent struct {
	path string
	// name is such as "B/x", or "rho" for a scalar record.
	name      string
	iteration uint64
	// own has the component's attributes, record those of its record, and step those of its iteration.
	own, record, step native.Attributes
	// variable is nil for a component that is constant.
	variable *native.Variable
}

// openPMD returns an array for each mesh component, with the iterations as its snapshots.
// Where there are several iterations, each can also be had alone by its full path.
func (s *survey) openPMD() []dataset.Array {
	all := s.meshComponents()
	records, series := map[string][]meshComponent{}, map[string][]dataset.Array{}
	for _, c := range all {
		records[c.recordPath()] = append(records[c.recordPath()], c)
	}
	var arrays, single []dataset.Array
	for _, c := range all {
		array := s.meshArray(c)
		array.Unsupported = cmp.Or(array.Unsupported, checkCollocated(records[c.recordPath()]))
		series[c.name] = append(series[c.name], array)
	}
	for _, name := range slices.Sorted(maps.Keys(series)) {
		arrays = append(arrays, joinIterations(name, series[name]))
		if len(series[name]) > 1 {
			single = append(single, series[name]...)
		}
	}
	return append(arrays, single...)
}

func (c meshComponent) recordPath() string {
	return strings.TrimSuffix(c.path, c.name) + strings.Split(c.name, "/")[0]
}

// meshComponents finds the datasets, and the groups that stand for constants, at /data/N/meshes/RECORD[/COMPONENT].
func (s *survey) meshComponents() (found []meshComponent) {
	root := s.Groups["/"]
	base, _, _ := strings.Cut(cmp.Or(root.Text("basePath"), "/data/%T/"), "%T")
	meshes := strings.Trim(cmp.Or(root.Text("meshesPath"), "meshes"), "/") + "/"
	add := func(at string, own native.Attributes, v *native.Variable) {
		number, rest, _ := strings.Cut(strings.TrimPrefix(at, base), "/")
		name, inMeshes := strings.CutPrefix(rest, meshes)
		iteration, err := strconv.ParseUint(number, 10, 64)
		if err != nil || !inMeshes || strings.Count(name, "/") > 1 {
			return
		}
		c := meshComponent{
			path: at, name: name, iteration: iteration, own: own, record: own, step: s.Groups[base+number], variable: v,
		}
		if strings.Contains(name, "/") {
			c.record = s.Groups[path.Dir(at)]
		}
		found = append(found, c)
	}
	for at, v := range s.byPath {
		add(at, v.Attributes, v)
	}
	for at, attributes := range s.Groups {
		if attributes.Has("value") && attributes.Has("shape") {
			add(at, attributes, nil)
		}
	}
	slices.SortFunc(found, func(a, b meshComponent) int {
		return cmp.Or(cmp.Compare(a.iteration, b.iteration), cmp.Compare(a.path, b.path))
	})
	return found
}

func (c meshComponent) shape() []int {
	if c.variable != nil {
		return c.variable.Shape()
	}
	var shape []int
	for _, length := range c.own["shape"].Numbers {
		shape = append(shape, int(min(max(length, 0), flow.MaxAxisNodes+1)))
	}
	return shape
}

// inStoredOrder returns a list with an entry for each axis, slowest first. Fortran programs list the fastest first.
func inStoredOrder[T any](c meshComponent, list []T) []T {
	list = slices.Clone(list)
	if c.record.Text("dataOrder") == "F" {
		slices.Reverse(list)
	}
	return list
}

func (s *survey) meshArray(c meshComponent) dataset.Array {
	array := dataset.Array{
		Name: c.path[1:], Components: 1, Auxiliary: true, Type: "constant", Grid: dataset.IndexGrid([3]int{1, 1, 1}),
	}
	if slices.Equal(c.record["unitDimension"].Numbers, []float64{1, 0, -1, 0, 0, 0, 0}) {
		array.Unit = "m s-1"
	}
	time := (c.step.Number("time", 0) + c.record.Number("timeOffset", 0)) * c.step.Number("timeUnitSI", 1)
	array.Times = dataset.Times{Values: []float64{time}, Unit: "s"}
	dims, err := c.place(&array, s.user.Axes)
	unit := c.own.Number("unitSI", 1)
	if array.Unsupported = err; c.variable == nil {
		value := c.own.Number("value", 0) * unit
		array.Read = func(ctx context.Context, _ int, dst dataset.Target) error {
			fill(dst, 1, value)
			return ctx.Err()
		}
		return array
	}
	values := s.newReader(c.variable, dims, newPacking(c.variable, s.Kind).times(unit))
	array.Type, array.Read, array.Sequential = c.variable.Element.Kind.String(), values.read, values.sequential()
	array.Unsupported = cmp.Or(err, unreadable(c.variable))
	return array
}

// place sets the array's grid, in metres, and returns what the indices mean.
func (c meshComponent) place(array *dataset.Array, order string) (dimensions, error) {
	if geometry := c.record.Text("geometry"); geometry != "" && geometry != "cartesian" {
		return nil, dataset.Unsupported(
			"its geometry is %q; cylindrical, spherical and other such grids are not supported", geometry)
	}
	shape, labels := c.shape(), inStoredOrder(c, c.record["axisLabels"].Texts)
	spacing := inStoredOrder(c, c.record["gridSpacing"].Numbers)
	offset := inStoredOrder(c, c.record["gridGlobalOffset"].Numbers)
	position, unit := inStoredOrder(c, c.own["position"].Numbers), inStoredOrder(c, c.record["gridUnitSI"].Numbers)
	if len(position) != len(shape) && !slices.ContainsFunc(position, func(p float64) bool { return p != 0 }) {
		position = make([]float64, len(shape))
	}
	if len(unit) <= 1 { // version 2 of the standard has one for each axis
		unit = slices.Repeat([]float64{c.record.Number("gridUnitSI", 1)}, len(shape))
	}
	if rank := len(shape); len(labels) != rank || len(spacing) != rank || len(offset) != rank ||
		len(position) != rank || len(unit) != rank {
		return nil, fmt.Errorf(
			"axisLabels, gridSpacing, gridGlobalOffset and position do not each have one entry for its %d dimensions",
			rank)
	}
	var dims dimensions
	for i, label := range labels {
		r := map[string]role{"x": alongX, "y": alongY, "z": alongZ}[strings.ToLower(strings.TrimSpace(label))]
		if r == unknown || dims.find(r) >= 0 {
			return nil, dataset.Unsupported("its axes are %q; others than x, y and z are not supported", labels)
		}
		dims = append(dims, dimension{Dim: native.Dim{Len: shape[i], Name: label}, role: r})
	}
	if order != "" {
		dims.order(order)
	}
	array.Cells = len(position) > 0 && !slices.ContainsFunc(position, func(p float64) bool { return p != 0.5 })
	for i, d := range dims {
		axis := flow.Axis{N: d.Len, Origin: offset[i] + float64(position[i]*spacing[i]), Spacing: spacing[i]}
		if array.Cells {
			axis = dataset.CellAxis(flow.Axis{N: d.Len + 1, Origin: offset[i], Spacing: spacing[i]})
		}
		array.Grid.Axes[d.role.axis()] = dataset.Stretch(axis, unit[i], 0)
		array.Labels[d.role.axis()] = dataset.Label{Name: d.Name, Unit: "m"}
	}
	return dims, nil
}

// checkCollocated returns an error unless the components of a record lie at one position in their cells.
func checkCollocated(record []meshComponent) error {
	first := record[0]
	for _, c := range record[1:] {
		if a, b := first.own["position"].Numbers, c.own["position"].Numbers; !slices.Equal(a, b) {
			return dataset.Unsupported("%s has the position %v in its cell and %s has %v; "+
				"components on a staggered (Yee) grid are not supported, "+
				"so write them at the nodes or the cell centres", first.name, a, c.name, b)
		}
	}
	return nil
}

// joinIterations makes one array of a component's iterations, each of which has one snapshot.
func joinIterations(name string, steps []dataset.Array) dataset.Array {
	joined := steps[0]
	joined.Name, joined.Auxiliary, joined.Times.Values = name, false, nil
	if len(steps) == 1 {
		joined.Aliases = []string{steps[0].Name}
	}
	for _, step := range steps {
		joined.Times.Values = append(joined.Times.Values, step.Times.Values...)
		joined.Unsupported = cmp.Or(joined.Unsupported, step.Unsupported)
		if joined.Unsupported == nil && !reflect.DeepEqual(step.Grid, joined.Grid) {
			joined.Unsupported = dataset.Unsupported(
				"its grid moves or changes between iterations, which is not supported; "+
					"choose one, as in -field /%s", path.Dir(step.Name))
		}
	}
	joined.Read = func(ctx context.Context, snapshot int, dst dataset.Target) error {
		return steps[snapshot].Read(ctx, 0, dst)
	}
	return joined
}
