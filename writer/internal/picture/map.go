package picture

import (
	"context"
	"io"

	"github.com/flowtrace/flowtrace/flow"
)

// MapData is one value of the lines through the nodes of a lattice. Its arrays have x fastest.
type MapData struct {
	// Lattice has the seeds, and Field is the grid on which they were traced.
	Lattice, Field flow.Grid
	// Name is the value's, such as "q", "twist" or "integral:density".
	Name string
	// Values has a number for each node, or NaN. It is nil for links.
	Values []float64
	// Links has an index into LinkNames for each node. One that is out of range, or names "", is no value.
	Links []int32
	// LinkNames spell links as "x-/x+": the backward end, then the forward one.
	LinkNames []string
	// Solids names the surfaces, among those in LinkNames, that are solid bodies.
	Solids []string
	// Directions, if not nil, has the field's unit vector at each node, in the field's own components. It signs Q.
	Directions []float32
}

// Map draws a value of a map. Options.Color is not used.
func Map(ctx context.Context, w io.Writer, m MapData, opts Options) error {
	values := make([]float32, 0, len(m.Values)+len(m.Links))
	for _, value := range m.Values {
		values = append(values, float32(value))
	}
	for _, link := range m.Links {
		values = append(values, float32(link))
	}
	return Scalar(ctx, w, m.Lattice, m.Name, values, opts)
}
