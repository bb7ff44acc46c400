package picture

import (
	"bytes"
	"image"
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func TestTheInnerSphereHidesWhatIsBehindIt(t *testing.T) {
	batch := scenetest.AroundCore(testlines.Shell())
	for view, want := range map[string][2]bool{"x": {true, false}, "-x": {false, true}, "5,5": {true, false}} {
		img := look(t, Options{Width: 640, Height: 480, View: view}, batch)
		_, fast := find(img, yellow)
		_, slow := find(img, purple)
		if got := [2]bool{fast > 0, slow > 0}; got != want {
			t.Errorf("from %s, the lines at +x and -x show: %v", view, got)
		}
	}
}

// lookAtScalar draws a function of the place in space.
func lookAtScalar(t *testing.T, grid flow.Grid, value func(r3.Vector) float64) *image.RGBA {
	t.Helper()
	dims, values := grid.Dims(), make([]float32, grid.Box().Len())
	for n := range values {
		point := grid.Position(n%dims[0], n/dims[0]%dims[1], n/dims[0]/dims[1])
		values[n] = float32(value(grid.Coordinates.ToCartesian(point)))
	}
	var data bytes.Buffer
	if err := Scalar(t.Context(), &data, grid, "v", values, small); err != nil {
		t.Fatal(err)
	}
	return decode(t, &data)
}

func TestScalarsOnRingsAreRound(t *testing.T) {
	polar := testlines.Shell()
	polar.Axes[1] = flow.Axis{N: 1, Origin: math.Pi / 2}
	for name, grid := range map[string]flow.Grid{
		"polar": polar, "O-grid": testlines.OGrid(3, 1), "map": testlines.RingMap(),
	} {
		bounds, count := find(lookAtScalar(t, grid, func(r3.Vector) float64 { return 1 }), teal)
		if want := math.Pi / 4 * 8 / 9 * float64(bounds.Dx()*bounds.Dx()); math.Abs(float64(count)/want-1) > 0.02 {
			t.Errorf("%s covers %d pixels of %v, not %.0f", name, count, bounds, want)
		}
		if grid.LonLat {
			continue
		}
		img := lookAtScalar(t, grid, func(p r3.Vector) float64 { return p.Y })
		high, _ := find(img, yellow)
		if low, _ := find(img, purple); high.Empty() || high.Max.Y > low.Min.Y {
			t.Errorf("%s has its greatest y in %v, and its least in %v", name, high, low)
		}
	}
}

func TestAScalarOnASphereIsAMap(t *testing.T) {
	sphere := testlines.Shell()
	sphere.Axes[0].N = 1
	img := lookAtScalar(t, sphere, func(p r3.Vector) float64 { return p.Y + p.Z })
	high, _ := find(img, yellow)
	if low, _ := find(img, purple); high.Empty() || high.Min.X >= low.Min.X || high.Max.Y > low.Min.Y {
		t.Errorf("45°N 90°E is in %v, and 45°S 90°W in %v", high, low)
	}
}

func TestAScalarOnAPolarMapIsAWholeSquare(t *testing.T) {
	bounds, count := find(lookAtScalar(t, testlines.PolarMap(1), func(r3.Vector) float64 { return 1 }), teal)
	if side := bounds.Dx(); math.Abs(float64(bounds.Dy()-side)) > 2 || float64(count) < 0.88*float64(side*side) {
		t.Errorf("the map covers %d pixels of %v", count, bounds)
	}
}

func TestEveryCurvedGridHasSlices(t *testing.T) {
	for name, grid := range testlines.CurvedGrids() {
		if _, count := find(lookAtScalar(t, grid, func(r3.Vector) float64 { return 1 }), teal); count < 10_000 {
			t.Errorf("%s covers %d pixels", name, count)
		}
	}
}
