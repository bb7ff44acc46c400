package slab

import (
	"bytes"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

func TestEverySlabSizeGivesTheSameBytes(t *testing.T) {
	defer func(usual int) { maxNodes = usual }(maxNodes)
	var xFastest, zFastest []float32
	for n := range 60 {
		xFastest = append(xFastest, float32(n%5), float32(n/5%4), float32(n/20))
		zFastest = append(zFastest, float32(n/12), float32(n/3%4), float32(n%3))
	}
	field, err := flow.NewField(flow.UniformGrid([3]int{5, 4, 3}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1}), xFastest)
	if err != nil {
		t.Fatal(err)
	}
	for maxNodes = 1; maxNodes <= 61; maxNodes++ {
		for order, want := range map[Order][]float32{XFastest: xFastest, ZFastest: zFastest} {
			var got bytes.Buffer
			err := WriteVectors(t.Context(), &got, 0, field, 0, order)
			if err != nil || !bytes.Equal(got.Bytes(), hostmem.Bytes(want)) {
				t.Errorf("order %v in slabs of %d nodes: wrong bytes, error %v", order, maxNodes, err)
			}
		}
	}
}
