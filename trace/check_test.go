package trace_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
)

func TestTheCheckCatchesACorruptedResult(t *testing.T) {
	seeds := trace.List(&flow.SeedList{Points: []r3.Vector{{X: 0.3, Y: 1}}, IDs: []int64{-77}})
	for _, on := range implementations() {
		for _, c := range []struct {
			name    string
			choice  tuning.Choice
			options trace.Options
			step    int
		}{
			{"ends", tuning.Choice{Corrupt: true}, trace.Options{Last: true}, 9},
			{"the ends of whole lines", tuning.Choice{Corrupt: true}, trace.Options{Direction: flow.Backward}, -9},
			{"points", tuning.Choice{CorruptPoints: true}, trace.Options{}, 0},
			{"points on the way backward", tuning.Choice{CorruptPoints: true},
				trace.Options{Direction: flow.Both, Every: 4}, -4},
			{"states", tuning.Choice{CorruptPoints: true}, trace.Options{Wide: true}, 0},
			{"ends in bricks", tuning.Choice{Corrupt: true, BrickCells: 4}, trace.Options{Last: true}, 0},
			{"points in bricks", tuning.Choice{CorruptPoints: true, BrickCells: 4}, trace.Options{}, 0},
		} {
			t.Run(on.name+"/"+c.name, func(t *testing.T) {
				j := job{source: steady(box(), east), seeds: seeds, choice: c.choice, options: c.options}
				j.options.Steps = 9
				r, err := j.try(t.Context(), on)
				mismatch, ok := errors.AsType[*trace.MismatchError](err)
				place := fmt.Sprintf("seed -77, step %d", c.step)
				if !ok || mismatch.ID != -77 || mismatch.Step != c.step || !strings.Contains(err.Error(), place) {
					t.Errorf("the error is %v, want a mismatch at seed -77, step %d", err, c.step)
				}
				if len(r.lines) > 0 {
					t.Errorf("the corrupted line was delivered")
				}
			})
		}
	}
}

// A GPU returns rows, unless the field is in bricks. Otherwise the payloads are damaged.
func TestTheCheckCatchesACorruptedValueOfAMap(t *testing.T) {
	for _, on := range implementations() {
		for _, bricks := range []int{0, 4} {
			j := job{
				source: steady(box(), east), seeds: trace.Random(20), options: mapping(trace.Options{}, attribute.Q),
				choice: tuning.Choice{CorruptPoints: true, BrickCells: bricks},
			}
			if r, err := j.try(t.Context(), on); !errors.As(err, new(*trace.MismatchError)) || len(r.lines) > 0 {
				t.Errorf("%s, bricks of %d: %d lines came, and the error %v", on.name, bricks, len(r.lines), err)
			}
		}
	}
}

func TestTheCheckTakesTheSeedsThatItReports(t *testing.T) {
	source := steady(box(), east)
	for _, count := range []int64{1, 15, 17, 100, 20_000} {
		for _, choice := range []tuning.Choice{{}, {BatchSeeds: 999}, {BrickCells: 8}} {
			j := job{source: source, seeds: trace.Random(3 * count), choice: choice}
			j.options = trace.Options{Last: true, Steps: 1, Shard: trace.Shard{Index: 2, Count: 3}}
			if checked := j.run(t).Checked; checked < max(count/2000, 1) || checked > min(count, 1024) {
				t.Errorf("%d of %d seeds were checked", checked, count)
			}
			j.choice.Corrupt = true
			if _, err := j.try(t.Context(), fastestCPU); !errors.As(err, new(*trace.MismatchError)) {
				t.Errorf("%d seeds, %+v: the sample missed the corruption: %v", count, choice, err)
			}
		}
	}
	usual := job{source: source, seeds: trace.Random(20), options: trace.Options{Step: stepOf(0.002)}}
	if usual.run(t).CheckedInPart {
		t.Errorf("lines within the default limit of steps were checked only in part")
	}
	for check, want := range map[trace.Check]int64{trace.CheckAll: 2000, trace.CheckOff: 0} {
		j := job{source: source, seeds: trace.Random(2000), options: trace.Options{Check: check, Steps: 1}}
		if got := j.run(t).Checked; got != want {
			t.Errorf("check %d took %d seeds, want %d", check, got, want)
		}
	}
}

func TestTheCheckOfAStretchCatchesACorruptedLongLine(t *testing.T) {
	circling := steady(box(), func(p r3.Vector) r3.Vector { return xyz(-p.Y, p.X, 0) })
	for _, on := range implementations() {
		for _, choice := range []tuning.Choice{{Corrupt: true}, {CorruptPoints: true}} {
			j := job{source: circling, seeds: trace.Points(xyz(1, 0, 0)), options: trace.Options{Steps: 20_000}}
			if r := j.runOn(t, on); r.Checked != 1 || !r.CheckedInPart || r.Steps != 20_000 {
				t.Fatalf("%s: %d seeds were checked, of %d steps", on.name, r.Checked, r.Steps)
			}
			j.choice = choice
			_, err := j.try(t.Context(), on)
			if mismatch, ok := errors.AsType[*trace.MismatchError](err); !ok || mismatch.Step > 3000 {
				t.Errorf("%s, %+v: the error is %v, want a mismatch in the first stretch", on.name, choice, err)
			}
		}
	}
}

func TestLaterSmallCallsAreCheckedOverAShortStretch(t *testing.T) {
	tracer, err := trace.New(steady(box(), east), trace.Config{Backend: trace.CPU})
	if err != nil {
		t.Fatal(err)
	}
	defer tracer.Close()
	seeds, options := trace.Points(xyz(0.3, 1, 0)), trace.Options{Step: stepOf(0.002), Steps: 100}
	for _, inPart := range []bool{false, true} {
		if s, err := tracer.Trace(t.Context(), seeds, options, nil); err != nil || s.CheckedInPart != inPart {
			t.Errorf("got %+v, %v; want a check in part to be %v", s, err, inPart)
		}
	}
	_, err = tracer.Trace(tuning.With(t.Context(), tuning.Choice{Corrupt: true}), seeds, options, nil)
	if !errors.As(err, new(*trace.MismatchError)) {
		t.Errorf("the short stretch missed the corruption: %v", err)
	}
}
