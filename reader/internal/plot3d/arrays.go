package plot3d

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A valueFile is a solution or a function file, on its grid.
type valueFile struct {
	layout
	grid  *gridFile
	times dataset.Times
	// parsed keeps the numbers of a text that is no part of a series.
	parsed *[]float64
}

func newValueFile(l layout, g *gridFile, parsed *[]float64, timed bool) *valueFile {
	f := &valueFile{layout: l, grid: g, parsed: parsed}
	var known bool
	if f.byPlanes, known = l.planesByRecords(); !known {
		f.byPlanes = g.byPlanes
	}
	if timed && l.kind == solution {
		f.times.Values = []float64{l.time}
	}
	return f
}

type readFunc = func(ctx context.Context, snapshot int, dst dataset.Target) error

// maxFunctions keeps a small file from listing millions of arrays.
const maxFunctions = 1 << 10

// dataset lists the arrays, by the names that VTK gives them.
func (f *valueFile) dataset() (*dataset.Dataset, error) {
	set := &dataset.Dataset{}
	add := func(name string, components int, read readFunc) {
		set.Arrays = append(set.Arrays, dataset.Array{
			Name: name, Components: components, Marked: name == "Velocity", Type: f.real.Kind.String(), Times: f.times,
			Sequential: f.text != nil && f.parsed == nil, Read: read,
		})
	}
	if f.kind == solution {
		add("Density", 1, f.stored(0, 1))
		add("Momentum", f.rank, f.stored(1, f.rank))
		add("StagnationEnergy", 1, f.stored(1+f.rank, 1))
		add("Velocity", f.rank, f.readVelocity)
		set.Notes = []string{"Velocity is Momentum over Density"}
	}
	if f.kind == function && f.arrays == f.rank {
		add("Function", f.rank, f.stored(0, f.rank))
	}
	for i := 0; f.kind == function && i < min(f.arrays, maxFunctions); i++ {
		add(fmt.Sprint("Function", i), 1, f.stored(i, 1))
	}
	for i := range set.Arrays {
		if err := f.grid.block.Place(&set.Arrays[i]); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// stored returns what reads some arrays in a row as components. A blanked node is missing.
func (f *valueFile) stored(first, components int) readFunc {
	return func(ctx context.Context, _ int, dst dataset.Target) error {
		defer runtime.KeepAlive(f.parsed)
		return f.with(ctx, func(r io.ReaderAt) error {
			slab := dataset.Layout{Element: f.real, Components: components, Order: dataset.Planar}
			k, planes := 0, f.dims[2]
			if f.byPlanes {
				k, planes = dst.Box.Min[2], 1
			}
			for ; k < dst.Box.Max[2]; k += planes {
				slab.Box = flow.Box{Min: [3]int{2: k}, Max: [3]int{f.dims[0], f.dims[1], k + planes}}
				if err := slab.ReadAt(ctx, r, f.offset(first, 0, k), dst); err != nil {
					return fmt.Errorf("%s: %w", f.path, err)
				}
			}
			f.grid.hide(dst, components)
			return nil
		})
	}
}

func (g *gridFile) hide(dst dataset.Target, components int) {
	whole, box := flow.Box{Max: g.dims}, dst.Box
	for k := box.Min[2]; k < box.Max[2] && g.hidden != nil; k++ {
		for j := box.Min[1]; j < box.Max[1]; j++ {
			for i, hidden := range g.hidden[whole.Index(box.Min[0], j, k):][:box.Dims()[0]] {
				for c := 0; hidden && c < components; c++ {
					dst.Values[box.Index(box.Min[0]+i, j, k)*dst.Stride+c] = float32(math.NaN())
				}
			}
		}
	}
}

// readVelocity divides momentum by density. A node whose density is not positive is missing.
func (f *valueFile) readVelocity(ctx context.Context, snapshot int, dst dataset.Target) error {
	width := 1 + f.rank
	values, err := hostmem.Make[float32](int64(dst.Box.Len()) * int64(width))
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	both := dataset.Target{Box: dst.Box, Values: values, Stride: width, Loss: dst.Loss}
	if err := f.stored(0, width)(ctx, snapshot, both); err != nil {
		return err
	}
	parallel.Each(0, dst.Box.Len(), 1<<16, func(from, to int) {
		for node := from; node < to; node++ {
			density := float64(values[node*width])
			if density <= 0 {
				density = math.NaN()
			}
			for c, momentum := range values[node*width+1:][:f.rank] {
				dst.Values[node*dst.Stride+c] = dst.Narrow(float64(momentum) / density)
			}
		}
	})
	return nil
}
