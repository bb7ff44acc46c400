package viewer

import (
	"image"
	"slices"
	"testing"

	behind "github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// landAndSlice returns a backdrop in a plane z of the unit box. Its quarter at the low x and high y is missing,
// and its values are 10 at the low x and 20 at the high.
func landAndSlice(z float64, name string) *behind.Backdrop {
	sheet := &behind.Lattice{
		Knots: [3][]float64{{0, 1}, {0, 1}, {z}}, Dims: [3]int{2, 2, 1},
		Causes: behind.RunsOf([]behind.Cause{behind.None, behind.None, behind.Missing, behind.None}),
	}
	values := []float32{10, 20, 10, 20}
	return &behind.Backdrop{
		Land: sheet, Missing: "land",
		Slice: &behind.Slice{Name: name, Axis: 2, Value: z, Sheet: sheet, Data: hostmem.Bytes(values)},
	}
}

func TestLandAndASliceLieBehindTheLines(t *testing.T) {
	const name = "<b>salt"
	batch := twoLines(square)
	batch.Schema.Backdrop = landAndSlice(0, name).Encode()
	inEachBrowser(t, func(t *testing.T, b tab) {
		b.open(page(t, Options{Range: [2]float64{0, 20}}, batch), desktop)
		b.expect("#legend", name+" 0 5 10 15 20 land")
		seen := b.look()
		brown := func(r, g, b int) bool { return r == 0x4b && g == 0x47 && b == 0x3f }
		box := seen.find(colourful)
		shares := func(x, y int) image.Point { return box.Min.Add(image.Pt(box.Dx()*x/100, box.Dy()*y/100)) }
		if land := seen.find(brown); !near(land.Min, box.Min) || !near(land.Max, middle(box)) {
			t.Errorf("of the box %v, land covers %v", box, land)
		}
		blue := func(r, _, b int) bool { return r < 50 && b > 130 }
		white := func(r, g, b int) bool { return min(r, g, b) > 200 }
		seen.bounds = box.Inset(5)
		if !seen.has(blue, shares(10, 90)) || !seen.has(yellow, shares(90, 90)) || len(seen.spots(white)) < 2 {
			t.Errorf("the slice lacks its colours, or the lines at %v are not plain", seen.spots(white))
		}

		// The range is the slice's, which turns grey for lines that have colours.
		b.set("#color", "speed")
		b.expect("#legend", "speed 1.0 1.2 1.4 1.6 1.8 2.0 "+name+" 0 5 10 15 20 land")
		if seen = b.look(); seen.has(colourful, shares(90, 90)) || seen.find(yellow).Dy() > 12 {
			t.Errorf("yellow covers %v", seen.find(yellow))
		}
	})
}

func TestASliceHidesTheLinesBeyondIt(t *testing.T) {
	batch := twoLines(cube)
	given := landAndSlice(0.5, "salt")
	given.Land, given.Slice.Sheet.Causes = nil, behind.RunsOf(slices.Repeat([]behind.Cause{behind.None}, 4))
	batch.Schema.Backdrop = given.Encode()
	b := open(t, page(t, Options{Color: "speed", View: "z"}, batch))
	if above, below := b.find(yellow), b.find(purple); above.Empty() || !below.Empty() {
		t.Errorf("the line above the slice covers %v, and the one below it %v", above, below)
	}
}

func TestRangeFixesOnlyTheOpeningColours(t *testing.T) {
	got := contentOf(t, page(t, Options{Range: [2]float64{1.5, 100}}, twoLines(square)))
	for i, coloring := range got.Colorings {
		if coloring.Under != (i == got.Opening) {
			t.Errorf("%s has values under its bar: %v", coloring.Name, coloring.Under)
		}
	}
}
