package job_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer"
)

// writeBent writes a flow along x through a block whose inner nodes at x = 4 have been moved along it.
func writeBent(t *testing.T, moved float64) string {
	t.Helper()
	points := make([]r3.Vector, 8*4*4)
	for n := range points {
		i, j, k := n%8, n/8%4, n/32
		if points[n] = (r3.Vector{X: float64(i), Y: float64(j), Z: float64(k)}); i == 4 && j%3 != 0 && k%3 != 0 {
			points[n].X += moved
		}
	}
	grid := flow.CurvilinearGrid([3]int{8, 4, 4}, points)
	field, err := flow.NewField(grid, slices.Repeat([]float32{1, 0, 0}, len(points)))
	check(t, err)
	path := filepath.Join(t.TempDir(), "bent.vts")
	check(t, writer.WriteVolume(t.Context(), path, field, writer.Options{}))
	return path
}

func TestShardsOfAFoldedGridMergeIntoTheWholeRun(t *testing.T) {
	folder, line := t.TempDir(), "-seeds line:1,1.5,1.5:1,0.01,0.01:2 "+writeBent(t, 1.5)
	pictures := func(name string) string { return fmt.Sprintf(" -size 200x150 -o - -o %s/%s.png", folder, name) }
	want, whole := csvOf(t, line+pictures("whole"))
	for i := range 2 {
		csvOf(t, fmt.Sprintf("%s -shard %d/2 -o %s/{shard}.npz", line, i, folder))
	}
	got, merged := csvOf(t, "merge "+folder+"/1.npz "+folder+"/0.npz"+pictures("merged"))
	if got != want || readFile(t, folder+"/merged.png") != readFile(t, folder+"/whole.png") {
		t.Error("the merged lines or their picture differ from the single run's")
	}
	for _, text := range []string{whole.Text, merged.Text} {
		if !strings.Contains(text, "folded 1") || !strings.Contains(text, "1 end stopped before a cell") {
			t.Errorf("the summary does not explain the folded end:\n%s", text)
		}
	}
	if !strings.Contains(whole.Text, "8 × 4 × 4 nodes, curvilinear") {
		t.Errorf("the summary does not name the grid:\n%s", whole.Text)
	}
}
