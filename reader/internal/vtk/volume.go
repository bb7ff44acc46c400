package vtk

import (
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// dataset lists the arrays of a document that holds a volume, or the files of a collection.
func (d *document) dataset(ctx context.Context, hints dataset.Hints) (*dataset.Dataset, error) {
	set := &dataset.Dataset{Format: d.format, Members: d.members, Files: d.sources}
	if d.kind == collection {
		return set, nil
	}
	if !d.isVolume() {
		return nil, d.unsupportedKind()
	}
	if hull := d.hull(); !hull.In(d.extent) {
		return nil, fmt.Errorf("%s: the pieces span %v, which is not within the whole extent %v",
			d.file.Path, hull, d.extent)
	} else if hull != d.extent && d.sources == nil {
		set.Notes = append(set.Notes, fmt.Sprintf("%s holds only the part %v of the extent %v",
			d.file.Path, hull, d.extent))
		d.extent = hull
	}
	if err := d.checkCovered(ctx, atPoints); err != nil {
		return nil, err
	}
	grids, err := d.grids(ctx)
	if err != nil {
		return nil, err
	}
	times, err := d.snapshotTimes(ctx)
	if err != nil {
		return nil, err
	}
	for where, grid := range grids {
		shared := dataset.Array{Grid: grid, Times: times, Cells: site(where) == atCells}
		if site(where) == atPoints && len(d.pieces[0].arrays[atPoints]) > 0 {
			if shared.Warnings, err = d.thinCells(ctx, times.Len()); err != nil {
				return nil, err
			}
		}
		if err := d.addArrays(ctx, set, site(where), shared); err != nil {
			return nil, err
		}
	}
	if placed, err := d.placeNative(ctx, set.Arrays, hints.Coords); placed || err != nil {
		return set, err
	}
	if d.kind == structuredGrid {
		return set, d.placeAtPoints(ctx, set.Arrays, hints)
	}
	return set, nil
}

// addArrays adds the arrays of one site, each as a copy of common. Points come first, and keep their names
// and their mark where cells have the same.
func (d *document) addArrays(ctx context.Context, set *dataset.Dataset, where site, common dataset.Array) error {
	arrays := d.pieces[0].arrays[where]
	if len(arrays) > 0 && where == atCells {
		if err := d.checkCovered(ctx, where); err != nil {
			return err
		}
	}
	taken, marked := map[string]bool{}, false
	for _, earlier := range set.Arrays {
		taken[earlier.Name], marked = true, marked || earlier.Marked
	}
	seen, blanked := map[string]int{}, d.hasFlags(atPoints) || d.hasFlags(atCells)
	for _, a := range arrays {
		if seen[a.name]++; seen[a.name] > 1 && (a.snapshots != nil || len(d.pieces) > 1) {
			continue
		}
		v, err := d.variable(ctx, a, where, common.Times.Len())
		if err != nil {
			return err
		}
		entry := common
		entry.Name, entry.Components, entry.Type, entry.Unit = a.name, a.components, a.element.Kind.String(), a.unit
		entry.Marked, entry.Auxiliary, entry.ComponentNames = a.marked && !marked, a.auxiliary, a.componentNames
		entry.Sequential, entry.Read = a.text || a.inLargeBlocks, v.read
		if blanked && !a.isFlags(where) {
			entry.Read = d.blanked(v, where, a.components)
		}
		if taken[a.name] {
			entry.Name += ":cells"
		}
		if seen[a.name] > 1 {
			entry.Name += fmt.Sprint(":", seen[a.name])
		}
		if a.unreadable != "" {
			entry.Type, entry.Auxiliary, entry.Unsupported = a.unreadable, true, a.unsupportedType()
		}
		set.Arrays = append(set.Arrays, entry)
	}
	return nil
}

// A variable is an array of the whole grid: for each snapshot, its parts.
type variable [][]part

type part struct {
	box    flow.Box
	values *array
}

// variable finds, in every piece and at every snapshot, the array that continues first.
func (d *document) variable(ctx context.Context, first *array, where site, snapshots int) (variable, error) {
	v := make(variable, snapshots)
	for snapshot := range v {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, from := range d.pieces {
			box, ok := d.placeOf(from, where)
			if !ok {
				continue
			}
			values := first
			if i > 0 || !first.holds(snapshot) {
				values = find(from.arrays[where], first.name, snapshot)
			}
			if values == nil || values.components != first.components || values.unreadable != first.unreadable {
				return nil, first.start.errorf(first.file,
					"the array %q is missing or differs in the piece %v, at time step %d",
					first.name, from.extent, snapshot)
			}
			v[snapshot] = append(v[snapshot], part{box, values})
		}
	}
	return v, nil
}

// read takes the parts in turn, since those of a grid overlap. Each is read in parallel.
func (v variable) read(ctx context.Context, snapshot int, dst dataset.Target) error {
	for _, p := range v[snapshot] {
		if _, overlaps := intersect(p.box, dst.Box); !overlaps {
			continue
		}
		if err := p.values.read(ctx, p.box, dst); err != nil {
			return err
		}
	}
	return nil
}
