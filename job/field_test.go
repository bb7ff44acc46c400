package job_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/writer"
)

func openTornado(t *testing.T) *job.Field {
	t.Helper()
	field, err := job.Open(t.Context(), job.Spec{Inputs: []string{tornado}})
	check(t, err)
	t.Cleanup(func() { _ = field.Close() })
	return field
}

func TestAFieldGivesWhatRunDoesAndLoadsOnceForEachWay(t *testing.T) {
	field := openTornado(t)
	for _, c := range []struct {
		line  string
		loads bool
	}{
		{"-seeds random:20", true}, {"-seeds random:9 -direction both", false},
		{"probe -seeds random:20", true}, {"-seeds random:20 -max-time 3", false}, {"-seeds random:20", false},
		{"ftle -max-time 2 -grid 4,4,4", false}, {"-seeds random:20 -threads 1", true},
	} {
		want, _ := csvOf(t, c.line)
		spec, got := specOf(t, c.line), new(strings.Builder)
		spec.Inputs = nil
		report, err := field.Run(t.Context(), spec, job.IO{Stdout: got})
		check(t, err)
		if loaded := report.Bytes["loaded"]; got.String() != want || (loaded > 0) != c.loads {
			t.Errorf("%s: the same output is %v, and %d bytes were loaded", c.line, got.String() == want, loaded)
		}
	}
}

func TestOptionsBelongToTheFieldOrToItsJobs(t *testing.T) {
	_, atOpen := job.Open(t.Context(), job.Spec{Inputs: []string{tornado}, Step: "1"})
	_, inJob := openTornado(t).Run(t.Context(), job.Spec{Spacing: "2"}, job.IO{})
	_, withInputs := openTornado(t).Run(t.Context(), job.Spec{Inputs: []string{tornado}}, job.IO{})
	for want, err := range map[string]error{"-step": atOpen, "-spacing": inJob, "inputs": withInputs} {
		if !errors.Is(err, job.ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad usage of %s", err, want)
		}
	}
}

func TestCloseEndsAFieldsJobs(t *testing.T) {
	field, closed := openTornado(t), make(chan error, 1)
	first := true
	_, err := field.Run(t.Context(), job.Spec{Seeds: []string{"random:1e9"}}, job.IO{Lines: func(*flow.Lines) error {
		if first {
			first = false
			go func() { closed <- field.Close() }()
		}
		return nil
	}})
	check(t, <-closed)
	_, later := field.Run(t.Context(), job.Spec{}, job.IO{})
	if err == nil || later == nil || !strings.Contains(err.Error(), "closed") {
		t.Errorf("got %v, and later %v; want the field to be closed", err, later)
	}
}

// constant is a variable over y and x that has one value everywhere, whatever that is when it is read.
func constant(name string, value *float32, chunk []int) reader.Variable {
	return reader.Variable{
		Name: name, Dims: []string{"y", "x"}, Shape: []int{3, 4}, Type: "<f4", Chunk: chunk,
		Attributes: map[string]reader.Attribute{"scale_factor": {Numbers: []float64{2}}},
		Read: func(_ context.Context, _, _ []int, dst []byte) error {
			for i := range len(dst) / 4 {
				hostmem.View[float32](dst)[i] = *value
			}
			return nil
		},
	}
}

func TestOnlyArraysWithoutChunksAreCopiedAtOnce(t *testing.T) {
	for want, chunk := range map[string][]int{"0,1,2,0,2,2,0": nil, "0,1,2,0,10,10,0": {2, 2}} {
		value := float32(1)
		data := reader.Dataset{Name: "constants"}
		data.Variables = []reader.Variable{constant("u", &value, chunk), constant("v", &value, chunk)}
		field, err := job.OpenDataset(t.Context(), job.Spec{}, data)
		check(t, err)
		value = 5
		var got strings.Builder
		to := job.IO{Stdout: &got, Seeds: &flow.SeedList{Points: []r3.Vector{{X: 1, Y: 2}}}}
		_, err = field.Run(t.Context(), job.Spec{Command: "probe", Seeds: []string{"-"}}, to)
		if check(t, errors.Join(err, field.Close())); strings.Fields(got.String())[1] != want {
			t.Errorf("with the chunks %v: got %q, want %s", chunk, &got, want)
		}
	}
}

func TestGatheredArraysSaveTheBytesOfTheJob(t *testing.T) {
	want, got := filepath.Join(t.TempDir(), "want.npz"), filepath.Join(t.TempDir(), "got.npz")
	var arrays writer.Gatherer
	var schema *flow.Schema
	batches := 0
	spec := specOf(t, "-seeds random:3000 -memory 8MB -direction both -attr velocity,face -o "+want)
	_, err := job.Run(t.Context(), spec, job.IO{Lines: func(lines *flow.Lines) error {
		schema, batches = lines.Schema, batches+1
		return arrays.Write(t.Context(), lines)
	}})
	check(t, err)
	lines, err := writer.LinesOf(schema, arrays.Take())
	check(t, err)
	check(t, job.SaveLines(t.Context(), job.Spec{Outputs: []string{got}}, lines))
	if batches < 2 || readFile(t, got) != readFile(t, want) {
		t.Errorf("the files differ, or %d batches are too few to tell", batches)
	}
}

func TestSeedsInMemoryAreNeverLeftOut(t *testing.T) {
	_, err := job.Run(t.Context(), specOf(t, ""), job.IO{Seeds: &flow.SeedList{Points: []r3.Vector{{}}}})
	if !errors.Is(err, job.ErrUsage) {
		t.Errorf("got %v, want bad usage", err)
	}
}

func TestAPanicInReadingReachesTheCaller(t *testing.T) {
	data := reader.Dataset{Name: "nil", Variables: []reader.Variable{constant("u", nil, nil), constant("v", nil, nil)}}
	defer func() {
		if recover() == nil {
			t.Error("there was no panic")
		}
	}()
	_, _ = job.OpenDataset(t.Context(), job.Spec{}, data)
}
