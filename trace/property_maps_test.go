package trace_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
)

func TestImplementationsAgreeOnAnyMapOrSection(t *testing.T) {
	agreeOnAny(t, 30, func(t *rapid.T, j job) job { return oneOf(t, "kind", drawMap, drawSection)(t, j) })
}

func TestTheValuesOfAMapChangeNoLine(t *testing.T) {
	forAll(t, 50, func(t *rapid.T, j job) {
		others := len(j.options.Attributes)
		j = drawMap(t, j)
		got, q := j.run(t).lines, slices.Index(j.options.Attributes, attribute.Q)
		for i, l := range got {
			if q >= 0 && (l.Values[q][0] < 2 || l.Values[q+1][0] < 2) {
				t.Fatalf("q or qperp is below 2: %+v", l)
			}
			got[i].Values = l.Values[:others]
		}
		j.options.Attributes = j.options.Attributes[:others]
		wantSameLines(t, "the ends", got, j.run(t).lines)
	})
}

func TestAnySectionKeepsThePromises(t *testing.T) {
	forAll(t, 70, func(t *rapid.T, j job) {
		j = drawSection(t, j)
		j.options.Last, j.options.Wide, j.options.Attributes = false, true, []string{"length", "time"}
		r := j.run(t)
		var ends []line
		for _, l := range r.lines {
			if problem := brokenSection(j, l); problem != "" {
				t.Fatalf("the line %s: %+v", problem, l)
			}
			last := len(l.Points) - 1
			atEnds := [][]int{flow.Forward: {last}, flow.Backward: {0}, flow.Both: {0, last}}[j.options.Direction]
			ends = append(ends, l.picked(atEnds))
		}
		j.options.Last = true
		wantSameLines(t, "the ends", j.run(t).lines, ends)
	})
}

func brokenSection(j job, l line) string {
	o, grid := j.options, j.source.Header().Grid
	if !slices.IsSorted(l.T) || !slices.IsSorted(l.Steps) {
		return "has its points out of order"
	}
	var counts [2]int
	repeats := grid.LonLat || grid.Coordinates != flow.Cartesian || o.Periodic != [3]trace.Period{}
	for p, crossing := range l.crossings() {
		point := l.Points[p]
		if o.Section.Cartesian {
			point = grid.Coordinates.ToCartesian(point)
		}
		switch {
		case crossing == 0 && p > 0 && p < len(l.Points)-1:
			return "keeps a point that is no end and no crossing"
		case crossing == 0:
		case !repeats && math.Abs(point.Sub(o.Section.Point).Dot(o.Section.Normal)) > 1e-2:
			return "has a crossing off the section"
		case !repeats && p > 0 && crossing == l.crossings()[p-1] && (l.Steps[p] > 0) == (l.Steps[p-1] > 0):
			return "crosses twice the same way"
		case l.Steps[p] < 0:
			counts[0]++
		case l.Steps[p] > 0:
			counts[1]++
		}
	}
	for side := range l.Ends {
		if o.Crossings > 0 && counts[side] > o.Crossings {
			return "has too many crossings"
		}
		if problem := brokenPromise(j, l, side); problem != "" {
			return "has an end that " + problem
		}
	}
	return ""
}
