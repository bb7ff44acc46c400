package flow_test

import (
	"context"
	"fmt"
	"log"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

func ExampleNewField() {
	grid := flow.UniformGrid([3]int{2, 2, 1}, r3.Vector{}, r3.Vector{X: 10, Y: 10})
	field, err := flow.NewField(grid, []float32{
		0, 1, 0, 4, 1, 0, // y = 0
		0, 3, 0, 4, 3, 0, // y = 10
	})
	if err != nil {
		log.Fatal(err)
	}
	v, inside := field.Sample(r3.Vector{X: 2.5, Y: 5})
	fmt.Println(v.X, v.Y, inside)
	// Output: 1 2 true
}

func ExampleAxis() {
	// Pressure levels are uneven, descend, and add nothing to the length of a line.
	levels := flow.Axis{N: 4, Coords: []float64{1000, 850, 500, 200}, NoLength: true}
	fmt.Println(levels.Bounds().Lo, levels.Bounds().Hi, levels.MinWidth())
	// Output: 200 1000 150
}

func ExampleAnalytic() {
	src, err := flow.Analytic("hill", [3]int{33, 33, 33})
	if err != nil {
		log.Fatal(err)
	}
	field, err := flow.Load(context.Background(), src, 0)
	if err != nil {
		log.Fatal(err)
	}
	centre, _ := field.Sample(r3.Vector{})
	fmt.Println(centre.Z)
	// Output: -1.5
}

func ExampleCrop() {
	// Only the cropped nodes of these 16 TB are ever computed.
	whole, err := flow.Analytic("dipole", [3]int{10001, 10001, 10001})
	if err != nil {
		log.Fatal(err)
	}
	part, err := flow.Crop(whole, flow.Box{Min: [3]int{6245, 4995, 4995}, Max: [3]int{6256, 5006, 5006}})
	if err != nil {
		log.Fatal(err)
	}
	field, err := flow.Load(context.Background(), part, 0)
	if err != nil {
		log.Fatal(err)
	}
	v, _ := field.Sample(r3.Vector{X: 2})
	fmt.Printf("%d nodes, %.3f\n", len(field.Nodes()), v.Z)
	// Output: 1331 nodes, -0.125
}

func ExampleAtTime() {
	series, err := flow.Analytic("double-gyre", [3]int{41, 21, 1})
	if err != nil {
		log.Fatal(err)
	}
	still, err := flow.AtTime(series, 2.6)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(series.Header().Snapshots(), still.Header().Times)
	// Output: 81 [2.6]
}
