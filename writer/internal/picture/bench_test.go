package picture

import (
	"io"
	"math"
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

func BenchmarkFlatSheetOfLines(b *testing.B) {
	benchmarkPicture(b, scenetest.Batch(scenetest.Schema(square), sheetOfLines()...))
}

func BenchmarkHalfAMillionTriangles(b *testing.B) {
	schema, lines := scenetest.ABC(1000)
	schema.Meshes = []*flow.Mesh{scenetest.Sphere(r3.Vector{X: 3, Y: 3, Z: 3}, 2.5, 354)}
	benchmarkPicture(b, scenetest.Batch(schema, lines...))
}

func BenchmarkMapOfFourMillionNodes(b *testing.B) {
	m := floorMap("q", 2048, 2048, func(i, j int) float64 {
		x, y := float64(i)/200, float64(j)/200
		return 2 / math.Pow(math.Sin(x+math.Sin(y))*math.Cos(y+math.Cos(1.3*x)), 2)
	})
	for b.Loop() {
		if err := Map(b.Context(), io.Discard, m, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
