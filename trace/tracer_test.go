package trace_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

// routes returns a job for each way in which a field passes through memory. Each has a watched source of its own.
func routes() []namedJob {
	var all []namedJob
	for _, last := range []bool{true, false} {
		for _, cells := range []int{0, 8} {
			for _, pathlines := range []bool{false, true} {
				all = append(all, namedJob{fmt.Sprintf("last %v, bricks %d, pathlines %v", last, cells, pathlines), job{
					source: &watched{Source: gusts(0)}, seeds: trace.Random(40),
					choice: tuning.Choice{BrickCells: cells, BatchSeeds: 25},
					options: trace.Options{
						Last: last, Pathlines: pathlines, Time: new(1.0), Step: stepOf(0.5), Steps: 12,
					},
				}})
			}
		}
	}
	return all
}

// wantNoLeak fails the test if it ends with more goroutines than it began with.
func wantNoLeak(t *testing.T) {
	t.Helper()
	implementations()
	before := runtime.NumGoroutine()
	t.Cleanup(func() {
		// A goroutine that has given its result may take a moment to end.
		for range 5000 {
			if runtime.NumGoroutine() <= before {
				return
			}
			time.Sleep(time.Millisecond)
		}
		stacks := make([]byte, 1<<16)
		t.Errorf("%d goroutines are left of %d:\n%s",
			runtime.NumGoroutine(), before, stacks[:runtime.Stack(stacks, true)])
	})
}

func forEachRoute(t *testing.T, test func(t *testing.T, on implementation, j job)) {
	t.Helper()
	wantNoLeak(t)
	for _, on := range slices.Concat([]implementation{fastestCPU}, implementations()) {
		for _, route := range routes() {
			if on.backend == trace.CUDA || on.name == fastestCPU.name {
				t.Run(on.name+"/"+route.name, func(t *testing.T) { test(t, on, route.job) })
			}
		}
	}
}

func TestASourceThatFailsMidwayLeavesTheTracerUsable(t *testing.T) {
	broken := errors.New("the disk is gone")
	forEachRoute(t, func(t *testing.T, on implementation, j job) {
		source, want := j.source.(*watched), j.runOn(t, on)
		reads := source.reads.Load()
		for _, failing := range slices.Compact([]int64{1, (reads + 1) / 2, reads}) {
			source.reads.Store(0)
			source.before = func(_ context.Context, read int64) error {
				if read == failing {
					return broken
				}
				return nil
			}
			ctx, tracer, _ := j.open(t.Context(), on)
			var first, second result
			// A snapshot that was loaded ahead, and that no line reached, fails nobody.
			_, err := tracer.Trace(ctx, j.seeds, j.options, first.add)
			if !errors.Is(err, broken) && (err != nil || !j.options.Pathlines) {
				t.Errorf("read %d of %d fails, and the call gives %v", failing, reads, err)
			} else if err == nil {
				wantSameLines(t, "the call that did not fail", first.lines, want.lines)
			}
			wantSameLines(t, "the lines before the failure", first.lines, want.lines[:len(first.lines)])
			if _, err := tracer.Trace(ctx, j.seeds, j.options, second.add); err != nil {
				t.Error(err)
			}
			wantSameLines(t, "the next call", second.lines, want.lines)
			tracer.Close()
		}
	})
}

func TestAnErrorFromTheCallerEndsTheCall(t *testing.T) {
	enough := errors.New("enough")
	forEachRoute(t, func(t *testing.T, on implementation, j job) {
		ctx, tracer, _ := j.open(t.Context(), on)
		defer tracer.Close()
		batches := 0
		_, err := tracer.Trace(ctx, j.seeds, j.options, func(*flow.Lines) error { batches++; return enough })
		if !errors.Is(err, enough) || batches != 1 {
			t.Errorf("the call gives %v after %d batches", err, batches)
		}
	})
}

func TestCancellingWhileTheFieldIsRead(t *testing.T) {
	forEachRoute(t, func(t *testing.T, on implementation, j job) {
		ctx, cancel := context.WithCancel(t.Context())
		j.source.(*watched).before = func(ctx context.Context, _ int64) error {
			cancel()
			<-ctx.Done()
			return ctx.Err()
		}
		if _, err := j.try(ctx, on); !errors.Is(err, context.Canceled) {
			t.Errorf("the call gives %v", err)
		}
	})
}

func TestCancellingLinesThatWouldNeverEnd(t *testing.T) {
	wantNoLeak(t)
	for _, on := range implementations() {
		for _, cells := range []int{0, 16} {
			ctx, cancel := context.WithCancel(t.Context())
			choice := tuning.Choice{BrickCells: cells}
			j := job{source: steady(box(), east), seeds: trace.Random(500), choice: choice, options: trace.Options{
				Steps: trace.MaxSteps, Periodic: [3]trace.Period{trace.PeriodicDup}, Check: trace.CheckAll,
				Progress: func(float64) { cancel() },
			}}
			if _, err := j.try(ctx, on); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: the call gives %v", on.name, err)
			}
		}
	}
}

