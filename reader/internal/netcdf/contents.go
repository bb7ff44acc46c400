package netcdf

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// contents returns a file's variables, each by itself. It keeps nothing that has been read, as a series is long.
func contents(file *native.File, user dataset.Hints) *dataset.Contents {
	values := &survey{File: file}
	p := &dataset.Contents{
		Arrays: func(ctx context.Context) []dataset.Array { return newSurvey(file, user).plainArrays(ctx) },
		Attribute: func(name string) (string, []float64) {
			return file.Groups["/"].Text(name), file.Groups["/"][name].Numbers
		},
	}
	for i := range file.Variables {
		v := &file.Variables[i]
		if unreadable(v) != nil {
			continue
		}
		stored := dataset.Variable{Label: labelOf(v, flow.Axis{N: 1, Origin: -1}), Shape: v.Shape()}
		stored.Stored, stored.Name = values.stored(v), v.Path[1:]
		for _, dim := range v.Dims {
			stored.Dims = append(stored.Dims, dim.Name)
		}
		stored.Read = func(ctx context.Context) ([]float64, error) {
			return values.readSpan(ctx, v, native.Span{Start: make([]int, len(v.Dims)), Count: v.Shape()})
		}
		p.Variables = append(p.Variables, stored)
	}
	return p
}

func (s *survey) plainArrays(ctx context.Context) (arrays []dataset.Array) {
	for i := range s.Variables {
		v := &s.Variables[i]
		if !s.isField(v) || ctx.Err() != nil {
			continue
		}
		dims, lists := s.declared(v, nil), s.looseAxes(v)
		if lists.claimTime(dims); dims.room() > 1 {
			arrays = append(arrays, s.arrayWith(ctx, v, dims, placing{
				plain: true, lists: looseAxes{snapshots: lists[snapshots]},
			}))
		}
	}
	return arrays
}
