package reader_test

import (
	"context"
	"fmt"
	"log"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

func ExampleOpen() {
	ctx := context.Background()
	volume, err := reader.Open(ctx, reader.Options{Field: "Velocity"}, "testdata/spin.am")
	if err != nil {
		log.Fatal(err)
	}
	defer volume.Close()
	field, err := flow.Load(ctx, volume, 0)
	if err != nil {
		log.Fatal(err)
	}
	vector, _ := field.Sample(r3.Vector{X: 0.5, Y: 0.25})
	fmt.Println(vector.X, vector.Y, vector.Z)
	// Output: -0.25 0.5 0
}

func ExampleInspect() {
	info, err := reader.Inspect(context.Background(), reader.Options{}, "testdata/spin.am")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(info.Format, info.Grid.Dims(), info.Choices)
	fmt.Println(info.Refusal)
	// Output:
	// AmiraMesh [2 2 1] [Velocity Vorticity]
	// testdata/spin.am: there are several vector fields; choose with -field Velocity or -field Vorticity
}
