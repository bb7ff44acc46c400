package writer_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer"
)

func TestCurvedGridsAreCartesianWhereTheyAreLookedAt(t *testing.T) {
	folder := t.TempDir()
	for name, grid := range testlines.CurvedGrids() {
		path := filepath.Join(folder, name)
		schema := testlines.Plain()
		schema.Grid, schema.Wide = grid, name == "wedge"
		schema.Attributes = []flow.Attribute{{Name: "velocity", Components: 3}, {Name: "cartesian", Components: 3}}
		schema.Seam = map[string][3]float64{"shell": {2: 2 * math.Pi}, "wedge": {1: math.Pi / 2}}[name]
		lines := testlines.Make(schema, 20, 9)
		lines.Ends[1][1].Stop = flow.StopFolded
		for _, extension := range dataFormats {
			save(t, path+extension, writer.Options{}, testlines.Pick(lines, 0, 3, 1), testlines.Pick(lines, 3, 20, 1))
		}
		values := make([]float32, grid.Box().Len())
		for i := range values {
			values[i] = float32(i)
		}
		for _, extension := range []string{".vts", ".csv"} {
			scalar, err := writer.CreateScalar(t.Context(), path+"-scalar"+extension, "n", grid, writer.Options{})
			must(t, err)
			must(t, scalar.Write(values))
			must(t, scalar.Commit())
		}
		if name != "map" {
			must(t, writer.WriteVolume(t.Context(), path+".pvd", positions{flow.Header{Grid: grid}}, writer.Options{}))
		}
	}
	if got := string(testenv.Python(t, "testdata/check_curved.py", folder)); got != "4\n" {
		t.Errorf("checked %q grids, want 4", got)
	}
}

func TestNoFormatPassesACurvedGridForABox(t *testing.T) {
	folder := t.TempDir()
	for name, grid := range testlines.CurvedGrids() {
		for _, extension := range strings.Fields(".vti .vtr .raw .npy .list") {
			path, advice := filepath.Join(folder, name+extension), "use .vts"
			if strings.HasPrefix(extension, ".vt") {
				_, err := writer.CreateScalar(t.Context(), path, "", grid, writer.Options{})
				wantError(t, err, advice)
			}
			if name == "map" {
				advice = "projected or rotated map"
			}
			err := writer.WriteVolume(t.Context(), path, positions{flow.Header{Grid: grid}}, writer.Options{})
			wantError(t, err, advice)
		}
	}
	wantFiles(t, folder, "")
}
