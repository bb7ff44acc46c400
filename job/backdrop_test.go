package job_test

import (
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/dev/testcard"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/writer"
)

// writeIsland writes a flow along x, at a speed of 1 + z, round a block of missing nodes.
func writeIsland(t *testing.T, levels int) string {
	t.Helper()
	grid := flow.UniformGrid([3]int{21, 16, levels}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})
	var vectors []float32
	for n := range grid.Box().Len() {
		i, j, u := n%21, n/21%16, float32(1+n/21/16)
		if i >= 8 && i <= 11 && j >= 5 && j <= 9 {
			u = float32(math.NaN())
		}
		vectors = append(vectors, u, 0, 0)
	}
	field, err := flow.NewField(grid, vectors)
	check(t, err)
	path := filepath.Join(t.TempDir(), "island.vti")
	check(t, writer.WriteVolume(t.Context(), path, field, writer.Options{}))
	return path
}

// drawn runs a job whose line has PNG for its picture, and returns that.
func drawn(t *testing.T, line string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.png")
	csvOf(t, strings.Replace(line, "PNG", path, 1)+" -size 320x240")
	return readFile(t, path)
}

// areaOf counts the pixels of a colour.
func areaOf(t *testing.T, picture string, hex uint32) (count float64) {
	t.Helper()
	img, err := png.Decode(strings.NewReader(picture))
	check(t, err)
	want, size := color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}, img.Bounds().Size()
	for i := range size.X * size.Y {
		if color.RGBAModel.Convert(img.At(i%size.X, i/size.X)) == want {
			count++
		}
	}
	return count
}

// Colours on the dark ground.
const land, aground, left, unvisited, viridisTop = 0x4b473f, 0xa08d70, 0xaab4c4, 0x1a1f2b, 0xfde725

func TestMergesAndSavesDrawTheLandAndSliceOfADirectRun(t *testing.T) {
	folder, flat := t.TempDir(), writeIsland(t, 1)
	for _, line := range []string{
		"-seeds random:9 " + flat, "-seeds random:9 -slice z=0:velocity.x " + flat,
		"-seeds random:9 " + writeIsland(t, 3), "ftle -max-time 3 " + flat, "map -values length " + flat,
	} {
		want := drawn(t, line+" -o PNG")
		for i := range 2 {
			csvOf(t, fmt.Sprintf("%s -shard %d/2 -o %s/{shard}.npz", line, i, folder))
		}
		if drawn(t, "merge -o PNG "+folder+"/1.npz "+folder+"/0.npz") != want {
			t.Errorf("%s: the merged picture differs", line)
		}
		if strings.HasSuffix(line, flat) && areaOf(t, want, land) < 500 {
			t.Errorf("%s: there is no land", line)
		}
	}

	field, err := job.Open(t.Context(), job.Spec{Inputs: []string{flat}})
	check(t, err)
	defer field.Close()
	var lines *flow.Lines
	tracing := job.Spec{Seeds: []string{"random:9"}, Attr: []string{"speed"}}
	_, err = field.Run(t.Context(), tracing, job.IO{Lines: func(batch *flow.Lines) error {
		lines = batch.Clone()
		return nil
	}})
	check(t, err)
	saving := job.Spec{Slice: "z=0", Size: "320x240", Outputs: []string{folder + "/saved.png"}}
	if err := job.SaveLines(t.Context(), saving, lines); !errors.Is(err, job.ErrUsage) {
		t.Errorf("a slice that the lines lack gives %v", err)
	}
	lines.Schema.Backdrop, err = field.Backdrop(t.Context(), job.Spec{Slice: "z=0"})
	check(t, err)
	check(t, job.SaveLines(t.Context(), saving, lines))
	if readFile(t, saving.Outputs[0]) != drawn(t, "-seeds random:9 -slice z=0 -o PNG "+flat) {
		t.Error("the saved picture differs")
	}
}

func TestPicturesOfNodesSayWhyTheyHaveNoValue(t *testing.T) {
	flat := writeIsland(t, 1)
	ftle := drawn(t, "ftle -max-time 3 -grid 161,121,1 -o PNG "+flat)
	// The island is 5 × 6 cells, 3 × 6 drift onto it, and 3 × 15 out of the domain.
	island := areaOf(t, ftle, land)
	for hex, want := range map[uint32]float64{aground: 18.0 / 30, left: 45.0 / 30} {
		if got := areaOf(t, ftle, hex) / island; !(math.Abs(got/want-1) < 0.15) {
			t.Errorf("the colour %06x covers %.2f times the land, not %.2f", hex, got, want)
		}
	}
	density := drawn(t, "-seeds point:1,2,0 -max-time 9 -density PNG "+flat)
	if dry, empty := areaOf(t, density, land), areaOf(t, density, unvisited); dry < 500 || empty < 5*dry {
		t.Errorf("a density has %g pixels of land, and %g where no line came", dry, empty)
	}
}

