package shard

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
)

func linesOn(grid flow.Grid) *flow.Lines {
	schema := testlines.Plain()
	schema.Grid = grid
	lines := testlines.Make(schema, 7, 5)
	lines.Ends[3][1] = flow.End{Stop: flow.StopFolded, Steps: lines.Ends[3][1].Steps}
	return lines
}

func TestCurvedGridsComeBackAndAreOfFormat2(t *testing.T) {
	for name, grid := range testlines.CurvedGrids() {
		want := linesOn(grid)
		paths := split(t, Job{Count: 3}, want)
		slices.Reverse(paths)
		set, batches, err := merge(t.Context(), paths...)
		must(t, err)
		if spelled(testlines.Join(batches)) != spelled(want) || !reflect.DeepEqual(set.Schema, want.Schema) {
			t.Errorf("%s came back changed", name)
		}
		for _, f := range set.files {
			_, holdsGrid := f.members[gridArray]
			if size := f.members[recordArray].size; f.Format != 2 || size > 2000 ||
				holdsGrid != (f.Index == 0 && grid.Points != nil) {
				t.Errorf("%s: shard %d has format %d, a record of %d bytes, and the grid: %v",
					name, f.Index, f.Format, size, holdsGrid)
			}
		}
	}
	data, err := os.ReadFile(split(t, Job{Count: 1}, linesOn(testlines.Plain().Grid))[0])
	must(t, err)
	if !strings.Contains(string(data), `{"format":1,`) {
		t.Error("a shard on a box is not of format 1")
	}
}

func TestHeightsLieInTheFirstShardAlone(t *testing.T) {
	grid := testfield.Stereographic(20, 30, testfield.Span(3, 0, 1))
	for n := range grid.Box().Len() {
		grid.Heights = append(grid.Heights, float32(n))
	}
	grid.Staggered = true
	set, _, err := merge(t.Context(), split(t, Job{Count: 2}, linesOn(grid))...)
	if must(t, err); !reflect.DeepEqual(set.Schema.Grid, grid) {
		t.Error("the grid came back changed")
	}
	for _, f := range set.files {
		_, holds := f.members[heightsArray]
		if f.Format != 4 || f.members[recordArray].size > 2000 || holds != (f.Index == 0) {
			t.Errorf("shard %d has format %d, and the heights: %v", f.Index, f.Format, holds)
		}
	}
}

func TestShardsOnOtherPointsAreNotMixed(t *testing.T) {
	first := split(t, Job{Count: 2}, linesOn(testlines.OGrid(3, 2)))
	second := split(t, Job{Count: 2}, linesOn(testlines.OGrid(4, 2)))
	_, _, err := merge(t.Context(), first[0], second[1])
	if err == nil || !strings.Contains(err.Error(), "another job") {
		t.Errorf("got the error %v", err)
	}
}
