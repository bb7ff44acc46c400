package trace_test

import (
	"crypto/sha256"
	"embed"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

var recordDigests = flag.String("record-digests", "", "write the digests of a real GPU's results to this `file`")

// The test binary is also run outside the source tree, on machines with a GPU.
//
//go:embed testdata
var testdata embed.FS

// results keeps each case's result, by its name.
var results sync.Map

func (c namedJob) once(compute func() result) result {
	kept, ok := results.Load(c.name)
	if !ok {
		kept = compute()
		results.Store(c.name, kept)
	}
	return kept.(result)
}

// wanted returns the case's result in plain Go. Unless all tests are wanted, that of the fastest path stands for it,
// which the digests and the thinned cases tie to the same bits.
func (c namedJob) wanted(t *testing.T) result {
	t.Helper()
	return c.once(func() result {
		if testenv.All() {
			return c.plainly(t)
		}
		return c.run(t)
	})
}

// thinned returns the case with every fifth seed, where it can have a shard.
func (c namedJob) thinned() namedJob {
	if c.name += ", thinned"; c.options.Shard.Count == 0 && !c.options.Density {
		c.options.Shard = trace.Shard{Count: 5}
	}
	return c
}

func TestConformance(t *testing.T) {
	for _, on := range implementations() {
		t.Run(on.name, func(t *testing.T) { conform(t, on) })
	}
}

// conform is the suite that every implementation passes.
func conform(t *testing.T, on implementation) {
	for i, c := range conformanceCases() {
		// What is wanted comes from plain Go, so only a case that chooses its means has more to show there.
		ownMeans := c.choice.BrickCells+c.choice.BatchSeeds > 0 || c.config != trace.Config{}
		if testing.Short() && i%3 != 1 || on.name == plainGo.name && !ownMeans {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			// The comparison must not lean on the check, which has tests of its own.
			c.options.Check = trace.CheckOff
			if testenv.All() || on.card != "" {
				wantSameResult(t, on.name, c.runOn(t, on), c.wanted(t))
				return
			}
			c = c.thinned()
			wantSameResult(t, on.name, c.runOn(t, on), c.once(func() result { return c.plainly(t) }))
		})
	}
}

func TestHardwareFilterStaysClose(t *testing.T) {
	j := conformanceCases()[0].job
	j.options.Steps, j.options.Check = 10, trace.CheckOff
	want := j.plainly(t)
	j.choice.Kernel = tuning.HardwareFilter
	for _, on := range implementations() {
		got := j.runOn(t, on)
		if on.backend == trace.CPU {
			// It has no texture unit, so asking for the filter must change no bit.
			wantSameResult(t, on.name, got, want)
			continue
		}
		var distances []float64
		for i, l := range got.lines {
			distances = append(distances, l.lastPoint().Distance(want.lines[i].lastPoint()))
		}
		slices.Sort(distances)
		switch far := distances[len(distances)*9/10]; {
		case far == 0:
			t.Errorf("%s: nine tenths of the ends have not moved, so the filter was not used", on.name)
		case !(far < 0.01):
			t.Errorf("%s: a tenth of the ends are off by %g cells or more", on.name, far)
		}
	}
}

func TestCasesCoverEveryFeatureAndStop(t *testing.T) {
	// The filter's bits differ, so it has a test of its own. BothWays follows from the direction.
	covered, stops := step.Filtered|step.BothWays, map[flow.Stop]int64{}
	for _, c := range conformanceCases() {
		ctx, tracer, err := c.open(t.Context(), plainGo)
		if err != nil {
			t.Fatal(err)
		}
		features, err := tracer.Features(ctx, c.seeds, c.options, c.probe)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if covered |= features; c.choice.BrickCells > 0 {
			covered |= step.Paged
		}
		if testing.Short() {
			continue
		}
		want := c.wanted(t)
		if !c.probe && want.Steps < 5*want.Seeds {
			t.Errorf("%s: its %d seeds take only %d steps", c.name, want.Seeds, want.Steps)
		}
		for stop, count := range want.Stops {
			stops[stop] += count
		}
	}
	if covered != step.AllFeatures {
		t.Errorf("no case has the features %b", step.AllFeatures&^covered)
	}
	for _, stop := range flow.Stops()[1:] {
		if stops[stop] < 100 && !testing.Short() {
			t.Errorf("only %d lines stop as %v", stops[stop], stop)
		}
	}
}

func digestLine(name string, r result) string {
	hash := sha256.New()
	for _, l := range r.lines {
		hash.Write(l.bits())
	}
	_ = binary.Write(hash, binary.LittleEndian, r.densities()) // a hash takes all
	return fmt.Sprintf("%x %s", hash.Sum(nil), name)
}

func TestDigestsRecordedOnAGPU(t *testing.T) {
	if *recordDigests != "" {
		record(t, *recordDigests)
		return
	}
	text, err := testdata.ReadFile("testdata/gpu-digests.txt")
	if err != nil {
		t.Fatalf("%v; restore it, or run this test on a GPU with -record-digests testdata/gpu-digests.txt", err)
	}
	recorded := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n")[1:]
	cases := conformanceCases()
	if len(recorded) != len(cases) {
		t.Fatalf("there are %d digests for %d cases; record them again on a GPU, with -record-digests",
			len(recorded), len(cases))
	}
	for i, c := range cases {
		if testing.Short() && i%3 != 1 {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			if got := digestLine(c.name, c.wanted(t)); got != recorded[i] {
				t.Errorf("the CPU gives\n%s, and the GPU gave\n%s", got, recorded[i])
			}
		})
	}
}

func record(t *testing.T, path string) {
	i := slices.IndexFunc(implementations(), func(on implementation) bool { return on.card != "" })
	if i < 0 {
		_, err := trace.GPUs()
		t.Fatalf("digests are recorded only on a real GPU: %v", err)
	}
	gpu := implementations()[i]
	text := fmt.Sprintf("# SHA-256 of the results of conformanceCases, recorded with -record-digests on: %s\n",
		gpu.card)
	for _, c := range conformanceCases() {
		c.options.Check = trace.CheckOff
		got := c.runOn(t, gpu)
		wantSameResult(t, c.name, got, c.wanted(t))
		text += digestLine(c.name, got) + "\n"
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
