package trace_test

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

var standard = flag.Bool("standard", false, "measure errors on the workloads that the docs name")

func publicVolume(t testing.TB, names ...string) *reader.Volume {
	t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, testenv.Data(t, name))
	}
	volume, err := reader.Open(t.Context(), reader.Options{}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { volume.Close() })
	return volume
}

// script runs a Python script of testdata, and returns the numbers on each line of its output.
func script(t *testing.T, name string, args ...string) (rows [][]float64) {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts Python")
	}
	text, err := testdata.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for output := range bytes.Lines(testenv.Python(t, append([]string{"-c", string(text)}, args...)...)) {
		var row []float64
		for word := range strings.FieldsSeq(string(output)) {
			number, err := strconv.ParseFloat(word, 64)
			if err != nil {
				t.Fatal(err)
			}
			row = append(row, number)
		}
		rows = append(rows, row)
	}
	return rows
}

// quantiles returns the median, the 99th percentile and the greatest.
func quantiles(values []float64) (median, high, worst float64) {
	slices.Sort(values)
	return values[len(values)/2], values[len(values)*99/100], values[len(values)-1]
}

func TestRoundingErrorAgainstFloat64(t *testing.T) {
	nodes, count := 64, int64(1000)
	if *standard {
		nodes, count = 256, 20_000
	}
	for _, mode := range []flow.Normalization{flow.NormalizeOff, flow.NormalizeSamples, flow.NormalizeNodes} {
		field := testfield.Analytic(t, "abc", nodes)
		if mode == flow.NormalizeNodes {
			field.Normalize()
		}
		grid := field.Header().Grid
		domain := flow.UniformGrid([3]int{2, 2, 2}, xyz(0, 0, 0), grid.Position(nodes-1, nodes-1, nodes-1))
		seeds := pointsOf(t, domain, trace.Random(count), trace.Options{})
		options := trace.Options{Normalization: mode, Last: true, Wide: true}
		got := job{source: field, seeds: trace.Points(seeds...), options: options}.run(t)
		reference := kernels.Reference{Normalization: mode, Step: got.Schema.Step, Steps: 1000}
		want, err := reference.Trace(t.Context(), field, seeds)
		if err != nil {
			t.Fatal(err)
		}
		var distances []float64
		for i, l := range got.lines {
			distances = append(distances, l.lastPoint().Distance(want[i].Point)/grid.Axes[0].Spacing)
		}
		median, high, worst := quantiles(distances)
		t.Logf("%v, %d steps a line: median %.2g cells, 99%% %.2g, worst %.2g",
			mode, got.Steps/count, median, high, worst)
		if !(median < 2e-5 && high < 1e-4) {
			t.Errorf("%v: the ends are too far from the reference's", mode)
		}
	}
}

func TestSamplesAgreeWithVTK(t *testing.T) {
	for _, c := range []struct {
		name               string
		seeds              int64
		minSpeed, fraction float64
	}{
		{"vtk-xml/tornado_1.vti", 1000, 0, 1},
		{"vtk-legacy/carotid.vtk", 100_000, 0.5, 1},
		// Outside the vessels the carotid is noise, in which a few lines amplify any rounding.
		{"vtk-legacy/carotid.vtk", 3000, 0, 0.95},
	} {
		name, source := c.name, publicVolume(t, c.name)
		options := trace.Options{Steps: 100, Wide: true, MinSpeed: c.minSpeed}
		got := job{source: source, seeds: trace.Random(c.seeds), options: options}.run(t)
		lines := slices.DeleteFunc(got.lines, func(l line) bool { return l.end().Stop != flow.StopSteps })
		args := []string{testenv.Data(t, name), fmt.Sprint(got.Schema.Step), "100"}
		for _, l := range lines {
			args = append(args, fmt.Sprintf("%v,%v,%v", l.Points[0].X, l.Points[0].Y, l.Points[0].Z))
		}
		var distances []float64
		for i, row := range script(t, "vtk_lines.py", args...) {
			if row[0] != 101 {
				t.Errorf("%s: VTK has %g points from %v", name, row[0], lines[i].Points[0])
				continue
			}
			var worst float64
			for p, point := range lines[i].Points {
				worst = max(worst, point.Distance(vectorAt(row[1:], p))/(4*got.Schema.Step))
			}
			distances = append(distances, worst)
		}
		median, high, worst := quantiles(distances)
		within, _ := slices.BinarySearch(distances, 1e-3)
		t.Logf("%s, faster than %g: %d of %d lines within 1e-3 cell; median %.2g, 99%% %.2g, worst %.2g",
			name, c.minSpeed, within, len(distances), median, high, worst)
		if len(distances) < 100 || float64(within) < c.fraction*float64(len(distances)) {
			t.Errorf("%s: the lines are too few, or too far from VTK's", name)
		}
	}
}

func TestTheDoubleGyresFTLEAgreesWithSciPy(t *testing.T) {
	source, _ := flow.Analytic("double-gyre", [3]int{129, 129, 1})
	tracer, _ := trace.New(source, trace.Config{})
	defer tracer.Close()
	for direction, span := range map[flow.Direction]string{flow.Forward: "10", flow.Backward: "-10"} {
		want := script(t, "gyre_ftle.py", "81", "41", "10", span)
		got, _, err := tracer.FTLE(t.Context(), [3]int{81, 41, 1}, trace.Options{
			Pathlines: true, Time: new(10.0), MaxTime: 10, Direction: direction, Step: stepOf(0.05),
		})
		if err != nil {
			t.Fatal(err)
		}
		var differences []float64
		for i, value := range got.Values {
			differences = append(differences, math.Abs(float64(value)-want[i][0]))
		}
		median, high, worst := quantiles(differences)
		t.Logf("over %s: median %.2g, 99%% %.2g, worst %.2g, of exponents up to %.2g",
			span, median, high, worst, slices.Max(got.Values))
		if got.Missing > 0 || !(median < 1e-3 && high < 0.01) {
			t.Errorf("over %s: %d exponents are missing, or they are too far from SciPy's", span, got.Missing)
		}
	}
}

func TestQOfTheChargesAgreesWithSciPy(t *testing.T) {
	count := int64(100)
	if *standard {
		count = 3000
	}
	source, _ := flow.Analytic("charges", [3]int{129, 129, 65})
	bottom := trace.Random(count).Within(xyz(-2.25, -2.25, 0), xyz(2.25, 2.25, 0))
	j := job{source: testfield.Load(t, source), seeds: bottom}
	var args []string
	for _, seed := range j.mapOf(t, "length").Seeds {
		args = append(args, fmt.Sprintf("%v,%v", seed.X, seed.Y))
	}
	want := script(t, "charges_q.py", args...)
	for _, cells := range []float64{0, 0.05} {
		j.options.Step = trace.Step{Size: cells, Cells: true}
		var all, squashed []float64
		for i, q := range j.mapOf(t, "q").Values[0].Numbers {
			if all = append(all, math.Abs(q/want[i][0]-1)); want[i][0] > 100 {
				squashed = append(squashed, all[i])
			}
		}
		median, high, worst := quantiles(all)
		ofSquashed, _, _ := quantiles(append(squashed, 0, math.Inf(1))) // which leave a median as it is
		t.Logf("step %g cell (0 is the default): median %.2g, 99%% %.2g, worst %.2g; median %.2g of %d over 100",
			cells, median, high, worst, ofSquashed, len(squashed))
		if cells == 0 && (slices.ContainsFunc(all, math.IsNaN) || !(median < 0.005 && high < 0.5)) {
			t.Error("Q is too far from SciPy's")
		}
	}
}
