package trace_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/trace"
)

// forAll checks a property on the same jobs at every run. -rapid.seed and -rapid.checks give others, and more.
func forAll(t *testing.T, checks int, property func(*rapid.T, job)) {
	t.Helper()
	if checks = testenv.Draws(checks); testing.Short() {
		checks = min(checks, 15)
	}
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]any{"rapid.seed": 1, "rapid.checks": checks, "rapid.nofailfile": true} {
		if !given[name] {
			if err := flag.Lookup(name).Value.Set(fmt.Sprint(value)); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) { property(t, drawJob(t)) })
}

// drawMeans changes all about a job that must not change its result.
func drawMeans(t *rapid.T, j job) job {
	j.config.Threads, j.config.Memory = oneOf(t, "threads", 1, 2, 5), oneOf[int64](t, "memory", 0, 4<<10, 40<<10, 1<<20)
	j.choice.BrickCells, j.choice.BatchSeeds = oneOf(t, "brick", 0, 2, 4, 1), oneOf(t, "batch", 0, 0, 7, 33)
	j.options.Check = oneOf(t, "check", trace.CheckOff, trace.CheckSample, trace.CheckAll)
	return j
}

// agreeOnAny compares each implementation with plain Go, on jobs that vary changes. A real GPU gets a tenth as many,
// since it compiles a module for nearly every one.
func agreeOnAny(t *testing.T, checks int, vary func(*rapid.T, job) job) {
	compare := func(name string, checks int, on ...implementation) {
		t.Run(name, func(t *testing.T) {
			forAll(t, checks, func(t *rapid.T, j job) {
				j = vary(t, j)
				want := j.plainly(t)
				j = drawMeans(t, j)
				for _, on := range on {
					wantSameResult(t, on.name, j.runOn(t, on), want)
				}
			})
		})
	}
	var onHost []implementation
	for _, on := range implementations() {
		if on.card != "" {
			compare(on.name, checks/10, on)
		} else {
			onHost = append(onHost, on)
		}
	}
	compare("host", checks, onHost...)
}

func TestImplementationsAgreeOnAnyJob(t *testing.T) {
	agreeOnAny(t, 300, func(t *rapid.T, j job) job {
		j.probe = sometimes(t, "probe", 12)
		return j
	})
}

func TestShardsAddUpToAnyJob(t *testing.T) {
	forAll(t, 100, func(t *rapid.T, j job) {
		want, count := j.run(t).lines, oneOf(t, "shards", 2, 3, 7)
		got := make([]line, len(want))
		for index := range count {
			j.options.Shard = trace.Shard{Index: index, Count: count}
			for i, l := range drawMeans(t, j).run(t).lines {
				got[index+i*count] = l
			}
		}
		wantSameLines(t, "the shards", got, want)
	})
}

// picked returns the line with only some of its points.
func (l line) picked(points []int) line {
	kept := l
	kept.Points, kept.T, kept.Steps, kept.Values = nil, nil, nil, make([][]float64, len(l.Values))
	for _, p := range points {
		kept.Points, kept.T = append(kept.Points, l.Points[p]), append(kept.T, l.T[p])
		if l.Steps != nil {
			kept.Steps = append(kept.Steps, l.Steps[p])
		}
		for a, values := range l.Values {
			width := len(values) / len(l.Points)
			kept.Values[a] = append(kept.Values[a], values[p*width:][:width]...)
		}
	}
	return kept
}

func TestEndsAndThinnedLinesArePartsOfWholeLines(t *testing.T) {
	forAll(t, 200, func(t *rapid.T, j job) {
		j.options.Last, j.options.Every = false, 1
		var ends, thinned []line
		for _, l := range j.run(t).lines {
			last := len(l.Points) - 1
			atEnds := [][]int{flow.Forward: {last}, flow.Backward: {0}, flow.Both: {0, last}}[j.options.Direction]
			ends = append(ends, l.picked(atEnds))
			var kept []int
			for p := range l.Points {
				if p == 0 || p == last || (p-int(l.Ends[0].Steps))%3 == 0 {
					kept = append(kept, p)
				}
			}
			thinned = append(thinned, l.picked(kept))
		}
		j.options.Every = 3
		wantSameLines(t, "every third point", j.run(t).lines, thinned)
		j.options.Last = true
		wantSameLines(t, "the ends", j.run(t).lines, ends)
	})
}

func TestAnyLineKeepsThePromises(t *testing.T) {
	forAll(t, 300, func(t *rapid.T, j job) {
		j.options.Last, j.options.Every, j.options.Wide = false, 1, true
		j.options.Attributes = []string{"length", "time"}
		r := j.run(t)
		if int64(len(r.lines)) != j.seeds.Len() {
			t.Fatalf("%d lines for %d seeds", len(r.lines), j.seeds.Len())
		}
		for _, l := range r.lines {
			if len(l.Points) != int(l.Ends[0].Steps+1+l.Ends[1].Steps) || !slices.IsSorted(l.T) {
				t.Fatalf("the steps, the points and their t do not fit: %+v", l)
			}
			for side, end := range l.Ends {
				if problem := brokenPromise(j, l, side); problem != "" {
					t.Fatalf("the end %+v %s: %+v", end, problem, l)
				}
			}
		}
	})
}

func brokenPromise(j job, l line, side int) string {
	o, end, at := j.options, l.Ends[side], side*(len(l.Points)-1)
	point, length, time := l.Points[at], l.Values[0][at], l.Values[1][at]
	switch traced := o.Direction == flow.Both || (o.Direction == flow.Forward) == (side == 1); {
	case traced != (end.Stop != flow.NotTraced):
		return "is traced, or not, against the direction"
	case !traced || end.Stop == flow.StopOutside:
		return ""
	case math.IsNaN(point.X + point.Y + point.Z + length + time + end.T):
		return "has a NaN"
	case o.MaxLength > 0 &&
		(length > o.MaxLength*(1+1e-4) || end.Stop == flow.StopLength && length < o.MaxLength*(1-1e-6)):
		return "misses the length limit"
	case o.MaxTime > 0 &&
		(time > o.MaxTime*(1+1e-6) || end.Stop == flow.StopTime && !o.Pathlines && time < o.MaxTime*(1-1e-9)):
		return "misses the time limit"
	case (end.Stop == flow.StopBoundary) != (end.Face != flow.NoFace):
		return "has a face, or none, against its reason"
	case end.Stop == flow.StopBoundary && !j.source.Header().Grid.Turned() && j.source.Header().Grid.Points == nil:
		a := int(end.Face-flow.FaceXMin) / 2
		bounds := j.source.Header().Grid.Axes[a].Bounds()
		face := [2]float64{bounds.Lo, bounds.Hi}[(end.Face-flow.FaceXMin)%2]
		within := 1e-5
		if a == 1 && math.Abs(face) == 90 {
			within = 2e-3 // the face lies just past the pole
		}
		if math.Abs([3]float64{point.X, point.Y, point.Z}[a]-face) > within {
			return "is not on its face"
		}
	}
	return ""
}
