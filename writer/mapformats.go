package writer

import (
	"context"
	"io"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/csvfile"
	"github.com/flowtrace/flowtrace/writer/internal/npz"
	"github.com/flowtrace/flowtrace/writer/internal/picture"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
	"github.com/flowtrace/flowtrace/writer/internal/vtkfile"
)

// A mapEncoder writes a map that is valid, and has a grid if the format needs one.
type mapEncoder func(ctx context.Context, w io.Writer, m *flow.Map, opts Options) error

func csvMap(ctx context.Context, w io.Writer, m *flow.Map, opts Options) error {
	return csvfile.WriteMap(ctx, w, opts.Threads, m)
}

func npzMap(ctx context.Context, w io.Writer, m *flow.Map, opts Options) error {
	return npz.WriteMap(ctx, w, opts.Threads, m)
}

var (
	vtiMap = vtkMap(vtkfile.WriteImage)
	vtrMap = vtkMap(vtkfile.WriteRectilinear)
	vtsMap = vtkMap(vtkfile.WriteStructured)
)

func vtkMap(write func(io.Writer, vtkfile.Field) error) mapEncoder {
	return func(ctx context.Context, w io.Writer, m *flow.Map, _ Options) error {
		field := vtkfile.Field{Grid: *m.Grid}
		for _, value := range m.Values {
			kind, data := column.TypeOf[float64](), hostmem.Bytes(value.Numbers)
			if value.Codes != nil {
				kind, data = column.TypeOf[int32](), hostmem.Bytes(value.Codes)
				field.Legends = []column.Legend{column.Links(m)}
			}
			field.Arrays = append(field.Arrays, vtkfile.NodeArray{
				Name: value.Name, Type: kind, Components: 1,
				Write: func(w io.Writer) error { return stream.WriteBytes(ctx, w, data) },
			})
		}
		return write(w, field)
	}
}

// shown returns the value for a format that holds only one.
func shown(m *flow.Map, opts Options) (flow.MapValue, error) {
	i, err := mapvalue.Pick(mapvalue.Names(m), opts.Color)
	return m.Values[i], err
}

func npyMap(ctx context.Context, w io.Writer, m *flow.Map, opts Options) error {
	value, err := shown(m, opts)
	if err != nil {
		return err
	}
	return npz.WriteMapValue(ctx, w, opts.Threads, m, value)
}

func pngMap(ctx context.Context, w io.Writer, m *flow.Map, opts Options) error {
	value, err := shown(m, opts)
	if err != nil {
		return err
	}
	drawing := opts.picture()
	drawing.Backdrop = m.Backdrop
	return picture.Map(ctx, w, picture.MapData{
		Lattice: *m.Grid, Field: m.Field, Name: value.Name, Solids: m.Solids,
		Values: value.Numbers, Codes: value.Codes, Links: m.Links, Headings: m.Headings,
	}, drawing)
}
