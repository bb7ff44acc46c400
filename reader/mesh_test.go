package reader_test

import (
	"context"
	"fmt"
	"log"

	"github.com/flowtrace/flowtrace/reader"
)

func ExampleReadMesh() {
	mesh, err := reader.ReadMesh(context.Background(), "testdata/step.obj")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mesh.Name, "has", len(mesh.Triangles), "triangles")
	// Output: step.obj has 4 triangles
}
