package job_test

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

const tornado = "../testdata/tornado.raw"

// specOf reads a command line in which every flag has a value. The volume is the tornado, unless one is named.
func specOf(t *testing.T, line string) job.Spec {
	t.Helper()
	var spec job.Spec
	for words := strings.Fields(line); len(words) > 0; words = words[1:] {
		if name, isFlag := strings.CutPrefix(words[0], "-"); isFlag {
			words = words[1:]
			check(t, spec.Set(name, words[0]))
		} else if slices.Contains(commands, name) {
			spec.Command = name
		} else {
			spec.Inputs = append(spec.Inputs, name)
		}
	}
	if spec.Inputs == nil {
		spec.Inputs = []string{tornado}
	}
	return spec
}

// csvOf runs a job, and returns its standard output.
func csvOf(t *testing.T, line string) (string, *job.Report) {
	t.Helper()
	var out strings.Builder
	report, err := job.Run(t.Context(), specOf(t, line), job.IO{Stdout: &out})
	check(t, err)
	return out.String(), report
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func writeABC(t *testing.T, name string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	abc, err := flow.Analytic("abc", [3]int{16, 16, 16})
	check(t, err)
	check(t, writer.WriteVolume(t.Context(), path, abc, writer.Options{}))
	return path
}

func TestALiteralMeetsTheRulesOfAFlag(t *testing.T) {
	for want, spec := range map[string]job.Spec{
		"no command":               {Command: "draw"},
		"-every -3":                {Every: -3},
		"-steps -1":                {Steps: new(-1)},
		"-tol NaN":                 {Tol: math.NaN()},
		"-threads 5000":            {Threads: 5000},
		"choose rk4 or rk45":       {Method: "euler"},
		"-seeds needs a value":     {Seeds: []string{""}},
		"not of probe":             {Command: "probe", Last: true},
		"only one -o":              {Command: "probe", Outputs: []string{"a.csv", "b.csv"}},
		"at least one step":        {Command: "ftle", MaxTime: "1", Steps: new(0)},
		"needs a standard input":   {Seeds: []string{"-"}},
		"needs a standard output":  {Stats: "-"},
		"end the name in":          {Outputs: []string{"a.xyz"}},
		"there is nothing to wrap": {Wrap: true},
	} {
		spec.Inputs = []string{tornado}
		report, err := job.Run(t.Context(), spec, job.IO{})
		if report != nil || !errors.Is(err, job.ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := job.Run(t.Context(), specOf(t, "absent.raw"), job.IO{}); err == nil || errors.Is(err, job.ErrUsage) {
		t.Errorf("a missing file gave %v", err)
	}
}

// A job spells out the defaults that package trace has for its zero Options.
func TestTheDefaultsAreThoseOfTheTracer(t *testing.T) {
	path := writeABC(t, "v.vti")
	volume, err := reader.Open(t.Context(), reader.Options{}, path)
	check(t, err)
	defer volume.Close()
	tracer, err := trace.New(volume, trace.Config{})
	check(t, err)
	defer tracer.Close()
	periodic := [3]trace.Period{trace.Periodic, trace.Periodic, trace.Periodic}
	for flags, options := range map[string]trace.Options{
		"":                {},
		"-method rk45":    {Method: trace.RK45},
		"-max-length 1e9": {MaxLength: 1e9},
	} {
		var want strings.Builder
		file := writer.NewCSV(t.Context(), &want, writer.Options{})
		options.Last, options.Periodic = true, periodic
		_, err := tracer.Trace(t.Context(), trace.Random(1), options, file.Write)
		check(t, errors.Join(err, file.Commit()))
		got, _ := csvOf(t, path+" -seeds random:1 -last true -periodic x,y,z "+flags)
		if got != want.String() || !strings.HasSuffix(got, ",steps\n") {
			t.Errorf("%q: got %s, want %s", flags, got, &want)
		}
	}
}

func TestFilesAndAFunctionGetTheSameLines(t *testing.T) {
	folder := t.TempDir()
	spec := specOf(t, "-seeds random:9 -attr length -size 200 -shard 0/1")
	spec.Outputs = []string{folder + "/a.csv", folder + "/a{shard}.png"}
	var got strings.Builder
	file := writer.NewCSV(t.Context(), &got, writer.Options{})
	_, err := job.Run(t.Context(), spec, job.IO{Lines: file.Write})
	check(t, errors.Join(err, file.Commit()))
	if got.String() != readFile(t, folder+"/a.csv") || strings.Contains(got.String(), "speed") {
		t.Errorf("the function got %.100s", &got)
	}
	if !strings.HasSuffix(spec.Outputs[1], "{shard}.png") {
		t.Errorf("the caller's Spec was changed to %q", spec.Outputs)
	}
}

func TestAnErrorFromAFunctionKeepsNoFile(t *testing.T) {
	// A closed pipe would be a quiet end for an output of the job's own.
	to := job.IO{
		Lines:   func(*flow.Lines) error { return syscall.EPIPE },
		Samples: func([]trace.Sample) error { return syscall.EPIPE },
		FTLE:    func(*trace.FTLE) error { return syscall.EPIPE },
	}
	folder := t.TempDir()
	for _, line := range []string{"-steps 3", "probe", "ftle -max-time 1 -grid 3"} {
		_, err := job.Run(t.Context(), specOf(t, line+" -o "+folder+"/a.csv"), to)
		if left, _ := os.ReadDir(folder); !errors.Is(err, syscall.EPIPE) || len(left) > 0 {
			t.Errorf("%s: got %v, and the files %v", line, err, left)
		}
	}
}

type sated struct{}

func (sated) Write([]byte) (int, error) { return 0, io.EOF }

func TestTheJobGoesOnWhenStdoutHasHadEnough(t *testing.T) {
	for _, line := range []string{"-steps 3", "probe", "ftle -max-time 1 -grid 10"} {
		report, err := job.Run(t.Context(), specOf(t, line), job.IO{Stdout: sated{}})
		if err != nil || report.Seeds != 1000 {
			t.Errorf("%s: got %+v, %v", line, report, err)
		}
	}
}

func TestEarlyWarningsAreToldAndAllAreReported(t *testing.T) {
	t.Setenv("PMI_RANK", "0")
	t.Setenv("PMI_SIZE", "2")
	var told []string
	to := job.IO{Stdin: strings.NewReader("-5 0 0\n"), Warn: func(warning string) { told = append(told, warning) }}
	report, err := job.Run(t.Context(), specOf(t, "-seeds - -shard auto -o "+t.TempDir()+"/a.npz"), to)
	check(t, err)
	if w := report.Warnings; len(w) != 2 || !slices.Equal(told, w[:1]) || !strings.Contains(w[1], "lie outside") {
		t.Errorf("told %q, and reported %q", told, w)
	}
}

func TestACancelledJobEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	spec := specOf(t, "-seeds random:1e9 -steps 2e9 -periodic x,y,z -last true")
	if _, err := job.Run(ctx, spec, job.IO{Progress: func(float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	cancel()
}

func TestAFunctionThatWouldGetNothingIsRefused(t *testing.T) {
	lines, exponents := func(*flow.Lines) error { return nil }, func(*trace.FTLE) error { return nil }
	for line, to := range map[string]job.IO{
		"-seeds random:2": {FTLE: exponents}, "probe -seeds random:2": {Lines: lines},
		"ftle -max-time 1 -grid 2": {Lines: lines}, "merge testdata/ftle0.npz testdata/ftle1.npz": {Lines: lines},
		"merge testdata/lines0.npz testdata/lines1.npz":                {FTLE: exponents},
		"ftle -max-time 1 -shard 0/99 -o " + t.TempDir() + "/part.npz": {FTLE: exponents},
	} {
		if _, err := job.Run(t.Context(), specOf(t, line), to); !errors.Is(err, job.ErrUsage) ||
			!strings.Contains(err.Error(), "go to IO.") {
			t.Errorf("%s: got %v", line, err)
		}
		to.Lines, to.FTLE, to.Samples = lines, exponents, func([]trace.Sample) error { return nil }
		if _, err := job.Run(t.Context(), specOf(t, line), to); err != nil {
			t.Errorf("%s, with all three: %v", line, err)
		}
	}
}

func TestSetTakesAKeyAndNoNilSpec(t *testing.T) {
	var spec job.Spec
	if err := spec.Set("max_time", "2"); err != nil || spec.MaxTime != "2" {
		t.Errorf("got %q, %v", spec.MaxTime, err)
	}
	var none *job.Spec
	if none.Set("steps", "1") == nil || none.UnmarshalJSON([]byte("{}")) == nil {
		t.Error("a nil Spec was set")
	}
}

func TestACropMayLeaveOutItsEnds(t *testing.T) {
	want, _ := csvOf(t, "-seeds grid:3,3,1 -last true -crop 0:27,5:27,0:0")
	if got, _ := csvOf(t, "-seeds grid:3,3,1 -last true -crop :,5:,:0"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, crop := range []string{":,:,28:", "1,:,::"} {
		if _, err := job.Run(t.Context(), specOf(t, "-crop "+crop), job.IO{}); err == nil {
			t.Errorf("-crop %s is taken", crop)
		}
	}
}

func TestAnFTLEAmongLevelsSaysThatItHasTheirShear(t *testing.T) {
	for crop, want := range map[string]bool{":,:,:": true, ":,:,3:3": false} {
		_, report := csvOf(t, "ftle -grid 3,3,1 -max-time 1 -crop "+crop+lonLat)
		if strings.Contains(report.Text, "vertical shear") != want {
			t.Errorf("with -crop %s the summary is\n%s", crop, report.Text)
		}
	}
}
