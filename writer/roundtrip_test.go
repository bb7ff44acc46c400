package writer_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/writer"
)

func TestOurReaderReadsOurVolumes(t *testing.T) {
	for extension, name := range map[string]string{
		".raw": "abc", ".vti": "abc", ".vtr": "abc", ".npy": "abc", ".pvd": "double-gyre", ".list": "double-gyre",
	} {
		src, err := flow.Analytic(name, [3]int{6, 5, 4})
		must(t, err)
		path := filepath.Join(t.TempDir(), "field"+extension)
		must(t, writer.WriteVolume(t.Context(), path, src, writer.Options{}))
		volume, err := reader.Open(t.Context(), reader.Options{}, path)
		must(t, err)
		last := src.Header().Snapshots() - 1
		want, err := flow.Load(t.Context(), src, last)
		must(t, err)
		got, err := flow.Load(t.Context(), volume, last)
		must(t, err)
		if got.Header().Grid.Dims() != want.Header().Grid.Dims() || !slices.Equal(got.Nodes(), want.Nodes()) {
			t.Errorf("%s came back changed", extension)
		}
		must(t, volume.Close())
	}
}

func TestAnNPZKeepsCoordinates(t *testing.T) {
	for _, name := range []string{"charges", "corona", "tokamak"} {
		for _, dims := range [][3]int{{7, 7, 7}, {5, 9, 5}, {6, 5, 1}} {
			src, err := flow.Analytic(name, dims)
			must(t, err)
			path := filepath.Join(t.TempDir(), "field.npz")
			must(t, writer.WriteVolume(t.Context(), path, src, writer.Options{}))
			volume, err := reader.Open(t.Context(), reader.Options{}, path)
			must(t, err)
			want, err := flow.Load(t.Context(), src, 0)
			must(t, err)
			got, err := flow.Load(t.Context(), volume, 0)
			must(t, err)
			a, b := got.Header().Grid, want.Header().Grid
			x, y, z := dims[0]-1, dims[1]-1, dims[2]-1
			if a.Coordinates != b.Coordinates || a.Dims() != dims ||
				a.Position(x, y, z).Distance(b.Position(x, y, z)) > 1e-12 || !slices.Equal(got.Nodes(), want.Nodes()) {
				t.Errorf("%s on %v nodes came back changed, on the grid %+v", name, dims, a)
			}
			if warnings := volume.Info().Warnings; warnings != nil {
				t.Errorf("%s on %v nodes: the warnings are %q", name, dims, warnings)
			}
			must(t, volume.Close())
		}
	}
}

func TestEndPointsServeAsSeeds(t *testing.T) {
	schema := testlines.Full()
	schema.Last, schema.Direction = true, flow.Forward
	lines := testlines.Make(schema, 20, 5)
	for _, extension := range []string{".csv", ".vtp", ".vtk"} {
		path := filepath.Join(t.TempDir(), "ends"+extension)
		save(t, path, writer.Options{}, lines)
		seeds, err := reader.ReadSeeds(t.Context(), path)
		must(t, err)
		if len(seeds.Points) != 20 || seeds.Points[19] != lines.Point(19, 0) {
			t.Errorf("%s gave the seeds %v", extension, seeds.Points)
		}
	}
}
