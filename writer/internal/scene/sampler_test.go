package scene

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

var cube = r3.Vector{X: 1, Y: 1, Z: 1}

func gather(t *testing.T, limits Limits, batches ...*flow.Lines) *Sample {
	t.Helper()
	sampler := NewSampler("", nil, limits)
	for _, batch := range batches {
		if err := sampler.Add(batch); err != nil {
			t.Fatal(err)
		}
		if held := len(sampler.sample.Points); held > limits.Points {
			t.Fatalf("%d points are held, over the limit of %d", held, limits.Points)
		}
	}
	return sampler.Finish()
}

func TestThinningIgnoresBatches(t *testing.T) {
	schema, lines := scenetest.ABC(600)
	for _, limits := range []Limits{
		{Points: 20_000, Details: true}, {Points: 1e6, Ink: 150, Details: true},
		{Points: 1e6, Lines: 99, Details: true},
	} {
		whole := gather(t, limits, scenetest.Batch(schema, lines...))
		if !whole.Thinned() || len(whole.Lines) == len(lines) {
			t.Fatalf("%+v left %s", limits, whole.Caption())
		}
		for _, size := range []int{1, 37} {
			var batches []*flow.Lines
			for some := range slices.Chunk(lines, size) {
				batches = append(batches, scenetest.Batch(schema, some...))
			}
			if !reflect.DeepEqual(whole, gather(t, limits, batches...)) {
				t.Errorf("with %+v, batches of %d give another sample", limits, size)
			}
		}
	}
}

func TestThinningIsEvenAndKeepsValuesWithTheirPoints(t *testing.T) {
	lines := make([]scenetest.Line, 20_000)
	for i := range lines {
		y := float64(i) / float64(len(lines))
		lines[i] = scenetest.Straight(r3.Vector{Y: y}, r3.Vector{X: 1, Y: y}, 5, float32(i))
		lines[i].ID = int64(i)
	}
	sample := gather(t, Limits{Points: 5000}, scenetest.Batch(scenetest.Schema(cube), lines...))
	var quarters [4]int
	for _, line := range sample.Lines {
		quarters[line.ID/5000]++
		y, speed := sample.Points[line.First][1], sample.Values("speed")[line.First+4]
		if line.Count != 5 || speed != float32(line.ID) || math.Abs(float64(y)+0.5-float64(line.ID)/20_000) > 1e-6 {
			t.Fatalf("%+v lies at y = %g with the speed %g", line, y, speed)
		}
	}
	if slices.Min(quarters[:]) < 160 {
		t.Errorf("the quarters of the seeds kept %v lines", quarters)
	}
	if want := "Thinned to " + spell.Grouped(int64(len(sample.Lines))) + " of 20,000 lines"; sample.Caption() != want {
		t.Errorf("the caption is %q", sample.Caption())
	}
}

func TestLongLinesLosePointsButKeepEndsSeamsAndLengths(t *testing.T) {
	schema := scenetest.Schema(cube)
	schema.Seam[0] = 1
	line := scenetest.Straight(r3.Vector{X: 0.25}, r3.Vector{X: 2.75}, 10_002, 1)
	for i := range line.Points {
		line.Points[i].X = math.Mod(line.Points[i].X, 1)
	}
	sample := gather(t, Limits{Points: 1000, Details: true}, scenetest.Batch(schema, line, line, line))
	var ends []float32
	for i, joined := range sample.Joined {
		if !joined {
			ends = append(ends, float32(math.Round(float64(sample.Points[i][0])*500))/500)
		} else if sample.Span(i) > 0.01 {
			t.Fatalf("a segment is %g long", sample.Span(i))
		}
	}
	if want := slices.Repeat([]float32{0.5, 0.5, 0.25}, 3); !slices.Equal(ends, want) {
		t.Errorf("runs end at %v, not %v", ends, want)
	}
	if got := sample.Lines[0].Length; got != 2.5 || sample.Caption() != "3 lines, thinned to 1 point in 32" {
		t.Errorf("the length is %g and the caption %q", got, sample.Caption())
	}
}

func TestLinesThatCircleTheGlobeStayOnTheMap(t *testing.T) {
	schema := scenetest.Schema(r3.Vector{X: 1, Y: 60})
	schema.Grid.LonLat, schema.Grid.Axes[0] = true, flow.Axis{N: 36, Origin: -180, Spacing: 10}
	line := scenetest.Straight(r3.Vector{X: 0.5, Y: 30}, r3.Vector{X: 720.5, Y: 30}, 721, 1)
	sample := gather(t, Limits{Points: 1000}, scenetest.Batch(schema, line))
	if got := sample.Frame.Axes[0].Range; got.Lo != -180 || got.Hi != 180 || sample.Frame.Outline() != nil {
		t.Errorf("the map covers %v", got)
	}
	var ends []int
	for i, joined := range sample.Joined {
		if !joined {
			ends = append(ends, i)
		}
	}
	if want := []int{179, 539, 720}; !slices.Equal(ends, want) {
		t.Errorf("runs end at the points %v, not %v", ends, want)
	}
}

