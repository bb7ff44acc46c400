package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/texture"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// callWithZeros passes the test's context, functions that do nothing, and zero values for the rest.
// A panic fails the test. It reports whether the method has an error to return, and which.
func callWithZeros(t *testing.T, method reflect.Value) (canFail bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("it panics: %v", cause)
		}
	}()
	var args []reflect.Value
	for in := range method.Type().Ins() {
		switch {
		case in == reflect.TypeFor[context.Context]():
			args = append(args, reflect.ValueOf(t.Context()))
		case in.Kind() == reflect.Func:
			args = append(args, reflect.MakeFunc(in, func([]reflect.Value) []reflect.Value {
				return []reflect.Value{reflect.Zero(in.Out(0))}
			}))
		default:
			args = append(args, reflect.Zero(in))
		}
	}
	for _, result := range method.Call(args) {
		if canFail = result.Type() == reflect.TypeFor[error](); canFail {
			err, _ = result.Interface().(error)
		}
	}
	return canFail, err
}

func TestMethodsOfZeroValuesAndNilPointersGiveErrors(t *testing.T) {
	// These take an index, as a slice does, and an empty value has none.
	indexed := []string{
		"flow.Floats.At", "flow.Lines.Count", "flow.Lines.EndAt", "flow.Lines.Point", "flow.Lines.SeedPoint",
		"flow.Lines.StepAt", "flow.Lines.TAt", "flow.Map.Seed",
	}
	succeed := []string{
		"zero reader.Options.Validate", "zero trace.Options.Validate", "zero trace.Backend.MarshalText",
		"zero texture.Texture.Close", "zero writer.File.Close", "zero writer.ScalarFile.Close",
		"zero job.Spec.ReaderOptions", "zero writer.MapFile.Close",
	}
	for _, zero := range []any{
		flow.Axis{}, flow.Box{}, flow.NoFace, flow.Field{}, flow.Floats{}, flow.Grid{}, flow.Header{}, flow.Lines{},
		flow.NormalizeAuto, flow.NotTraced, reader.Options{}, reader.Volume{}, texture.Texture{}, trace.Auto,
		trace.FTLEJob{}, trace.MismatchError{}, trace.Options{}, trace.Seeds{}, trace.Tracer{}, writer.File{},
		writer.ProbeCSV{}, writer.ScalarFile{}, writer.Shard{}, writer.ShardSet{}, job.Fate{}, job.IO{}, job.Option{},
		job.Report{}, job.SeedSource{}, job.Spec{}, job.Tally{}, job.Field{}, writer.Gatherer{},
		flow.Map{}, trace.MapJob{}, writer.MapFile{},
	} {
		of := reflect.TypeOf(zero)
		for method := range reflect.PointerTo(of).Methods() {
			receivers := map[string]reflect.Value{"zero ": reflect.New(of)}
			// Go itself dereferences the pointer for a method that takes a value.
			if _, byValue := of.MethodByName(method.Name); !byValue {
				receivers["nil "] = reflect.Zero(reflect.PointerTo(of))
			}
			name := of.String() + "." + method.Name
			if slices.Contains(indexed, name) {
				continue
			}
			for kind, receiver := range receivers {
				t.Run(kind+name, func(t *testing.T) {
					canFail, err := callWithZeros(t, receiver.Method(method.Index))
					if canFail && (err == nil) != slices.Contains(succeed, kind+name) {
						t.Errorf("its error is %v", err)
					}
				})
			}
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestNilAndZeroSourcesGiveErrors(t *testing.T) {
	ctx, box := t.Context(), flow.Box{Max: [3]int{1, 1, 1}}
	for _, src := range []flow.Source{nil, (*flow.Field)(nil), &flow.Field{}, (*reader.Volume)(nil), &reader.Volume{}} {
		for name, err := range map[string]error{
			"Load":        errorOf(flow.Load(ctx, src, 0)),
			"AtTime":      errorOf(flow.AtTime(src, 0)),
			"Crop":        errorOf(flow.Crop(src, box)),
			"MaskScalar":  errorOf(flow.MaskScalar(src, "mask")),
			"MaskSlow":    flow.MaskSlow(src, 1).ReadVectors(ctx, 0, box, make([]flow.Node, 1)),
			"New":         errorOf(trace.New(src, trace.Config{})),
			"WriteVolume": writer.WriteVolume(ctx, filepath.Join(t.TempDir(), "flow.vti"), src, writer.Options{}),
		} {
			if err == nil {
				t.Errorf("%s accepts an empty %T", name, src)
			}
		}
	}
}

func TestNilAndZeroArgumentsGiveErrors(t *testing.T) {
	ctx, field := t.Context(), testfield.Analytic(t, "abc", 4)
	tracer, err := trace.New(field, trace.Config{Backend: trace.CPU})
	if err != nil {
		t.Fatal(err)
	}
	defer tracer.Close()
	ftle, err := trace.NewFTLEJob(field.Header(), [3]int{}, trace.Options{MaxTime: 1})
	if err != nil {
		t.Fatal(err)
	}
	traced := func(seeds trace.Seeds, meshes ...*flow.Mesh) error {
		return errorOf(tracer.Trace(ctx, seeds, trace.Options{StopAt: meshes}, nil))
	}
	written := func(lines *flow.Lines) error { return writer.NewCSV(ctx, io.Discard, writer.Options{}).Write(lines) }
	for name, err := range map[string]error{
		"a texture of nil":       errorOf(texture.New(ctx, nil, 0)),
		"a texture of zero":      errorOf(texture.New(ctx, &flow.Field{}, 0)),
		"a field on a zero grid": errorOf(flow.NewField(flow.Grid{}, nil)),
		"an FTLE of zero":        errorOf(trace.NewFTLEJob(flow.Header{}, [3]int{}, trace.Options{MaxTime: 1})),
		"adding nil lines":       ftle.Add(nil),
		"adding zero lines":      ftle.Add(&flow.Lines{}),
		"writing nil lines":      written(nil),
		"writing zero lines":     written(&flow.Lines{}),
		"writing a zero schema":  written(&flow.Lines{Schema: &flow.Schema{}}),
		"seeds on a nil mesh":    traced(trace.Surface(nil, 1)),
		"seeds on a zero mesh":   traced(trace.Surface(&flow.Mesh{}, 1)),
		"seeds on a zero grid":   traced(trace.Nodes(flow.Grid{})),
		"stopping at nil":        traced(trace.Random(1), nil),
		"a zero dataset":         errorOf(job.OpenDataset(ctx, job.Spec{}, reader.Dataset{})),
		"lines of no arrays":     errorOf(writer.LinesOf(&flow.Schema{}, nil)),
		"saving nil lines":       job.SaveLines(ctx, job.Spec{Outputs: []string{os.DevNull}}, nil),
		"saving a zero FTLE":     job.SaveFTLE(ctx, job.Spec{Outputs: []string{os.DevNull}}, &trace.FTLE{}),
		"saving a zero map":      job.SaveMap(ctx, job.Spec{Outputs: []string{os.DevNull}}, &flow.Map{}),
		"a map of zero":          errorOf(trace.NewMapJob(flow.Header{}, trace.Random(1), nil, trace.Options{})),
		"committing nil":         writer.Commit[writer.Output](nil),
	} {
		if err == nil {
			t.Errorf("%s is no error", name)
		}
	}
}
