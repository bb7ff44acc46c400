package bench

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

const tinySeeds, tinySteps = 256, 12

// tiny has time for all seeds in every row, so that no count depends on a clock.
func tiny(t *testing.T, sections ...string) Plan {
	t.Helper()
	source, err := flow.Analytic("abc", [3]int{12, 12, 12})
	if err != nil {
		t.Fatal(err)
	}
	return Plan{
		Source: source, Name: "abc", Seeds: tinySeeds, Steps: tinySteps, Triangles: 200,
		Backend: trace.CPU, Threads: 3, Repeats: 2, Budget: time.Hour, Sections: sections,
	}
}

func run(ctx context.Context, t *testing.T, plan Plan) (*Report, string) {
	t.Helper()
	var text strings.Builder
	report, err := Run(ctx, plan, &text)
	if err != nil {
		t.Fatalf("%v\n%s", err, &text)
	}
	for line := range strings.SplitSeq(text.String(), "\n") {
		if utf8.RuneCountInString(line) > pageWidth {
			t.Errorf("too wide: %s", line)
		}
	}
	if _, err := json.Marshal(report); err != nil {
		t.Error(err)
	}
	return report, text.String()
}

func withEmulatedGPU(t *testing.T) context.Context {
	return tuning.With(t.Context(), tuning.Choice{Open: emulated.For(t).Open})
}

func TestPathsAgreeButForTheHardwareFilter(t *testing.T) {
	plan := tiny(t, "paths")
	plan.Backend = trace.Auto
	report, _ := run(withEmulatedGPU(t), t, plan)
	paths := slices.Concat([]string{"go"}, kernels.Paths(), kernelNames[:])
	if len(report.Paths) != 2*len(paths) {
		t.Fatalf("got %d rows, want two for each of %q", len(report.Paths), paths)
	}
	steps := report.Paths[0].Steps
	for i, row := range report.Paths {
		bits, mostError, points := "same", 1e-5, int64(tinySeeds)
		if i%len(paths) == 0 {
			bits = "reference"
		} else if row.Path == "hardware filter" {
			bits, mostError = "differ", 1e-1
		}
		if row.Output == "lines" {
			points += row.Steps
		}
		if row.Path != paths[i%len(paths)] || row.Bits != bits || row.Seeds != tinySeeds || row.Points != points ||
			bits == "same" && (row.Compared != tinySeeds || row.Steps != steps) ||
			row.Error.Median == 0 || row.Error.Median > mostError {
			t.Errorf("row %d: %+v", i, row)
		}
	}
}

func TestWrongBitsFailTheRunAfterItIsReported(t *testing.T) {
	corrupt := tuning.With(t.Context(), tuning.Choice{Corrupt: true})
	report, err := Run(corrupt, tiny(t, "features"), io.Discard)
	if _, ok := errors.AsType[*trace.MismatchError](err); !ok || report == nil || len(report.Features) == 0 {
		t.Errorf("got %v, with the report %v", err, report)
	}
}

func TestEachLineIsComparedWithTheFirstRowThatHadIt(t *testing.T) {
	var b bench
	var known []uint64
	for i, c := range []struct {
		digests   []uint64
		mustAgree bool
		bits      string
		fails     bool
	}{
		{[]uint64{1}, true, "reference", false},
		{[]uint64{9, 9, 9, 9}, false, "differ", false},
		{[]uint64{1, 2, 3}, true, "same", false},
		{[]uint64{1, 2}, true, "same", false},
		{[]uint64{1, 2, 4}, true, "differ", true},
	} {
		var row PathRow
		known = b.judgeBits(&row, known, &fingerprint{digests: c.digests, steps: make([]int32, 4)}, c.mustAgree)
		mismatch, failed := errors.AsType[*trace.MismatchError](b.disagreement)
		if row.Bits != c.bits || failed != c.fails || failed && mismatch.ID != 2 {
			t.Errorf("row %d: got %s, and the error %v", i, row.Bits, b.disagreement)
		}
	}
}

