package simd_test

import (
	"context"
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

// A workload is the ABC flow, normalized at the nodes, with some feature.
type workload struct {
	name    string
	options trace.Options
	// regrid moves the nodes to another grid.
	regrid     func(*flow.Grid)
	meshed     bool
	brickCells int
}

func workloads() []workload {
	all := [3]trace.Period{trace.Periodic, trace.Periodic, trace.Periodic}
	return []workload{
		{name: "plain", options: trace.Options{Last: true}},
		{name: "samples", options: trace.Options{Last: true, Normalization: flow.NormalizeSamples}},
		{name: "off", options: trace.Options{Last: true, Normalization: flow.NormalizeOff}},
		{name: "whole-cells", options: trace.Options{Last: true, Step: trace.Step{Size: 1, Cells: true}}},
		{name: "lines", options: trace.Options{}},
		{name: "every", options: trace.Options{Every: 3, Direction: flow.Both}},
		{name: "float64", options: trace.Options{Wide: true}},
		{name: "speed", options: trace.Options{Attributes: []string{"speed"}}},
		{name: "attributes", options: trace.Options{Attributes: []string{"speed", "time", "vorticity"}}},
		{name: "uneven", options: trace.Options{Last: true}, regrid: roughen},
		{name: "periodic", options: trace.Options{Last: true, Periodic: all, Steps: 460}},
		{name: "max-length", options: trace.Options{Last: true, MaxLength: 6}},
		{name: "min-speed", options: trace.Options{Last: true, MinSpeed: 0.2}},
		{name: "closed", options: trace.Options{Last: true, StopClosed: true}},
		{name: "time", options: trace.Options{Last: true, Attributes: []string{"time"}}},
		{name: "rk45", options: trace.Options{Last: true, Method: trace.RK45}},
		{name: "pathlines", options: trace.Options{Last: true, Pathlines: true}},
		{name: "mesh", options: trace.Options{Last: true}, meshed: true},
		{name: "bricks", options: trace.Options{Last: true}, brickCells: 32},
		{name: "turned", options: trace.Options{Last: true}, regrid: turn},
		{name: "lon-lat", options: trace.Options{Last: true}, regrid: onGlobe},
		{name: "spherical", options: trace.Options{Last: true}, regrid: onPolar(flow.Spherical)},
		{name: "cylindrical-rk45", options: trace.Options{Method: trace.RK45}, regrid: onPolar(flow.Cylindrical)},
		{name: "curvilinear", options: trace.Options{Last: true}, regrid: bend},
		{name: "curvilinear-attributes", options: trace.Options{Attributes: []string{"vorticity"}}, regrid: bend},
		{name: "walls", options: trace.Options{Last: true, Walls: trace.WallsSlip}},
		{name: "faces", options: timed(trace.Options{Last: true, Interpolate: trace.InterpolateFaces})},
		{name: "interval", options: timed(trace.Options{Interval: 0.1})},
		{name: "diffusion", options: timed(trace.Options{
			Last: true, Diffusivity: r3.Vector{X: 1e-3, Y: 1e-3, Z: 1e-3},
		})},
		{name: "density", options: timed(trace.Options{Last: true, Density: true})},
		{name: "drifters", regrid: onGlobe, options: timed(trace.Options{
			Interpolate: trace.InterpolateFaces, Diffusivity: r3.Vector{X: 100, Y: 100}, Density: true, Interval: 1e4,
		})},
		{name: "many", regrid: roughen, options: trace.Options{
			Pathlines: true, Method: trace.RK45, Periodic: all, MaxLength: 6, MinSpeed: 0.2, StopClosed: true,
		}},
		{name: "flat", options: trace.Options{Last: true}, regrid: func(grid *flow.Grid) { grid.Axes[0].N = 1 }},
	}
}

func timed(options trace.Options) trace.Options {
	options.Normalization = flow.NormalizeOff
	return options
}

func roughen(grid *flow.Grid) {
	for a, axis := range grid.Axes {
		coords := make([]float64, axis.N)
		for i := range coords {
			coords[i] = axis.At(i) + 0.1*math.Sin(axis.At(i))
		}
		grid.Axes[a] = flow.Axis{N: axis.N, Coords: coords}
	}
}

func turn(grid *flow.Grid) { grid.Directions = testfield.Grids()["turned"].Directions }

func onPolar(coordinates flow.Coordinates) func(*flow.Grid) {
	return func(grid *flow.Grid) {
		n := grid.Axes[0].N
		*grid = testfield.Polar(coordinates, testfield.Span(n, 1, 3), testfield.Span(n, 1, 2), testfield.Span(n, 0, 1))
	}
}

func bend(grid *flow.Grid) { *grid = testfield.Curvilinear(grid.Dims(), testfield.Wavy) }

func onGlobe(grid *flow.Grid) {
	grid.LonLat, grid.Axes[1].Origin = true, 40
	grid.Axes[2].Spacing *= 1e5
}

// abc is the flow on any grid with at most as many nodes, and at any times.
type abc struct {
	flow.Source
	header flow.Header
}

func (f abc) Header() flow.Header { return f.header }

func (f abc) ReadVectors(ctx context.Context, _ int, box flow.Box, dst []flow.Node) error {
	return f.Source.ReadVectors(ctx, 0, box, dst)
}

// open returns a tracer of one thread for the workload on n³ nodes, and the options to trace with.
func (w workload) open(t testing.TB, n int) (*trace.Tracer, trace.Options) {
	t.Helper()
	formula, err := flow.Analytic("abc", [3]int{n, n, n})
	if err != nil {
		t.Fatal(err)
	}
	source, options := abc{formula, formula.Header()}, w.options
	if w.regrid != nil {
		w.regrid(&source.header.Grid)
	}
	if options.Pathlines {
		source.header.Times = []float64{0, 2}
	}
	if w.meshed {
		options.StopAt = []*flow.Mesh{sphere(2 * n)}
	}
	tracer, err := trace.New(source, trace.Config{Backend: trace.CPU, Threads: 1})
	if err == nil && options.Normalization == flow.NormalizeAuto && !options.Pathlines {
		err = tracer.NormalizeNodes()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tracer.Close() })
	return tracer, options
}

// sphere returns 2n² triangles round the middle of the flow.
func sphere(n int) *flow.Mesh {
	mesh := &flow.Mesh{Name: "sphere"}
	for j := range n + 1 {
		for i := range n {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			radius, height := math.Sincos(math.Pi * float64(j) / float64(n))
			vertex := r3.Vector{X: math.Pi + 1.5*radius*cos, Y: math.Pi + 1.5*radius*sin, Z: math.Pi + 1.5*height}
			mesh.Vertices = append(mesh.Vertices, vertex)
			if here, next, up := int32(j*n+i), int32(j*n+(i+1)%n), int32(n); j < n {
				mesh.Triangles = append(mesh.Triangles,
					[3]int32{here, next, next + up}, [3]int32{here, next + up, here + up})
			}
		}
	}
	return mesh
}
