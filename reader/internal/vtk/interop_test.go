package vtk

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A written is what VTK says of a file that it wrote.
type written struct {
	File   string
	Points [][3]float64
	IDs    []int64
	Hidden map[string]int // the one node of an array that is blanked
	Arrays map[string]struct {
		Values []float32
		Places [][3]float64
	}
}

func TestFilesWrittenByVTK(t *testing.T) {
	folder := t.TempDir()
	var files []written
	if err := json.Unmarshal(testenv.Python(t, "testdata/write.py", folder), &files); err != nil || len(files) < 100 {
		t.Fatalf("%d files, %v", len(files), err)
	}
	for _, file := range files {
		t.Run(file.File, func(t *testing.T) {
			path := filepath.Join(folder, file.File)
			if file.Points == nil {
				file.checkVolume(t, path)
				return
			}
			got, err := Points(t.Context(), File{Path: path})
			same := func(a r3.Vector, b [3]float64) bool {
				return exact.Array(a) == b
			}
			if !slices.EqualFunc(got.Points, file.Points, same) || !slices.Equal(got.IDs, file.IDs) || got.Lost != nil {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}

func (w written) checkVolume(t *testing.T, path string) {
	set, err := open(t.Context(), path, dataset.Hints{})
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range set.Arrays {
		if a.Marked != (a.Name == "my flow") || a.Marked && a.Unit != "m s-1" || a.Name == "normals" && !a.Auxiliary ||
			!slices.Equal(a.Times.Values, []float64{2.5}) {
			t.Errorf("%q: marked %v, auxiliary %v, unit %q, times %v", a.Name, a.Marked, a.Auxiliary, a.Unit, a.Times)
		}
		want, known := w.Arrays[a.Name]
		node, blanked := w.Hidden[a.Name]
		if delete(w.Arrays, a.Name); !known || w.Hidden != nil && !blanked {
			continue
		}
		if blanked {
			copy(want.Values[3*node:], slices.Repeat([]float32{float32(math.NaN())}, 3))
		}
		checkBoxes(t, a, want.Values)
		dims := a.Grid.Dims()
		for n, place := range want.Places {
			got := a.Grid.Position(n%dims[0], n/dims[0]%dims[1], n/dims[0]/dims[1])
			if got.Distance(exact.Vector(place)) > 1e-4 {
				t.Fatalf("%q: node %d lies at %v, not %v", a.Name, n, got, place)
			}
		}
	}
	for name := range w.Arrays {
		t.Errorf("%q was not found", name)
	}
}
