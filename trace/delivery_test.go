package trace_test

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

func manyBatches(t *testing.T) job {
	return job{
		source: testfield.Analytic(t, "abc", 12), seeds: trace.Random(100), choice: tuning.Choice{BatchSeeds: 16},
		options: trace.Options{Steps: 30, Every: 4, Direction: flow.Both, Attributes: []string{"speed"}},
	}
}

func TestCountedTellsThePointsToComeOrNothing(t *testing.T) {
	gpu := emulating(emulated.For(t))
	for _, c := range []struct {
		name   string
		on     implementation
		choice tuning.Choice
		told   bool
	}{
		{"one batch", fastestCPU, tuning.Choice{}, true},
		{"batches", fastestCPU, tuning.Choice{BatchSeeds: 16}, false},
		{"ends", fastestCPU, tuning.Choice{BatchSeeds: 16}, true},
		{"batches on a GPU", gpu, tuning.Choice{BatchSeeds: 16}, true},
		{"batches of bricks on a GPU", gpu, tuning.Choice{BatchSeeds: 16, BrickCells: 4}, false},
	} {
		var told []int64
		j := manyBatches(t)
		j.options.Last = c.name == "ends"
		j.choice, j.options.Counted = c.choice, func(points int64) { told = append(told, points) }
		if r := j.runOn(t, c.on); c.told && (len(told) != 1 || told[0] != r.Points) || !c.told && told != nil {
			t.Errorf("%s: %d points came after the counts %v", c.name, r.Points, told)
		}
	}
}

func TestTheCheckWaitsUntilAfterTheCount(t *testing.T) {
	j, told := manyBatches(t), false
	j.choice.Corrupt, j.options.Check, j.options.Counted = true, trace.CheckAll, func(int64) { told = true }
	r, err := j.try(t.Context(), emulating(emulated.For(t)))
	if _, mismatch := errors.AsType[*trace.MismatchError](err); !told || !mismatch || len(r.lines) > 0 {
		t.Errorf("told of the count: %t; %d lines came, and the error is %v", told, len(r.lines), err)
	}
}

// Each download of the counting pass is left out in turn.
func TestAWrongCountIsAnError(t *testing.T) {
	var left, told atomic.Int64
	j, gpu, caught := manyBatches(t), emulated.For(t), 0
	j.options.Counted = told.Store
	gpu.Fault = func(operation string) error {
		if operation == "down" && told.Load() == 0 && left.Add(-1) == 0 {
			return emulated.ErrSilent
		}
		return nil
	}
	for failing := int64(1); left.Load() <= 0; failing++ {
		left.Store(failing)
		told.Store(0)
		if r, err := j.try(t.Context(), emulating(gpu)); err == nil && r.Points != told.Load() {
			t.Fatalf("without download %d, %d points came after a count of %d", failing, r.Points, told.Load())
		} else if err != nil && strings.Contains(err.Error(), "the GPU counted") {
			caught++
		}
	}
	if caught == 0 {
		t.Error("no fault made the count wrong")
	}
}

func TestNoBatchFollowsTheCallersError(t *testing.T) {
	enough := errors.New("enough")
	for _, on := range implementations() {
		j, calls := manyBatches(t), 0
		ctx, tracer, err := j.open(t.Context(), on)
		if err != nil {
			t.Fatal(err)
		}
		_, err = tracer.Trace(ctx, j.seeds, j.options, func(*flow.Lines) error {
			if calls++; calls == 2 {
				return enough
			}
			return nil
		})
		if !errors.Is(err, enough) || calls != 2 {
			t.Errorf("%s: the call returned %v after %d batches", on.name, err, calls)
		}
		// The call has left nothing running, and the tracer as it was.
		var again result
		_, err = tracer.Trace(ctx, j.seeds, j.options, again.add)
		if err = errors.Join(err, tracer.Close()); err != nil {
			t.Fatal(err)
		}
		wantSameLines(t, on.name, again.lines, j.plainly(t).lines)
	}
}

func TestThePhasesCoverTheCall(t *testing.T) {
	for _, on := range implementations() {
		for _, bricks := range []int{0, 4} {
			j := manyBatches(t)
			j.choice.BrickCells = bricks
			s := j.runOn(t, on).Times
			sum := s.Start + s.Load + s.Prepare + s.Upload + s.Trace + s.Download + s.Assemble + s.Check + s.Deliver
			if sum+s.Other < s.Total || s.Other > s.Total {
				t.Errorf("%s: the phases are %+v", on.name, s)
			}
		}
	}
}
