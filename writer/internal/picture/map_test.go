package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
)

var paper = Options{Width: 480, Height: 360, Light: true}

func red(c color.RGBA) bool  { return int(c.R) > int(c.B)+50 && int(c.R) > int(c.G)+50 }
func blue(c color.RGBA) bool { return int(c.B) > int(c.R)+50 }

// floorMap returns a map of the bottom face of a unit cube. The field points up where x < ½, and else down.
func floorMap(name string, nx, ny int, value func(i, j int) float64) MapData {
	m := MapData{
		Name: name, Field: flow.UniformGrid([3]int{3, 3, 3}, r3.Vector{}, cube.Mul(0.5)),
		Lattice: flow.UniformGrid([3]int{nx, ny, 1}, r3.Vector{},
			r3.Vector{X: 1 / float64(nx-1), Y: 1 / float64(max(ny-1, 1))}),
	}
	for n := range nx * ny {
		m.Values = append(m.Values, value(n%nx, n/nx))
		m.Headings = append(m.Headings, 0.6, 0, float32(math.Copysign(0.8, float64(nx/2-1-n%nx))))
	}
	return m
}

func lookAtMap(t *testing.T, m MapData, opts Options) *image.RGBA {
	t.Helper()
	var data bytes.Buffer
	if err := Map(t.Context(), &data, m, opts); err != nil {
		t.Fatal(err)
	}
	return decode(t, &data)
}

// findLeft is find for the part of a picture that no legend reaches.
func findLeft(img *image.RGBA, match func(color.RGBA) bool) (image.Rectangle, int) {
	part, _ := img.SubImage(image.Rect(0, 0, img.Rect.Dx()*9/10, img.Rect.Dy())).(*image.RGBA)
	return find(part, match)
}

func TestQHasTheSignOfTheNormalField(t *testing.T) {
	for _, q := range []float64{1e4, 1e200, math.Inf(1)} {
		img := lookAtMap(t, floorMap("q", 8, 8, func(_, _ int) float64 { return q }), paper)
		up, _ := findLeft(img, red)
		down, _ := findLeft(img, blue)
		// Interpolation through 0 would open a pale gap between them.
		if gap := down.Min.X - up.Max.X; up.Dx() < 100 || down.Dx() < 100 || gap < 0 || gap > 1 {
			t.Errorf("a Q of %g is red in %v and blue in %v", q, up, down)
		}
	}
}

func TestQHasNoSignUnlessTheFieldCrossesBothWays(t *testing.T) {
	for name, change := range map[string]func(*MapData){
		"no directions": func(m *MapData) { m.Headings = nil },
		"a flat field":  func(m *MapData) { m.Field.Axes[2].N = 1 },
		"rounding errors": func(m *MapData) {
			for n := range m.Values[1:] {
				m.Headings[3*n+2] *= 1e-7
			}
		},
		"one sign": func(m *MapData) {
			for n := range m.Values {
				m.Headings[3*n+2] = -1
			}
		},
	} {
		m := floorMap("qperp", 8, 8, func(_, _ int) float64 { return 100 })
		change(&m)
		if q := m.squashing(Options{}); q.name != "log₁₀ Qperp" || q.at(0) != 2 || q.at(7) != 2 {
			t.Errorf("with %s, %s is %g and %g", name, q.name, q.at(0), q.at(7))
		}
	}
}

func TestARangeSaysWhetherQHasItsSign(t *testing.T) {
	m := floorMap("q", 8, 8, func(_, _ int) float64 { return 100 })
	for n := range m.Values {
		m.Headings[3*n+2] = -1
	}
	for ends, want := range map[[2]float64]float32{{0, 4}: 2, {-4, 4}: -2} {
		if got := m.squashing(Options{Range: ends}).at(0); got != want {
			t.Errorf("over the range %v, a Q of 100 on a field that points down is %g", ends, got)
		}
	}
}

func TestThinRidgesSurviveASmallPicture(t *testing.T) {
	const nodes = 1500
	m := floorMap("q", nodes, 200, func(i, j int) float64 {
		if i == 100+j/4 {
			return 1e9
		}
		return 2
	})
	img := lookAtMap(t, m, paper)
	strong := func(c color.RGBA) bool { return int(c.R) > int(c.G)+15 && c.G < 150 }
	ridge, _ := findLeft(img, strong)
	for y := ridge.Min.Y; y < ridge.Max.Y; y++ {
		count := 0
		for x := ridge.Min.X; x < ridge.Max.X; x++ {
			if strong(img.RGBAAt(x, y)) {
				count++
			}
		}
		if count < 1 || count > 2 {
			t.Fatalf("row %d has %d pixels of the ridge", y, count)
		}
	}
	if ridge.Dy() < 250 {
		t.Errorf("the ridge covers only %v", ridge)
	}
}

func TestALargeMapHasAPixelForEachNode(t *testing.T) {
	m := floorMap("twist", 1401, 141, func(i, _ int) float64 { return float64(i%2*2 - 1) })
	m.Lattice.Axes[1].Spacing /= 10
	img := lookAtMap(t, m, Options{Light: true})
	stripes, _ := find(img, red)
	y, changes := (stripes.Min.Y+stripes.Max.Y)/2, 0
	for x := range img.Rect.Dx() {
		if blue(img.RGBAAt(x, y)) && red(img.RGBAAt(x+1, y)) && img.RGBAAt(x, y) == img.RGBAAt(x+2, y) {
			changes++
		}
	}
	if changes < 697 || changes > 700 {
		t.Errorf("%d of 700 stripes are told apart", changes)
	}
}

