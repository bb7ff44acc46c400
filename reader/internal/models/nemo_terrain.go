package models

import (
	"context"
	"errors"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
)

// readLevels returns the stored levels of an array from first up to end, at the first time.
func readLevels(ctx context.Context, a *cgrid.Array, first, end int) ([]float32, error) {
	box := flow.Box{Min: [3]int{2: first}, Max: [3]int{a.Dims[0], a.Dims[1], end}}
	values, err := hostmem.Make[float32](int64(box.Len()))
	if err != nil {
		return nil, err
	}
	return values, a.Read(ctx, 0, box, values)
}

// followsTerrain reports whether the first level differs in thickness from place to place. Older meshes do not say
// so. On flat levels, only the few partial cells of the shallowest columns do.
func followsTerrain(ctx context.Context, thickness *cgrid.Array) (bool, error) {
	sizes, err := readLevels(ctx, thickness, 0, 1)
	changes := 0
	for n := 1; n < len(sizes); n++ {
		if min(sizes[n], sizes[n-1]) > 0 && math.Abs(float64(sizes[n]/sizes[n-1])-1) > 1e-4 {
			changes++
		}
	}
	return changes > len(sizes)/20, err
}

// terrain returns the depth at rest of each corner of some levels that follow the terrain, or nil if they are flat.
func (m *nemo) terrain(ctx context.Context, kind string, depths []float64) (func(i, j, k int) float64, error) {
	thickness := m.onLevels("e3t_0", m.index)
	follows := kind == "sco"
	if kind == "" && thickness != nil {
		var err error
		if follows, err = followsTerrain(ctx, thickness); err != nil {
			return nil, err
		}
	}
	if !follows {
		return nil, nil
	}
	if thickness == nil || thickness.Index.First[2] != m.first || m.first == 0 && depths[0] > 0 {
		return nil, errors.New("NEMO's levels that follow the terrain need a 3D e3t_0, from the surface down")
	}
	bottoms, err := readLevels(ctx, thickness, 0, m.first+len(depths)-1)
	if err != nil {
		return nil, err
	}
	nx, ny := m.mesh.nx, m.mesh.ny
	for n, size := range bottoms {
		if !(size > 0) { // on land, where it must only keep the levels in order
			bottoms[n] = float32(depths[1] - depths[0])
		}
		if n >= nx*ny {
			bottoms[n] += bottoms[n-nx*ny]
		}
	}
	m.notef("z is depth in m, with the surface at rest")
	return func(i, j, k int) (depth float64) {
		for n := 0; n < 4 && m.first+k > 0; n++ {
			x, y := min(m.index.Of(0, i-n%2), nx-1), min(m.index.Of(1, j-n/2), ny-1)
			depth += float64(bottoms[((m.first+k-1)*ny+y)*nx+x]) / 4
		}
		return depth
	}, nil
}
