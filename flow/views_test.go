package flow_test

import (
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
)

// series has the vector (x, y, z + t²) and the scalar x + t².
func series(grid flow.Grid) flow.Source {
	return testfield.Formula{
		Grid: grid, Times: []float64{0, 1, 3},
		Vector: func(p r3.Vector, t float64) r3.Vector { return p.Add(r3.Vector{Z: t * t}) },
		Scalars: map[string]func(r3.Vector, float64) float64{
			"s": func(p r3.Vector, t float64) float64 { return p.X + t*t },
		},
	}
}

func readScalar(t *testing.T, src flow.Source, snapshot int, box flow.Box) []float32 {
	t.Helper()
	values := make([]float32, box.Len())
	if err := src.ReadScalar(t.Context(), "s", snapshot, box, values); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestCropKeepsNodesInTheirPlaces(t *testing.T) {
	box := flow.Box{Min: [3]int{0, 2, 3}, Max: [3]int{4, 7, 5}}
	for name, grid := range testfield.Grids() {
		whole := series(grid)
		part, err := flow.Crop(whole, box)
		if err != nil {
			t.Fatal(err)
		}
		cut := part.Header().Grid
		if cut.Dims() != box.Dims() ||
			cut.Position(3, 4, 1).Distance(grid.Position(3, 6, 4)) > 1e-14 || cut.Validate() != nil {
			t.Errorf("%s: the cropped grid is %+v", name, cut)
		}
		if cut.Axes[0].Margin != [2]float64{grid.Axes[0].Margin[0], 0} || cut.Axes[1].Margin != [2]float64{} {
			t.Errorf("%s: the margins are %v and %v", name, cut.Axes[0].Margin, cut.Axes[1].Margin)
		}
		if !slices.Equal(readBox(t, part, 2, cut.Box()), readBox(t, whole, 2, box)) ||
			!slices.Equal(readScalar(t, part, 1, cut.Box()), readScalar(t, whole, 1, box)) {
			t.Errorf("%s: the values differ", name)
		}
		wantError(t, part.ReadVectors(t.Context(), 0, box, make([]flow.Node, box.Len())), "do not lie within")
	}
	_, err := flow.Crop(series(unitGrid(4, 4, 4)), box)
	wantError(t, err, "do not lie within")
}

func TestMasks(t *testing.T) {
	field := newField(t, unitGrid(2, 2, 1), 3, 4, 0, 0, 4.9, 7, 9, 0, 0, 9, 0, 0) // z is flat
	if err := field.SetScalar("s", []float32{-1, 1, 0, nan}); err != nil {
		t.Fatal(err)
	}
	byScalar, err := flow.MaskScalar(field, "s")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		src  flow.Source
		want [4]bool
	}{"scalar": {byScalar, [4]bool{2: true, 3: true}}, "speed": {flow.MaskSlow(field, 5), [4]bool{1: true}}} {
		for i, vector := range readBox(t, c.src, 0, field.Header().Grid.Box()) {
			if math.IsNaN(vector.X) != c.want[i] {
				t.Errorf("%s: node %d is %v", name, i, vector)
			}
		}
	}
	_, err = flow.MaskScalar(field, "land")
	wantError(t, err, `has ["s"]`)
}

func TestAtTimeIsLinearBetweenUnevenSnapshots(t *testing.T) {
	src, node := series(unitGrid(2, 1, 1)), flow.Box{Min: [3]int{1, 0, 0}, Max: [3]int{2, 1, 1}}
	for time, want := range map[float64]float64{0: 0, 0.25: 0.25, 1: 1, 2.5: 7, 3: 9} {
		still, err := flow.AtTime(src, time)
		if err != nil {
			t.Fatal(err)
		}
		vector, scalar := readBox(t, still, 0, node)[0], readScalar(t, still, 0, node)[0]
		if vector != (r3.Vector{X: 1, Z: want}) || float64(scalar) != 1+want ||
			!slices.Equal(still.Header().Times, []float64{time}) {
			t.Errorf("at %g: got %v and %g, at the times %v", time, vector, scalar, still.Header().Times)
		}
	}
	for _, time := range []float64{-0.1, 3.1, math.NaN()} {
		_, err := flow.AtTime(src, time)
		wantError(t, err, "runs from 0 to 3")
	}
}
