package job_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/dev/testcard"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/writer"
)

var lengths = map[string]int{"t": 3, "member": 2, "x": 9, "y": 8, "z": 7, "component": 3}

// A stored is a variable on the card, with its last index slowest and its first reversed.
type stored struct {
	name, dims string
	of         strided.Type
	// value gives the number at each place in memory.
	value func(i int) float64
	units string
}

func wave(size float64) func(int) float64 {
	return func(i int) float64 { return size * (0.5 + math.Sin(float64(i%504)/70+float64(i/504))) }
}

// withHoles has all kinds of missing values, and some that are too small for float32.
func withHoles(i int) float64 {
	if odd := []float64{math.NaN(), math.Inf(-1), 15 * 0x1p119, 1e-42, 0}; i%97 < len(odd) && i%3 == 0 {
		return odd[i%97]
	}
	return wave(1)(i)
}

func encode(of strided.Type, value float64) []byte {
	word := uint64(int64(value))
	switch single := uint64(math.Float32bits(float32(value))); of {
	case strided.Float64:
		word = math.Float64bits(value)
	case strided.Float32:
		word = single
	case strided.BFloat16:
		word = single >> 16
	case strided.Float16: // roughly, so that some are subnormal or not finite
		word = single>>16&0x8000 | min(max(single&0x7fffffff>>13, 112<<10+5)-112<<10, 0x7c01)
	}
	return binary.LittleEndian.AppendUint64(nil, word)[:of.Size()]
}

// openBoth opens variables once as lent to the GPU, and once as any caller's, which the host reads.
func openBoth(
	t *testing.T, on *testcard.Card, spec job.Spec, variables []stored,
) (fields [2]*job.Field, errs [2]error) {
	var loan card.Loan
	data := reader.Dataset{Name: "arrays"}
	for _, v := range variables {
		dims, layout, size := strings.Fields(v.dims), strided.Array{Type: v.of}, v.of.Size()
		for _, dim := range dims {
			layout.Shape, layout.Strides = append(layout.Shape, lengths[dim]), append(layout.Strides, size)
			size *= lengths[dim]
		}
		var memory []byte
		for i := range size / v.of.Size() {
			memory = append(memory, encode(v.of, v.value(i))...)
		}
		layout.Address = testcard.Put(on, memory) + uint64((layout.Shape[0]-1)*v.of.Size())
		layout.Strides[0] *= -1
		array, err := on.Borrow(layout)
		if err != nil {
			t.Fatal(err)
		}
		loan.Add(v.name, array)
		data.Variables = append(data.Variables, reader.Variable{
			Name: v.name, Dims: dims, Shape: layout.Shape, Type: v.of.OnHost().String(), Read: array.Read,
			Attributes: map[string]reader.Attribute{"units": {Text: v.units}},
		})
	}
	for i, ctx := range []context.Context{loan.In(on.Context()), on.Context()} {
		if fields[i], errs[i] = job.OpenDataset(ctx, spec, data); errs[i] == nil {
			t.Cleanup(func() { _ = fields[i].Close() })
		}
	}
	return fields, errs
}

func traceToArrays(on *testcard.Card, field *job.Field, spec job.Spec) ([]writer.Array, *job.Report, error) {
	var arrays writer.Gatherer
	spec.Seeds, spec.Steps, spec.Attr = []string{"random:200"}, new(10), []string{"velocity"}
	report, err := field.Run(on.Context(), spec, job.IO{
		Lines: func(lines *flow.Lines) error { return arrays.Write(context.Background(), lines) },
	})
	return arrays.Take(), report, err
}

type cardCase struct {
	open, run job.Spec
	variables []stored
}

