package trace_test

import (
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

// gusts blows east at a speed that is 0, 2, 2, -1 and 0.5 at its uneven snapshots, and north at the time over 10.
func gusts(start float64) testfield.Formula {
	times := []float64{start, start + 1, start + 1.3, start + 4.3, start + 5}
	return testfield.Formula{Grid: box(), Times: times, Vector: func(_ r3.Vector, time float64) r3.Vector {
		return xyz([]float64{0, 2, 2, -1, 0.5}[slices.Index(times, time)], (time-start)/10, 0)
	}}
}

// blown returns where gusts(0) has taken the origin by a time.
func blown(time float64) r3.Vector {
	var x float64
	for _, piece := range [][4]float64{{0, 1, 0, 2}, {1, 1.3, 2, 2}, {1.3, 4.3, 2, -1}, {4.3, 5, -1, 0.5}} {
		passed := min(max(time, piece[0]), piece[1]) - piece[0]
		x += passed * (piece[2] + (piece[3]-piece[2])*passed/(piece[1]-piece[0])/2)
	}
	return xyz(x, time*time/20, 0)
}

func TestPathlinesFollowUnevenSnapshots(t *testing.T) {
	for _, epoch := range []float64{0, -2, 1.7e9} {
		for _, method := range []trace.Method{trace.RK4, trace.RK45} {
			for _, start := range []float64{0, 1, 2.5, 5} {
				source := gusts(epoch)
				got := follow(t, source, blown(start), trace.Options{
					Pathlines: true, Method: method, Direction: flow.Both, Time: new(epoch + start), Step: stepOf(0.4),
					Attributes: []string{"time"},
				})
				wantEnd(t, got, flow.StopTime, blown(5), 1e-5)
				for i, point := range got.Points {
					wantNear(t, "the distance from the path", point.Distance(blown(got.T[i]-epoch)), 0, 1e-5)
					wantNear(t, "the travel time", got.Values[0][i], math.Abs(got.T[i]-epoch-start), 1e-6)
				}
				for _, time := range source.Times {
					if !slices.ContainsFunc(got.T, func(t float64) bool { return math.Abs(t-time) < 1e-12 }) {
						t.Errorf("a step straddles the snapshot at %g: %v", time, got.T)
					}
				}
			}
		}
	}
}

func TestPathlinesStartAtTheirRelease(t *testing.T) {
	list := &flow.SeedList{Release: []float64{4.5, 0, 5, 1.3, 0.2}}
	for _, release := range list.Release {
		list.Points = append(list.Points, blown(release))
	}
	j := job{
		source: gusts(0), seeds: trace.List(list),
		options: trace.Options{Pathlines: true, MaxTime: 1.5, Direction: flow.Both, Last: true},
	}
	for i, l := range j.run(t).lines {
		for side, time := range []float64{max(list.Release[i]-1.5, 0), min(list.Release[i]+1.5, 5)} {
			wantNear(t, "t", l.Ends[side].T, time, 1e-12)
			wantNear(t, "the distance from the path", l.Points[side].Distance(blown(time)), 0, 1e-5)
		}
	}
	j.options.Pathlines = false
	if r := j.run(t); !warned(r, "release") {
		t.Errorf("a steady trace ignores release times without a word: %q", r.Warnings)
	}
}

func TestBackwardPathlinesStartAtTheLastSnapshot(t *testing.T) {
	options := trace.Options{Pathlines: true, Direction: flow.Backward}
	got := follow(t, gusts(0), blown(5), options)
	wantNear(t, "the distance from the start", got.Points[0].Norm(), 0, 1e-5)
	options.MaxTime = 5
	if _, err := trace.NewFTLEJob(gusts(0).Header(), [3]int{}, options); err != nil {
		t.Errorf("a backward FTLE over the whole series: %v", err)
	}
}

func TestTheDefaultStepSuitsEverySnapshotThatLinesCanReach(t *testing.T) {
	speeds := []float64{1e-6, 1, 2, 8, 4, 0, 0}
	source := formula(box(), func(_ r3.Vector, time float64) r3.Vector { return xyz(speeds[int(time)], 0, 0) },
		0, 1, 2, 3, 4, 5, 6)
	cell := box().Axes[0].Spacing
	for _, c := range []struct {
		options trace.Options
		release []float64
		fastest float64
	}{
		{trace.Options{}, nil, 8},
		{trace.Options{MaxTime: 1}, nil, 1},
		{trace.Options{MaxTime: 1.5}, nil, 2},
		{trace.Options{Steps: 2}, nil, 1},
		{trace.Options{Steps: 2, Method: trace.RK45}, nil, 2},
		{trace.Options{Time: new(4.0)}, nil, 4},
		{trace.Options{Time: new(3.5)}, nil, 8},
		{trace.Options{Direction: flow.Backward, MaxTime: 2}, nil, 4},
		{trace.Options{Direction: flow.Both, Time: new(4.0), MaxTime: 1}, nil, 8},
		{trace.Options{MaxTime: 1}, []float64{0, 1}, 2},
		{trace.Options{MaxTime: 1, Shard: trace.Shard{Count: 2}}, []float64{0, 2}, 8},
		{trace.Options{}, []float64{4, 5}, 4},
	} {
		c.options.Pathlines = true
		seeds := trace.List(&flow.SeedList{Points: make([]r3.Vector, 2), Release: c.release})
		got := job{source: source, seeds: seeds, options: c.options}.run(t).Schema.Step
		if want := cell / 4 / c.fastest; math.Abs(got/want-1) > 1e-6 {
			t.Errorf("%+v, released at %v: the step is %g, want %g", c.options, c.release, got, want)
		}
	}
}

func TestPathlinesWaitInAFieldAtRest(t *testing.T) {
	ramp := func(_ r3.Vector, time float64) r3.Vector { return xyz(2*max(time-1, 0), 0, 0) }
	source := testfield.Formula{Grid: box(), Times: []float64{0, 1, 2}, Vector: ramp}
	wantEnd(t, follow(t, source, xyz(0, 0, 0), trace.Options{Pathlines: true}), flow.StopTime, xyz(1, 0, 0), 1e-6)
}

func TestASteadyTraceTakesTheFieldAtItsTime(t *testing.T) {
	frozen := follow(t, gusts(0), xyz(0, 0, 0), trace.Options{Time: new(0.25), MaxTime: 10})
	wantEnd(t, frozen, flow.StopTime, xyz(5, 0.25, 0), 1e-5)
}

func TestATimeThatMissesASnapshotByRoundingIsOnIt(t *testing.T) {
	for _, snapshot := range []float64{0.30000000000000004, float64(float32(0.3)), 0.29999999999999993} {
		times := []float64{0, snapshot, 0.5}
		source := testfield.Formula{Grid: box(), Times: times, Vector: func(p r3.Vector, time float64) r3.Vector {
			if time == 0 {
				return xyz(math.NaN(), 0, 0)
			}
			return east(p)
		}}
		for _, pathlines := range []bool{false, true} {
			got := follow(t, source, xyz(0, 0, 0), trace.Options{
				Time: new(0.3), Pathlines: pathlines, Step: stepOf(0.1), MaxTime: 0.2,
			})
			if got.end().Stop != flow.StopTime || got.end().Steps != 2 {
				t.Errorf("snapshot at %v, pathlines %v: the line ends as %+v, want 2 steps",
					snapshot, pathlines, got.end())
			}
		}
	}
}

func TestPathlinesReadOnlyTheSnapshotsThatTheyPass(t *testing.T) {
	source := &watched{Source: gusts(0)}
	options := trace.Options{Pathlines: true, Time: new(1.1), MaxTime: 2, Step: stepOf(0.1)}
	job{source: source, seeds: trace.Random(50), options: options}.run(t)
	for snapshot, want := range []int{0, 1, 1, 1, 0} {
		if got := source.nodes[snapshot].Load(); got != int64(want*box().Box().Len()) {
			t.Errorf("%d nodes of snapshot %d were read, want all %d times", got, snapshot, want)
		}
	}
}

func TestAttributesAtASnapshotAreItsOwnFromEitherSide(t *testing.T) {
	lull := func(_ r3.Vector, time float64) r3.Vector { return xyz(0.1+1000*math.Abs(time-1), 0, 0) }
	source := testfield.Formula{Grid: box(), Times: []float64{0, 1, 2}, Vector: lull}
	for _, direction := range []flow.Direction{flow.Forward, flow.Backward} {
		got := follow(t, source, xyz(0, 0, 0), trace.Options{
			Pathlines: true, Time: new(1.0), Direction: direction, Steps: trace.NoSteps, Attributes: []string{"speed"},
		})
		wantNear(t, "the speed", got.Values[0][0], float64(float32(0.1)), 0)
	}
}
