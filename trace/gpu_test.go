package trace_test

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
)

func emulating(gpu *emulated.GPU) implementation {
	return implementation{name: "emulated", backend: trace.CUDA, choice: tuning.Choice{Open: gpu.Open}}
}

// uncheckedJob leaves the check off, so that only the GPU's own counts and checksums stand guard.
func uncheckedJob(t *testing.T) job {
	return job{
		source: testfield.Analytic(t, "abc", 12), seeds: trace.Random(200),
		options: trace.Options{Steps: 20, Check: trace.CheckOff},
	}
}

func TestWorkThatAGPUSilentlyLeavesOutIsAnError(t *testing.T) {
	for operation, want := range map[string]string{
		"array up": "checksum", "checksum": "checksum", "sum_counts": "counts 0 seeds", "tally": "has ended",
		"put_wholes": "values of 0 seeds",
	} {
		t.Run(operation, func(t *testing.T) {
			gpu := emulated.For(t)
			gpu.Fault = func(asked string) error {
				if asked == operation {
					return emulated.ErrSilent
				}
				return nil
			}
			j := uncheckedJob(t)
			if operation == "put_wholes" {
				j.options = mapping(j.options, attribute.Q)
			}
			_, err := j.try(t.Context(), emulating(gpu))
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		})
	}
}

// Each operation of a call fails in turn. The emulation fails the test if anything stays allocated.
func TestEveryFailureOfAGPUIsReportedAndLeaksNothing(t *testing.T) {
	broken := errors.New("broken")
	for _, bricks := range []int{0, 8} {
		t.Run(fmt.Sprint("bricks", bricks), func(t *testing.T) {
			j, gpu := uncheckedJob(t), emulated.For(t)
			j.choice.BrickCells = bricks
			var left atomic.Int64
			gpu.Fault = func(string) error {
				if left.Add(-1) == 0 {
					return broken
				}
				return nil
			}
			for failing := int64(1); left.Load() <= 0; failing += 1 + failing/100*7 {
				left.Store(failing)
				if _, err := j.try(t.Context(), emulating(gpu)); errors.Is(err, broken) != (left.Load() <= 0) {
					t.Fatalf("with operation %d failing, the call returned %v", failing, err)
				}
			}
		})
	}
}

// The check takes every seed, in several batches of several pieces.
func TestOnlyTheEndsAndValuesOfAMapLeaveAGPU(t *testing.T) {
	j := uncheckedJob(t)
	j.options, j.choice.BatchSeeds = mapping(trace.Options{Check: trace.CheckAll}, attribute.Q), 70
	got := j.runOn(t, emulating(emulated.For(t)))
	wantSameResult(t, "emulated", got, j.plainly(t))
	if want := got.Seeds * (2*16 + 2*12 + 8); got.BytesDown != want {
		t.Errorf("%d bytes came down, want %d", got.BytesDown, want)
	}
}

func TestASmallGPUGivesTheSameLines(t *testing.T) {
	j := uncheckedJob(t)
	j.source, j.options.Direction = testfield.Analytic(t, "abc", 110), flow.Both
	want := j.plainly(t)
	for name, shrink := range map[string]func(*emulated.GPU){
		"memory": func(gpu *emulated.GPU) { gpu.Memory = 20 << 20 },
		"limit":  func(gpu *emulated.GPU) { gpu.Limit = [3]int{400, 400, 100} },
	} {
		gpu := emulated.For(t)
		shrink(gpu)
		got := j.runOn(t, emulating(gpu))
		if wantSameResult(t, name, got, want); got.Bricks == 0 {
			t.Errorf("%s: the field was not cut into bricks", name)
		}
	}
}

func TestAFullGPUIsRefusedOrPassedOver(t *testing.T) {
	j, gpu := uncheckedJob(t), emulated.For(t)
	gpu.Memory = 1 << 20
	on := emulating(gpu)
	if _, err := j.try(t.Context(), on); err == nil || !strings.Contains(err.Error(), "nvidia-smi") {
		t.Errorf("got %v, want an error that says what to do", err)
	}
	// Auto reckons that so many long lines repay a GPU. They all start outside, and take no time.
	on.backend, j.config.Threads, j.options.Steps = trace.Auto, 1, trace.MaxSteps
	j.seeds, j.options.Periodic[0] = trace.Random(50_000).Within(xyz(0, -9, 0), xyz(1, -8, 1)), trace.Periodic
	got, err := j.try(t.Context(), on)
	if err != nil || got.Backend != trace.CPU || !strings.Contains(got.Choice, "memory free") {
		t.Errorf("got %v and %+v, want the CPU, and the reason", err, got.Summary)
	}
}

func wantSameWithoutPinning(t *testing.T, open func() (cuda.Device, error)) {
	on := implementation{name: "unpinned", backend: trace.CUDA, choice: tuning.Choice{Open: open}}
	for _, bricks := range []int{0, 8} {
		j := uncheckedJob(t)
		j.seeds, j.choice.BrickCells = trace.Join(trace.Points(xyz(1, 2, 3)), trace.Random(3000)), bricks
		wantSameResult(t, on.name, j.runOn(t, on), j.run(t))
	}
}

func TestAGPUDoesWithoutPinnedMemory(t *testing.T) {
	gpu := emulated.For(t)
	gpu.Unpinnable = true
	wantSameWithoutPinning(t, gpu.Open)
}

// So many seeds are uploaded in stages, and each pass has two parts.
func TestLongListsOfSeedsReachAGPUWhole(t *testing.T) {
	list := &flow.SeedList{Name: "list"}
	for i := range 200_000 {
		list.Points = append(list.Points, xyz(float64(i)/4e4, 1, 2))
	}
	j := uncheckedJob(t)
	j.seeds, j.options.Steps, j.options.Last = trace.List(list), 1, true
	wantSameResult(t, "emulated", j.runOn(t, emulating(emulated.For(t))), j.run(t))
}

// Lines that lie far apart take turns, and the bins of their sort fill several regions.
func TestSparseLinesReachTheirEndsOnAGPU(t *testing.T) {
	j := uncheckedJob(t)
	j.source, j.seeds, j.options.Last = testfield.Analytic(t, "abc", 64), trace.Random(3000), true
	wantSameResult(t, "emulated", j.runOn(t, emulating(emulated.For(t))), j.run(t))
}
