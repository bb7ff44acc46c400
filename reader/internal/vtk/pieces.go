package vtk

import (
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// maxGaps bounds the work of checking that pieces leave no gap.
const maxGaps = 1 << 16

// gatherPieces adds the pieces that a parallel file keeps in other files.
func (d *document) gatherPieces(ctx context.Context) error {
	if len(d.sources) > 0 && d.file.Content != nil {
		return dataset.Unsupported("%s: a parallel file (%s) in a stream is not supported; give its path",
			d.file.Path, d.found)
	}
	parts := make([]*document, len(d.sources))
	err := parallel.For(ctx, 0, len(parts), 1, func(i, _ int) (err error) {
		if parts[i], err = parseAlone(ctx, File{Path: d.sources[i], asVolume: d.file.asVolume}); err != nil {
			return fmt.Errorf("a piece of %s: %w", d.file.Path, err)
		}
		if parts[i].found != d.kind {
			return fmt.Errorf("%s: the piece %s holds %s, not %s", d.file.Path, d.sources[i], parts[i].found, d.kind)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, part := range parts {
		d.pieces, d.fields = append(d.pieces, part.pieces...), append(d.fields, part.fields...)
		if d.times == nil {
			d.times = part.times
		}
		if d.direction == unturned { // VTK writes the direction into the pieces alone
			d.direction = part.direction
		}
	}
	return nil
}

// hull returns the smallest box that holds all pieces.
func (d *document) hull() flow.Box {
	hull := d.pieces[0].extent
	for _, part := range d.pieces {
		for a := range 3 {
			hull.Min[a], hull.Max[a] = min(hull.Min[a], part.extent.Min[a]), max(hull.Max[a], part.extent.Max[a])
		}
	}
	return hull
}

// placeOf returns where a piece's values at a site lie in the grid of that site, which begins at 0.
// It reports false for a piece that is only a face between cells.
func (d *document) placeOf(part *piece, where site) (flow.Box, bool) {
	box := boxAt(where, part.extent)
	for a, n := range part.extent.Dims() {
		if where == atCells && n == 1 && d.extent.Dims()[a] > 1 {
			return box, false
		}
		box.Min[a], box.Max[a] = box.Min[a]-d.extent.Min[a], box.Max[a]-d.extent.Min[a]
	}
	return box, true
}

// checkCovered returns an error unless each value at a site is in some piece.
func (d *document) checkCovered(ctx context.Context, where site) error {
	gaps := []flow.Box{{Max: boxAt(where, d.extent).Dims()}}
	for _, part := range d.pieces {
		if err := ctx.Err(); err != nil {
			return err
		}
		if box, ok := d.placeOf(part, where); ok {
			gaps = subtract(gaps, box)
		}
		if len(gaps) > maxGaps {
			return dataset.Unsupported("%s: pieces in so irregular a pattern are not supported", d.file.Path)
		}
	}
	if len(gaps) > 0 {
		return fmt.Errorf("%s: no piece holds the %s %v", d.file.Path, [2]string{"points", "cells"}[where], gaps[0])
	}
	return nil
}

// subtract returns boxes that cover what the given ones cover outside cut.
func subtract(boxes []flow.Box, cut flow.Box) (rest []flow.Box) {
	for _, box := range boxes {
		common, overlaps := intersect(box, cut)
		if !overlaps {
			rest = append(rest, box)
			continue
		}
		for a := 2; a >= 0; a-- {
			below, above := box, box
			below.Max[a], above.Min[a] = common.Min[a], common.Max[a]
			for _, side := range []flow.Box{below, above} {
				if side.Len() > 0 {
					rest = append(rest, side)
				}
			}
			box.Min[a], box.Max[a] = common.Min[a], common.Max[a]
		}
	}
	return rest
}

func intersect(a, b flow.Box) (common flow.Box, overlaps bool) {
	for axis := range 3 {
		common.Min[axis], common.Max[axis] = max(a.Min[axis], b.Min[axis]), min(a.Max[axis], b.Max[axis])
	}
	return common, common.In(a)
}
