package scene

import (
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func series(count int, value func(share float64) float64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(value(float64(i) / float64(count-1)))
	}
	return values
}

func TestScaleIgnoresOutliersAndSaysSo(t *testing.T) {
	values := append(series(1000, func(x float64) float64 { return 10 * x }), 1e30,
		float32(math.Inf(1)), float32(math.NaN()))
	scale := NewScale("speed", values)
	if got := spellTicks(scale.Ruler); got != "speed: 0 2 4 6 8" || !scale.Over || scale.Under ||
		!slices.Equal(scale.Keys, []Key{{NoTone, "no value"}}) {
		t.Errorf("the legend is %q, %+v", got, scale.Legend)
	}
	if got, want := float64(scale.Tone(6)), scale.Ticks[3].At*float64(TopTone); math.Abs(got-want) > 0.5 {
		t.Errorf("6 has the tone %g, but its tick is at %g", got, want)
	}
	got := []Tone{scale.Tone(-1), scale.Tone(1e30), scale.Tone(values[1002])}
	if !slices.Equal(got, []Tone{0, TopTone, NoTone}) {
		t.Errorf("the tones beyond the scale are %v", got)
	}
}

func TestScaleOfManyDecadesIsLogarithmic(t *testing.T) {
	scale := NewScale("speed", series(1000, func(x float64) float64 { return math.Pow(10, 6*x) }))
	if got := spellTicks(scale.Ruler); got != "speed (log scale): 100 1000 10000 100000" {
		t.Fatalf("the legend is %q", got)
	}
	got, want := float64(scale.Tone(1000)), scale.Ticks[1].At*float64(TopTone)
	if math.Abs(got-want) > 0.5 || scale.Tone(0) != 0 {
		t.Errorf("1000 has the tone %g, but its tick is at %g", got, want)
	}
}

func TestScaleOfADensityReachesItsPeak(t *testing.T) {
	values := append(series(1000, func(x float64) float64 { return 1e6 * (1 + x) }), 2e10, float32(math.NaN()))
	scale := NewDensityScale("density", "", values)
	if scale.Title != "density (log scale)" || scale.Over || scale.Tone(2e9) >= TopTone ||
		!slices.Equal(scale.Keys, []Key{{NoTone, "no line came"}}) {
		t.Errorf("the legend is %+v", scale.Legend)
	}
}

func TestScaleWithNoRangeHasNoBar(t *testing.T) {
	for label, values := range map[string][]float32{
		"3": {3, 3.0000002}, "0": {0, 0}, "no value": {float32(math.NaN())},
	} {
		scale := NewScale("speed", values)
		if scale.Bar || !slices.Equal(scale.Keys, []Key{{scale.Tone(values[0]), label}}) {
			t.Errorf("%v gives %+v", values, scale.Legend)
		}
	}
}

func TestLargeTimesAndIDsAreToldApart(t *testing.T) {
	schema := scenetest.Schema(cube)
	schema.Timed = true
	batch := scenetest.Batch(schema, scenetest.Line{ID: 1 << 62, Points: []r3.Vector{{}}},
		scenetest.Line{ID: 1<<62 + 6, Points: []r3.Vector{{}}})
	batch.T = []float64{1.7e9, 1.7e9 + 6}
	sample := gather(t, Limits{Points: 10, Details: true}, batch)
	for name, want := range map[string]string{
		"t": "t − 1700000000: 0 1 2 3 4 5 6", "id": "id − 4611686018427387904: 0 1 2 3 4 5 6",
	} {
		if got := sample.Coloring(name); spellTicks(got.Ruler) != want || !slices.Equal(got.Tones, []Tone{0, TopTone}) {
			t.Errorf("by %s, the legend is %q and the tones are %v", name, spellTicks(got.Ruler), got.Tones)
		}
	}
}

func TestVectorsColourByLengthAndComponent(t *testing.T) {
	schema := scenetest.Schema(cube)
	schema.Attributes = []flow.Attribute{{Name: "velocity", Components: 3, Wide: true}}
	batch := scenetest.Batch(schema, scenetest.Straight(r3.Vector{}, cube, 2, 0))
	batch.Values[0] = flow.Floats{F64: []float64{3, 4, 0, 0, -5, 12}}
	sample := gather(t, Limits{Points: 10, Details: true}, batch)
	whole, y := sample.Values("velocity"), sample.Values("velocity.y")
	if sample.Color != "t" || !slices.Equal(whole, []float32{5, 13}) || !slices.Equal(y, []float32{4, -5}) {
		t.Errorf("the default is %s, the lengths are %v and the y components %v", sample.Color, whole, y)
	}
}

func TestFixedRangeSetsTheBarWhateverTheValues(t *testing.T) {
	for _, c := range []struct {
		values      []float32
		span        r1.Interval
		under, over bool
		middle      float32
	}{
		{[]float32{1, 9}, r1.Interval{Lo: 0, Hi: 4}, false, true, 2},
		{[]float32{3, 3}, r1.Interval{Lo: 4, Hi: 6}, true, false, 5},
		{[]float32{0.1, 0.3}, r1.Interval{Lo: 0.1, Hi: 0.3}, false, false, 0.2},
		{nil, r1.Interval{Lo: 0.01, Hi: 100}, false, false, 1},
	} {
		scale := NewScale("speed", c.values)
		if err := scale.Fix(&c.span); err != nil {
			t.Fatal(err)
		}
		if scale.Under != c.under || scale.Over != c.over || len(scale.Keys) > 0 || scale.Tone(c.middle) != TopTone/2 {
			t.Errorf("%v over %v has the legend %+v", c.values, c.span, scale.Legend)
		}
	}
}

func TestASteadySpeedIsNotMadeAPattern(t *testing.T) {
	line := scenetest.Line{Points: []r3.Vector{{}, cube}, Speeds: []float32{0.997, 1.003}}
	tones := gather(t, Limits{Points: 10}, scenetest.Batch(scenetest.Schema(cube), line)).Coloring("speed").Tones
	if tones[1] <= tones[0] || tones[1]-tones[0] > TopTone/10 {
		t.Errorf("the tones are %v", tones)
	}
}