func TestTwistIsCentredOnZero(t *testing.T) {
	img := lookAtMap(t, floorMap("twist", 9, 2, func(i, _ int) float64 { return float64(i - 2) }), paper)
	low, _ := findLeft(img, blue)
	high, _ := findLeft(img, red)
	zero := (low.Max.X + high.Min.X) / 2
	if share := float64(zero-low.Min.X) / float64(high.Max.X-low.Min.X); math.Abs(share-0.25) > 0.04 {
		t.Errorf("negative twist covers %v, and positive %v", low, high)
	}
}

func TestRoundingErrorsDoNotShowAsTwist(t *testing.T) {
	img := lookAtMap(t, floorMap("twist", 9, 2, func(i, _ int) float64 { return 1e-4 * float64(i-4) }), paper)
	if _, count := findLeft(img, red); count > 0 {
		t.Errorf("%d pixels are red", count)
	}
}

func TestLinksOnASphereHaveNorthUpAndNoBlends(t *testing.T) {
	m := MapData{Field: testlines.Shell(), Name: "link", Links: []flow.Link{
		{Backward: "x+", Forward: "x-"}, {Backward: "x-", Forward: "x-"}, {Backward: "x-", Forward: "x+"},
	}}
	m.Lattice = flow.Grid{Coordinates: flow.Spherical, Axes: [3]flow.Axis{
		{N: 1, Origin: 1}, {N: 4, Spacing: math.Pi / 3}, {N: 4, Spacing: math.Pi / 2},
	}}
	for range 4 {
		m.Codes = append(m.Codes, 2, 2, 0, 0)
	}
	m.Codes[4*3+1] = -1 // at 30°N, 270°
	img := lookAtMap(t, m, paper)
	north, _ := findLeft(img, red)
	south, _ := findLeft(img, blue)
	_, closed := findLeft(img, func(c color.RGBA) bool { return c.R > 200 && int(c.R) > int(c.B)+20 && c.G > 200 })
	if north.Dy() < 50 || math.Abs(float64(south.Min.Y-north.Max.Y)) > 1 || closed > 0 {
		t.Errorf("outward lines cover %v, inward ones %v, and closed ones %d pixels", north, south, closed)
	}
	side := north.Dy() * 4 // of the whole circle
	if c := img.RGBAAt(north.Min.X+side*3/4, north.Max.Y-5); red(c) || c.R > 200 {
		t.Errorf("the node with no value is %v", c)
	}
}

func TestARowOfNodesIsAPlot(t *testing.T) {
	m := floorMap("q", 101, 1, func(i, _ int) float64 { return math.Pow(10, 5-math.Abs(float64(i-25))/20) })
	m.Values[60], m.Values[61], m.Values[62] = math.NaN(), math.NaN(), math.NaN()
	img := lookAtMap(t, m, paper)
	wide := image.NewRGBA(image.Rect(0, 0, 2*paper.Width, paper.Height)) // a plot has no legend to keep out
	draw.Draw(wide, img.Rect, img, image.Point{}, draw.Src)
	curve, count := find(wide, blue)
	top, _ := img.SubImage(image.Rect(0, 0, paper.Width, curve.Min.Y+2)).(*image.RGBA)
	peak, _ := find(top, blue)
	if share := float64(peak.Min.X-curve.Min.X) / float64(curve.Dx()); math.Abs(share-0.25) > 0.03 || count > 1500 {
		t.Errorf("the curve covers %d pixels of %v, and peaks in %v", count, curve, peak)
	}
	m.Values, m.Codes, m.Links = nil, make([]int32, 101), []flow.Link{{Backward: "z-", Forward: "z+"}}
	if _, count := find(lookAtMap(t, m, paper), red); count < 10_000 {
		t.Errorf("the strip of links has %d pixels", count)
	}
}

func TestOddMapsAreDrawnOrRefused(t *testing.T) {
	tiny := Options{Width: MinSize}
	grids := testlines.CurvedGrids()
	grids["box"] = flow.UniformGrid([3]int{3, 3, 3}, r3.Vector{}, cube)
	for name, grid := range grids {
		for flat := range 8 {
			m := MapData{Field: grid, Lattice: grid, Name: []string{"q", "twist", "length"}[flat%3]}
			for a := 0; a < 3 && grid.Points == nil; a++ {
				if flat>>a&1 == 1 {
					m.Lattice.Axes[a] = flow.Axis{N: 1, Origin: grid.Axes[a].At(0)}
				}
			}
			for n := range m.Lattice.Box().Len() {
				m.Values = append(m.Values, []float64{math.NaN(), math.Inf(1), 0, -1e300}[n*flat%4])
			}
			if err := Map(t.Context(), io.Discard, m, tiny); err != nil {
				t.Errorf("%s, flat in %03b: %v", name, flat, err)
			}
			if m.Values = m.Values[1:]; Map(t.Context(), io.Discard, m, tiny) == nil {
				t.Errorf("%s: too few values were accepted", name)
			}
		}
	}
}

func TestEncodingKeepsEveryPixelOnAnyThreads(t *testing.T) {
	img, random := image.NewRGBA(image.Rect(0, 0, 701, 600)), rand.New(rand.NewPCG(1, 2))
	for i := range img.Pix {
		if img.Pix[i] = 255; i%4 < 3 && i/9000%2 == 0 {
			img.Pix[i] = uint8(random.Uint32())
		}
	}
	var files [2]bytes.Buffer
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for i, threads := range []int{1, 3} {
		runtime.GOMAXPROCS(threads)
		if err := encode(t.Context(), &files[i], img); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(files[0].Bytes(), files[1].Bytes()) {
		t.Error("the files differ")
	}
	if !bytes.Equal(decode(t, &files[0]).Pix, img.Pix) {
		t.Error("the pixels differ")
	}
}
