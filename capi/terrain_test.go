//go:build cgo && unix

package main

import (
	"reflect"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
)

func TestHeightsTravelWithTheGrid(t *testing.T) {
	grid := testfield.Stereographic(20, 30, testfield.Span(3, 0, 1))
	for n := range grid.Box().Len() {
		grid.Heights = append(grid.Heights, float32(n))
	}
	grid.Staggered = true
	r := &result{Schema: store(flow.Schema{Grid: grid})}
	if err := r.describe(grid, true); err != nil {
		t.Fatal(err)
	}
	defer r.free()
	r.Grid.hold(r.Grid.data)
	schema, err := r.schema()
	if err != nil || len(r.Schema) > 2000 || !reflect.DeepEqual(schema.Grid, grid) {
		t.Errorf("the schema has %d bytes, or the grid has changed: %v", len(r.Schema), err)
	}
}