func TestSeedsOutsideOrMaskedAreCountedButNotDrawn(t *testing.T) {
	outside := scenetest.Line{Points: []r3.Vector{{X: 1e9}}, Stop: flow.StopOutside}
	masked := scenetest.Line{Points: []r3.Vector{{X: 0.5}}, Stop: flow.StopMasked}
	sample := gather(t, Limits{Points: 10}, scenetest.Batch(scenetest.Schema(cube), outside, masked, outside))
	got := sample.Caption()
	if got != "No lines; not drawn: 2 seeds outside the domain, 1 masked seed" || sample.Frame.Outline() != nil {
		t.Errorf("the caption is %q, and the box reaches %v", got, sample.Frame.Axes[0].Range)
	}
}

func TestBoxGrowsForUnwrappedLines(t *testing.T) {
	line := scenetest.Straight(r3.Vector{X: 0.5, Y: 1}, r3.Vector{X: 4, Y: 1}, 2, 1)
	sample := gather(t, Limits{Points: 10}, scenetest.Batch(scenetest.Schema(cube), line))
	if want := (Point{0.5, 0.125, -0.125}); sample.Points[1] != want || len(sample.Frame.Outline()) != 12 {
		t.Errorf("the line ends at %v, not %v, and the outline is %v", sample.Points[1], want, sample.Frame.Outline())
	}
}

func TestLengths(t *testing.T) {
	line := scenetest.Line{Points: []r3.Vector{{Y: 60}, {X: 1, Y: 60}}, Speeds: []float32{-2, 5}}
	greatCircle := 2 * flow.EarthRadius * math.Asin(math.Sin(degree/2)/2)
	for name, c := range map[string]struct {
		change func(*flow.Schema)
		want   float64
	}{
		"points":      {func(*flow.Schema) {}, 1},
		"km":          {func(s *flow.Schema) { s.Grid.Axes[0].Unit = 1000 }, 1},
		"m beside km": {func(s *flow.Schema) { s.Grid.Axes[0], s.Grid.Axes[1].Unit = flow.Axis{N: 1}, 1000 }, 0.001},
		"lon/lat":     {func(s *flow.Schema) { s.Grid.LonLat = true }, greatCircle},
		"attribute":   {func(s *flow.Schema) { s.Attributes[0].Name = "length" }, 7},
		"t":           {func(s *flow.Schema) { s.Normalization, s.Step = flow.NormalizeSamples, 1.5 }, 1.5},
	} {
		schema := scenetest.Schema(cube)
		c.change(schema)
		if got := lengthOf(scenetest.Batch(schema, line), 0); !(math.Abs(got/c.want-1) < 1e-9) {
			t.Errorf("%s: the length is %g, not %g", name, got, c.want)
		}
	}
}

func TestPointsFinerThanTheGrainAreLeftOutUnsaid(t *testing.T) {
	limits := Limits{Points: 1e6, Grain: 0.01}
	for points, want := range map[int]int{51: 51, 1001: 253} {
		line := scenetest.Straight(r3.Vector{}, cube, points, 1)
		sample := gather(t, limits, scenetest.Batch(scenetest.Schema(cube), line))
		last := sample.Points[len(sample.Points)-1]
		if len(sample.Points) != want || sample.Thinned() || last != sample.Frame.Half() {
			t.Errorf("of %d points, %d are kept, up to %v: %s", points, len(sample.Points), last, sample.Caption())
		}
	}
}

func TestStreamlinesOfAnOceanTakeLessInkThanItsDrifters(t *testing.T) {
	lines := slices.Repeat([]scenetest.Line{scenetest.Straight(r3.Vector{}, r3.Vector{X: 1, Z: 1}, 2, 1)}, 500)
	for pathlines, thinned := range map[bool]bool{false: true, true: false} {
		schema := scenetest.Schema(cube)
		schema.Grid.LonLat, schema.Pathlines = true, pathlines
		sample := gather(t, Limits{Points: 1e4, Ink: 3000}, scenetest.Batch(schema, lines...))
		if sample.Thinned() != thinned {
			t.Errorf("with Pathlines %v, the caption is %q", pathlines, sample.Caption())
		}
	}
}
