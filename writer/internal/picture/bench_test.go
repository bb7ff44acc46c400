package picture

import (
	"io"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func benchmarkPicture(b *testing.B, batch *flow.Lines) {
	for b.Loop() {
		paint(b, io.Discard, Options{Title: "ABC flow"}, batch)
	}
	b.ReportMetric(float64(batch.Points.Len()/3), "points")
}

func BenchmarkTenThousandLines(b *testing.B) {
	schema, lines := scenetest.ABC(10_000)
	benchmarkPicture(b, scenetest.Batch(schema, lines...))
}

func BenchmarkHalfAMillionTriangles(b *testing.B) {
	schema, lines := scenetest.ABC(1000)
	schema.Meshes = []*flow.Mesh{scenetest.Sphere(r3.Vector{X: 3, Y: 3, Z: 3}, 2.5, 354)}
	benchmarkPicture(b, scenetest.Batch(schema, lines...))
}
