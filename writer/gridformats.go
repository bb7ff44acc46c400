package writer

import (
	"context"
	"io"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/csvfile"
	"github.com/flowtrace/flowtrace/writer/internal/npz"
	"github.com/flowtrace/flowtrace/writer/internal/osuflow"
	"github.com/flowtrace/flowtrace/writer/internal/picture"
	"github.com/flowtrace/flowtrace/writer/internal/slab"
	"github.com/flowtrace/flowtrace/writer/internal/vtkfile"
)

// gridValues is a scalar or a vector on each node, as the binary formats see it.
type gridValues struct {
	grid       flow.Grid
	name       string
	components int
	write      func(w io.Writer, order slab.Order) error
	// component writes one component of a vector, in the grid's own coordinates.
	component func(w io.Writer, order slab.Order, axis int) error
}

func (v gridValues) vtk() vtkfile.Field {
	return vtkfile.Field{Grid: v.grid, Arrays: []vtkfile.NodeArray{{
		Name: v.name, Type: column.TypeOf[float32](), Components: v.components,
		Write: func(w io.Writer) error { return v.write(w, slab.XFastest) },
	}}}
}

func vtiGrid(w io.Writer, v gridValues) error { return vtkfile.WriteImage(w, v.vtk()) }

func checkVTI(grid flow.Grid, _ Options) error { return vtkfile.CheckImage(grid) }

func vtrGrid(w io.Writer, v gridValues) error { return vtkfile.WriteRectilinear(w, v.vtk()) }

func checkVTR(grid flow.Grid, _ Options) error { return vtkfile.CheckRectilinear(grid) }

func vtsGrid(w io.Writer, v gridValues) error { return vtkfile.WriteStructured(w, v.vtk()) }

func rawGrid(w io.Writer, v gridValues) error {
	if err := osuflow.WriteVolumeHeader(w, v.grid); err != nil {
		return err
	}
	return v.write(w, slab.XFastest)
}

func npyGrid(w io.Writer, v gridValues) error {
	dims := v.grid.Dims()
	shape := []int64{int64(dims[0]), int64(dims[1]), int64(dims[2])}
	if v.components > 1 {
		shape = append(shape, int64(v.components))
	}
	if _, err := w.Write(npz.Header(column.TypeOf[float32](), shape...)); err != nil {
		return err
	}
	return v.write(w, slab.ZFastest)
}

func npzGrid(w io.Writer, v gridValues) error {
	return npz.WriteVolume(w, v.grid, func(w io.Writer, axis int) error { return v.component(w, slab.ZFastest, axis) })
}

func checkNPZ(grid flow.Grid, _ Options) error { return npz.CheckVolume(grid) }

var pvdSeries = series{
	extension: func(grid flow.Grid) string {
		switch {
		case vtkfile.CheckImage(grid) == nil:
			return ".vti"
		case vtkfile.CheckRectilinear(grid) == nil:
			return ".vtr"
		}
		return ".vts"
	},
	list: vtkfile.WriteCollection,
}

var listSeries = series{
	extension: func(flow.Grid) string { return ".vec" },
	list:      func(w io.Writer, names []string, _ []float64) error { return osuflow.WriteList(w, names) },
}

type scalarEncoder func(ctx context.Context, w io.Writer, s scalar) error

func asScalar(encode func(io.Writer, gridValues) error) scalarEncoder {
	return func(ctx context.Context, w io.Writer, s scalar) error {
		write := func(w io.Writer, order slab.Order) error {
			return slab.WriteScalar(ctx, w, s.opts.Threads, s.grid.Dims(), s.values, order)
		}
		return encode(w, gridValues{grid: s.grid, name: s.name, components: 1, write: write})
	}
}

func csvScalar(ctx context.Context, w io.Writer, s scalar) error {
	return csvfile.WriteScalar(ctx, w, s.opts.Threads, s.grid, s.name, s.values)
}

func pngScalar(ctx context.Context, w io.Writer, s scalar) error {
	opts := s.opts.picture()
	opts.Backdrop = s.behind
	return picture.Scalar(ctx, w, s.grid, s.name, s.values, opts)
}

func checkPNG(grid flow.Grid, opts Options) error {
	if opts.Slice != nil && grid.Validate() == nil {
		if err := picture.CheckPlane(grid, *opts.Slice); err != nil {
			return err
		}
	}
	_, err := picture.New(io.Discard, opts.picture())
	return err
}