func TestADigestSeesPointsAndEndsOfItsOwnLine(t *testing.T) {
	lines := &flow.Lines{
		Offsets: []int64{0, 1, 4}, Ends: make([][2]flow.End, 2), Points: flow.Floats{F32: make([]float32, 12)},
	}
	for name, change := range map[string]func(){
		"a middle point": func() { lines.Points.F32[7] = math.SmallestNonzeroFloat32 },
		"the stop":       func() { lines.Ends[1][1].Stop = flow.StopBoundary },
	} {
		other, before := digest(lines, 0), digest(lines, 1)
		if change(); digest(lines, 1) == before || digest(lines, 0) != other {
			t.Errorf("%s changes the wrong digests", name)
		}
	}
}

func TestFeaturesKeepTheWork(t *testing.T) {
	plan := tiny(t, "features")
	plan.Backend = trace.Auto
	report, _ := run(withEmulatedGPU(t), t, plan)
	steps := map[string]int64{}
	for _, row := range report.Features {
		if onCPU, seen := steps[row.Feature]; seen != (row.Backend == "cuda") || seen && onCPU != row.Steps {
			t.Errorf("%s takes %d steps on %s, and took %d before", row.Feature, row.Steps, row.Backend, onCPU)
		}
		steps[row.Feature] = row.Steps
	}
	plain, off := steps["plain RK4"], steps["-normalize off"]
	for feature, holds := range map[string]bool{
		"-max-length":    steps["-max-length"] == plain,
		"-min-speed":     steps["-min-speed"] == plain,
		"-stop-closed":   steps["-stop-closed"] == plain,
		"-normalize off": off > plain, "-max-time": steps["-max-time"] == off, "-pathlines": steps["-pathlines"] == off,
		"-periodic":          steps["-periodic"] == tinySeeds*tinySteps,
		"uneven axes":        steps["uneven axes"] != plain && steps["uneven axes"] > plain*3/4,
		"-stop-at":           steps["-stop-at"] < plain && steps["-stop-at"] > plain*3/4,
		"-density":           steps["-density"] == off,
		"-diffusivity":       steps["-diffusivity"] != off && steps["-diffusivity"] > off/2,
		"-interpolate faces": steps["-interpolate faces"] != off && steps["-interpolate faces"] > off/4,
		"-method rk45":       steps["-method rk45"] != plain,
	} {
		if !holds {
			t.Errorf("%s takes %d steps; plain RK4 takes %d, and %d without normalizing",
				feature, steps[feature], plain, off)
		}
	}
}

func TestSweepThreadsAndGrowth(t *testing.T) {
	plan := tiny(t, "sweep", "threads", "growth")
	plan.Backend = trace.Auto
	report, _ := run(withEmulatedGPU(t), t, plan)
	var counts []int
	for _, row := range report.Sweep {
		if counts = append(counts, row.Seeds); row.Auto != "cpu" {
			t.Errorf("auto picks %q for %d seeds", row.Auto, row.Seeds)
		}
	}
	for _, row := range report.Threads {
		counts = append(counts, row.Threads)
	}
	for _, row := range report.Growth {
		counts = append(counts, row.After.Seeds)
		if row.Grown == "steps" && row.Work != growthFactor {
			t.Errorf("the steps grow by a factor of %g", row.Work)
		}
	}
	if want := []int{64, 256, 1, 2, 3, 2560, 256, 2560, 256}; !slices.Equal(counts, want) {
		t.Errorf("got the counts %v, want %v", counts, want)
	}
}

func TestSlowRowsTakeAPrefixAndSaySo(t *testing.T) {
	plan := tiny(t)
	plan.Budget = 1
	report, text := run(t.Context(), t, plan)
	if len(report.Paths) == 0 || len(report.Sweep) == 0 || len(report.Features) == 0 ||
		len(report.Threads)+len(report.Growth) > 0 {
		t.Fatalf("these are not the default sections:\n%s", text)
	}
	if report.Paths[0].Seeds != fewestSeeds || !strings.Contains(text, " 64* ") {
		t.Errorf("got %d seeds:\n%s", report.Paths[0].Seeds, text)
	}
}

func TestEveryKindOfGrid(t *testing.T) {
	for name, grid := range testfield.Grids() {
		t.Run(name, func(t *testing.T) {
			plan := tiny(t, "paths", "features")
			plan.Seeds, plan.Repeats, plan.Normalization = 16, 1, flow.NormalizeSamples
			plan.Source = testfield.Formula{
				Grid: grid, Vector: func(p r3.Vector, _ float64) r3.Vector { return testfield.Helix(p) },
			}
			report, _ := run(t.Context(), t, plan)
			if e := report.Paths[0].Error; e.Lines != plan.Seeds || e.P99 > 1e-3 {
				t.Errorf("got the error %+v", e)
			}
		})
	}
}