func cardCases() map[string]cardCase {
	vectors := stored{name: "v", dims: "x y z component", of: strided.Float32, value: withHoles}
	solid := func(i int) float64 { return float64(min(i%29, 1)) }
	metres := func(name string) stored {
		return stored{name, name, strided.Float64, func(i int) float64 { return float64(100 - i*i) }, "km"}
	}
	cases := map[string]cardCase{
		"components of several types, one of them absent": {open: job.Spec{Field: "u,0,w"}, variables: []stored{
			{name: "u", dims: "z y x", of: strided.Float64, value: withHoles},
			{name: "w", dims: "z y x", of: strided.Int16, value: wave(3)},
		}},
		"units and uneven axes": {run: job.Spec{MaxTime: "1d"}, variables: []stored{
			{"v", "component y x z", strided.Float64, withHoles, "cm/s"}, metres("x"), metres("y"), metres("z"),
		}},
		"a mask and a crop": {open: job.Spec{Field: "v", Mask: "m", Crop: "1:7,2:7,1:5"}, variables: []stored{
			vectors, {name: "m", dims: "x y z", of: strided.Uint8, value: solid},
		}},
		"a flat mask": {open: job.Spec{Field: "v", Mask: "m"}, variables: []stored{
			vectors, {name: "m", dims: "y x", of: strided.Float64, value: solid},
		}},
		"slow nodes of a plane": {
			open: job.Spec{Mask: "speed:1.65", Crop: "0:8,0:7,1:1"}, run: job.Spec{Normalize: "nodes"},
			variables: []stored{vectors},
		},
		"a series of one member": {
			open: job.Spec{DT: "0.5", Select: []string{"member=1"}}, run: job.Spec{Pathlines: true},
			variables: []stored{{name: "v", dims: "t member x y z component", of: strided.Float32, value: withHoles}},
		},
	}
	for of := strided.Int8; of <= strided.Float64; of++ {
		v := vectors
		if v.of = of; of < strided.Float16 {
			v.value = wave(math.Ldexp(1, 8*of.Size()-3))
		}
		cases[fmt.Sprint(of)] = cardCase{run: job.Spec{Normalize: "nodes"}, variables: []stored{v}}
	}
	return cases
}

func TestVectorsOnTheCardGiveTheBytesOfTheHost(t *testing.T) {
	for name, c := range cardCases() {
		t.Run(name, func(t *testing.T) {
			on := testcard.Open(t)
			fields, errs := openBoth(t, on, c.open, c.variables)
			if errs != [2]error{} {
				t.Fatal(errs)
			}
			got, report, err := traceToArrays(on, fields[0], c.run)
			want, _, hostErr := traceToArrays(on, fields[1], c.run)
			if err != nil || hostErr != nil {
				t.Fatal(err, hostErr)
			}
			if !reflect.DeepEqual(got, want) || report.Steps < 100 {
				t.Errorf("the lines differ, or have only %d steps", report.Steps)
			}
			if report.Backend != "cuda" || report.Checked != 0 || report.Bytes["loaded"] != 0 {
				t.Errorf("%d seeds were checked on %s, with the bytes %v", report.Checked, report.Backend, report.Bytes)
			}
			c.run.Check = "all"
			if _, report, err = traceToArrays(on, fields[0], c.run); err != nil || report.Checked != 200 {
				t.Errorf("the check that was asked for gave %v and %+v", err, report)
			}
		})
	}
}

func TestProbesAndExponentsLeaveVectorsOnTheCard(t *testing.T) {
	on, v := testcard.Open(t), stored{name: "v", dims: "x y z component", of: strided.Float32, value: wave(1)}
	fields, _ := openBoth(t, on, job.Spec{}, []stored{v})
	for _, spec := range []job.Spec{{Command: "probe"}, {Command: "ftle", MaxTime: "0.1"}} {
		report, err := fields[0].Run(on.Context(), spec, job.IO{})
		if err != nil || report.Backend != "cuda" || report.Bytes["loaded"] != 0 {
			t.Errorf("%s gave %v and %+v", spec.Command, err, report)
		}
	}
}

func TestVectorsOnTheCardAreRefusedAsOnTheHost(t *testing.T) {
	for want, size := range map[string]float64{"too large": 1e39, "too small": 1e-40} {
		on, v := testcard.Open(t), stored{name: "v", dims: "x y z component", of: strided.Float64, value: wave(size)}
		_, errs := openBoth(t, on, job.Spec{}, []stored{v})
		if errs[0] == nil || !strings.Contains(errs[0].Error(), want) {
			t.Errorf("got %v, want %q", errs[0], want)
		}
		v.dims = "t " + v.dims
		fields, _ := openBoth(t, on, job.Spec{DT: "1"}, []stored{v})
		_, _, err := traceToArrays(on, fields[0], job.Spec{Pathlines: true})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a series gave %v, want %q", err, want)
		}
	}
}

func TestSteadyVectorsOnTheCardAreCapturedAtOnce(t *testing.T) {
	gpu := emulated.For(t)
	on, v := testcard.Emulating(t, gpu), stored{name: "v", dims: "x y z component", of: strided.Float32, value: wave(1)}
	fields, errs := openBoth(t, on, job.Spec{}, []stored{v})
	if errs != [2]error{} {
		t.Fatal(errs)
	}
	gpu.Fault = func(operation string) error {
		if operation == "wait" {
			return errors.New("the caller's arrays were read again")
		}
		return nil
	}
	for _, spec := range []job.Spec{{}, {Normalize: "nodes"}, {Backend: "cpu"}, {MaxTime: "1", Check: "all"}} {
		got, _, err := traceToArrays(on, fields[0], spec)
		want, _, _ := traceToArrays(on, fields[1], spec)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("with %+v the lines differ; error: %v", spec, err)
		}
	}
}
