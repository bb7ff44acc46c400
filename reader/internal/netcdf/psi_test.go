package netcdf_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
)

func TestLayoutsOfPSI(t *testing.T) {
	needLibrary(t)
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	testenv.Python(t, "-B", filepath.Join("testdata", "write_psi.py"), folder)
	union := [3]int{9, 13, 17}
	for layout, dims := range map[string][3]int{
		"pot3d": union, "mas": union, "old_pot3d": union, "old_mas": union,
		"collocated": {5, 7, 9}, "axisymmetric": {9, 13, 1},
	} {
		t.Run(layout, func(t *testing.T) {
			volume := must(reader.Open(t.Context(), reader.Options{}, must(filepath.Glob(folder+"/"+layout+"/*"))...))
			defer volume.Close()
			header := volume.Header()
			grid, bounds := header.Grid, header.Grid.Bounds()
			if grid.Dims() != dims || grid.Coordinates != flow.Spherical || volume.Info().Warnings != nil ||
				bounds[0].Lo != 1 || bounds[0].Hi != 2.5 || bounds[1].Lo != 0 || bounds[1].Hi != math.Pi ||
				bounds[2].Lo != 0 || header.Snapshots() != 2 || !slices.Contains(header.Scalars, "rho") {
				t.Fatalf("got %+v over %v, with the warnings %q", header, bounds, volume.Info().Warnings)
			}
			for _, box := range []flow.Box{grid.Box(), randomBox(random, dims), randomBox(random, dims)} {
				checkRefined(t, volume, layout, box)
			}
		})
	}
}

// checkRefined compares the second snapshot with the script's formula. Between its own nodes, cos φ is a chord.
func checkRefined(t *testing.T, volume *reader.Volume, layout string, box flow.Box) {
	t.Helper()
	nodes, rho := make([]flow.Node, box.Len()), make([]float32, box.Len())
	must(0, volume.ReadVectors(t.Context(), 1, box, nodes))
	must(0, volume.ReadScalar(t.Context(), "rho", 1, box, rho))
	size := box.Dims()
	for n, node := range nodes {
		k := box.Min[2] + n/size[0]/size[1]
		at := volume.Header().Grid.Position(box.Min[0]+n%size[0], box.Min[1]+n/size[0]%size[1], k)
		node[3] = rho[n]
		for c, got := range node {
			wave := math.Cos(at.Z)
			if onMain := c == 2 != strings.Contains(layout, "mas"); layout == "axisymmetric" {
				wave = 0
			} else if layout != "collocated" && onMain != (k%2 == 0) {
				wave *= math.Cos(math.Pi / 8)
			}
			if want := float64(200*c) + at.X + 10*at.Y + wave; !(math.Abs(float64(got)-want) < 2e-4) {
				t.Fatalf("value %d at %v is %v, want %v", c, at, got, want)
			}
		}
	}
}
