package npy

import (
	"context"
	"slices"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// contents returns an archive's arrays with no coordinates, and their indices in the usual order or the user's.
func contents(entries []entry, axes string) *dataset.Contents {
	p := &dataset.Contents{Arrays: func(context.Context) (arrays []dataset.Array) {
		for _, e := range entries {
			if rank := len(e.Shape); (rank == 2 || rank == 3) && e.Bytes > 0 {
				array := e.view(loose.None, placer{axes: axes, set: new(dataset.Dataset)}, e.read)
				array.Name, array.Sequential = e.name, e.deflated
				arrays = append(arrays, array)
			}
		}
		return arrays
	}}
	for _, e := range entries {
		p.Variables = append(p.Variables, dataset.Variable{
			Label: dataset.Label{Name: e.name, Unit: loose.Unit(e.name)}, Shape: e.Shape, Stored: e.Element.Kind,
			Read: func(context.Context) (values []float64, err error) {
				values = slices.Collect(func(yield func(float64) bool) { err = e.each(yield) })
				return values, err
			},
		})
	}
	return p
}
