package scene

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

var (
	unitCube = flow.UniformGrid([3]int{5, 5, 5}, r3.Vector{}, r3.Vector{X: 0.25, Y: 0.25, Z: 0.25})
	wedge    = flow.Grid{Coordinates: flow.Cylindrical, Axes: [3]flow.Axis{
		{N: 3, Origin: 1, Spacing: 1}, {N: 4, Spacing: 0.25}, {N: 3, Origin: -1, Spacing: 1},
	}}
)

func sampleSection(t *testing.T, batch *flow.Lines, view *View, limits Limits) *Sample {
	t.Helper()
	sampler := NewSampler("", view, limits)
	if err := sampler.Add(batch); err != nil {
		t.Fatal(err)
	}
	return sampler.Finish()
}

func TestSectionsAreSeenFaceOn(t *testing.T) {
	const turn = 2 * math.Pi
	x, y, z, shell := r3.Vector{X: 1}, r3.Vector{Y: 1}, r3.Vector{Z: 1}, testlines.Shell()
	plane := flow.UniformGrid([3]int{5, 5, 1}, r3.Vector{}, r3.Vector{X: 0.25, Y: 0.25})
	for name, c := range map[string]struct {
		grid     flow.Grid
		periods  [3]float64
		section  flow.Section
		crossing r3.Vector
		axes     string
		want     [2]float64
	}{
		"periodic box": {
			unitCube, [3]float64{1, 0, 1}, flow.Section{Normal: z}, r3.Vector{X: -2.75, Y: 0.5, Z: 3 - 1e-9},
			"x, y", [2]float64{0.25, 0.5},
		},
		"oblique plane": {
			unitCube, [3]float64{0, 0, 1}, flow.Section{Normal: x.Sub(y)}, r3.Vector{X: 0.5, Y: 0.5, Z: 7.25},
			"along (0.707, 0.707, 0), z", [2]float64{math.Sqrt(0.5), 0.25},
		},
		"image of an oblique plane": {
			unitCube, [3]float64{1, 1, 0}, flow.Section{Normal: r3.Vector{X: 2, Y: -3}},
			r3.Vector{X: 5.3, Y: 8.2, Z: 0.25},
			"along (0.832, 0.555, 0), z", [2]float64{math.Hypot(0.3, 0.2), 0.25},
		},
		"farther image": {
			unitCube, [3]float64{1, 1, 0}, flow.Section{Normal: r3.Vector{X: 2, Y: -3}},
			r3.Vector{X: 0.8, Y: 0.2, Z: 0.25},
			"along (0.832, 0.555, 0), z", [2]float64{math.Hypot(1.8, 1.2), 0.25},
		},
		"2D field": {
			plane, [3]float64{1}, flow.Section{Point: x.Mul(0.5), Normal: x}, r3.Vector{X: 4.5, Y: 0.3},
			"x, y", [2]float64{0.5, 0.3},
		},
		"wedge": {
			wedge, [3]float64{1: 1}, flow.Section{Point: y.Mul(0.5), Normal: y}, r3.Vector{X: 2, Y: 3.5, Z: 0.5},
			"R, Z", [2]float64{2, 0.5},
		},
		"cylinder": {
			wedge, [3]float64{1: 1}, flow.Section{Point: x.Mul(2), Normal: x}, r3.Vector{X: 2, Y: 3.5, Z: 0.5},
			"φ, Z", [2]float64{0.5 / degree, 0.5},
		},
		"meridian": {
			shell, [3]float64{2: turn}, flow.Section{Point: z, Normal: z}, r3.Vector{X: 2, Y: turn / 12, Z: 1 + turn},
			"R, Z", [2]float64{1, math.Sqrt(3)},
		},
		"sphere": {
			shell, [3]float64{2: turn}, flow.Section{Point: x.Mul(2), Normal: x},
			r3.Vector{X: 2, Y: turn / 12, Z: -turn / 4}, "longitude, latitude", [2]float64{270, 60},
		},
		"plane through a shell": {
			shell, [3]float64{2: turn}, flow.Section{Normal: x, Cartesian: true},
			r3.Vector{X: 2, Y: turn / 12, Z: -turn / 4}, "y, z", [2]float64{-1, math.Sqrt(3)},
		},
	} {
		batch := scenetest.Crossings(c.grid, c.section, c.grid.Position(1, 1, 0), []r3.Vector{c.crossing})
		batch.Schema.Periods = c.periods
		sample := sampleSection(t, batch, nil, Limits{Points: 10})
		axes := &sample.Frame.Axes
		names := axes[0].name + ", " + axes[1].name
		if !sample.Frame.Flat || names != c.axes || len(sample.Points) != 1 {
			t.Fatalf("%s has %d dots, and the axes %s", name, len(sample.Points), names)
		}
		for a, want := range c.want {
			if got := axes[a].coordinate(sample.Points[0][a]); math.Abs(got-want) > 1e-4 {
				t.Errorf("%s has its dot at %s = %g, not %g", name, axes[a].name, got, want)
			}
		}
		if seen := sampleSection(t, batch, &View{}, Limits{Points: 10}); seen.Frame.Flat != (name == "2D field") {
			t.Errorf("%s does not heed a view", name)
		}
	}
}

