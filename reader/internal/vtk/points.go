package vtk

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A PointList is the points of a file, which are all finite.
type PointList struct {
	Points []r3.Vector
	// IDs come from an array id or SeedIds, of the points or of their cells. They are nil if the file has none,
	// or if they cannot be used; then Lost says why.
	IDs  []int64
	Lost error
}

// Points returns the points that a file lists: polygonal data, or an unstructured or curvilinear grid.
func Points(ctx context.Context, file File) (list PointList, err error) {
	doc, err := parse(ctx, file)
	if err != nil {
		return list, err
	}
	if doc.kind != polyData && doc.kind != unstructuredGrid && doc.kind != structuredGrid {
		return list, dataset.Unsupported("%s holds %s, which lists no points and is not supported as seeds",
			file.Path, doc.found)
	}
	for _, part := range doc.pieces {
		if part.points == nil {
			continue
		}
		more, err := part.points.vectors(ctx)
		if err != nil {
			return list, err
		}
		if list.Points == nil {
			list.Points = more
		} else {
			list.Points = append(list.Points, more...)
		}
		ids, err := part.identity.read(ctx, len(more))
		list.IDs, list.Lost = append(list.IDs, ids...), cmp.Or(list.Lost, err)
	}
	if len(list.Points) == 0 {
		return list, fmt.Errorf("%s has no points", file.Path)
	}
	if list.IDs != nil && len(list.IDs) != len(list.Points) {
		list.IDs, list.Lost = nil, cmp.Or(list.Lost, fmt.Errorf("%s: only some pieces have ids", file.Path))
	}
	return list, ctx.Err()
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
