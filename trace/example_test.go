package trace_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// Load a file, trace, and read the lines.
func Example() {
	ctx := context.Background()
	volume, err := reader.Open(ctx, reader.Options{}, "../testdata/tornado.raw")
	if err != nil {
		log.Fatal(err)
	}
	defer volume.Close()
	tracer, err := trace.New(volume, trace.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer tracer.Close()
	_, err = tracer.Trace(ctx, trace.Random(3), trace.Options{Steps: 50}, func(lines *flow.Lines) error {
		for i := range lines.Len() {
			end := lines.Point(i, lines.Count(i)-1)
			fmt.Printf("%d points, to %.1f %.1f %.1f: %v\n", lines.Count(i), end.X, end.Y, end.Z, lines.Ends[i][1].Stop)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 51 points, to 20.6 6.3 7.4: steps
	// 28 points, to 0.0 20.8 7.5: boundary
	// 51 points, to 7.1 5.3 12.4: steps
}

// channelTracer returns a tracer for a flow along x, in a box of 10 a side, whose speed is y.
func channelTracer() *trace.Tracer {
	var vectors []float32
	for node := range 8 {
		vectors = append(vectors, float32(node/2%2*10), 0, 0)
	}
	field, err := flow.NewField(flow.UniformGrid([3]int{2, 2, 2}, r3.Vector{}, r3.Vector{X: 10, Y: 10, Z: 10}), vectors)
	if err != nil {
		log.Fatal(err)
	}
	tracer, err := trace.New(field, trace.Config{})
	if err != nil {
		log.Fatal(err)
	}
	return tracer
}

// Trace a field from the program's own memory, with the speed at each point.
func ExampleNew() {
	const n = 11
	var vectors []float32 // u, v and w of each node, x fastest
	for j := range n {
		for i := range n {
			vectors = append(vectors, float32(5-j), float32(i-5), 0)
		}
	}
	grid := flow.UniformGrid([3]int{n, n, 1}, r3.Vector{X: -5, Y: -5}, r3.Vector{X: 1, Y: 1, Z: 1})
	field, err := flow.NewField(grid, vectors)
	if err != nil {
		log.Fatal(err)
	}
	tracer, err := trace.New(field, trace.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer tracer.Close()
	options := trace.Options{MaxTime: 1.5, Step: trace.Step{Size: 0.1}, Every: 5, Attributes: []string{"speed"}}
	_, err = tracer.Trace(context.Background(), trace.Points(r3.Vector{X: 3}), options, func(lines *flow.Lines) error {
		for p := range lines.Count(0) {
			point, speed := lines.Point(0, p), lines.Values[0].At(int(lines.Offsets[0])+p)
			fmt.Printf("t %.1f: %.3f %.3f, speed %.3f\n", lines.TAt(0, p), point.X, point.Y, speed)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// t 0.0: 3.000 0.000, speed 3.000
	// t 0.5: 2.633 1.438, speed 3.000
	// t 1.0: 1.621 2.524, speed 3.000
	// t 1.5: 0.212 2.992, speed 3.000
}

// Stream the ends of many lines. Neither all seeds nor all ends are ever in memory.
func ExampleTracer_Trace_ends() {
	tracer := channelTracer()
	defer tracer.Close()
	var arrived int
	inlet := trace.Random(100_000).Within(r3.Vector{}, r3.Vector{Y: 10, Z: 10})
	options := trace.Options{Last: true, MaxTime: 4}
	summary, err := tracer.Trace(context.Background(), inlet, options, func(lines *flow.Lines) error {
		for _, ends := range lines.Ends {
			if ends[1].Face == flow.FaceXMax {
				arrived++
			}
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f%% arrive in time\n", 100*float64(arrived)/float64(summary.Seeds))
	// Output: 75% arrive in time
}

func gyreTracer() *trace.Tracer {
	gyre, err := flow.Analytic("double-gyre", [3]int{65, 33, 1}) // or reader.Open, with a file for each snapshot
	if err != nil {
		log.Fatal(err)
	}
	tracer, err := trace.New(gyre, trace.Config{})
	if err != nil {
		log.Fatal(err)
	}
	return tracer
}

// Follow particles through a field that changes, each from its own time of release.
func ExampleTracer_Trace_pathlines() {
	tracer := gyreTracer()
	defer tracer.Close()
	seeds := trace.List(&flow.SeedList{
		Points: []r3.Vector{{X: 0.9, Y: 0.5}, {X: 0.9, Y: 0.5}}, Release: []float64{0, 5},
	})
	options := trace.Options{Pathlines: true, MaxTime: 4, Last: true}
	_, err := tracer.Trace(context.Background(), seeds, options, func(lines *flow.Lines) error {
		for i := range lines.Len() {
			fmt.Printf("at the time %g: %.1f %.1f\n", lines.TAt(i, 0), lines.Point(i, 0).X, lines.Point(i, 0).Y)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// at the time 4: 0.4 0.5
	// at the time 9: 1.6 0.1
}

// Find what fraction of an inlet reaches an outlet, by count and by flux.
func ExampleTracer_Trace_meshes() {
	tracer := channelTracer()
	defer tracer.Close()
	square := func(name string, x, top float64) *flow.Mesh { // or reader.ReadMesh
		return &flow.Mesh{
			Name:      name,
			Vertices:  []r3.Vector{{X: x}, {X: x, Y: top}, {X: x, Y: top, Z: 10}, {X: x, Z: 10}},
			Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}},
		}
	}
	options := trace.Options{Last: true, StopAt: []*flow.Mesh{square("the lower half", 9, 5)}}
	summary, err := tracer.Trace(context.Background(), trace.Surface(square("inlet", 0, 10), 100_000), options, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, fate := range summary.Fates {
		if fate.Stop == flow.StopSurface {
			const wholeFlux = 500
			fmt.Printf("%s gets %.0f%% of the lines, and %.0f%% of the flux\n",
				summary.Schema.Meshes[fate.Surface].Name, 100*float64(fate.Ends)/float64(summary.Seeds),
				100*fate.Flux/wholeFlux)
		}
	}
	// Output: the lower half gets 50% of the lines, and 25% of the flux
}

func ExampleTracer_Probe() {
	tracer := channelTracer()
	defer tracer.Close()
	seeds := trace.Line(r3.Vector{Y: 2.5}, r3.Vector{Y: 12.5}, 3)
	_, err := tracer.Probe(context.Background(), seeds, trace.Options{}, func(samples []trace.Sample) error {
		for _, sample := range samples {
			fmt.Println(sample.Point.Y, sample.Vector.X)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 2.5 2.5
	// 7.5 7.5
	// 12.5 NaN
}

func ExampleTracer_FTLE() {
	tracer := gyreTracer()
	defer tracer.Close()
	ftle, _, err := tracer.FTLE(context.Background(), [3]int{41, 21, 1}, trace.Options{Pathlines: true, MaxTime: 10})
	if err != nil {
		log.Fatal(err)
	}
	var greatest float64
	for _, exponent := range ftle.Values {
		greatest = math.Max(greatest, float64(exponent))
	}
	fmt.Printf("%d values, up to %.2f\n", len(ftle.Values), greatest)
	// Output: 861 values, up to 0.34
}

// Fill a domain with lines that are about the same distance apart, as a picture wants them.
func ExampleEven() {
	tracer := channelTracer()
	defer tracer.Close()
	summary, err := tracer.Trace(context.Background(), trace.Even(2.5), trace.Options{}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Seeds, "lines:", summary.Stops)
	// Output: 20 lines: map[boundary:40]
}
