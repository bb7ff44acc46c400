package trace_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

// A watched source counts the nodes that are read of each snapshot, and lets a test interfere with each read.
type watched struct {
	flow.Source
	sequential bool
	before     func(ctx context.Context, read int64) error
	reads      atomic.Int64
	nodes      [8]atomic.Int64
}

func (w *watched) Header() flow.Header {
	header := w.Source.Header()
	header.Sequential = w.sequential
	return header
}

func (w *watched) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	w.nodes[snapshot].Add(int64(len(dst)))
	if read := w.reads.Add(1); w.before != nil {
		if err := w.before(ctx, read); err != nil {
			return err
		}
	}
	return w.Source.ReadVectors(ctx, snapshot, box, dst)
}

func TestAnAxisLongerThanAnyTexture(t *testing.T) {
	for a := range 3 {
		dims, along := [3]int{3, 3, 3}, [3]float64{}
		dims[a], along[a] = 20_000, 1
		axis := xyz(along[0], along[1], along[2])
		field := testfield.Steady(t, flow.UniformGrid(dims, xyz(0, 0, 0), xyz(1, 1, 1)), func(p r3.Vector) r3.Vector {
			return axis.Mul(p.Dot(axis) / 1e4)
		})
		j := job{
			source: field, seeds: trace.Line(axis.Mul(16_300), axis.Mul(19_990), 30),
			options: trace.Options{Step: stepOf(0.5), MaxTime: 60},
		}
		want := j.plainly(t)
		wantEnd(t, want.lines[0], flow.StopTime, axis.Mul(16_398.094), 0.01) // 16300 × exp(0.006)
		for _, on := range implementations() {
			for _, j.choice.BrickCells = range []int{0, 32} {
				wantSameResult(t, on.name, j.runOn(t, on), want)
			}
		}
	}
}

func TestAFewSeedsInAHugeFieldReadOnlyWhatTheyTouch(t *testing.T) {
	centre := xyz(4000, 4020, 4060) // its index is past 2³⁵
	helix := func(p r3.Vector) r3.Vector { return testfield.Helix(p.Sub(centre)) }
	for _, on := range implementations() {
		grid := flow.UniformGrid([3]int{4100, 4100, 4100}, xyz(0, 0, 0), xyz(1, 1, 1))
		source := &watched{Source: steady(grid, helix)}
		r := job{source: source, seeds: trace.Points(centre.Add(xyz(10, 0, 0))), config: trace.Config{Memory: 64 << 20},
			options: trace.Options{MaxLength: 60, Check: trace.CheckAll, Attributes: []string{"time"}}}.runOn(t, on)
		got := r.lines[0]
		length := got.Values[0][len(got.Points)-1]
		wantEnd(t, got, flow.StopLength, centre.Add(testfield.AlongHelix(xyz(10, 0, 0), length)), 1e-3)
		if read := source.nodes[0].Load(); read > 1<<20 || r.BytesLoaded != 16*read || r.Bricks == 0 {
			t.Errorf("%s: %d nodes were read; the summary has %d bytes in %d bricks",
				on.name, read, r.BytesLoaded, r.Bricks)
		}
	}
}

func TestACapSwitchesBricksOnAndLinesSpillToDisk(t *testing.T) {
	source, _ := flow.Analytic("abc", [3]int{70, 70, 70})
	j := job{
		source: source, nodes: true, seeds: trace.Random(1000), options: trace.Options{Steps: 60, Direction: flow.Both},
	}
	want := j.run(t)
	j.config = trace.Config{Memory: 4 << 20, TempDir: t.TempDir()}
	got := j.run(t)
	wantSameResult(t, "under the cap", got, want)
	if left, _ := os.ReadDir(j.config.TempDir); got.Bricks == 0 || want.Bricks != 0 || len(left) > 0 {
		t.Errorf("%d bricks with the cap and %d without; the files %v are left", got.Bricks, want.Bricks, left)
	}
	j.config.TempDir = filepath.Join(j.config.TempDir, "absent")
	if _, err := j.try(t.Context(), fastestCPU); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("a folder that does not exist gives %v", err)
	}
}

func TestBricksAgreeWhereTheLastNodeIsNotQuiteTheFirst(t *testing.T) {
	j := job{source: steady(box(), func(p r3.Vector) r3.Vector { return xyz(1+p.X/100, 0, 0) }), seeds: trace.Random(9)}
	j.options = trace.Options{MaxTime: 20, Direction: flow.Both, Periodic: [3]trace.Period{trace.PeriodicDup}}
	want := j.plainly(t)
	j.choice.BrickCells = 4
	wantSameResult(t, "in bricks", j.run(t), want)
}

func TestAFieldThatMustBeReadWholeAndDoesNotFitSaysSoFirst(t *testing.T) {
	source := &watched{Source: steady(box(), east), sequential: true}
	capped := job{source: source, seeds: trace.Random(1), config: trace.Config{Memory: 50 << 10}}
	_, err := capped.try(t.Context(), fastestCPU)
	if err == nil || !strings.Contains(err.Error(), "76.8 kB") || source.reads.Load() > 0 {
		t.Errorf("after %d reads, the error is %v", source.reads.Load(), err)
	}
}

func TestTheCapCountsAnFTLEsResult(t *testing.T) {
	job, _ := trace.NewFTLEJob(flow.Header{Grid: box()}, [3]int{256, 256, 256}, trace.Options{MaxTime: 1})
	// The field takes 33 MB, and the FTLE 79.
	grid := flow.UniformGrid([3]int{129, 129, 129}, xyz(-8, -8, -8), xyz(1, 1, 1))
	source, enough := &watched{Source: steady(grid, east), sequential: true}, errors.New("enough")
	source.before = func(context.Context, int64) error { return enough }
	for memory, whole := range map[int64]bool{128 << 20: true, 96 << 20: false} {
		tracer, _ := trace.New(source, trace.Config{Backend: trace.CPU, Memory: memory})
		defer tracer.Close()
		if _, err := tracer.Trace(t.Context(), job.Seeds(), job.Options(), job.Add); errors.Is(err, enough) != whole {
			t.Errorf("with %d bytes the call gives %v", memory, err)
		}
	}
}

func TestBricksAreLoadedOnlyAFewTimesOver(t *testing.T) {
	// The cache holds an eighth of the bricks, and lines cross half the domain.
	j := job{
		source: testfield.Analytic(t, "abc", 65), seeds: trace.Random(20_000), choice: tuning.Choice{BrickCells: 8},
		options: trace.Options{Last: true, Steps: 128, Check: trace.CheckOff},
	}
	if loads := j.run(t).Bricks; loads < 512 || loads > 3*512 {
		t.Errorf("512 bricks took %d loads", loads)
	}
}
