package vtk

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A file may blank points and cells, and a cell with a blanked corner is blank too. A field has only missing nodes,
// and no line enters a cell that has one as a corner. So under point data a blanked cell is closed by a corner that
// touches no sound cell. A thin one has no such corner. It loses all of them, its neighbours are closed too,
// and the user is told.

// A blankingRule names an array of flags, and says which of them blank.
type blankingRule struct {
	name   string
	blanks func(flag float32) bool
}

func hasBit(bits int) func(float32) bool {
	return func(flag float32) bool { return int(flag)&bits != 0 }
}

var validMask = blankingRule{"vtkValidPointMask", func(flag float32) bool { return flag < 1 }}

// blankingRules has those of VTK and VisIt, by site. Bit 0 marks a copy from another piece, which is sound.
var blankingRules = [2][]blankingRule{
	atPoints: {
		{"vtkGhostType", hasBit(2)},  // hidden
		{"avtGhostNodes", hasBit(2)}, // not applicable
		validMask,
		{"BLANKING", validMask.blanks}, // of a structured grid, before VTK 7
	},
	atCells: {
		{"vtkGhostType", hasBit(8 | 32)},       // refined, hidden
		{"avtGhostZones", hasBit(8 | 16 | 32)}, // refined, exterior to the problem, not applicable
		validMask,
	},
}

// flagsOf returns the array that a rule names, or nil.
func (p *piece) flagsOf(rule blankingRule, where site, snapshot int) *array {
	if a := find(p.arrays[where], rule.name, snapshot); a != nil && a.components == 1 && a.unreadable == "" {
		return a
	}
	return nil
}

// hasFlags reports whether any piece has flags at a site.
func (d *document) hasFlags(where site) bool {
	return slices.ContainsFunc(d.pieces, func(p *piece) bool {
		return slices.ContainsFunc(p.arrays[where], func(a *array) bool { return a.isFlags(where) })
	})
}

func (a *array) isFlags(where site) bool {
	return slices.ContainsFunc(blankingRules[where], func(rule blankingRule) bool { return rule.name == a.name })
}

// flagged returns what the file blanks in box. Where pieces overlap the last counts, as it does for the values.
func (d *document) flagged(ctx context.Context, where site, snapshot int, box flow.Box) (mask, error) {
	blanked := newMask(box)
	if !d.hasFlags(where) {
		return blanked, nil
	}
	flags, err := hostmem.Make[float32](int64(box.Len()))
	if err != nil {
		return mask{}, fmt.Errorf("%s: %w", d.file.Path, err)
	}
	for _, p := range d.pieces {
		place, ok := d.placeOf(p, where)
		if _, overlaps := intersect(place, box); !ok || !overlaps {
			continue
		}
		for first, n := range rows(place, box) {
			clear(blanked.row(first, n))
		}
		for _, rule := range blankingRules[where] {
			a := p.flagsOf(rule, where, snapshot)
			if a == nil {
				continue
			}
			if err := a.read(ctx, place, dataset.IntoScalars(box, flags)); err != nil {
				return mask{}, err
			}
			eachRow(place, box, func(first [3]int, n int) {
				row := blanked.row(first, n)
				for i, flag := range flags[box.Index(first[0], first[1], first[2]):][:n] {
					row[i] = row[i] || rule.blanks(flag)
				}
			})
		}
	}
	return blanked, nil
}

// missing returns the values at a site that blanking makes missing, and the thin cells. Both hold only within box.
func (d *document) missing(ctx context.Context, where site, snapshot int, box flow.Box) (values, thin mask, err error) {
	// Whether a cell is thin depends on its neighbours, and so a point depends on those two away.
	for a, n := range d.extent.Dims() {
		box.Min[a], box.Max[a] = max(box.Min[a]-2, 0), min(box.Max[a]+2, n)
	}
	points, err := d.flagged(ctx, atPoints, snapshot, box)
	if err != nil {
		return values, thin, err
	}
	cells, err := d.flagged(ctx, atCells, snapshot, boxAt(atCells, box))
	switch {
	case err != nil:
		return values, thin, err
	case where == atCells:
		return cells.with(points.cells(), or), thin, nil
	case !cells.any():
		return points, thin, nil
	}
	closed := points.cells()
	open, sound := cells.with(closed, without), cells.with(closed, func(a, b bool) bool { return !a && !b })
	inner := open.corners(box).with(sound.corners(box), without)
	thin = open.with(inner.cells(), without)
	return points.with(inner, or).with(thin.corners(box), or), thin, nil
}

// slabs cuts a box along z, to bound the memory of its masks.
func slabs(box flow.Box) iter.Seq[flow.Box] {
	return func(yield func(flow.Box) bool) {
		slab, planes := box, max(1<<23/(box.Dims()[0]*box.Dims()[1]), 4)
		for ; slab.Min[2] < box.Max[2]; slab.Min[2] += planes {
			if slab.Max[2] = min(slab.Min[2]+planes, box.Max[2]); !yield(slab) {
				return
			}
		}
	}
}

// blanked returns a function that reads v, and makes its blanked values missing.
func (d *document) blanked(v variable, where site, components int) func(context.Context, int, dataset.Target) error {
	return func(ctx context.Context, snapshot int, dst dataset.Target) error {
		if err := v.read(ctx, snapshot, dst); err != nil {
			return err
		}
		nan := slices.Repeat([]float32{float32(math.NaN())}, components)
		for slab := range slabs(dst.Box) {
			missing, _, err := d.missing(ctx, where, snapshot, slab)
			if err != nil {
				return err
			}
			eachRow(slab, slab, func(first [3]int, n int) {
				node := dst.Box.Index(first[0], first[1], first[2])
				for i, on := range missing.row(first, n) {
					if on {
						copy(dst.Values[(node+i)*dst.Stride:], nan)
					}
				}
			})
		}
		return nil
	}
}

// thinCells returns the warning for point data, if some snapshot has a thin blanked cell.
func (d *document) thinCells(ctx context.Context, snapshots int) ([]string, error) {
	if !d.hasFlags(atCells) {
		return nil, nil
	}
	for snapshot := range snapshots {
		for slab := range slabs(flow.Box{Max: d.extent.Dims()}) {
			_, thin, err := d.missing(ctx, atPoints, snapshot, slab)
			if err != nil {
				return nil, err
			}
			for cell, n := range rows(thin.box, slab) {
				if i := slices.Index(thin.row(cell, n), true); i >= 0 {
					return []string{fmt.Sprintf("%s: blanked cells such as %d,%d,%d lie in a layer one cell thick, "+
						"but values can be missing only at points, so lines stop up to one cell before them",
						d.file.Path, cell[0]+i, cell[1], cell[2])}, nil
				}
			}
		}
	}
	return nil, nil
}
