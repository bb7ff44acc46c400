package plot3d

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A gridFile is a grid that has been read.
type gridFile struct {
	layout
	block *dataset.Block
	// hidden has the nodes whose IBLANK is 0. It is nil if the file has no IBLANK.
	hidden []bool
}

func readGrid(ctx context.Context, l layout) (*gridFile, error) {
	g := &gridFile{layout: l}
	err := l.with(ctx, func(r io.ReaderAt) error {
		if err := g.settlePlanes(r); err != nil {
			return err
		}
		points, err := g.readPoints(ctx, r)
		if err == nil {
			g.block, err = dataset.NewBlock(g.dims, points, g.real.Kind)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.path, err)
	}
	return g, nil
}

// settlePlanes finds out whether the arrays are stored by planes. Both ways have the same size, but the wrong one
// takes a plane of x for one of y, and so its cells change far more from plane to plane.
func (g *gridFile) settlePlanes(r io.ReaderAt) (err error) {
	var known bool
	if g.byPlanes, known = g.planesByRecords(); known {
		return nil
	}
	var change [2]float64
	for i := range change {
		g.byPlanes = i == 1
		if change[i], err = g.changeAcrossPlanes(r); err != nil {
			return err
		}
	}
	if g.byPlanes = change[1] < change[0]; g.byPlanes && change[1] > change[0]/2 {
		return dataset.Unsupported("neither its size nor its points show whether this PLOT3D grid is stored whole " +
			"or by planes; such a file is not supported, so save it with Fortran's record marks")
	}
	return nil
}

// changeAcrossPlanes adds up how much the edges of the middle row of cells differ from each plane to the next.
func (g *gridFile) changeAcrossPlanes(r io.ReaderAt) (sum float64, err error) {
	n, rows := g.dims[0], min(g.dims[1], 2)
	before, now := make([]float64, rows*n), make([]float64, rows*n)
	for array := range g.arrays {
		for k := range g.dims[2] {
			if err := g.decode(r, g.real, g.offset(array, (g.dims[1]-1)/2, k), now); err != nil {
				return 0, err
			}
			for i := 0; i < len(now) && k > 0; i++ {
				if i%n > 0 {
					sum += math.Abs(now[i] - now[i-1] - (before[i] - before[i-1]))
				}
				if i >= n {
					sum += math.Abs(now[i] - now[i-n] - (before[i] - before[i-n]))
				}
			}
			before, now = now, before
		}
	}
	if math.IsNaN(sum) {
		return math.Inf(1), nil
	}
	return sum, nil
}

func (g *gridFile) readPoints(ctx context.Context, r io.ReaderAt) ([]r3.Vector, error) {
	nodes, plane, arrays := flow.Box{Max: g.dims}.Len(), g.dims[0]*g.dims[1], g.arrays
	points, err := hostmem.Make[r3.Vector](int64(nodes))
	if err != nil {
		return nil, err
	}
	if g.blanked {
		g.hidden, arrays = make([]bool, nodes), arrays+1
	}
	coordinates := hostmem.View[float64](hostmem.Bytes(points))
	return points, parallel.For(ctx, 0, g.dims[2], 1, func(k, _ int) error {
		values := make([]float64, plane)
		for array := range arrays {
			if err := g.decode(r, g.element(array), g.offset(array, 0, k), values); err != nil {
				return err
			}
			for i, value := range values {
				if array == g.arrays {
					g.hidden[k*plane+i] = value == 0
				} else {
					coordinates[3*(k*plane+i)+array] = value
				}
			}
		}
		return nil
	})
}
