package scene

import (
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func TestEachHalfHasTheColourOfItsOwnEnd(t *testing.T) {
	for _, c := range []struct {
		points, limit, backward int
		last                    bool
	}{{9, 100, 4, false}, {9, 5, 2, false}, {2, 100, 1, true}} {
		schema := scenetest.Schema(cube)
		schema.Direction, schema.Last = flow.Both, c.last
		batch := scenetest.Batch(schema, scenetest.Straight(r3.Vector{}, cube, c.points, 1))
		batch.Ends[0] = [2]flow.End{
			{Steps: 4, Stop: flow.StopBoundary, Face: flow.FaceYMin}, {Steps: 4, Stop: flow.StopStagnant},
		}
		sample := gather(t, Limits{Points: c.limit}, batch)
		for name, ends := range map[string][2]string{"stop": {"boundary", "stagnant"}, "face": {"y-", "none"}} {
			coloring := sample.Coloring(name)
			for i, tone := range coloring.Tones {
				if want := ends[min(i/c.backward, 1)]; !slices.Contains(coloring.Keys, Key{tone, want}) {
					t.Errorf("%+v: point %d has the tone %d among %v, not that of %s", c, i, tone, coloring.Keys, want)
				}
			}
		}
	}
}

func TestReasonsHaveColoursOfTheirOwn(t *testing.T) {
	var reasons []Reason
	for _, stop := range flow.Stops()[1:] {
		reasons = append(reasons, Reason(stop))
	}
	for mesh := range meshColors {
		reasons = append(reasons, firstSurface+Reason(mesh))
	}
	seen := map[any]bool{}
	for _, reason := range reasons {
		alone := Sample{
			Schema: &flow.Schema{}, Points: make([]Point, 1), Lines: []Line{{Count: 1, Reasons: [2]Reason{1: reason}}},
		}
		coloring := alone.Coloring("stop")
		tone := coloring.Tones[0]
		if tone == NoTone || tone != alone.reasonScheme().toneOf(int(reason)) || seen[coloring.Palette[tone]] {
			t.Errorf("%s has the tone %d", alone.ReasonName(reason), tone)
		}
		seen[coloring.Palette[tone]] = true
	}
}

func TestCategoriesBeyondThePaletteShareGrey(t *testing.T) {
	lines := make([]scenetest.Line, len(distinct)+3)
	for i := range lines {
		lines[i] = scenetest.Line{Source: int32(i), Points: []r3.Vector{{}}}
	}
	got := gather(t, Limits{Points: 100}, scenetest.Batch(scenetest.Schema(cube), lines...)).Coloring("source")
	if last := got.Keys[len(got.Keys)-1]; last != (Key{NoTone, "3 more"}) || got.Tones[len(distinct)] != NoTone {
		t.Errorf("the last key is %v, and the tones are %v", last, got.Tones)
	}
}

func TestOnlyValuesHaveARange(t *testing.T) {
	batch := scenetest.Batch(scenetest.Schema(cube), scenetest.Straight(r3.Vector{}, cube, 2, 1))
	for _, name := range []string{"stop", "face", "source", "speed"} {
		sampler := NewSampler(name, nil, Limits{Points: 10})
		sampler.FixRange(&r1.Interval{Hi: 2})
		switch err := sampler.Add(batch); {
		case name != "speed":
			if err == nil || !strings.Contains(err.Error(), "categories") {
				t.Errorf("a range of %s gives the error %v", name, err)
			}
		case err != nil || sampler.Finish().Coloring(name).Tones[0] != TopTone/2:
			t.Errorf("a speed of 1 is not in the middle of 0:2; the error is %v", err)
		}
	}
}
