package simd

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

var jobs = flag.Uint64("jobs", uint64(testenv.Draws(1500)), "the number of random jobs")

func needPaths(t *testing.T) {
	t.Helper()
	if len(Paths()) == 0 {
		t.Skip("this processor has no vector path")
	}
}

// newWork returns work on a copy of the lines, with room on the tape for each to go either way.
func newWork(job *step.Job, lines []step.Line) *Work {
	work := &Work{Job: job, Lines: slices.Clone(lines), Chunk: 7, Finished: new(atomic.Int64), First: 1000}
	var room int64
	for i, line := range lines {
		slots := job.MostSlots(&step.Seeds{MaxSteps: []int32{line.MaxSteps}}, 0)
		work.Order, work.Places = append(work.Order, int32(i)), append(work.Places, work.First+room+slots)
		room += 2*slots + 1
	}
	if job.Uses(step.Payloads) {
		work.Payloads = make([]step.Payload, len(lines))
	}
	if !job.Uses(step.Keeps) {
		return work
	}
	// The last word of each record must stay as it is.
	_, words := step.Columns(job.Features)
	work.Tape = &step.Tape{Words: slices.Repeat([]uint32{7}, int(room)*(words+1)), Stride: int64(words + 1)}
	for i := range work.Lines {
		job.Keep(&work.Lines[i], work.Tape, work.Place(i))
	}
	return work
}

// carefully returns the work, done with careful steps alone.
func carefully(job *step.Job, lines []step.Line) *Work {
	work := newWork(job, lines)
	for i := range work.Lines {
		for work.Lines[i].State.Stop == step.Running {
			job.RunCareful(&work.Lines[i], work.Payload(int32(i)), work.Tape, work.Place(i))
		}
	}
	return work
}

func sameBits[T any](t *testing.T, what string, got, want []T) {
	t.Helper()
	for i := range want {
		if !bytes.Equal(hostmem.Bytes(got[i:i+1]), hostmem.Bytes(want[i:i+1])) {
			t.Fatalf("%s %d is\n%+v, want\n%+v", what, i, got[i], want[i])
		}
	}
}

func sameWork(t *testing.T, name string, got, want *Work) {
	t.Helper()
	sameBits(t, name+" line", got.Lines, want.Lines)
	for i := range want.Payloads {
		if got, want := fmt.Sprint(got.Payloads[i]), fmt.Sprint(want.Payloads[i]); got != want {
			t.Fatalf("%s payload %d is\n%s, want\n%s", name, i, got, want)
		}
	}
	if want.Tape != nil {
		sameBits(t, fmt.Sprintf("%s with a stride of %d, word", name, got.Tape.Stride), got.Tape.Words, want.Tape.Words)
	}
}

// compare runs every vector path, with so many lanes at most.
func compare(t *testing.T, job *step.Job, lines []step.Line, lanes int, want *Work) {
	t.Helper()
	for _, path := range Paths() {
		got, name := newWork(job, lines), fmt.Sprintf("%s, features %#x:", path, job.Features)
		if err := Run(t.Context(), path, got, lanes); err != nil {
			t.Fatal(name, err)
		}
		sameWork(t, name, got, want)
	}
}

func TestRandomJobsGiveTheBitsOfCarefulSteps(t *testing.T) {
	var steps, scalarSteps int64
	vectorSteps := CountSteps(t)
	for seed := range *jobs {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			job, lines := randomJob(t, seed)
			want := carefully(job, lines)
			compare(t, job, lines, []int{blockLanes, blockLanes, 3, 21}[seed/4%4], want)
			got, all, common := byScalarPath(job, lines)
			sameWork(t, fmt.Sprintf("the scalar path, features %#x:", job.Features), got, want)
			steps, scalarSteps = steps+all, scalarSteps+common
		})
	}
	if vectorSteps.Load() < steps*int64(len(Paths()))/2 || scalarSteps < steps/2 {
		t.Errorf("of %d steps, the paths %q took only %d together, and the scalar one %d",
			steps, Paths(), vectorSteps.Load(), scalarSteps)
	}
}

// drift returns a job in which lines circle for ever along x, and one such line.
func drift() (*step.Job, []step.Line) {
	job := &step.Job{Features: step.PeriodicX, Every: 1, Step: 1}
	job.Limits = step.Limits{TimeSteps: math.MaxInt32, Time: step.Unlimited}
	job.Axes = [3]step.Axis{{Span: 2, Last: 1, Nodes: 2, High: 1}, {Nodes: 1, High: 1}, {Nodes: 1, High: 1}}
	job.Volume.Dims, job.Volume.Layers[0], job.Geometry.Scale[0][0] = [3]int32{2, 1, 1}, []step.Node{{1}, {2}}, 0.25
	return job, []step.Line{{MaxSteps: math.MaxInt32, Size: 1}}
}

func TestRunStopsWithItsContext(t *testing.T) {
	needPaths(t)
	steps := CountSteps(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for steps.Load() < 1000 && t.Context().Err() == nil {
			runtime.Gosched()
		}
	}()
	if err := Run(ctx, Paths()[0], newWork(drift()), 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after %d steps", err, steps.Load())
	}
}

func TestUnsuitedJobsAreRefused(t *testing.T) {
	needPaths(t)
	for name, spoil := range map[string]func(*step.Job){
		"a probe":       func(job *step.Job) { job.Features |= step.Probing },
		"a new feature": func(job *step.Job) { job.Features |= 1 << 63 },
		"no layer":      func(job *step.Job) { job.Volume.Layers[0] = nil },
		"a short layer": func(job *step.Job) { job.Volume.Dims[0]++ },
		"no second layer": func(job *step.Job) {
			job.Features, job.Window = job.Features|step.Unsteady, [2]float64{0, 1}
		},
	} {
		job, lines := drift()
		lines[0].MaxSteps = 1 // a new feature counts as a column, which would get a tape for every step
		if !Suits(job) {
			t.Fatal("the unspoiled job does not suit")
		}
		if spoil(job); Suits(job) || Run(t.Context(), Paths()[0], newWork(job, lines), 1) == nil {
			t.Errorf("%s was not refused", name)
		}
	}
	if Run(t.Context(), "abacus", newWork(drift()), 1) == nil {
		t.Error("an unknown path was not refused")
	}
}
