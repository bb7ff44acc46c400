package netcdf

import (
	"context"
	"fmt"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

const vtkRoot = "/VTKHDF"

// vtkImage returns the point and cell data of a VTKHDF file.
func (s *survey) vtkImage(ctx context.Context) (arrays []dataset.Array, err error) {
	root := s.Groups[vtkRoot]
	if kind := root.Text("Type"); kind != "ImageData" && (kind != "" || !root.Has("WholeExtent")) {
		return nil, dataset.Unsupported("%s: VTKHDF of the type %q is not supported; resample it to an image",
			s.Path, kind)
	}
	var times []float64
	if steps := s.byPath[vtkRoot+"/Steps/Values"]; steps != nil && steps.Opaque == "" {
		if times, err = s.read(ctx, steps); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
	}
	for i := range s.Variables {
		v := &s.Variables[i]
		cells := v.Group() == vtkRoot+"/CellData"
		if !cells && v.Group() != vtkRoot+"/PointData" {
			continue
		}
		array := dataset.Array{Name: v.Name(), Aliases: []string{v.Path[1:]}, Cells: cells}
		if array.Grid, err = vtkGrid(root, cells); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
		if array.Unsupported = unreadable(v); array.Unsupported == nil {
			array.Unsupported = s.vtkArray(ctx, &array, v, times)
		}
		arrays = append(arrays, array)
	}
	return arrays, nil
}

func vtkGrid(root native.Attributes, cells bool) (flow.Grid, error) {
	extent, origin, spacing := root["WholeExtent"].Numbers, root["Origin"].Numbers, root["Spacing"].Numbers
	matrix := root["Direction"].Numbers
	if !root.Has("Direction") {
		matrix = []float64{1, 0, 0, 0, 1, 0, 0, 0, 1}
	}
	if len(extent) != 6 || len(origin) != 3 || len(spacing) != 3 || len(matrix) != 9 {
		return flow.Grid{}, fmt.Errorf("WholeExtent, Origin, Spacing and Direction need 6, 3, 3 and 9 numbers")
	}
	var axes [3]flow.Axis
	var directions [3]r3.Vector
	for a := range axes {
		n := extent[2*a+1] - extent[2*a] + 1
		if !(n >= 1 && n <= flow.MaxAxisNodes) {
			return flow.Grid{}, fmt.Errorf("the WholeExtent %v is not possible", extent)
		}
		if axes[a] = (flow.Axis{N: int(n), Origin: extent[2*a] * spacing[a], Spacing: spacing[a]}); cells {
			axes[a] = dataset.CellAxis(axes[a])
		}
		directions[a] = r3.Vector{X: matrix[a], Y: matrix[3+a], Z: matrix[6+a]}
	}
	return dataset.Turn(axes, exact.Vector([3]float64(origin)), directions), nil
}

// vtkArray completes an array that has its grid. The indices are time, z, y, x and component, where they are needed.
func (s *survey) vtkArray(ctx context.Context, array *dataset.Array, v *native.Variable, times []float64) error {
	var dims dimensions
	take := func(r role, length int) bool {
		fits := len(dims) < len(v.Dims) && (length == 0 || v.Dims[len(dims)].Len == length)
		if fits {
			dims = append(dims, dimension{Dim: v.Dims[len(dims)], role: r})
		}
		return fits || length == 1
	}
	size := array.Grid.Dims()
	fits := (times == nil || take(snapshots, 0)) && take(alongZ, size[2]) && take(alongY, size[1]) &&
		take(alongX, size[0])
	if array.Components = 1; take(components, 0) {
		array.Components = dims[len(dims)-1].Len
	}
	if !fits || len(dims) < len(v.Dims) {
		return fmt.Errorf("its shape %v does not fit a grid of %v", v.Shape(), size)
	}
	stored, err := s.vtkSteps(ctx, v, len(times))
	values := s.newReader(v, dims, newPacking(v, s.Kind))
	array.Type, array.Sequential, array.Times.Values = v.Element.Kind.String(), values.sequential(), times
	array.Marked = s.Groups[v.Group()].Text("Vectors") == v.Name() || v.Attributes.Text("Attribute") == "Vectors"
	array.Read = func(ctx context.Context, snapshot int, dst dataset.Target) error {
		return values.read(ctx, stored[snapshot], dst)
	}
	if s.byPath[vtkRoot+"/PointData/vtkGhostType"] != nil || s.byPath[vtkRoot+"/CellData/vtkGhostType"] != nil {
		array.Warnings = []string{s.Path + ": blanking by vtkGhostType is not heeded in VTKHDF, as it is in .vti"}
	}
	return err
}

// vtkSteps returns where along its first index an array has each time step.
func (s *survey) vtkSteps(ctx context.Context, v *native.Variable, count int) ([]int, error) {
	stored := make([]int, max(count, 1))
	for i := range stored {
		stored[i] = i
	}
	if offsets := s.byPath[vtkRoot+"/Steps"+v.Group()[len(vtkRoot):]+"Offsets/"+v.Name()]; offsets != nil &&
		offsets.Opaque == "" {
		values, err := s.read(ctx, offsets)
		if err != nil {
			return nil, err
		}
		for i, value := range values[:min(len(values), count)] {
			stored[i] = int(min(max(value, -1), flow.MaxAxisNodes))
		}
	}
	if count > 0 && (slices.Min(stored) < 0 || slices.Max(stored) >= v.Dims[0].Len) {
		return nil, fmt.Errorf("it stores %d time steps, and lacks some of the file's %d", v.Dims[0].Len, count)
	}
	return stored, nil
}
