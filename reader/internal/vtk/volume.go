package vtk

import (
	"context"
	"fmt"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// dataset lists the arrays of a document that holds a volume, or the files of a collection.
func (d *document) dataset(ctx context.Context) (*dataset.Dataset, error) {
	set := &dataset.Dataset{Format: d.format, Members: d.members, Files: d.sources}
	if d.kind == collection {
		return set, nil
	}
	if d.kind != imageData && d.kind != rectilinearGrid {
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
		if err := d.addArrays(ctx, set, site(where), shared); err != nil {
			return nil, err
		}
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
	seen := map[string]int{}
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
		entry.Marked, entry.Auxiliary = a.marked && !marked, a.auxiliary
		entry.Sequential, entry.Read = a.text || a.inLargeBlocks, v.read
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
	blanks []blanking
}

// A blanking is an array by which VTK hides points or cells.
type blanking struct {
	flags  *array
	hidden func(flag float32) bool
}

// blankingRules names those arrays. Bit 1 of a point's ghost type hides it, and bit 5 of a cell's.
var blankingRules = []struct {
	name   string
	where  site
	hidden func(flag float32) bool
}{
	{"vtkGhostType", atPoints, func(flag float32) bool { return int(flag)&2 != 0 }},
	{"vtkGhostType", atCells, func(flag float32) bool { return int(flag)&32 != 0 }},
	{"vtkValidPointMask", atPoints, func(flag float32) bool { return flag == 0 }},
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
			v[snapshot] = append(v[snapshot], part{box, values, from.blankings(first.name, where, snapshot)})
		}
	}
	return v, nil
}

// blankings returns what hides values of the named array. The flags themselves are read as they are.
func (p *piece) blankings(name string, where site, snapshot int) (blanks []blanking) {
	for _, rule := range blankingRules {
		if name == rule.name {
			return nil
		}
		flags := find(p.arrays[where], rule.name, snapshot)
		if flags != nil && rule.where == where && flags.components == 1 && flags.unreadable == "" {
			blanks = append(blanks, blanking{flags, rule.hidden})
		}
	}
	return blanks
}

// read takes the parts in turn, since those of a grid overlap. Each is read in parallel.
func (v variable) read(ctx context.Context, snapshot int, dst dataset.Target) error {
	for _, p := range v[snapshot] {
		common, overlaps := intersect(p.box, dst.Box)
		if !overlaps {
			continue
		}
		if err := p.values.read(ctx, p.box, dst); err != nil {
			return err
		}
		if len(p.blanks) > 0 {
			if err := p.blank(ctx, common, dst); err != nil {
				return err
			}
		}
	}
	return nil
}

// blank makes the hidden values in box missing.
func (p part) blank(ctx context.Context, box flow.Box, dst dataset.Target) error {
	flags, err := hostmem.Make[float32](int64(box.Len()))
	if err != nil {
		return fmt.Errorf("%s: %w", p.values.file.Path, err)
	}
	dims := box.Dims()
	for _, b := range p.blanks {
		if err := b.flags.read(ctx, p.box, dataset.IntoScalars(box, flags)); err != nil {
			return err
		}
		err := parallel.For(ctx, 0, dims[1]*dims[2], 1+(1<<16)/dims[0], func(from, to int) error {
			for row := from; row < to; row++ {
				first := dst.Box.Index(box.Min[0], box.Min[1]+row%dims[1], box.Min[2]+row/dims[1])
				p.blankRow(dst.Values[first*dst.Stride:], dst.Stride, flags[row*dims[0]:][:dims[0]], b.hidden)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p part) blankRow(values []float32, stride int, flags []float32, hidden func(float32) bool) {
	for i, flag := range flags {
		if hidden(flag) {
			for c := range p.values.components {
				values[i*stride+c] = float32(math.NaN())
			}
		}
	}
}
