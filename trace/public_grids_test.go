package trace_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/trace"
)

var corona = []string{"psi/br.h5", "psi/bt.h5", "psi/bp.h5"}

func TestCurvilinearLinesAgreeWithVTK(t *testing.T) {
	for _, name := range []string{"vtk-legacy/curvGrid_bluntFin.vtk", "vtk-xml/multicomb_0.vts"} {
		source := publicVolume(t, name)
		grid := source.Header().Grid
		// A seed in each of some cells gives thin cells their due.
		cells, seeds := curvilinear.Grid{Dims: grid.Dims(), Points: grid.Points}, []r3.Vector{}
		for i := 0.0; i < 150; i++ {
			var index [3]float64
			for a, root := range []float64{math.Sqrt2, math.Phi, math.E} {
				index[a] = math.Mod((i+1)*root, 1) * float64(cells.Cells()[a])
			}
			seeds = append(seeds, grid.World(index))
		}
		options := trace.Options{MaxLength: 2, Last: true, Wide: true}
		lines := job{source: source, seeds: trace.Points(seeds...), options: options}.run(t).lines
		args, locator := []string{testenv.Data(t, name), "2"}, curvilinear.NewLocator(cells)
		for _, seed := range seeds {
			args = append(args, fmt.Sprintf("%v,%v,%v", seed.X, seed.Y, seed.Z))
		}
		var distances []float64
		for i, row := range script(t, "vtk_ends.py", args...) {
			got, _ := locator.Locate(lines[i].lastPoint())
			if want, _ := locator.Locate(vectorAt(row[1:], 0)); row[0] > 1.999 && lines[i].end().Stop == flow.StopLength {
				distances = append(distances, exact.Vector(got).Distance(exact.Vector(want)))
			}
		}
		median, high, worst := quantiles(distances)
		t.Logf("%s, %d lines: median %.2g cell, 99%% %.2g, worst %.2g", name, len(distances), median, high, worst)
		if len(distances) < 40 || !(median < 2e-3 && worst < 0.2) {
			t.Errorf("%s: the lines are too few, or too far from VTK's", name)
		}
	}
}

func TestCoronalLinesAgreeWithMapFL(t *testing.T) {
	var cases []struct {
		Name        string
		Seeds, Ends [][3]float64
	}
	text, err := os.ReadFile(testenv.Data(t, "lines.json"))
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	source := testfield.Load(t, publicVolume(t, corona...))
	for method, options := range map[string]trace.Options{"rk4": {}, "rk45": {Method: trace.RK45}} {
		var distances []float64
		for _, c := range cases {
			if !strings.HasPrefix(c.Name, "psi/") {
				continue
			}
			if options.Direction, options.Last = flow.Forward, true; strings.HasSuffix(c.Name, "backward") {
				options.Direction = flow.Backward
			}
			var seeds []r3.Vector
			for _, seed := range c.Seeds {
				seeds = append(seeds, exact.Vector(seed))
			}
			for i, l := range (job{source: source, seeds: trace.Points(seeds...), options: options}).run(t).lines {
				if want := flow.Spherical.ToCartesian(exact.Vector(c.Ends[i])); c.Ends[i] != c.Seeds[i] || l.T[0] != 0 {
					distances = append(distances, flow.Spherical.ToCartesian(l.lastPoint()).Distance(want))
				}
			}
		}
		median, _, worst := quantiles(distances)
		t.Logf("%s, %d lines: median %.2g solar radii, worst %.2g", method, len(distances), median, worst)
		if len(distances) < 20 || !(median < 2e-5 && worst < 1e-3) {
			t.Errorf("%s: the lines are too few, or too far from MapFL's", method)
		}
	}
}

// BenchmarkCorona traces both ways from the Sun's surface, on one thread.
func BenchmarkCorona(b *testing.B) {
	j := job{
		source: testfield.Load(b, publicVolume(b, corona...)), config: trace.Config{Threads: 1},
		seeds:   trace.Random(20_000).Within(xyz(1, 0, 0), xyz(1, math.Pi, 2*math.Pi)),
		options: trace.Options{Direction: flow.Both, Last: true},
	}
	benchmarkCalls(b, j)
}

// BenchmarkLocate takes no step from a million seeds, on one thread, in the cells of the blunt fin.
func BenchmarkLocate(b *testing.B) {
	source := testfield.Load(b, publicVolume(b, "vtk-legacy/curvGrid_bluntFin.vtk"))
	grid := source.Header().Grid
	cells, seeds := flow.UniformGrid(grid.Dims(), xyz(0, 0, 0), xyz(1, 1, 1)), []r3.Vector{}
	for _, index := range pointsOf(b, cells, trace.Random(1e6), trace.Options{}) {
		seeds = append(seeds, grid.World(exact.Array(index)))
	}
	benchmarkCalls(b, job{source: source, config: trace.Config{Threads: 1}, seeds: trace.Points(seeds...), probe: true})
}

func benchmarkCalls(b *testing.B, j job) {
	b.Helper()
	ctx, tracer, err := j.open(b.Context(), fastestCPU)
	if err != nil {
		b.Fatal(err)
	}
	defer tracer.Close()
	var summary *trace.Summary
	for b.Loop() {
		if j.probe {
			summary, err = tracer.Probe(ctx, j.seeds, j.options, func([]trace.Sample) error { return nil })
		} else {
			summary, err = tracer.Trace(ctx, j.seeds, j.options, nil)
		}
		if err != nil || summary.Stops[flow.StopOutside] > 0 {
			b.Fatal(err, summary.Stops)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N)/float64(summary.Seeds), "µs/seed")
	b.ReportMetric(float64(summary.Steps)/float64(summary.Seeds), "steps/seed")
}

func TestLinesAtRestOnAWallTakeFewSteps(t *testing.T) {
	source := publicVolume(t, "plot3d/combxyz.bin", "plot3d/combq.bin")
	options := trace.Options{MaxTime: 0.0005, Last: true, Steps: 400}
	if r := (job{source: source, seeds: trace.Nodes(source.Header().Grid), options: options}).run(t); r.Stops[flow.StopSteps] > 0 {
		t.Errorf("the lines end as %v", r.Stops)
	}
}
