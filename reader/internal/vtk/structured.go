package vtk

import (
	"context"
	"fmt"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// placeAtPoints gives the arrays of a structured grid the grid that its points make.
func (d *document) placeAtPoints(ctx context.Context, arrays []dataset.Array, hints dataset.Hints) error {
	points, err := d.listedPoints(ctx)
	if err != nil {
		return err
	}
	if hints.Coords == "" {
		d.askForGeometry(arrays, points)
	}
	block, err := hints.Blocks.Of(d.extent.Dims(), points, d.pieces[0].points.element.Kind)
	for i := 0; i < len(arrays) && err == nil; i++ {
		err = block.Place(&arrays[i])
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.file.Path, err)
	}
	return nil
}

// listedPoints puts together the points of a structured grid's pieces.
func (d *document) listedPoints(ctx context.Context) ([]r3.Vector, error) {
	for _, part := range d.pieces {
		switch {
		case part.points == nil:
			return nil, fmt.Errorf("%s: the structured grid has no points", d.file.Path)
		case part.points.tuples != int64(part.extent.Len()):
			return nil, part.points.start.errorf(part.points.file, "there are %d points, but the dimensions %v make %d",
				part.points.tuples, part.extent.Dims(), part.extent.Len())
		case part.moves:
			return nil, dataset.Unsupported("%s: the points change with the time step; moving grids are not supported",
				d.file.Path)
		}
	}
	if len(d.pieces) == 1 {
		return d.pieces[0].points.vectors(ctx)
	}
	whole := flow.Box{Max: d.extent.Dims()}
	points, err := hostmem.Make[r3.Vector](int64(whole.Len()))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.file.Path, err)
	}
	for _, part := range d.pieces {
		own, err := part.points.vectors(ctx)
		if err != nil {
			return nil, err
		}
		place, _ := d.placeOf(part, atPoints)
		for first, n := range rows(place, whole) {
			own = own[copy(points[whole.Index(first[0], first[1], first[2]):][:n], own):]
		}
	}
	return points, nil
}