func TestWithoutAGPU(t *testing.T) {
	missing := errors.New("the driver is missing")
	ctx := tuning.With(t.Context(), tuning.Choice{Open: func() (cuda.Device, error) { return nil, missing }})
	plan := tiny(t, "sweep")
	plan.Backend = trace.Auto
	if _, text := run(ctx, t, plan); !strings.Contains(text, "no rows: the driver is missing") {
		t.Errorf("got:\n%s", text)
	}
	plan.Backend = trace.CUDA
	if _, err := Run(ctx, plan, io.Discard); !errors.Is(err, missing) {
		t.Errorf("got %v", err)
	}
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(text []byte) (int, error) { return w(text) }

func TestStopsWhenCancelledOrUnread(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, tiny(t), writerFunc(func(text []byte) (int, error) { cancel(); return len(text), nil }))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	closed := writerFunc(func([]byte) (int, error) { return 0, io.ErrClosedPipe })
	if report, err := Run(t.Context(), tiny(t), closed); report != nil || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("unread: got %v, with the report %v", err, report)
	}
}

func TestTheStandardSphereIsClosed(t *testing.T) {
	if got := sphereTriangles(standardTriangles); got != 500_000 {
		t.Errorf("the standard sphere has %d triangles", got)
	}
	mesh := sphereIn(testfield.Grids()["uniform"], 200)
	edges := map[[2]int32]int{}
	for _, corners := range mesh.Triangles {
		for i, from := range corners {
			edges[[2]int32{from, corners[(i+1)%3]}]++
		}
	}
	for edge, count := range edges {
		if count != 1 || edges[[2]int32{edge[1], edge[0]}] != 1 {
			t.Errorf("the edge %v does not join two triangles", edge)
		}
	}
	if len(mesh.Triangles) != sphereTriangles(200) {
		t.Errorf("got %d triangles, and %d are reported", len(mesh.Triangles), sphereTriangles(200))
	}
}

func TestCoresAreCountedWithoutTheirThreads(t *testing.T) {
	var info string
	for _, place := range []string{"0 0", "0 1", "1 0", "0 0", "0 1", "1 0"} {
		info += "model name\t: Chip @ 2GHz\nphysical id\t: " + place[:1] + "\ncore id\t\t: " + place[2:] + "\n\n"
	}
	if name, cores := parseCPUInfo(info); name != "Chip @ 2GHz" || cores != 3 {
		t.Errorf("got %q with %d cores", name, cores)
	}
}

func TestJobsWriteTheirAttributesAndLeaveNoFiles(t *testing.T) {
	ctx, plan, folder := withEmulatedGPU(t), tiny(t, "jobs"), t.TempDir()
	t.Setenv("TMPDIR", folder)
	plan.Backend = trace.Auto
	report, _ := run(ctx, t, plan)
	if len(report.Jobs) != 2*len(jobs) {
		t.Fatalf("there are %d rows for %d jobs on two back ends", len(report.Jobs), len(jobs))
	}
	for i, row := range report.Jobs[:len(jobs)] {
		if other := report.Jobs[len(jobs)+i]; row.Points < int64(row.Seeds) || other.Bytes != row.Bytes {
			t.Errorf("the CPU has %+v, and the GPU %+v", row, other)
		}
	}
	if bare, more := report.Jobs[1], report.Jobs[3]; more.Bytes-bare.Bytes < (4+8+12)*bare.Points {
		t.Errorf("three attributes add only %d bytes to %d points", more.Bytes-bare.Bytes, bare.Points)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

func TestJobsAreNotRepeatedPastTheBudget(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // only the budget ends these repeats in time
	defer cancel()
	plan := tiny(t, "jobs")
	plan.Repeats, plan.Budget = 1<<30, 1
	report, text := run(ctx, t, plan)
	if len(report.Jobs) != len(jobs) || report.Jobs[0].Points == 0 {
		t.Errorf("not every job ran once:\n%s", text)
	}
}