func TestProgressRisesAndEndsWithTheCall(t *testing.T) {
	forEachRoute(t, func(t *testing.T, on implementation, j job) {
		if on.backend == trace.CUDA || j.options.Pathlines {
			return // each report is a tenth of a second away
		}
		j.choice.BatchSeeds = 10
		var fractions []float64
		latest := make(chan float64)
		j.options.Progress = func(done float64) {
			select {
			case latest <- done:
			default:
			}
		}
		ctx, tracer, _ := j.open(t.Context(), on)
		defer tracer.Close()
		_, err := tracer.Trace(ctx, j.seeds, j.options, func(lines *flow.Lines) error {
			if id := lines.IDs[lines.Len()-1]; id == 9 || id == 39 {
				fractions = append(fractions, <-latest)
			}
			return nil
		})
		// The next batch is traced while the caller has one.
		if err != nil || len(fractions) != 2 || fractions[0] < 10.0/40 || fractions[0] > 20.0/40 || fractions[1] != 1 {
			t.Errorf("after each batch the progress is %v; %v", fractions, err)
		}
	})
}

func TestConcurrentCallsShareOneTracer(t *testing.T) {
	wantNoLeak(t)
	for _, on := range implementations() {
		jobs := routes()
		for i := range jobs {
			jobs[i].options.Time, jobs[i].options.Steps = new(float64(i%3)/2), 4
		}
		_, tracer, _ := jobs[0].open(t.Context(), on)
		var group sync.WaitGroup
		got := make([]result, 2*len(jobs))
		for i := range got {
			group.Go(func() {
				j := jobs[i%len(jobs)]
				j.choice.Path, j.choice.Open = on.choice.Path, on.choice.Open
				ctx := tuning.With(t.Context(), j.choice)
				_, err := tracer.Trace(ctx, j.seeds, j.options, func(lines *flow.Lines) error {
					if err := got[i].add(lines); err != nil || lines.IDs[0] > 0 {
						return err
					}
					seed := trace.Points(lines.Point(0, 0))
					_, err := tracer.Probe(ctx, seed, trace.Options{}, func([]trace.Sample) error { return nil })
					return err
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		tracer.Close()
		for i := range got {
			wantSameLines(t, on.name, got[i].lines, jobs[i%len(jobs)].plainly(t).lines)
		}
	}
}

func TestTheFieldIsLoadedOnceAndCanBeNormalizedThere(t *testing.T) {
	for _, on := range implementations() {
		source := &watched{Source: formula(box(), churn)}
		for _, from := range []flow.Source{source, testfield.Load(t, source.Source)} {
			j := job{source: from, seeds: trace.Random(20), options: trace.Options{Steps: 20}}
			ctx, tracer, _ := j.open(t.Context(), on)
			for call := range 4 {
				if j.nodes = call >= 2; j.nodes && tracer.NormalizeNodes() != nil {
					t.Fatal("the nodes cannot be normalized")
				}
				var got result
				if _, err := tracer.Trace(ctx, j.seeds, j.options, got.add); err != nil {
					t.Fatal(err)
				}
				j.source = source.Source
				wantSameLines(t, on.name, got.lines, j.plainly(t).lines)
			}
			tracer.Close()
			if field, ok := from.(*flow.Field); source.reads.Load() != 1 || ok && field.Nodes()[0][3] != 1 {
				t.Errorf("%s: the source was read %d times, or was changed", on.name, source.reads.Load())
			}
		}
	}
}

func TestCloseWaitsForCallsAndRefusesLaterOnes(t *testing.T) {
	wantNoLeak(t)
	tracer, _ := trace.New(steady(box(), east), trace.Config{})
	var closed atomic.Bool
	var group sync.WaitGroup
	_, err := tracer.Trace(t.Context(), trace.Random(5), trace.Options{}, func(*flow.Lines) error {
		group.Go(func() { closed.Store(tracer.Close() == nil) })
		if time.Sleep(20 * time.Millisecond); closed.Load() {
			t.Error("Close did not wait")
		}
		return nil
	})
	if group.Wait(); err != nil || !closed.Load() || tracer.Close() != nil {
		t.Errorf("the call gives %v, and closed is %v", err, closed.Load())
	}
	if _, err := tracer.Trace(t.Context(), trace.Random(5), trace.Options{}, nil); !errors.Is(err, trace.ErrClosed) ||
		!errors.Is(tracer.NormalizeNodes(), trace.ErrClosed) {
		t.Errorf("a closed tracer gives %v", err)
	}
}

func TestAThousandRoundsLeakNothing(t *testing.T) {
	wantNoLeak(t)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	rounds, jobs := testenv.Draws(1000), routes()
	if testing.Short() {
		rounds = 50
	}
	small := gusts(0)
	small.Grid = flow.UniformGrid([3]int{12, 9, 9}, xyz(0, 0, 0), xyz(1, 1, 1))
	var tracers []*trace.Tracer // a closed one must hold no field, even while it is kept
	before := heap()
	for round := range rounds {
		j := jobs[round%len(jobs)].job
		j.source, j.seeds = small, trace.Random(4)
		ctx, tracer, _ := j.open(t.Context(), fastestCPU)
		if _, err := tracer.Trace(ctx, j.seeds, j.options, nil); err != nil {
			t.Fatal(err)
		}
		tracer.Close()
		tracers = append(tracers, tracer)
	}
	// A field takes 15 kB, and a quarter of the rounds hold one whole.
	if grown := heap() - before; grown > int64(len(tracers))*2000+100_000 {
		t.Errorf("the heap grew by %d bytes in %d rounds", grown, rounds)
	}
	runtime.KeepAlive(tracers)
}
