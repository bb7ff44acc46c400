package netcdf

import (
	"cmp"
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// Predictive Science's codes, such as MAS and POT3D, write one array to a file: Data[φ,θ,r], or Data[θ,r] if it is
// the same all round. Beside it dim1 is r, dim2 θ and dim3 φ, whichever dimensions they are attached to.

// psiScales returns the coordinates of such a file, or nil for another.
func (s *survey) psiScales() (scales []*native.Variable) {
	data := s.byPath["/Data"]
	if data == nil || len(data.Dims) < 2 || len(data.Dims) > 3 {
		return nil
	}
	for a := range data.Dims {
		scale := s.byPath[fmt.Sprint("/dim", a+1)]
		if scale == nil || len(scale.Dims) != 1 || scale.Opaque != "" {
			return nil
		}
		scales = append(scales, scale)
	}
	return scales
}

// psi returns the one array, which takes its name from the file.
func (s *survey) psi(ctx context.Context) dataset.Array {
	data, scales := s.byPath["/Data"], s.psiScales()
	array := dataset.Array{
		Components: 1, Type: cmp.Or(data.Opaque, data.Element.Kind.String()), Staggered: true,
		Unit: data.Attributes.Text("units"), Grid: dataset.IndexGrid([3]int{1, 1, 1}), Unsupported: unreadable(data),
	}
	array.Grid.Coordinates = flow.Spherical
	dims := make(dimensions, len(scales))
	for a, scale := range scales {
		i := len(dims) - 1 - a
		dims[i] = dimension{Dim: data.Dims[i], role: alongX + role(a), coordinates: scale}
		if length(scale) != dims[i].Len {
			array.Unsupported = cmp.Or(array.Unsupported, fmt.Errorf("it has the shape %v, but %s has %d values; "+
				"in PSI's files dim1 goes with the last index", data.Shape(), scale.Name(), length(scale)))
		}
		if array.Unsupported == nil {
			array.Unsupported = s.placeAxis(ctx, &array, dims[i])
		}
		array.Labels[a].Name = [3]string{"r", "theta", "phi"}[a]
	}
	if array.Unsupported == nil {
		lengths := flow.Grid{Axes: array.Grid.Axes} // -coords cartesian may yet make them so
		array.Unsupported = lengths.Validate()
	}
	values := s.newReader(data, dims, newPacking(data, s.Kind))
	array.Read, array.Sequential = values.read, values.sequential()
	return array
}
