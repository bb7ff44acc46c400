package picture

import (
	"bytes"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

func TestASpillAtTheSurfaceIsDrawn(t *testing.T) {
	sea := flow.UniformGrid([3]int{5, 5, 5}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 10})
	sea.LonLat = true
	draw := func(node int) []byte {
		density := make([]float32, sea.Box().Len())
		density[node] = 1
		var png bytes.Buffer
		if err := Scalar(t.Context(), &png, sea, "density", density, Options{}); err != nil {
			t.Fatal(err)
		}
		return png.Bytes()
	}
	if top := sea.Box().Index(0, 0, 4); bytes.Equal(draw(top), draw(top+1)) {
		t.Error("two spills that miss the middle slices look the same")
	}
}
