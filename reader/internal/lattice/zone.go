package lattice

import (
	"fmt"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
)

// mostFolded is the share of a zone's cells that may be inside out. Numbers in another order than the header says
// make about half of them so.
const mostFolded = 0.2

// curvedZone returns where the rows lie if they are taken as one zone for each snapshot. If they cannot be it returns
// nil, with an error where the file has zones of cells.
func (f *finder) curvedZone(blocks *dataset.Blocks) (*lattice, error) {
	if f.Zones == nil || slices.Max(f.Zones[0][:]) == (flow.Box{Max: f.Zones[0]}).Len() {
		return nil, nil
	}
	dims := f.Zones[0]
	zone := &lattice{
		grid: dataset.IndexGrid(dims), cells: dataset.IndexGrid(curvilinear.Grid{Dims: dims}.Cells()),
		labels: f.labels, coordinates: f.coordinates,
	}
	coordinates, nodes := [3][]float64{f.coordinate(0), f.coordinate(1), f.coordinate(2)}, zone.grid.Box().Len()
	if err := f.checkOneBlock(coordinates, nodes); err != nil {
		return nil, err
	}
	points := make([]r3.Vector, nodes)
	for i := range points {
		points[i] = r3.Vector{X: coordinates[0][i], Y: coordinates[1][i], Z: coordinates[2][i]}
	}
	var err error
	if zone.block, err = blocks.Of(dims, points, dataset.Float32); err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	if folded := zone.block.Folded(); folded > mostFolded && folded*float64(zone.cells.Box().Len()) > 4 {
		return nil, dataset.Unsupported("%s: its points are scattered, and in the zone's order %.0f%% of the cells "+
			"are inside out; that is not supported, so check I, J, K and DATAPACKING", f.path, 100*folded)
	}
	zone.rowAt = f.bySnapshot(nodes)
	if f.Cells != nil {
		zone.cellAt = f.bySnapshot(zone.cells.Box().Len())
	}
	heights := flow.Axis{N: 2, Coords: []float64{slices.Min(coordinates[2]), slices.Max(coordinates[2])}}
	zone.labels[2].Down = loose.IsDepth(zone.labels[2].Name, heights)
	return zone, nil
}

// checkOneBlock returns an error unless each snapshot is one zone, and all have the same points.
func (f *finder) checkOneBlock(coordinates [3][]float64, nodes int) error {
	if len(f.Zones) != f.snapshots() {
		return dataset.Unsupported("%s: its %d zones are no time steps, and together they fill no lattice; "+
			"multi-block grids are not supported", f.path, len(f.Zones))
	}
	for i, dims := range f.Zones {
		differs := func(values []float64) bool { return !slices.Equal(values[i*nodes:][:nodes], values[:nodes]) }
		mixed := func(times []int32) bool { return slices.Min(times) != slices.Max(times) }
		if dims != f.Zones[0] || slices.ContainsFunc(coordinates[:], differs) ||
			f.Snapshots != nil && mixed(f.Snapshots[i*nodes:][:nodes]) {
			return dataset.Unsupported("%s: zone %d has other points than the first, or several times; "+
				"moving grids are not supported", f.path, i+1)
		}
	}
	return nil
}

// bySnapshot returns rowAt or cellAt, where each zone has so many rows or cells.
func (f *finder) bySnapshot(size int) []int32 {
	entries := make([]int32, size*len(f.Zones))
	for zone := range f.Zones {
		snapshot := 0
		if f.Snapshots != nil {
			snapshot = int(f.Snapshots[zone*len(f.Lines)/len(f.Zones)])
		}
		for i := range size {
			entries[snapshot*size+i] = int32(zone*size + i + 1)
		}
	}
	return entries
}
