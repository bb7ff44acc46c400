package tecplot

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/lattice"
	"github.com/flowtrace/flowtrace/reader/internal/table"
)

// data is the numbers of one zone, their lines, and the count of those on the first line.
type data struct {
	numbers    []float64
	lines      []int32
	firstWidth int
}

// A filledZone has the values of each variable, and the line of each node.
type filledZone struct {
	zone
	values [][]float64
	lines  []int32
}

// rows collects zones. Given has the user's names for the variables, which replace the file's.
type rows struct {
	names, given []string
	zones        []filledZone
	// room is how many more numbers the file may have or imply.
	room int64
}

func (r *rows) titles() []string {
	if r.given != nil {
		return r.given
	}
	return r.names
}

func (z zone) cellDims() (dims [3]int) {
	for a, n := range z.dims {
		dims[a] = max(n-1, 1)
	}
	return dims
}

// count returns how many values a variable has, as a float64 since a header may say anything.
func (z zone) count(variable int) float64 {
	dims := z.dims
	if z.atCells[variable] {
		dims = z.cellDims()
	}
	return float64(dims[0]) * float64(dims[1]) * float64(dims[2])
}

func (r *rows) addZone(settings map[string]string, stored data, line int) error {
	variables := len(r.titles())
	switch {
	case variables == 0:
		return errors.New("no VARIABLES come before it; name them, as in -columns x,y,u,v")
	case r.names != nil && variables != len(r.names):
		return fmt.Errorf("it has %d variables, but -columns names %d", len(r.names), variables)
	}
	z, err := parseZone(settings, len(r.zones)+1, variables)
	if err != nil {
		return err
	}
	filled := filledZone{zone: z, values: make([][]float64, variables)}
	if err := filled.unpack(stored, line); err != nil {
		return err
	}
	for i, source := range z.source {
		if source != own {
			if r.room -= int64(len(filled.lines)); r.room < 0 {
				return errTooMany
			}
		}
		switch {
		case source == passive && len(r.zones) > 0:
			filled.atCells[i] = r.zones[0].atCells[i]
			fallthrough
		case source == passive:
			filled.values[i] = make([]float64, int(filled.count(i)))
		case source > len(r.zones) || source != own && r.zones[source-1].dims != filled.dims:
			return fmt.Errorf("it shares with zone %d, which is no earlier one of its size", source)
		case source != own:
			filled.values[i], filled.atCells[i] = r.zones[source-1].values[i], r.zones[source-1].atCells[i]
		}
	}
	if len(r.zones) > 0 && !slices.Equal(filled.atCells, r.zones[0].atCells) {
		return dataset.Unsupported("variables that lie in cells in only some zones are not supported")
	}
	if len(r.zones) > 0 && filled.timed != r.zones[0].timed {
		return dataset.Unsupported("a SOLUTIONTIME in only some zones is not supported")
	}
	r.zones = append(r.zones, filled)
	return nil
}

// unpack hands the numbers to the variables that the zone stores.
func (z *filledZone) unpack(stored data, line int) error {
	var owned []int
	var need float64
	for i, source := range z.source {
		if source == own {
			owned = append(owned, i)
		}
	}
	if len(owned) == 0 || len(stored.numbers) == 0 {
		return dataset.Unsupported("a zone with no numbers of its own is not supported")
	}
	if z.dims == [3]int{} {
		z.dims = [3]int{(len(stored.numbers) + len(owned) - 1) / len(owned), 1, 1}
	}
	for _, i := range owned {
		need += z.count(i)
	}
	if need != float64(len(stored.numbers)) {
		return fmt.Errorf("%d variables on %v nodes take %.0f numbers, but %d follow, up to line %d",
			len(owned), z.dims, need, len(stored.numbers), stored.lines[len(stored.lines)-1])
	}
	inCells := slices.ContainsFunc(owned, func(i int) bool { return z.atCells[i] })
	if z.packing == "POINT" && inCells {
		return errors.New("values in cells need DATAPACKING=BLOCK")
	}
	// The default has changed between Tecplot's versions. A wrong choice leaves a tangle, and so is noticed.
	byPoint := z.packing == "POINT" || z.packing == "" && !inCells && stored.firstWidth == len(owned)
	nodes, rest := z.dims[0]*z.dims[1]*z.dims[2], stored.numbers
	z.lines = slices.Repeat([]int32{int32(line)}, nodes)
	for at, i := range owned {
		z.values[i], rest = rest[:int(z.count(i))], rest[int(z.count(i)):]
		if byPoint {
			z.values[i] = make([]float64, nodes)
			for node := range nodes {
				z.values[i][node], z.lines[node] = stored.numbers[node*len(owned)+at], stored.lines[node*len(owned)]
			}
		}
	}
	return nil
}

// joined returns the rows of all zones. Those of one time are blocks of one grid.
func (r *rows) joined() *lattice.Rows {
	all := &lattice.Rows{Whole: r.zones[0].dims[1] > 1}
	for i, named := range lattice.Named(r.titles()) {
		column := lattice.Column{Column: named, AtCells: r.zones[0].atCells[i]}
		for _, z := range r.zones {
			column.Values = append(column.Values, z.values[i]...)
		}
		all.Columns = append(all.Columns, column)
	}
	for _, z := range r.zones {
		if slices.Contains(z.atCells, true) {
			all.Cells = append(all.Cells, z.cells(len(all.Lines))...)
		}
		all.Lines, all.Zones = append(all.Lines, z.lines...), append(all.Zones, z.dims)
	}
	times, snapshots := r.times(all.Columns)
	if len(times.Values) < 2 {
		if all.TakeTimes(); all.Snapshots != nil || all.Times.Values != nil && times.Len() == 1 {
			return all
		}
	}
	all.Times = times
	for i := 0; i < len(r.zones) && times.Len() > 1; i++ {
		all.Snapshots = append(all.Snapshots, slices.Repeat(snapshots[i:i+1], len(r.zones[i].lines))...)
	}
	return all
}

// times returns the times, and each zone's index in them. Zones that have none are snapshots if they lie alike.
func (r *rows) times(columns []lattice.Column) (times dataset.Times, snapshots []int32) {
	distinct, alike := map[float64]bool{}, true
	for _, z := range r.zones {
		distinct[z.time] = true
		for i, column := range columns {
			alike = alike && (column.Role > table.Z || slices.Equal(z.values[i], r.zones[0].values[i]))
		}
	}
	sorted := slices.Sorted(maps.Keys(distinct))
	if len(sorted) == 1 && alike && len(r.zones) > 1 {
		times.Count = len(r.zones)
	} else if len(sorted) > 1 || r.zones[0].timed {
		times.Values = sorted
	}
	for i, z := range r.zones {
		if times.Count == 0 {
			i, _ = slices.BinarySearch(sorted, z.time)
		}
		snapshots = append(snapshots, int32(i))
	}
	return times, snapshots
}

// cells returns the rows at two opposite corners of each cell, where the zone's nodes start at the row first.
func (z zone) cells(first int) (corners [][2]int32) {
	n, cells := z.dims, z.cellDims()
	diagonal := min(n[0]-1, 1) + n[0]*(min(n[1]-1, 1)+n[1]*min(n[2]-1, 1))
	for cell := range cells[0] * cells[1] * cells[2] {
		row := first + cell%cells[0] + n[0]*(cell/cells[0]%cells[1]+n[1]*(cell/cells[0]/cells[1]))
		corners = append(corners, [2]int32{int32(row), int32(row + diagonal)})
	}
	return corners
}
