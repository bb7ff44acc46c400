package trace_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

// A line of a dipole, on a spherical grid, comes back to the surface as far south as it left it north.
func Example_sphericalGrid() {
	grid := flow.UniformGrid([3]int{41, 91, 1}, r3.Vector{X: 1}, r3.Vector{X: 0.05, Y: math.Pi / 90})
	grid.Coordinates = flow.Spherical
	var vectors []float32
	for j := range 91 {
		for i := range 41 {
			at := grid.Position(i, j, 0)
			sin, cos := math.Sincos(at.Y)
			cube := at.X * at.X * at.X
			vectors = append(vectors, float32(2*cos/cube), float32(sin/cube), 0)
		}
	}
	field, err := flow.NewField(grid, vectors)
	if err != nil {
		log.Fatal(err)
	}
	tracer, err := trace.New(field, trace.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer tracer.Close()

	seed := trace.Points(r3.Vector{X: 1, Y: math.Pi / 4})
	_, err = tracer.Trace(context.Background(), seed, trace.Options{Last: true}, func(lines *flow.Lines) error {
		end := lines.Point(0, 0)
		fmt.Printf("face %v, r = %.2f, θ = %.2f π\n", lines.Ends[0][1].Face, end.X, end.Y/math.Pi)
		return nil
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: face x-, r = 1.00, θ = 0.75 π
}
