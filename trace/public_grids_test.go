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
			want, _ := locator.Locate(vectorAt(row[1:], 0))
			if row[0] > 1.999 && lines[i].end().Stop == flow.StopLength {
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

func TestLinesAtRestOnAWallTakeFewSteps(t *testing.T) {
	source := publicVolume(t, "plot3d/combxyz.bin", "plot3d/combq.bin")
	options := trace.Options{MaxTime: 0.0005, Last: true, Steps: 400}
	r := job{source: source, seeds: trace.Nodes(source.Header().Grid), options: options}.run(t)
	if r.Stops[flow.StopSteps] > 0 {
		t.Errorf("the lines end as %v", r.Stops)
	}
}

// BenchmarkCorona traces both ways from the Sun's surface, on one thread.
func BenchmarkCorona(b *testing.B) {
	tracer, err := trace.New(publicVolume(b, corona...), trace.Config{Backend: trace.CPU, Threads: 1})
	if err != nil {
		b.Fatal(err)
	}
	defer tracer.Close()
	const count = 20_000
	seeds := trace.Random(count).Within(xyz(1, 0, 0), xyz(1, math.Pi, 2*math.Pi))
	call := func() *trace.Summary {
		summary, err := tracer.Trace(b.Context(), seeds, trace.Options{Direction: flow.Both, Last: true}, nil)
		if err != nil {
			b.Fatal(err)
		}
		return summary
	}
	steps := call().Steps // and the field is loaded
	for b.Loop() {
		call()
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N)/count, "µs/line")
	b.ReportMetric(float64(steps)/count, "steps/line")
}

// BenchmarkLocate indexes the blunt fin, and finds a million points in it on one thread: as many in each cell.
func BenchmarkLocate(b *testing.B) {
	grid := publicVolume(b, "vtk-legacy/curvGrid_bluntFin.vtk").Header().Grid
	indices := flow.UniformGrid(grid.Dims(), xyz(0, 0, 0), xyz(1, 1, 1))
	points := pointsOf(b, indices, trace.Random(1e6), trace.Options{})
	for i, index := range points {
		points[i] = grid.World(exact.Array(index))
	}
	for b.Loop() {
		locator := curvilinear.NewLocator(curvilinear.Grid{Dims: grid.Dims(), Points: grid.Points})
		for _, point := range points {
			if _, inside := locator.Locate(point); !inside {
				b.Fatalf("%v is not found", point)
			}
		}
	}
}
