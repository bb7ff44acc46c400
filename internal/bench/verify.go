package bench

import (
	"context"
	"hash/maphash"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/kernels"
)

// sampleSeeds is the number of seeds whose ends are compared with float64's.
const sampleSeeds = 1024

var digestSeed = maphash.MakeSeed()

// A fingerprint is what is kept of a run in order to judge it.
type fingerprint struct {
	// digests has one for each line, of its points and ends.
	digests []uint64
	// sample has the last points of the first lines.
	sample []r3.Vector
	steps  []int32
}

func (f *fingerprint) add(lines *flow.Lines) error {
	first := len(f.digests)
	f.digests = append(f.digests, make([]uint64, lines.Len())...)
	parallel.Each(0, lines.Len(), 256, func(from, to int) {
		for i := from; i < to; i++ {
			f.digests[first+i] = digest(lines, i)
		}
	})
	for i, ends := range lines.Ends {
		f.steps = append(f.steps, ends[1].Steps)
		if len(f.sample) < sampleSeeds {
			f.sample = append(f.sample, lines.Point(i, lines.Count(i)-1))
		}
	}
	return nil
}

func digest(lines *flow.Lines, i int) uint64 {
	var points []byte
	if from, to := 3*lines.Offsets[i], 3*lines.Offsets[i+1]; lines.Points.F64 != nil {
		points = hostmem.Bytes(lines.Points.F64[from:to])
	} else {
		points = hostmem.Bytes(lines.Points.F32[from:to])
	}
	return maphash.Bytes(digestSeed, points) ^ maphash.Bytes(digestSeed, hostmem.Bytes(lines.Ends[i:i+1]))
}

// firstDifference returns the first line that two runs both have and that differs, or -1.
func firstDifference(a, b []uint64) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return i
		}
	}
	return -1
}

// Accuracy is the distance of last points from those of a float64 trace, in cells.
type Accuracy struct {
	Median float64 `json:"median"`
	P99    float64 `json:"p99"`
	// Lines counts those compared.
	Lines int `json:"lines"`
}

func (b *bench) traceInFloat64(ctx context.Context) ([]kernels.End, error) {
	seeds, err := b.seeds(min(sampleSeeds, b.Report.Workload.CPUSeeds))
	if err != nil || isWarped(b.grid()) { // the reference has no such grids
		return nil, err
	}
	reference := kernels.Reference{Normalization: b.Normalization, Step: b.Report.Workload.Step, Steps: b.Steps}
	return reference.Trace(ctx, b.field, seeds)
}

// accuracy leaves out lines that never moved, and those that may have gone round the globe, which the reference cannot.
func accuracy(grid flow.Grid, got []r3.Vector, want []kernels.End) Accuracy {
	wraps := grid.LonLat && grid.Longitudes().IsFull()
	var distances []float64
	for i, end := range want[:min(len(want), len(got))] {
		if end.Steps > 0 && (!wraps || end.Stop != flow.StopBoundary) {
			distances = append(distances, inCells(grid, got[i].Sub(end.Point)))
		}
	}
	if len(distances) == 0 {
		return Accuracy{}
	}
	slices.Sort(distances)
	return Accuracy{Median: distances[len(distances)/2], P99: distances[len(distances)*99/100], Lines: len(distances)}
}

// inCells measures an offset by the shortest cell of each axis; in a turned grid, of any axis.
func inCells(grid flow.Grid, offset r3.Vector) float64 {
	widths := [3]float64{grid.Axes[0].MinWidth(), grid.Axes[1].MinWidth(), grid.Axes[2].MinWidth()}
	if grid.Turned() {
		return offset.Norm() / slices.Min(widths[:])
	}
	var cells float64
	for a, along := range exact.Array(offset) {
		cells = math.Hypot(cells, along/widths[a])
	}
	return cells
}