func TestRangeAndSliceReachEveryPicture(t *testing.T) {
	flat, volume := writeIsland(t, 1), writeIsland(t, 3)
	for _, line := range []string{
		"-seeds random:9 -o PNG", "-seeds random:9 -slice z=0 -o PNG", "-seeds random:9 -max-time 5 -density PNG",
		"ftle -max-time 3 -o PNG", "map -values q -o PNG", "map -values length -grid 9,1,1 -o PNG",
	} {
		if drawn(t, line+" -range -1:5 "+flat) == drawn(t, line+" -range -1:50 "+flat) {
			t.Errorf("%s: the range changes nothing", line)
		}
	}
	// A line takes 20 to cross the lowest level, and 7 the highest.
	times := "map -values time -range 0:15 -o PNG " + volume
	low, high := drawn(t, times+" -slice z=0"), drawn(t, times+" -slice z=1.9")
	if slow, fast := areaOf(t, low, viridisTop), areaOf(t, high, viridisTop); slow < 5000 || fast > 100 {
		t.Errorf("%g pixels of the lowest level are at the top of the bar, and %g of the highest", slow, fast)
	}
}

func TestBadRangesAndSlicesAreRefusedBeforeTracing(t *testing.T) {
	flat, volume := " "+writeIsland(t, 1), " "+writeIsland(t, 3)
	for line, want := range map[string]string{
		"-range 2:1 none.vti":                    "LOW must be below HIGH",
		"-range 1 none.vti":                      "two numbers",
		"-range 0:1 -color stop none.vti":        "categories",
		"map -values link -range 0:1 none.vti":   "categories",
		"-slice 5 none.vti":                      "such as z=0",
		"-slice z=7" + volume:                    "z runs from 0 to 2",
		"-slice x=3" + flat:                      "only plane is z=0",
		"-slice z=0:salt" + flat:                 `no scalar "salt"`,
		"-slice r=1" + volume:                    "coordinates of this grid",
		"ftle -max-time 1 -slice z=-1" + volume:  "z runs from 0 to 2",
		"ftle -max-time 1 -slice z=0:u" + volume: "only for lines",
	} {
		spec := specOf(t, line+" -o "+t.TempDir()+"/a.png")
		if _, err := job.Run(t.Context(), spec, job.IO{}); !errors.Is(err, job.ErrUsage) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, and should say %q", line, err, want)
		}
	}
}

func TestAFieldOnTheCardHasTheBackdropOfTheHost(t *testing.T) {
	on := testcard.Open(t)
	fields, errs := openBoth(t, on, job.Spec{Crop: "0:8,0:7,1:1"}, []stored{
		{name: "v", dims: "x y z component", of: strided.Float32, value: withHoles},
	})
	check(t, errors.Join(errs[:]...))
	var found [2]flow.Backdrop
	for i, field := range fields {
		found[i], errs[i] = field.Backdrop(on.Context(), job.Spec{Slice: "z=1"})
	}
	if check(t, errors.Join(errs[:]...)); found[0] != found[1] || !strings.Contains(string(found[0]), "Land") {
		t.Error("the backdrops differ, or have no land")
	}
}

func TestADensityInALonLatVolumeIsAMapOfItsFullestLevel(t *testing.T) {
	line := "-seeds point:1,2,2 -max-time 5e5 -density PNG -coords lonlat " + writeIsland(t, 5)
	flat, aslant := drawn(t, line), drawn(t, line+" -view iso")
	got, want := areaOf(t, flat, land), areaOf(t, drawn(t, line+" -slice z=2"), land)
	if got != want || got < 100 || flat == aslant {
		t.Errorf("it has %g pixels of land, and the slice of that level %g", got, want)
	}
}

func TestAFieldKeepsTheBackdropsOfTwoShapesApart(t *testing.T) {
	field, err := job.Open(t.Context(), job.Spec{Inputs: []string{writeIsland(t, 1)}})
	check(t, err)
	defer field.Close()
	var found [2]flow.Backdrop
	for i, solid := range []string{"sphere:3,3,0:2", "sphere:16,12,0:2"} {
		found[i], err = field.Backdrop(t.Context(), job.Spec{Solid: []string{solid}})
		check(t, err)
	}
	if found[0] == found[1] {
		t.Error("the second solid lies where the first did")
	}
}
