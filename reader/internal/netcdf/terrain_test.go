package netcdf_test

import (
	"path/filepath"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
)

func TestTerrainInPlainHDF5(t *testing.T) {
	needLibrary(t)
	folder := t.TempDir()
	testenv.Python(t, "-c", `
import sys, h5py, numpy as np
i, j, k = np.indices((5, 4, 6), float)
for name, order in ("xyz", np.array), ("zyx", np.transpose):
    with h5py.File(f"{sys.argv[1]}/{name}.h5", "w") as f:
        f.update(x=2 * i[:, 0, 0], y=3 * j[0, :, 0], z=order(k + i * j / 8), u=order(i), v=order(j), w=order(k))
`, folder)
	for _, name := range []string{"xyz.h5", "zyx.h5"} {
		volume := must(reader.Open(t.Context(), reader.Options{}, filepath.Join(folder, name)))
		defer volume.Close()
		grid := volume.Header().Grid
		if grid.Dims() != [3]int{5, 4, 6} || grid.Position(4, 2, 3) != (r3.Vector{X: 8, Y: 6, Z: 4}) {
			t.Errorf("%s has the grid %+v", name, grid)
		}
	}
}
