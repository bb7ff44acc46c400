package trace_test

import (
	"context"
	"fmt"
	"log"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

// The field (x, -y, 1) is a hyperbolic flux tube. Between z = 0 and z = 1 its squashing factor is 2 cosh 2.
func ExampleTracer_Map() {
	grid := flow.UniformGrid([3]int{9, 9, 5}, r3.Vector{X: -1, Y: -1}, r3.Vector{X: 0.25, Y: 0.25, Z: 0.25})
	var vectors []float32
	for n := range grid.Box().Len() {
		p := grid.Position(n%9, n/9%9, n/81)
		vectors = append(vectors, float32(p.X), float32(-p.Y), 1)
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

	bottom := trace.Grid(3, 1, 1).Within(r3.Vector{}, r3.Vector{X: 0.5})
	m, _, err := tracer.Map(context.Background(), bottom, []string{"q", "link"}, trace.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for line := range m.Len() {
		_, seed := m.Seed(line)
		fmt.Printf("x = %.2f: %s, Q = %.2f\n", seed.X, m.Links[m.Value("link").Codes[line]], m.Value("q").Numbers[line])
	}
	// Output:
	// x = 0.00: z-/z+, Q = 7.52
	// x = 0.25: z-/z+, Q = 7.52
	// x = 0.50: z-/x+, Q = 4.25
}
