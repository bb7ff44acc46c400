package vtk

import (
	"context"
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Points returns the points that a file lists: polygonal data, or an unstructured or curvilinear grid.
// All are finite.
func Points(ctx context.Context, file File) ([]r3.Vector, error) {
	doc, err := parse(ctx, file)
	if err != nil {
		return nil, err
	}
	if doc.kind != polyData && doc.kind != unstructuredGrid && doc.kind != structuredGrid {
		return nil, dataset.Unsupported("%s holds %s, which lists no points and is not supported as seeds",
			file.Path, doc.found)
	}
	var points []r3.Vector
	for _, part := range doc.pieces {
		more, err := part.points.vectors(ctx)
		if err != nil {
			return nil, err
		}
		if points == nil {
			points = more
		} else {
			points = append(points, more...)
		}
	}
	if len(points) == 0 {
		return nil, fmt.Errorf("%s has no points", file.Path)
	}
	return points, nil
}

func (a *array) vectors(ctx context.Context) ([]r3.Vector, error) {
	if a.components != 3 {
		return nil, a.start.errorf(a.file, "the points have %d components, not 3", a.components)
	}
	values, err := a.values(ctx)
	if err != nil {
		return nil, err
	}
	for i, value := range values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, a.start.errorf(a.file, "point %d has the coordinate %g, which is not finite", i/3, value)
		}
	}
	return hostmem.View[r3.Vector](hostmem.Bytes(values)), nil
}