// rings returns a section whose lines hop between two sides of a circle.
func rings(lines, crossings int) *flow.Lines {
	all := make([][]r3.Vector, lines)
	for l := range all {
		for i := range crossings {
			sin, cos := math.Sincos(float64(i) * math.Pi)
			all[l] = append(all[l], r3.Vector{X: 0.5 + 0.1*cos, Y: 0.5 + 0.1*sin})
		}
	}
	return scenetest.Crossings(unitCube, flow.Section{Normal: r3.Vector{Z: 1}}, r3.Vector{}, all...)
}

func TestAllDotsAreKeptAndFramed(t *testing.T) {
	sample := sampleSection(t, rings(50, 100), nil, Limits{Points: 100, Lines: 5, Ink: 1, Dots: 5000})
	const want = "5,000 crossings of z = 0 by 50 lines, in a part of the domain"
	if len(sample.Points) != 5000 || slices.Contains(sample.Joined, true) || sample.Caption() != want {
		t.Errorf("%d dots are kept, and the caption is %q", len(sample.Points), sample.Caption())
	}
	if span := sample.Frame.Axes[0].Range; span.Lo > 0.4 || span.Hi < 0.6 || span.Length() > 0.25 {
		t.Errorf("the box covers %v", span)
	}
	if tones := sample.Coloring(sample.Color).Tones; tones[0] != tones[99] || tones[100]-tones[99] < 50 {
		t.Errorf("neighbouring seeds have the tones %d and %d", tones[99], tones[100])
	}
}

func TestCrossingsAreColouredByTheirWay(t *testing.T) {
	batch := rings(1, 2)
	batch.Values[1].F32[2] = -1
	got := sampleSection(t, batch, nil, Limits{Points: 10, Details: true}).Coloring(flow.CrossingAttribute)
	if want := []Key{{got.Tones[0], "1"}, {got.Tones[1], "−1"}}; got.Bar || !slices.Equal(got.Keys, want) {
		t.Errorf("the tones are %v, and the keys %v", got.Tones, got.Keys)
	}
}

func TestAScalarOfTheSameNameMarksNoCrossings(t *testing.T) {
	batch := rings(1, 3)
	batch.Schema.Attributes[0].Name = flow.CrossingAttribute // it is 0 everywhere
	if dots := len(sampleSection(t, batch, nil, Limits{Points: 10}).Points); dots != 3 {
		t.Errorf("there are %d dots", dots)
	}
}

func TestTooManyDotsAreThinnedFairly(t *testing.T) {
	for _, lines := range []int{2, 4000} {
		sample := sampleSection(t, rings(lines, 40_000/lines), nil, Limits{Dots: 4000})
		left := 0
		for _, point := range sample.Points {
			if point[0] < 0 {
				left++
			}
		}
		count := len(sample.Points)
		if count > 4000 || count < 1900 || math.Abs(float64(left)/float64(count)-0.5) > 0.05 ||
			!strings.HasPrefix(sample.Caption(), "Thinned to "+spell.Grouped(int64(count))+" of 40,000 crossings") {
			t.Errorf("%d lines keep %d dots, %d on the left: %s", lines, count, left, sample.Caption())
		}
	}
}
